// Reads and counts one file in a process of its own, and prints the time and the peak memory. Usage: count.ts JOB_JSON
import { Disk } from "../cli/io/disk.ts";
import { readFiles } from "../corpus/input.ts";
import { countText } from "../corpus/text/counting.ts";
import type { Documents } from "../corpus/text/documents.ts";
import { peakBytes } from "./memory.ts";

const { csv, noPhrases } = JSON.parse(Deno.args[0]);
const startedAt = performance.now();
const { request } = await readFiles([new Disk().open(csv)], {});
const { counts } = countText((request as { documents: Documents }).documents, { noPhrases }, () => 0);
const read = performance.now() - startedAt;
console.log(JSON.stringify({ timingsMs: { read }, peakBytes: peakBytes(), nonZeros: counts.nonZeros }));
