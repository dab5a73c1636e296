// Reads and counts one file in a process of its own, and prints the time and the peak memory. Usage: count.ts JOB_JSON
import { Disk } from "../../cli/io/disk.ts";
import { readFiles } from "../../corpus/input.ts";
import { loadStemmers } from "../../corpus/text/forms/stemmers.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { startJob } from "../../topics/context.ts";
import type { Collection } from "../../topics/dataset/collection.ts";
import { countCorpus } from "../../topics/dataset/corpus.ts";
import type { MineRequest } from "../../topics/request/request.ts";
import { peakBytes } from "../memory.ts";

const { csv, noPhrases, clean, stem } = JSON.parse(Deno.args[0]);
const options = { noPhrases, clean, stem };
const runtime = createRuntime();
// Neither tool's imports are timed.
await loadStemmers(["en"]);
const startedAt = performance.now();
const { request } = await readFiles([new Disk().open(csv)], {}, runtime);
const corpus = await countCorpus({ ...request as MineRequest, ...options }, startJob(runtime));
const { counts } = (corpus as { collection: Collection }).collection;
const read = performance.now() - startedAt;
console.log(JSON.stringify({ timingsMs: { read }, peakBytes: peakBytes(), nonZeros: counts.nonZeros }));
