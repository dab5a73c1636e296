import { join } from "node:path";
import { describe } from "../../core/errors.ts";
import type { OnProgress } from "../../core/progress.ts";
import type { Runtime } from "../../core/runtime.ts";
import { vocabularyPaths } from "../../corpus/folders.ts";
import type { Input, ReadOptions } from "../../corpus/formats/parser.ts";
import { readFiles, type Surroundings } from "../../corpus/input.ts";
import { UsageError } from "../errors.ts";
import type { MineFlags } from "../flags/tables.ts";
import { Disk } from "./disk.ts";
import { readExample } from "./example.ts";
import { liveInput } from "./live_input.ts";
import type { Outputs } from "./outputs.ts";

export interface Paths {
  inputs: string[];
  /** Other files that the command reads. */
  others: (string | undefined)[];
  outputs?: Outputs;
}

/** Reads what the arguments name, and makes sure that no output would be written over any of it. */
export async function readArguments(
  flags: Pick<MineFlags, "example" | "uci" | "dir" | "vocab" | "export" | "review">,
  options: ReadOptions,
  { inputs, others, outputs }: Paths,
  runtime: Runtime,
  onProgress?: OnProgress,
  drain?: Surroundings["drain"],
): Promise<Omit<Input, "source"> & Partial<Input>> {
  const named = [...flags.example ? ["--example"] : [], ...flags.uci ? ["--uci"] : []];
  if (named.length + Math.sign(inputs.length) !== 1) {
    const given = [...inputs, ...named];
    const found = given.length === 0 ? "no input" : `${given.length} inputs (${given.join(", ")})`;
    throw new UsageError(
      `Found ${found}, wanted files, folders or - for standard input, or else --uci NAME or --example`,
    );
  }
  if (flags.dir && !flags.uci) throw new UsageError("--dir goes with --uci");
  if ([...inputs, ...others, flags.vocab].filter((path) => path === "-").length > 1) {
    throw new UsageError("Found - twice, but standard input can be read only once");
  }
  if (flags.example && (flags.vocab || Object.keys(options).length > 0)) {
    throw new UsageError("--example is read in its own way, and takes no flags for reading files");
  }

  const disk = new Disk(onProgress);
  const { paths, vocab } = flags.uci ? findNamedCorpus(flags.uci, flags.dir ?? ".", disk) : { paths: inputs };
  const vocabPath = flags.vocab ?? vocab;
  if (flags.example) return { request: { documents: await readExample() }, warnings: [] };
  const leftOut = others.filter((path) => path !== undefined);
  const open = (path: string): ReturnType<Disk["open"]> =>
    path === "-" && drain
      ? liveInput(disk.file(path).name, options.inputFormat !== undefined)
      : disk.open(path, leftOut);
  const input = await readFiles(paths.map(open), options, runtime, {
    vocab: vocabPath === undefined ? undefined : disk.file(vocabPath),
    find: (path) => disk.find(path),
    drain,
    dropsBytes: !flags.export && !flags.review,
  });
  outputs?.checkNotAmong(disk.pathsRead);
  return flags.uci ? { ...input, request: { ...input.request, method: "classic", topics: 100 } } : input;
}

/** The classic driver's files. Where one is missing, its usual path is given, for the error to name. */
function findNamedCorpus(name: string, dir: string, disk: Disk): { paths: string[]; vocab?: string } {
  if (/[\\/]/.test(name)) {
    throw new UsageError(`--uci is ${describe(name)}, wanted a name such as kos; --dir sets the folder`);
  }
  const plain = join(dir, "uci", `docword.${name}.txt`);
  const firstOf = (paths: string[]): string => paths.find((path) => disk.find(path)) ?? paths[0];
  const path = firstOf([`${plain}.gz`, plain]);
  return { paths: [path], vocab: disk.find(path) && firstOf(vocabularyPaths(disk.file(path).name)) };
}
