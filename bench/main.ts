import { cpus } from "node:os";
import { returnToUsersFolder } from "../cli/directory.ts";
import { UsageError } from "../cli/errors.ts";
import { formatHelp, parseFlags, parseWhole } from "../cli/flags.ts";
import { LIMITS } from "../corpus/limits.ts";
import { findGpu } from "../gpu/device.ts";
import { type Contender, findBaseline, kedge, type Measurement } from "./contenders.ts";
import { listCorpora, writeExample } from "./corpora.ts";
import { formatReport } from "./report.ts";

const USAGE = `Usage: deno task bench [FOLDER] [flags]

Times the classic method beside a NumPy baseline, on the UCI corpora in FOLDER or else on the example.`;

const FLAGS = {
  corpus: ["NAME,NAME", "Only these corpora of the folder"],
  topics: ["N", "Default 100"],
  runs: ["N", "Runs to take the median of; default 3"],
  noBaseline: [null, "Leave NumPy out, for a vocabulary too large for its dense matrix"],
  help: [null, "Show this"],
} as const;

/** The contenders, and a line that says what they run on. */
async function lineUp(wantsBaseline: boolean): Promise<[Contender[], string]> {
  const baseline = wantsBaseline ? await findBaseline() : null;
  const gpu = await findGpu();
  const hasCard = gpu?.isSoftware === false;
  const contenders = [
    ...baseline ? [baseline] : [],
    kedge("cpu", { backend: "cpu" }),
    kedge("cpu, one thread", { backend: "cpu", threads: 1 }),
    kedge("cpu, eg", { backend: "cpu", solver: "eg" }),
    kedge("cpu, warm", { backend: "cpu", warm: true }),
    ...hasCard
      ? [
        kedge("gpu", { backend: "gpu" }),
        kedge("gpu, active-set", { backend: "gpu", solver: "active-set" }),
        kedge("gpu, warm", { backend: "gpu", warm: true }),
      ]
      : [],
  ];
  const machine = [
    `${cpus()[0]?.model.trim()}, ${navigator.hardwareConcurrency} cores`,
    hasCard ? gpu.description : "no graphics card, so no gpu rows",
    `Deno ${Deno.version.deno}`,
    baseline?.versions ??
      (wantsBaseline ? "no baseline: set KEDGE_PYTHON to a Python with NumPy and SciPy" : "no baseline"),
  ];
  return [contenders, machine.join("; ")];
}

async function run(args: string[], scratch: string): Promise<void> {
  const { flags, positionals: [folder] } = parseFlags(args, FLAGS);
  if (flags.help) return console.log(formatHelp(USAGE, FLAGS));
  const topics = parseWhole(flags.topics ?? "100", "--topics", 1, LIMITS.topics);
  const rounds = parseWhole(flags.runs ?? "3", "--runs", 1, 100);
  const corpora = folder ? listCorpora(folder, flags.corpus?.split(",")) : [await writeExample(scratch)];
  const [contenders, machine] = await lineUp(!flags.noBaseline);
  console.log(`${machine}.\nMilliseconds, the median of ${rounds}. Speeds are relative to the first row.`);

  for (const { name, path } of corpora) {
    const runs = contenders.map((): Measurement[] => []);
    // Taking turns spreads any slow spell of the machine over all contenders.
    for (let round = 0; round < rounds; round++) {
      for (const [row, contender] of contenders.entries()) runs[row].push(await contender.run(path, topics));
    }
    console.log(`\n${name}, ${topics} topics\n\n${formatReport(contenders, runs)}`);
  }
}

returnToUsersFolder();
const scratch = await Deno.makeTempDir();
try {
  await run(Deno.args, scratch);
} catch (error) {
  console.error("%s", `Error: ${(error as Error).message}`);
  Deno.exitCode = error instanceof UsageError ? 2 : 1;
} finally {
  await Deno.remove(scratch, { recursive: true });
}
