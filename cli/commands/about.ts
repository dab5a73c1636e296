// What the program says of itself, apart from any command.
import { closest } from "fastest-levenshtein";
import { describe } from "../../core/errors.ts";
import { UsageError } from "../errors.ts";
import { print } from "../io/files.ts";
import manifest from "../../package.json" with { type: "json" };

const COMMANDS = {
  mine: "Find the topics in files or folders; try it with --example",
  infer: "Give new documents their shares of a saved model's topics",
  edit: "Rename, merge or remove a saved model's topics, or list them",
  update: "Give a saved model new documents, and say what is new",
  teach: "Correct a saved model by your labels, or split and add topics",
  pass: "Count one partition of a corpus under a model, for merge",
  merge: "Add up the counts of several passes, or make the next model of them",
  serve: "Run the HTTP service and its page",
};

export function printVersion(): void {
  print([`kedge ${manifest.version}\n`]);
}

export function printOverview(program: string): void {
  const commands = Object.entries(COMMANDS).map(([name, help]) => `  ${name.padEnd(11)}${help}\n`).join("");
  print([`Usage: ${program} COMMAND [flags]

Kedge finds the topics in documents, by the anchor-word method.

${commands}
  --help     Show this, or a command's flags after its name
  --version  Show the version
`]);
}

export function unknownCommand(command: string | undefined, program: string): UsageError {
  const names = Object.keys(COMMANDS);
  const wanted = `wanted ${names.slice(0, -1).join(", ")} or ${names.at(-1)}`;
  if (command === undefined) return new UsageError(`Found no command, ${wanted}; see ${program} --help`);
  const nearest = closest(command, [...names, "--help", "--version"]);
  return new UsageError(`The command is ${describe(command)}, ${wanted}; the nearest is ${nearest}`);
}
