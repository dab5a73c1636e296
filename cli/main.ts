import { KedgeError } from "../corpus/errors.ts";
import { printable } from "../topics/summary.ts";
import { returnToUsersFolder } from "./directory.ts";
import { ResourceError, UsageError } from "./errors.ts";

const HELP = ["help", "--help", "-h"];

/** `program` is what the user typed ahead of the command, for its usage line. */
async function run([command, ...args]: string[], program: string): Promise<void> {
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const asksVersion = [command, ...flags].some((flag) => flag === "--version" || flag === "-V");
  // Each command loads only what it needs.
  if (asksVersion) return (await import("./about.ts")).printVersion();
  if (command === "mine") return await (await import("./mine.ts")).run(args, program);
  if (command === "infer") return await (await import("./infer.ts")).run(args, program);
  if (command === "serve") return await (await import("./serve.ts")).run(args, program);
  const { printOverview, unknownCommand } = await import("./about.ts");
  if (!HELP.includes(command)) throw unknownCommand(command, program);
  if (args.length > 0 && !HELP.includes(args[0])) await run([args[0], "--help"], program);
  else printOverview(program);
}

try {
  const isTask = returnToUsersFolder();
  await run(Deno.args, isTask ? "deno task" : "kedge");
} catch (error) {
  if (!(error instanceof UsageError || error instanceof KedgeError || error instanceof ResourceError)) throw error;
  console.error("%s", `Error: ${printable(error.message)}`);
  Deno.exitCode = error instanceof UsageError ? 2 : 1;
}
