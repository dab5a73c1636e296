// One fit in a process of its own, so that the time is a cold one and the peak memory is this fit's alone.
// Usage: fit.ts JOB_JSON, with any fit options in it. With "warm": true, it reports a second fit, as a service would.
import { Disk, isLargeFile } from "../../cli/io/disk.ts";
import { openScratchFile as scratch } from "../../cli/io/scratch.ts";
import { bytesOf } from "../../core/scratch.ts";
import { readFiles } from "../../corpus/input.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { transposeDense } from "../../solvers/matrix/dense.ts";
import { warmUpBackend } from "../../topics/backends.ts";
import { startJob } from "../../topics/context.ts";
import { mineTopics } from "../../topics/mine.ts";
import { parseRequest } from "../../topics/request/request.ts";
import type { Measurement } from "../contenders.ts";
import { peakBytes } from "../memory.ts";

const { docword, out, warm, threads, ...options } = JSON.parse(Deno.args[0]);

const runtime = createRuntime({ threads, scratch });

/** With no vocabulary, a word is its id. */
const indexOf = (word: string): number => Number(word) - 1;

async function measure(): Promise<Omit<Measurement, "processMs">> {
  const startedAt = performance.now();
  // As the command does.
  using _ = isLargeFile(docword) ? warmUpBackend(options, runtime) : undefined;
  const { request } = await readFiles([new Disk().open(docword)], {}, runtime);
  const context = startJob(runtime, undefined, startedAt);
  const { result: { topics, diagnostics }, model } = await mineTopics(
    parseRequest({ ...request, ...options }, runtime.limits),
    context,
  );
  const peak = peakBytes();
  if (out) {
    const byWord = { rows: diagnostics.words, cols: topics.length, values: new Float64Array(model.weights) };
    await Deno.writeFile(out, bytesOf(transposeDense(byWord).values));
  }
  return {
    timingsMs: diagnostics.timingsMs,
    peakBytes: peak,
    nonZeros: diagnostics.nonZeros,
    anchors: topics.map(({ anchor }) => indexOf(anchor)),
    prevalence: topics.map(({ prevalence }) => prevalence),
    distinctive: topics.map(({ distinctiveWords }) => distinctiveWords.map(({ word }) => indexOf(word))),
  };
}

if (warm) await measure();
console.log(JSON.stringify(await measure()));
