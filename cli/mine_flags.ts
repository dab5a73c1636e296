import { readText } from "../corpus/bytes.ts";
import { KedgeError } from "../corpus/errors.ts";
import type { FitOptions } from "../topics/options.ts";
import { parseOptions } from "../topics/request.ts";
import { UsageError } from "./errors.ts";
import { readFile } from "./files.ts";
import { flagName, type FlagTable, type FlagValues } from "./flags.ts";

/** The type makes sure that every fit option has its flag. */
const OPTION_FLAGS = {
  topics: ["N", "Topics to find; default 20, or as many as the data supports"],
  words: ["N", "Words listed for each topic; default 20"],
  method: ["refined|classic", "Default refined; classic is the anchor-word method as published"],
  backend: ["auto|gpu|cpu", "Default auto: gpu where there is a graphics card"],
  solver: ["auto|eg|active-set", "Default auto: eg on gpu, active-set on cpu"],
  maxIterations: ["N", "Iterations of eg on a word before the active set takes it; default 500"],
  anchorQr: ["partial|full", "Default partial; full is slower, and picks the same anchors"],
  tfidf: [null, "For classic: multiply each count by its word's idf, ahead of trimming"],
  minTf: ["X", "Keep words whose count is above X"],
  minTfidf: ["X", "Keep words whose count times idf is above X"],
  minDf: ["N", "Keep words that are in at least N documents"],
  maxDf: ["SHARE", "Keep words that are in at most this share of the documents"],
  maxVocab: ["N", "Keep the N most frequent words"],
  stopwords: ["FILE|none", "Words to leave out of text, in place of the English list"],
  include: ["matrix", "Add vocabulary and topicWord to the JSON"],
} as const satisfies Record<keyof FitOptions, FlagTable[string]>;

export const MINE_FLAGS = {
  example: [null, "Mine the State of the Union addresses, fetched on first use"],
  uci: ["NAME", "Mine uci/docword.NAME.txt.gz for 100 topics, into topics_NAME.txt"],
  dir: ["FOLDER", "Where --uci finds its uci folder; default the current one"],
  vocab: ["FILE", "The words of a UCI file; default the file beside it"],
  inputFormat: ["uci|json", "Default: by the name and the first character"],
  ...OPTION_FLAGS,
  threads: ["N", "The most threads to use; default one for each core"],
  json: [null, "Give the result as JSON"],
  out: ["FILE", "Write the result to FILE: JSON with --json or a .json name, else the summary"],
  help: [null, "Show this"],
} as const satisfies FlagTable;

export type MineFlags = FlagValues<typeof MINE_FLAGS>;

/** The fit options among the flags, checked by the schema that every caller shares. */
export async function optionsFrom(flags: MineFlags): Promise<FitOptions> {
  const options: Record<string, unknown> = {};
  for (const [name, [kind]] of Object.entries(OPTION_FLAGS)) {
    const value = flags[name as keyof FitOptions];
    if (value === undefined) continue;
    const isNumber = ["N", "X", "SHARE"].includes(kind ?? "") && /^[+-]?[\d.]+(e[+-]?\d+)?$/i.test(String(value));
    options[name] = isNumber ? Number(value) : value;
  }
  if (flags.include) options.include = flags.include.split(",");
  if (flags.stopwords) options.stopwords = flags.stopwords === "none" ? [] : await readStopwords(flags.stopwords);
  try {
    return parseOptions(options);
  } catch (error) {
    throw error instanceof KedgeError ? new UsageError(inFlagTerms(error.message)) : error;
  }
}

async function readStopwords(path: string): Promise<string[]> {
  // Published lists carry comments after # or |.
  return readText(await readFile(path), path).replace(/[#|].*/g, "").split(/[\s,;"]+/).filter(Boolean);
}

/** Rewords a message for the command line: `minDf` becomes --min-df. */
export function inFlagTerms(message: string): string {
  return message.replace(/`(\w+)`/g, (quoted, name) => Object.hasOwn(OPTION_FLAGS, name) ? flagName(name) : quoted);
}
