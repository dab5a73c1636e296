import { runAsProgram } from "./command.ts";

const HELP = ["help", "--help", "-h"];

async function run([command, ...args]: string[], program: string): Promise<void> {
  // Each command loads only what it needs.
  if (command === "mine") return await (await import("./commands/mine.ts")).run(args, program);
  if (command === "infer") return await (await import("./commands/infer.ts")).run(args, program);
  if (command === "edit") return await (await import("./commands/edit.ts")).run(args, program);
  if (command === "update") return await (await import("./commands/update.ts")).run(args, program);
  if (command === "teach") return await (await import("./commands/teach.ts")).run(args, program);
  if (command === "pass") return await (await import("./commands/pass.ts")).run(args, program);
  if (command === "merge") return await (await import("./commands/merge.ts")).run(args, program);
  if (command === "serve") return await (await import("./commands/serve.ts")).run(args, program);
  const { printOverview, unknownCommand } = await import("./commands/about.ts");
  if (!HELP.includes(command)) throw unknownCommand(command, program);
  if (args.length > 0 && !HELP.includes(args[0])) await run([args[0], "--help"], program);
  else printOverview(program);
}

await runAsProgram(run);
