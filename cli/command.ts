import { KedgeError, printable } from "../core/errors.ts";
import { ResourceError, UsageError } from "./errors.ts";
import { returnToUsersFolder } from "./io/directory.ts";

/** `program` is what the user typed ahead of the command, for its usage line. */
export type Command = (args: string[], program: string) => Promise<void>;

/** Runs a command as the whole of this process, and turns its errors into a message and an exit status. */
export async function runAsProgram(command: Command): Promise<void> {
  const { args } = Deno;
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  try {
    const isTask = returnToUsersFolder();
    if (flags.includes("--version") || flags.includes("-V")) (await import("./commands/about.ts")).printVersion();
    else await command(args, isTask ? "deno task" : "kedge");
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof KedgeError || error instanceof ResourceError)) throw error;
    console.error("%s", `Error: ${printable(error.message)}`);
    Deno.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
