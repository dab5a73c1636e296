import { KedgeError } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import { readText } from "../../corpus/bytes/decoding.ts";
import { Allowance } from "../../corpus/bytes/inflating.ts";
import { FORMATS } from "../../corpus/formats/catalog.ts";
import type { ReadOptions } from "../../corpus/formats/parser.ts";
import { parseKeepList } from "../../corpus/text/keep_list.ts";
import { parseStopList } from "../../corpus/text/languages.ts";
import { isOption, optionsFromText, parseSeeds } from "../../topics/request/option_text.ts";
import type { FitOptions } from "../../topics/request/options.ts";
import { UsageError } from "../errors.ts";
import { readFile } from "../io/files.ts";
import { flagName, type FlagTable, type FlagValues, parseWhole } from "./parsing.ts";

/** The type makes sure that every fit option has its flag. */
const OPTION_FLAGS = {
  topics: ["N|auto", "Topics to find; default 20, or as many as the data supports"],
  seeds: ["FILE", "Build topics around your words: one a line, as name: word, word"],
  labels: ["COLUMN", "Make a topic of each value of a column, and tag the rows that have none"],
  meaning: [null, "Follow what the texts mean too, by a sentence encoder that is downloaded once"],
  encoder: ["NAME", "The encoder: a model on Hugging Face, or a folder; default by the language"],
  by: ["COLUMN", "Count the topics for each value of a column, or its dates; A+B crosses two; may repeat", "repeats"],
  where: ["CONDITION", "Only the rows that meet it, as in 'rating<=2' or 'team=a,b'; may repeat", "repeats"],
  unit: ["COLUMN", "For --by: rows with one value, such as an author's, are not independent"],
  sample: ["N", "Fit on a repeatable sample of N documents, and tag them all"],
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
  stopwords: ["FILE|none", "Words to leave out of text; they add to the language's only with --language"],
  keep: ["FILE", "Phrases, one a line, that cleaning and the stop list never remove"],
  language: ["CODE", "The stop list, such as de, or en,fr; default auto: chosen from the text"],
  noPhrases: [null, "Do not keep frequent phrases, such as new york, as one word"],
  noClean: [null, "Let markup, mail headers, boilerplate and copies shape the topics"],
  noStem: [null, "Count the forms of a word, such as tax and taxes, apart"],
  include: ["LIST", "Add to the result any of matrix,documents,model,stability,tree", "repeats"],
} as const satisfies Record<Exclude<keyof FitOptions, "clean" | "stem"> | "noClean" | "noStem", FlagTable[string]>;

export const READ_FLAGS = {
  inputFormat: ["FORMAT", `${FORMATS.join(", ")}; default by the file`],
  textColumn: ["COLUMN", "A name or a number from 1, or several with commas; default the one with prose"],
  idColumn: ["COLUMN", "A name or a number from 1; default one that is named as an id"],
  sheet: ["SHEET", "A name or a number from 1, or several with commas; default the one with the text"],
  delimiter: ["CHARACTER|tab", "Default: the one that gives a table's rows one width"],
  quote: ["CHARACTER|none", "Default: double or single quotes, as the table shows"],
  noHeader: [null, "A table's first row is data"],
  encoding: ["NAME", "Such as windows-1252 or utf-16; default utf-8"],
  matrix: ["counts|cooccurrence", "What a table of numbers or a Matrix Market file holds"],
  vocab: ["FILE", "The words of a matrix; default the file beside it"],
} as const satisfies Record<keyof ReadOptions | "vocab", FlagTable[string]>;

export const FORCE_FLAG = [
  null,
  "Let an output replace a file of another kind, or one that has your work in it",
] as const;

export const MINE_FLAGS = {
  example: [null, "Mine the State of the Union addresses, fetched on first use"],
  uci: ["NAME", "Mine uci/docword.NAME.txt.gz for 100 topics, into topics_NAME.txt"],
  dir: ["FOLDER", "Where --uci finds its uci folder; default the current one"],
  ...READ_FLAGS,
  metadata: ["FILE", "A table to join to the documents by id, for --by and --export"],
  vectors: ["FILE.npy", "Your own vectors, one for each document, in place of an encoder"],
  ...OPTION_FLAGS,
  threads: ["N", "The most threads to use; default one for each core"],
  json: [null, "Give the result as JSON"],
  out: ["FILE", "Write the result to FILE: JSON with --json or a .json name, else the table of topics"],
  docTopics: ["FILE.csv", "Write each document's topics"],
  export: ["FILE", "Write every input row after its topic's name: .xlsx, .csv or .parquet; may repeat", "repeats"],
  review: ["FILE", "Write about 200 rows for you to check, for teach: .xlsx or .csv"],
  report: ["FILE.html", "Write a page for exploring the topics, which works offline"],
  noReportText: [null, "Leave the documents' text out of the report"],
  setAside: ["FILE.csv", "Write each piece of text that cleaning removed"],
  saveVectors: ["FILE.npy", "Write the documents' vectors, for --vectors"],
  save: ["MODEL", "Write the model, for infer"],
  force: FORCE_FLAG,
  help: [null, "Show this"],
} as const satisfies FlagTable;

export const INFER_FLAGS = {
  model: ["MODEL", "The file that mine --save has written"],
  ...READ_FLAGS,
  metadata: MINE_FLAGS.metadata,
  by: MINE_FLAGS.by,
  where: MINE_FLAGS.where,
  unit: MINE_FLAGS.unit,
  labels: ["COLUMN", "Measure the tags by the rows that you have checked, as in correct_topic"],
  vectors: MINE_FLAGS.vectors,
  encoder: ["NAME", "Where the model's encoder is now, such as a folder"],
  threads: MINE_FLAGS.threads,
  json: [null, "Give the result as JSON"],
  brief: [null, "In the CSV, give only each document's id, topic, name, confidence and fit"],
  out: ["FILE", "Write the result to FILE: JSON with --json or a .json name, else CSV"],
  docTopics: MINE_FLAGS.docTopics,
  export: MINE_FLAGS.export,
  review: MINE_FLAGS.review,
  report: MINE_FLAGS.report,
  noReportText: MINE_FLAGS.noReportText,
  setAside: MINE_FLAGS.setAside,
  saveVectors: MINE_FLAGS.saveVectors,
  force: FORCE_FLAG,
  help: MINE_FLAGS.help,
} as const satisfies FlagTable;

export type MineFlags = FlagValues<typeof MINE_FLAGS>;

export function threadsFrom({ threads }: Pick<MineFlags, "threads">): number | undefined {
  return threads === undefined ? undefined : parseWhole(threads, "--threads", 1, 1024);
}

/** The options among the flags, checked by the schemas that every caller shares. */
export async function optionsFrom(flags: MineFlags, limits: Limits): Promise<{ fit: FitOptions; read: ReadOptions }> {
  const pairs = Object.entries(flags).filter(([name]) => isOption(name) && name !== "seeds" && name !== "keep");
  const { fit, read } = optionsFromText(
    pairs.flatMap(([name, value]) => [value].flat().map((one): [string, string] => [name, String(one)])),
    limits,
  );
  const textOf = async (path: string): Promise<string> =>
    readText(await readFile(path), path, new Allowance(limits), read.encoding);
  if (flags.noClean) fit.clean = false;
  if (flags.noStem) fit.stem = false;
  const path = flags.stopwords;
  if (path && path !== "none") fit.stopwords = parseStopList(await textOf(path));
  if (flags.keep) fit.keep = parseKeepList(await textOf(flags.keep));
  if (flags.seeds) fit.seeds = parseSeeds(await textOf(flags.seeds), flags.seeds, limits);
  return { fit, read };
}

/** Rewords a message for the command line: `minDf` becomes --min-df. */
export function inFlagTerms(message: string): string {
  return message.replace(
    /`(\w+)`/g,
    (quoted, name) =>
      [...Object.keys(MINE_FLAGS), "rename", "merge", "remove", "split", "acceptLabels"].includes(name)
        ? flagName(name)
        : quoted,
  );
}

/** Runs `action`, with flags named in place of options in its errors. A flag that does not suit is a wrong call. */
export async function inCommandTerms<Result>(flags: object, action: () => Promise<Result>): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof KedgeError)) throw error;
    if (error.code !== "invalid-option" && error.code !== "gpu-unavailable") {
      throw new KedgeError(error.code, inFlagTerms(error.message));
    }
    const isFromFlag = Object.keys(flags).some((option) => error.message.startsWith(`\`${option}\``));
    throw isFromFlag ? new UsageError(inFlagTerms(error.message)) : error;
  }
}
