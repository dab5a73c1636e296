// What `mine` and `update` have in common: all but the fit itself.
import type { OnProgress } from "../core/progress.ts";
import type { Source } from "../corpus/formats/parser.ts";
import { createRuntime } from "../runtimes/create.ts";
import { warmUpBackend } from "../topics/backends.ts";
import { type Context, startJob } from "../topics/context.ts";
import { type Mined, noteUnsettledShares } from "../topics/describe/describe.ts";
import { formatSummary } from "../topics/describe/summary.ts";
import type { FitOptions } from "../topics/request/options.ts";
import type { Topic } from "../topics/result.ts";
import { UsageError } from "./errors.ts";
import { inCommandTerms, type MineFlags, optionsFrom, threadsFrom } from "./flags/tables.ts";
import { isLargeFile } from "./io/disk.ts";
import { wantsJson } from "./io/files.ts";
import { readArguments } from "./io/input.ts";
import { type Output, Outputs } from "./io/outputs.ts";
import { openScratchFile } from "./io/scratch.ts";
import { terminalWidth } from "./io/terminal.ts";
import { formatJson } from "./output/json.ts";
import { formatDiagnostics, formatShaky, printNotes } from "./output/notes.ts";
import type { ProgressBar } from "./progress/bar.ts";
import { startProgress } from "./progress/start.ts";
import type { Work } from "./progress/time_left.ts";

/** Makes topics of a request that has been read, and not yet checked. */
export type Fit = (
  request: object,
  context: Context,
  extras: { source?: Source; tagsLater?: boolean },
) => Promise<Mined>;

/** `model` is the file that an update starts from. */
type FitFlags = MineFlags & { model?: string };

/** With the options that the flags gave. */
type Fitted = Mined & { options: FitOptions };

export function claimOutputs(flags: FitFlags, inputs: string[]): Promise<Outputs> {
  return Outputs.claim({ ...flags, out: resultPath(flags) }, [...inputs, ...othersOf(flags), flags.vocab]);
}

function othersOf({ stopwords, keep, seeds, metadata }: FitFlags): (string | undefined)[] {
  return [stopwords, keep, seeds, metadata];
}

/** Reads the inputs, fits them, and prints and writes all that the flags ask for. */
export async function fitAndShow(flags: FitFlags, inputs: string[], outputs: Outputs, fit: Fit): Promise<Mined> {
  using bar = await startProgress(workOf(flags, {}));
  const fitted = await inCommandTerms(flags, () => readAndFit(flags, inputs, outputs, fit, bar));
  const { result } = fitted;
  const fittedAt = performance.now();
  const width = Deno.stdout.isTerminal() ? terminalWidth() : Infinity;
  // Each view is loaded only when it is needed, to keep the start quick.
  const views = (result.groupings || result.tree) && await import("./output/analyses.ts");
  const format = await topicFormat(flags, width);
  function* printed(): Generator<string> {
    bar?.[Symbol.dispose]();
    noteUnsettledShares(fitted);
    if (flags.out) return;
    yield* flags.json ? formatJson(result) : [format(result.topics), ...views?.formatAnalyses(result, width) ?? []];
  }
  const files = await outputsOf(flags, inputs, fitted, bar?.follow("write"));
  await outputs.write(files, printed());
  // The process's clock starts with the process.
  const around = {
    startMs: Math.max(fittedAt - result.diagnostics.timingsMs.total, 0),
    writeMs: performance.now() - fittedAt,
  };
  // Programs read the plain summary, so what it has no place for goes to standard error.
  const isPlain = flags.out ? !wantsJson(flags) : !flags.json && width === Infinity;
  const answers = isPlain ? [...views?.formatAnalysisNotes(result) ?? [], ...formatShaky(result.topics)] : [];
  printNotes([...formatDiagnostics(result, around), ...answers], result.warnings, files);
  return fitted;
}

/**
 * Gives a table for a terminal, and the classic summary for a pipe or a file. That has no names, which are what an
 * update is read by, so an update always gets a table.
 */
async function topicFormat({ model }: FitFlags, width: number): Promise<(topics: Topic[]) => string> {
  if (width === Infinity && !model) return formatSummary;
  const { formatTable, formatPlainTable } = await import("./output/topic_table.ts");
  return width === Infinity ? formatPlainTable : (topics) => formatTable(topics, width);
}

async function readAndFit(
  flags: FitFlags,
  inputs: string[],
  outputs: Outputs,
  fit: Fit,
  bar?: ProgressBar,
): Promise<Fitted> {
  const startedAt = performance.now();
  const runtime = createRuntime({ threads: threadsFrom(flags), scratch: openScratchFile });
  const options = await optionsFrom(flags, runtime.limits);
  using _ = flags.example || inputs.some(isLargeFile) ? warmUpBackend(options.fit, runtime) : undefined;
  const exporting = flags.export && await import("./output/exports.ts");
  exporting?.checkExports(flags.export);
  const paths = { inputs, others: othersOf(flags), outputs };
  const { request, source, warnings } = await readArguments(flags, options.read, paths, runtime, bar?.follow("read"));
  if ((flags.docTopics || flags.export) && "cooccurrence" in request) {
    const flag = flags.docTopics ? "--doc-topics" : "--export";
    throw new UsageError(`${flag} needs documents or counts, and the input is cooccurrence`);
  }
  exporting?.checkExports(flags.export, request);
  const joined = flags.metadata &&
    await (await import("./metadata_flag.ts")).readMetadataFlag(flags.metadata, options.read, runtime, warnings);
  bar?.expect(workOf(flags, { ...request, ...options.fit }));
  const context = startJob(runtime, bar && ((progress) => bar.show(progress)), startedAt);
  context.warnings.push(...warnings);
  const tagsLater = flags.docTopics !== undefined && !flags.export && !flags.report;
  return {
    ...await fit({ ...request, ...joined, ...options.fit }, context, { source, tagsLater }),
    options: options.fit,
  };
}

async function outputsOf(
  flags: FitFlags,
  inputs: string[],
  fitted: Fitted,
  onProgress?: OnProgress,
): Promise<Output[]> {
  const { save, docTopics, report } = flags;
  const { result, model, collection, options } = fitted;
  const path = resultPath(flags);
  const isListShared = [docTopics ?? [], report ?? [], flags.export ?? []].flat().length > 1;
  const few = isListShared
    ? await (await import("./output/documents.ts")).listIfFew(collection, result.documents, onProgress)
    : undefined;
  const [listed, onListing] = [few ?? result.documents, few ? undefined : onProgress];
  noteUnsettledShares(fitted);

  const outputs: Output[] = [];
  if (save) {
    const { encodeModel } = await import("../topics/model/model_file.ts");
    outputs.push({ path: save, content: [encodeModel(model)] });
  }
  if (docTopics) {
    const { formatCollectionCsv } = await import("./output/documents.ts");
    const content = formatCollectionCsv(collection!, listed, onListing);
    outputs.push({ path: docTopics, content });
  }
  if (flags.export) {
    const { exportOutputs } = await import("./output/exports.ts");
    outputs.push(...await exportOutputs(flags.export, result, collection!, listed, onListing));
  }
  if (report) {
    const { reportContent } = await import("./output/report.ts");
    const content = await reportContent({ result, model, collection, listed, options }, flags, inputs, onListing);
    outputs.push({ path: report, content });
  }
  if (flags.setAside) {
    outputs.push(await (await import("./output/set_aside.ts")).setAsideOutput(flags.setAside, collection));
  }
  // Last, since writing the documents' shares can add a warning to it.
  if (path) outputs.push({ path, content: formatResult(flags, fitted, await topicFormat(flags, Infinity)) });
  return outputs;
}

function* formatResult(flags: MineFlags, fitted: Mined, format: (topics: Topic[]) => string): Generator<string> {
  noteUnsettledShares(fitted);
  yield* wantsJson(flags) ? formatJson(fitted.result) : [format(fitted.result.topics)];
}

function resultPath({ out, uci }: MineFlags): string | undefined {
  return out ?? (uci && `topics_${uci}.txt`);
}

/** The options have not been checked yet, where they come from a file. */
function workOf(
  { docTopics, report, export: exports }: MineFlags,
  options: { [Name in keyof FitOptions]?: unknown },
): Work {
  const { method, topics, include, by } = options;
  const listsInFit = by !== undefined ||
    (Array.isArray(include) && include.some((part) => part === "documents" || part === "tree"));
  return {
    method: method === "classic" ? "classic" : "refined",
    choosesTopicCount: topics === "auto",
    checksStability: Array.isArray(include) && include.includes("stability"),
    listsIn: listsInFit ? "documents" : docTopics || report || exports ? "write" : undefined,
  };
}
