import { cpus } from "node:os";
import { UsageError } from "../cli/errors.ts";
import { formatHelp, parseFlags, parseWhole } from "../cli/flags/parsing.ts";
import { returnToUsersFolder } from "../cli/io/directory.ts";
import { describe } from "../core/errors.ts";
import { HIGHEST_LIMITS } from "../core/limits.ts";
import { createRuntime } from "../runtimes/create.ts";
import { findPeers } from "./contenders.ts";
import { listCorpora, writeExample } from "./corpora.ts";
import type { Setting } from "./section.ts";
import { ablate } from "./sections/ablation.ts";
import { timeAuto } from "./sections/auto.ts";
import { timeClassic } from "./sections/classic.ts";
import { timeFiles } from "./sections/files.ts";
import { timeGpu } from "./sections/gpu.ts";
import { profileKernels } from "./sections/kernels.ts";
import { judgeLabels } from "./sections/labels.ts";
import { compareWithMallet } from "./sections/mallet.ts";
import { compareOnVectors, fitMillionVectors, timeEncoding } from "./sections/meaning.ts";
import { compareOnMatrices } from "./sections/matrix.ts";
import { timePython } from "./sections/python.ts";
import { compareQuality } from "./sections/quality.ts";
import { judgeFindings, timeColumns } from "./sections/questions.ts";
import { timeReading } from "./sections/reading.ts";
import { timeScale, timeThreads } from "./sections/scale.ts";
import { timeService } from "./sections/service.ts";
import { compareOnSpark } from "./sections/spark.ts";
import { timeStartup } from "./sections/startup.ts";
import { compareOnText } from "./sections/text.ts";
import { judgeTrust } from "./sections/trust.ts";
import { judgeUpdates } from "./sections/updates.ts";
import { timeManyTopics, timeWholeJob } from "./sections/whole.ts";
import { startAsDeployed } from "./servers.ts";
import { listTexts, TEXT_NAMES } from "./texts.ts";

const USAGE = `Usage: deno task bench [FOLDER] [flags]

Scores and times Kedge beside other topic tools, on the UCI corpora in FOLDER or else on the example.`;

const SECTIONS: Record<string, (setting: Setting) => Promise<void>> = {
  quality: compareQuality,
  mallet: compareWithMallet,
  text: compareOnText,
  meaning: compareOnVectors,
  encoding: timeEncoding,
  million: fitMillionVectors,
  labels: judgeLabels,
  whole: timeWholeJob,
  topics: timeManyTopics,
  trust: judgeTrust,
  updates: judgeUpdates,
  findings: judgeFindings,
  columns: timeColumns,
  kernels: profileKernels,
  threads: timeThreads,
  scale: timeScale,
  startup: timeStartup,
  auto: timeAuto,
  gpu: timeGpu,
  ablation: ablate,
  matrix: compareOnMatrices,
  classic: timeClassic,
  reading: timeReading,
  files: timeFiles,
  service: timeService,
  deploy: (setting) => timeService(setting, startAsDeployed, 1 / 3),
  page: async (setting) => await (await import("./sections/page.ts")).timePage(setting),
  python: timePython,
  spark: compareOnSpark,
};

const OF_TEXTS = ["text", "meaning", "encoding", "million", "labels", "trust", "python"];

const FLAGS = {
  only: ["NAME,NAME", `Only these sections, of ${Object.keys(SECTIONS).join(", ")}`],
  corpus: ["NAME,NAME", "Only these corpora of the folder"],
  topics: ["N", "Default: as in docs/benchmarks.md"],
  runs: ["N", "Runs to take the median time and the mean score of; default 3"],
  noBaseline: [null, "Leave out every tool but Kedge"],
  help: [null, "Show this"],
} as const;

async function run(args: string[], scratch: string): Promise<void> {
  const { flags, positionals: [folder] } = parseFlags(args, FLAGS);
  if (flags.help) return console.log(formatHelp(USAGE, FLAGS));
  const names = flags.only?.split(",") ?? Object.keys(SECTIONS);
  const unknown = names.find((name) => !Object.hasOwn(SECTIONS, name));
  if (unknown !== undefined) {
    throw new UsageError(`--only holds ${describe(unknown)}, wanted any of ${Object.keys(SECTIONS).join(", ")}`);
  }
  const topics = flags.topics === undefined
    ? undefined
    : parseWhole(flags.topics, "--topics", 1, HIGHEST_LIMITS.topics);
  const rounds = parseWhole(flags.runs ?? "3", "--runs", 1, 100);
  const chosen = flags.corpus?.split(",");
  const wantsCounts = names.some((name) => ![...OF_TEXTS, "findings", "columns"].includes(name));
  const corpora = !wantsCounts ? [] : folder ? listCorpora(folder, chosen) : [await writeExample(scratch)];
  const texts = folder ? listTexts(folder, chosen) : [];
  if (!wantsCounts && names.some((name) => OF_TEXTS.includes(name)) && texts.length === 0) {
    throw new UsageError(`--only ${names} needs a FOLDER, and any --corpus to be of ${TEXT_NAMES.join(", ")}`);
  }

  const wantsPeers = !flags.noBaseline &&
    ["quality", "mallet", "text", "whole", "classic", "reading"].some((name) => names.includes(name));
  const peers = wantsPeers ? await findPeers() : null;
  const gpu = await createRuntime().gpu.find();
  const hasCard = gpu?.isSoftware === false;
  const machine = [
    `${cpus()[0]?.model.trim()}, ${navigator.hardwareConcurrency} cores`,
    hasCard ? gpu.description : "no graphics card, so no gpu rows",
    `Deno ${Deno.version.deno}`,
    peers?.versions ?? (wantsPeers ? "no peers: install micromamba, or set KEDGE_PYTHON" : "no peers"),
  ];
  console.log("%s", `${machine.join("; ")}.\nSpeeds are relative to a table's first row.`);
  for (const name of names) await SECTIONS[name]({ corpora, texts, topics, rounds, peers, hasCard, scratch });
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
