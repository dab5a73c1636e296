import { basename, dirname, join } from "node:path";
import { contentOf, parseJson, readText } from "../corpus/bytes.ts";
import { describe, KedgeError, type Warning } from "../corpus/errors.ts";
import { readUci } from "../corpus/uci.ts";
import { UsageError } from "./errors.ts";
import { readExample } from "./example.ts";
import { firstExisting, readFile } from "./files.ts";
import type { MineFlags } from "./mine_flags.ts";

export interface Input {
  /** Not yet checked. Any options in it give way to flags. */
  request: unknown;
  /** The files that it came from. */
  paths: string[];
  warnings: Warning[];
}

/** Reads the one input that the arguments name. */
export async function readInput(flags: MineFlags, paths: string[]): Promise<Input> {
  const given = [...paths, ...flags.example ? ["--example"] : [], ...flags.uci ? ["--uci"] : []];
  if (given.length !== 1) {
    const found = given.length === 0 ? "no input" : `${given.length} inputs (${given.join(", ")})`;
    throw new UsageError(`Found ${found}, wanted one: a UCI file, a JSON file, --uci NAME or --example`);
  }
  if (flags.dir && !flags.uci) throw new UsageError("--dir goes with --uci");
  if (flags.inputFormat && flags.inputFormat !== "uci" && flags.inputFormat !== "json") {
    throw new UsageError(`--input-format is ${describe(flags.inputFormat)}, wanted "uci" or "json"`);
  }
  if (flags.uci) return await readNamedCorpus(flags.uci, flags.dir ?? ".", flags.vocab);

  const [path] = paths;
  const bytes = flags.example ? undefined : await readFile(path);
  if (bytes && (flags.inputFormat ?? formatOf(path, bytes)) === "uci") {
    return await readUciFiles(path, bytes, flags.vocab ?? await firstExisting(vocabularyPaths(path)));
  }
  if (flags.vocab) throw new UsageError("--vocab goes with a UCI file");
  const request = bytes ? parseJson(readText(bytes, path), path) : { documents: await readExample() };
  return { request, paths, warnings: [] };
}

/** The classic driver's input, with its defaults. */
async function readNamedCorpus(name: string, dir: string, vocab?: string): Promise<Input> {
  if (/[\\/]/.test(name)) {
    throw new UsageError(`--uci is ${describe(name)}, wanted a name such as kos; --dir sets the folder`);
  }
  const plain = join(dir, "uci", `docword.${name}.txt`);
  const path = await firstExisting([`${plain}.gz`, plain]) ?? `${plain}.gz`;
  const beside = vocabularyPaths(path);
  const input = await readUciFiles(path, await readFile(path), vocab ?? await firstExisting(beside) ?? beside[0]);
  return { ...input, request: { ...input.request as object, method: "classic", topics: 100 } };
}

async function readUciFiles(path: string, bytes: Uint8Array, vocab?: string): Promise<Input> {
  const names = { docword: path === "-" ? "Standard input" : path, vocab };
  if (vocab) return { request: readUci(bytes, await readFile(vocab), names), paths: [path, vocab], warnings: [] };
  const warning = {
    code: "no-vocabulary",
    message: "Found no vocabulary, so words are shown by id; name one with --vocab",
  };
  return { request: readUci(bytes, undefined, names), paths: [path], warnings: [warning] };
}

/** Where UCI (docword.NAME.txt, vocab.NAME.txt) and gensim (NAME, NAME.vocab) keep the words. */
function vocabularyPaths(path: string): string[] {
  const name = basename(path).replace(/\.gz$/i, "");
  const names = [...name.startsWith("docword.") ? [name.replace("docword", "vocab")] : [], `${name}.vocab`];
  return names.flatMap((name) => [name, `${name}.gz`]).map((name) => join(dirname(path), name));
}

function formatOf(path: string, bytes: Uint8Array): "uci" | "json" {
  if (/\.json(\.gz)?$/i.test(path)) return "json";
  if (/^docword\.|\.uci(\.gz)?$/i.test(basename(path))) return "uci";
  const [piece] = contentOf(bytes, path);
  const start = new TextDecoder().decode(piece?.subarray(0, 256)).trimStart();
  if (start.startsWith("{")) return "json";
  if (/^\d+\s/.test(start)) return "uci";
  const found = start === "" ? "is empty" : `starts with ${describe(start.split(/[\r\n]/)[0])}`;
  throw new KedgeError("invalid-request", `${path} ${found}; wanted a JSON object or a UCI file, or --input-format`);
}
