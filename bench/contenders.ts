import { fileURLToPath } from "node:url";

export interface Measurement {
  timingsMs: Record<string, number>;
  /** From starting the process to its exit, unless it wraps a tool and reports that tool's time. */
  processMs: number;
  peakBytes: number;
  /** From the anchor-word contenders only. */
  anchors: number[];
  prevalence: number[];
  /** From Kedge only: each topic's distinctive words. */
  distinctive?: number[][];
  /** From Kedge, and those that only count words. */
  nonZeros?: number;
}

type Timed = Pick<Measurement, "processMs">;

export interface Job {
  docword: string;
  topics: number | "auto";
  /** For contenders that draw random numbers. */
  seed: number;
  /** Where to write the topics: rows of doubles, with a column for each word. */
  out?: string;
  /** For MALLET. Default 1,000. */
  iterations?: number;
}

export interface Contender<Task = Job, Result = Measurement> {
  name: string;
  /** Its process fits twice, so only its phases mean anything. */
  isWarm?: boolean;
  /** It is slow, and is not the one to beat, so it runs once. */
  runsOnce?: boolean;
  run(job: Task): Promise<Result>;
}

/** Reads a CSV file, and counts the words of its text. */
export type Counter = Contender<{ csv: string }>;

export interface TaggingJob {
  /** A table with the columns `id` and `text`. */
  csv: string;
  /** For contenders that cannot tell it from the text. */
  language: string;
  topics: number;
  seed: number;
  /** Where to write a table with a row for each document, and the column `main_topic`. */
  out: string;
}

/** Goes from raw text to each document's main topic. */
export type Tagger = Contender<TaggingJob, Timed>;

/** As the task `mine` has it. */
const MINE_HEAP = "--v8-flags=--min-semi-space-size=16,--max-semi-space-size=16,--heap-growing-percent=30";

export const pathOf = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** Settings that would hold a BLAS to an old instruction set or to fewer threads. */
const BLAS_LIMITS = /^(OPENBLAS_|MKL_|NVPL_|OMP_NUM_THREADS$)/;

export async function output(command: string, args: string[], more?: Record<string, string>): Promise<string> {
  const env = Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => !BLAS_LIMITS.test(name)));
  const ended = await new Deno.Command(command, { args, env: { ...env, ...more }, clearEnv: true }).output();
  const [printed, notes] = [ended.stdout, ended.stderr].map((bytes) => new TextDecoder().decode(bytes).trim());
  if (!ended.success) throw new Error(`${command} failed: ${(printed + notes).slice(-2000)}`);
  return printed;
}

async function measure<Result = Measurement>(command: string, args: string[], job: object): Promise<Result> {
  const startedAt = performance.now();
  const report = await output(command, [...args, JSON.stringify(job)]);
  return { processMs: performance.now() - startedAt, ...JSON.parse(report) };
}

export function kedge(name: string, options: Record<string, unknown>): Contender {
  return {
    name,
    isWarm: options.warm === true,
    run: ({ seed: _, ...job }) =>
      measure(Deno.execPath(), ["run", "-q", "-A", pathOf("programs/fit.ts")], { ...options, ...job }),
  };
}

export function counter(name: string, options: Record<string, unknown>): Counter {
  return {
    name,
    run: (job) =>
      measure(Deno.execPath(), ["run", "-q", "-A", MINE_HEAP, pathOf("programs/count.ts")], { ...options, ...job }),
  };
}

/** Only reads a file or a folder. */
export function reader(path: string): Contender<object> {
  return { name: path, run: () => measure(Deno.execPath(), ["run", "-q", "-A", pathOf("programs/read.ts")], { path }) };
}

export function program(name: string, path: string, args: string[]): Contender<object, Timed> {
  return {
    name,
    async run() {
      const startedAt = performance.now();
      await output(path, args);
      return { processMs: performance.now() - startedAt };
    },
  };
}

/** A task, as a user runs it. */
export function command(name: string, args: string[]): Contender<object, Timed> {
  return program(name, Deno.execPath(), ["task", "-q", "--config", pathOf("../deno.json"), ...args]);
}

/** The same for `mine`, with its peak memory. */
export function mineCommand(name: string, args: string[]): Contender<object> {
  const flags = ["run", "-q", "-A", "--no-lock", "--unstable-lazy-dynamic-imports", MINE_HEAP];
  return { name, run: () => measure(Deno.execPath(), [...flags, pathOf("programs/command.ts")], { args }) };
}

export function tagger(name: string, flags: string[]): Tagger {
  return {
    name,
    run: ({ csv, topics, out }) =>
      command(name, ["mine", csv, "--topics", String(topics), "--doc-topics", out, ...flags]).run({}),
  };
}

export interface Peers {
  versions: string;
  /** The classic method in NumPy. */
  baseline: Contender;
  /** The other topic tools that are installed, the one to beat first. */
  tools: Contender[];
  counters: Counter[];
  taggers: Tagger[];
}

const PACKAGES = ["mallet", "gensim", "scikit-learn", "numpy", "scipy", "pip"];

/** The peers: on KEDGE_PYTHON, or a Python installed from conda-forge, or else the system's. */
export async function findPeers(): Promise<Peers | null> {
  const chosen = Deno.env.get("KEDGE_PYTHON");
  if (chosen) return await peersOn(chosen);
  const environment = pathOf("../.cache/peers");
  const installed = `${environment}/bin/python`;
  const existing = await peersOn(installed);
  if (existing) return existing;
  console.error(`Installing ${PACKAGES.join(", ")} from conda-forge with micromamba`);
  await output("micromamba", ["create", "-qy", "-p", environment, "-c", "conda-forge", ...PACKAGES])
    // conda-forge lacks it.
    .then(() => output(installed, ["-m", "pip", "install", "-q", "tomotopy"]))
    .catch((error: Error) => console.error("%s", error.message));
  return await peersOn(installed) ?? await peersOn("python3");
}

/** Runs a job of BERTopic or its kin: on KEDGE_PYTHON, or on a Python that has them from PyPI. */
export async function findEncodingPeers(): Promise<<Result>(job: object) => Promise<Result>> {
  const environment = pathOf("../.cache/bertopic");
  const python = Deno.env.get("KEDGE_PYTHON") ?? `${environment}/bin/python`;
  if (!Deno.env.has("KEDGE_PYTHON")) {
    await output("python3", ["-m", "venv", environment]);
    await output(python, ["-m", "pip", "install", "-q", "bertopic"]);
  }
  return (job) => measure(python, ["-B", pathOf("programs/meaning.py")], job);
}

async function peersOn(python: string): Promise<Peers | null> {
  const script = (name: string): string[] => ["-B", pathOf(`programs/${name}`)];
  const versions: Record<string, string> | null = await output(python, script("peers.py")).then(JSON.parse, () => null);
  if (!versions) return null;
  const tool = (name: string, needs: string, options: object, runsOnce = true): Contender<object>[] =>
    needs in versions
      ? [{ name, runsOnce, run: (job) => measure(python, script("peers.py"), { ...options, ...job }) }]
      : [];
  return {
    versions: Object.entries(versions).map((pair) => pair.join(" ").trim()).join(", "),
    baseline: { name: "NumPy baseline", run: (job) => measure(python, script("baseline.py"), job) },
    tools: [
      ...tool("MALLET", "MALLET", { tool: "mallet", threads: navigator.hardwareConcurrency }, false),
      ...tool("MALLET, one thread", "MALLET", { tool: "mallet", threads: 1 }),
      ...tool("tomotopy", "tomotopy", { tool: "tomotopy" }, false),
      ...tool("gensim", "gensim", { tool: "gensim" }),
      ...tool("NMF", "scikit-learn", { tool: "nmf" }),
    ],
    counters: tool("CountVectorizer", "scikit-learn", { tool: "count" }, false),
    taggers: [
      ...tool("MALLET", "MALLET", { tool: "tag-mallet", threads: navigator.hardwareConcurrency }, false),
      ...tool("MALLET, one thread", "MALLET", { tool: "tag-mallet", threads: 1 }, false),
      ...tool("tomotopy", "tomotopy", { tool: "tag-tomotopy" }, false),
      ...tool("NMF", "scikit-learn", { tool: "tag-nmf" }, false),
    ],
  };
}

/** Each contender's runs. Taking turns spreads any slow spell of the machine over all of them. */
export async function takeTurns<Entrant extends Pick<Contender, "name" | "runsOnce">, Run>(
  contenders: Entrant[],
  rounds: number,
  run: (contender: Entrant, seed: number) => Promise<Run>,
): Promise<Run[][]> {
  const runs = contenders.map((): Run[] => []);
  for (let round = 1; round <= rounds; round++) {
    for (const [row, contender] of contenders.entries()) {
      if (round === 1 || !contender.runsOnce) runs[row].push(await run(contender, round));
    }
  }
  return runs;
}
