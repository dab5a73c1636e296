// `deno task mine` starts here. Through main.ts, Deno would first check the service's modules and packages too.
import { runAsProgram } from "./command.ts";
import { run } from "./commands/mine.ts";

await runAsProgram(run);
