// The library's functions, which take no runtime from their callers.
import type { OpenEncoder } from "../core/encoder.ts";
import type { Warning } from "../core/errors.ts";
import { lazy } from "../core/lazy.ts";
import { Disposables } from "../core/portable.ts";
import type { Progress } from "../core/progress.ts";
import type { Scratch } from "../core/scratch.ts";
import type { Metadata } from "../corpus/corpus.ts";
import type { InputFile, InputFolder } from "../corpus/folders.ts";
import type { Input, ReadOptions } from "../corpus/formats/parser.ts";
import { readFiles, readRecords } from "../corpus/input.ts";
import type { DocumentIndex } from "../topics/ask/similar.ts";
import { type Context, startJob } from "../topics/context.ts";
import type { Extras, Finished } from "../topics/finish.ts";
import type { ExportFormat } from "../topics/rows/formats.ts";
import type { Exported } from "../topics/rows/result_export.ts";
import { inferTopics } from "../topics/infer.ts";
import { mineTopics } from "../topics/mine.ts";
import {
  type InferRequest,
  type MineRequest,
  parseInferRequest,
  parseReadOptions,
  parseRequest,
} from "../topics/request/request.ts";
import type { InferResult, MineResult } from "../topics/result.ts";
import type { TeachRequest } from "../topics/teach/request.ts";
import type { UpdateRequest } from "../topics/update/request.ts";
import { createRuntime, machineEncoders } from "./create.ts";

/** How to run a job. None of it changes the result. */
export interface InferSettings {
  onProgress?: (progress: Progress) => void;
  /** Stops the job, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** How to run a fit. None of it changes the topics. */
export interface MineSettings extends InferSettings {
  /** The most threads to use on the CPU. Default: one for each core. */
  threads?: number;
  /** Where a large corpus's counts wait between passes. Without it, they stay in memory. */
  scratch?: Scratch;
}

/** One for all calls, so that a program opens its GPU once, and each fit has the memory of the one before. */
const sharedRuntime = lazy(createRuntime);
/** An open encoder keeps the number of threads that it began with. */
const encodersByThreads = new Map<number, OpenEncoder>();

/**
 * Finds the topics in a co-occurrence matrix, a matrix of counts, or documents. Throws a `KedgeError` for a request
 * that it cannot serve.
 */
export function mine(request: MineRequest, settings: MineSettings = {}): Promise<MineResult> {
  return runFit(
    settings,
    (context, extras) => mineTopics(parseRequest(request, context.runtime.limits), context, extras),
  );
}

/**
 * Teaches a model new documents, without its old ones. Topics keep their ids and names, and a new subject gets a new topic.
 * The result always has the updated `model`. Throws a `KedgeError` for a request that it cannot serve.
 */
export async function update(
  request: UpdateRequest,
  settings: MineSettings = {},
): Promise<MineResult & { model: string }> {
  const [{ updateTopics }, { parseUpdateRequest, withModel }] = await Promise.all([
    import("../topics/update/update.ts"),
    import("../topics/update/request.ts"),
  ]);
  const result = await runFit(
    settings,
    (context, extras) => updateTopics(withModel(parseUpdateRequest(request)), context, extras),
  );
  return { ...result, model: result.model! };
}

/**
 * Changes a model's topics by labels, seeds and splits, and counts no document twice. The result always has the changed
 * `model`. Throws a `KedgeError` for a request that it cannot serve.
 */
export async function teach(
  request: TeachRequest,
  settings: MineSettings = {},
): Promise<MineResult & { model: string }> {
  const [{ teachTopics }, { parseTeachRequest }, { withModel }] = await Promise.all([
    import("../topics/teach/teach.ts"),
    import("../topics/teach/request.ts"),
    import("../topics/update/request.ts"),
  ]);
  const result = await runFit(
    settings,
    (context, extras) => teachTopics(withModel(parseTeachRequest(request, context.runtime.limits)), context, extras),
  );
  return { ...result, model: result.model! };
}

async function runFit(
  { threads = sharedRuntime().threads, onProgress, scratch, signal }: MineSettings,
  fit: (context: Context, extras: Extras) => Promise<Finished>,
): Promise<MineResult> {
  using files = new Disposables();
  const runtime = { ...sharedRuntime(), threads, signal, scratch: scratch && (() => files.use(scratch())) };
  if (threads !== sharedRuntime().threads) {
    encodersByThreads.set(threads, runtime.openEncoder = encodersByThreads.get(threads) ?? machineEncoders(threads));
  }
  return (await fit(startJob(runtime, onProgress), { keepsModel: false })).result;
}

/** Gives new documents their shares of a model's topics. Throws a `KedgeError` for a request that it cannot serve. */
export async function infer(request: InferRequest, { onProgress, signal }: InferSettings = {}): Promise<InferResult> {
  const context = startJob({ ...sharedRuntime(), signal }, onProgress);
  return (await inferTopics(parseInferRequest(request), context)).result;
}

/**
 * Reads files, folders and zips, as streams, into a request for `mine` or `infer`. `vocab` has the words of a matrix.
 * With `scratch`, a large matrix of counts is kept there, and the request needs its files for as long as it is used.
 * Throws a `KedgeError` for input that it cannot read, or that could be read in two ways.
 */
export async function readInput(
  inputs: InputFile | InputFolder | readonly (InputFile | InputFolder)[],
  { vocab, scratch, signal, ...options }: ReadOptions & { vocab?: InputFile; scratch?: Scratch; signal?: AbortSignal } =
    {},
): Promise<Input<MineRequest>> {
  const runtime = { ...sharedRuntime(), scratch, signal };
  const input = await readFiles([inputs].flat(), parseReadOptions(options), runtime, { vocab });
  return { ...input, request: parseRequest(input.request, runtime.limits) };
}

/** Reads any table into the rows for a request's `metadata`. */
export function readMetadata(
  file: InputFile,
  options: Pick<ReadOptions, "encoding"> = {},
): Promise<{ records: Metadata[]; warnings: Warning[] }> {
  return readRecords(file, sharedRuntime(), parseReadOptions(options));
}

/** Every row of a request, after its topic in the result, as a file. The result must list its documents. */
export async function exportRows(
  request: Pick<MineRequest, "documents" | "metadata" | "where">,
  result: MineResult | InferResult,
  format: ExportFormat,
): Promise<Exported> {
  const { exportResult } = await import("../topics/rows/result_export.ts");
  return await exportResult(request, result, format, startJob(sharedRuntime()));
}

/** Makes documents searchable by a model's topics and by their words. */
export async function indexDocuments(
  request: Omit<InferRequest, "by" | "unit">,
  { onProgress, signal }: InferSettings = {},
): Promise<DocumentIndex> {
  const { buildIndex } = await import("../topics/ask/similar.ts");
  return await buildIndex(parseInferRequest(request), startJob({ ...sharedRuntime(), signal }, onProgress));
}
