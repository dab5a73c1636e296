// Runs `mine` as its task does, and then prints its peak memory as JSON. Usage: command.ts JOB_JSON, with `args` in it.
import { run } from "../../cli/commands/mine.ts";
import { peakBytes } from "../memory.ts";

await run(JSON.parse(Deno.args[0]).args, "kedge");
console.log(JSON.stringify({ peakBytes: peakBytes() }));
