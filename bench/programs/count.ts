// Reads and counts one file in a process of its own, and prints the time and the peak memory. Usage: count.ts JOB_JSON
import { Disk } from "../../cli/io/disk.ts";
import { finish } from "../../core/progress.ts";
import { readFiles } from "../../corpus/input.ts";
import { countText } from "../../corpus/text/counting.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { peakBytes } from "../memory.ts";

const { csv, noPhrases } = JSON.parse(Deno.args[0]);
const runtime = createRuntime();
const startedAt = performance.now();
const { request } = await readFiles([new Disk().open(csv)], {}, runtime);
const { counts } = finish(countText((request as { documents: Documents }).documents, { noPhrases }, () => 0, runtime));
const read = performance.now() - startedAt;
console.log(JSON.stringify({ timingsMs: { read }, peakBytes: peakBytes(), nonZeros: counts.nonZeros }));
