import { describe, KedgeError } from "../corpus/errors.ts";
import { printable } from "../topics/summary.ts";
import { returnToUsersFolder } from "./directory.ts";
import { ResourceError, UsageError } from "./errors.ts";

const [command, ...args] = Deno.args;
try {
  returnToUsersFolder();
  // Each command loads only what it needs.
  if (command === "mine") await (await import("./mine.ts")).run(args);
  else if (command === "infer") await (await import("./infer.ts")).run(args);
  else if (command === "serve") await (await import("./serve.ts")).run(args);
  else throw new UsageError(`The command is ${describe(command)}, wanted mine, infer or serve`);
} catch (error) {
  if (!(error instanceof UsageError || error instanceof KedgeError || error instanceof ResourceError)) throw error;
  console.error("%s", `Error: ${printable(error.message)}`);
  Deno.exitCode = error instanceof UsageError ? 2 : 1;
}
