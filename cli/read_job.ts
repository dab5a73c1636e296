// From the flags and inputs of `mine`, `update` or `infer` to a request, and the job that is to serve it.
import type { Source } from "../corpus/formats/parser.ts";
import { readRecords } from "../corpus/input.ts";
import { createRuntime } from "../runtimes/create.ts";
import { warmUpBackend } from "../topics/backends.ts";
import { type Context, startJob } from "../topics/context.ts";
import type { FitOptions } from "../topics/request/options.ts";
import { UsageError } from "./errors.ts";
import { type MineFlags, optionsFrom, threadsFrom } from "./flags/tables.ts";
import { Disk, isLargeFile } from "./io/disk.ts";
import { type Paths, readArguments } from "./io/input.ts";
import { openScratchFile } from "./io/scratch.ts";
import { checkExports, reviewFormat } from "./output/files.ts";
import type { ProgressBar } from "./progress/bar.ts";

export interface ReadJob {
  /** As it was read, with any joined table. It has not been checked. */
  request: object;
  /** Those that the flags gave. */
  options: FitOptions;
  source?: Source;
  context: Context;
}

export async function readAndRun<Result>(
  flags: MineFlags,
  paths: Paths,
  bar: ProgressBar | undefined,
  run: (job: ReadJob) => Promise<Result>,
): Promise<Result> {
  const startedAt = performance.now();
  const runtime = createRuntime({ threads: threadsFrom(flags), scratch: openScratchFile });
  const { fit: options, read } = await optionsFrom(flags, runtime.limits);
  checkExports(flags.export);
  if (flags.review) reviewFormat(flags.review);
  if (flags.saveVectors && !(flags.meaning || flags.encoder || flags.vectors || "model" in flags)) {
    throw new UsageError("--save-vectors goes with --meaning");
  }
  using _ = flags.example || paths.inputs.some(isLargeFile) ? warmUpBackend(options, runtime) : undefined;
  const { request, source, warnings } = await readArguments(flags, read, paths, runtime, bar?.follow("read"));
  if ((flags.docTopics || flags.export) && "cooccurrence" in request) {
    const flag = flags.docTopics ? "--doc-topics" : "--export";
    throw new UsageError(`${flag} needs documents or counts, and the input is cooccurrence`);
  }
  if (flags.review && !("documents" in request)) {
    throw new UsageError("--review needs text to read, and the input is a matrix");
  }
  checkExports(flags.export, request);
  // Of the flags for reading, only the encoding applies to the joined table too.
  const joined = flags.metadata
    ? await readRecords(new Disk().file(flags.metadata), runtime, { encoding: read.encoding })
    : undefined;
  const own = flags.vectors &&
    await (await import("./io/vectors.ts")).withVectors(request, flags.vectors, runtime.limits);
  const context = startJob(runtime, bar && ((progress) => bar.show(progress)), startedAt);
  context.warnings.push(...warnings, ...joined?.warnings ?? []);
  return await run({
    request: { ...request, ...own, ...joined && { metadata: joined.records } },
    options,
    source,
    context,
  });
}
