// Reads a file or a folder in a process of its own, and prints the time and the peak memory. Usage: read.ts JOB_JSON
import { Disk } from "../../cli/io/disk.ts";
import { openScratchFile } from "../../cli/io/scratch.ts";
import { readFiles } from "../../corpus/input.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { peakBytes } from "../memory.ts";

const { path } = JSON.parse(Deno.args[0]);
const startedAt = performance.now();
await readFiles([new Disk().open(path)], {}, createRuntime({ scratch: openScratchFile }));
console.log(JSON.stringify({ timingsMs: { read: performance.now() - startedAt }, peakBytes: peakBytes() }));
