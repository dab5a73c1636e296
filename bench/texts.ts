import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { mutualInformation } from "./scores.ts";

/** A document's raw text, and the class that the corpus's makers gave it. */
export interface Labelled {
  text: string;
  label: string;
}

export interface TextCorpus {
  name: string;
  language: string;
  topics: number;
  /** The text's file, and then the labels' if they are apart. */
  paths: string[];
  parse(...contents: string[]): Labelled[];
  /** Whether a label names a subject. Documents with other labels are fitted, but not scored. Default: all do. */
  isScored?(label: string): boolean;
}

const linesOf = (content: string): string[] => content.replace(/\r?\n$/, "").split(/\r?\n/);

function table(text: string | number, label: string | number, dialect?: Record<string, string>): TextCorpus["parse"] {
  const config = { delimiter: ",", header: typeof text === "string", skipEmptyLines: true, ...dialect };
  return (content) =>
    (Papa.parse(content, config).data as Record<string, string>[])
      .map((row) => ({ text: row[text], label: row[label] }));
}

function tabbedLines(content: string): Labelled[] {
  return linesOf(content).map((line) => line.split("\t")).map(([text, label]) => ({ text, label }));
}

function pairedLines(content: string, labelContent: string): Labelled[] {
  const labels = linesOf(labelContent);
  return linesOf(content).map((text, document) => ({ text, label: labels[document]?.trim() }));
}

const COMPLAINTS = new Set([
  "Bad Flight",
  "Cancelled Flight",
  "Customer Service Issue",
  "Damaged Luggage",
  "Flight Attendant Complaints",
  "Flight Booking Problems",
  "Late Flight",
  "longlines",
  "Lost Luggage",
]);

const TEXTS: TextCorpus[] = [
  { name: "bbc", language: "en", topics: 5, paths: ["bbc/bbc-text.csv.gz"], parse: table("text", "category") },
  {
    name: "de",
    language: "de",
    topics: 9,
    paths: ["de/test.csv.gz"],
    parse: table(1, 0, { delimiter: ";", quoteChar: "'" }),
  },
  { name: "zh", language: "zh", topics: 10, paths: ["zh/test.txt.gz"], parse: tabbedLines },
  {
    name: "gnews",
    language: "en",
    topics: 152,
    paths: ["short/GoogleNews.txt.gz", "short/GoogleNews_LABEL.txt"],
    parse: pairedLines,
  },
  {
    name: "snippets",
    language: "en",
    topics: 8,
    paths: ["short/SearchSnippets.txt.gz", "short/SearchSnippets_label.txt"],
    parse: pairedLines,
  },
  { name: "banking", language: "en", topics: 77, paths: ["support/banking.csv.gz"], parse: table("text", "category") },
  {
    name: "airline",
    language: "en",
    topics: 10,
    paths: ["support/airline.csv.gz"],
    parse: table("text", "negativereason"),
    // The column also holds "Can't Tell", and a few words of praise.
    isScored: (label) => COMPLAINTS.has(label),
  },
  {
    name: "lenta",
    language: "ru",
    topics: 16,
    paths: ["ru/lenta.csv.gz"],
    parse: table("titles", "topics"),
    // Five headlines have no section, and one has a section to itself.
    isScored: (label) => label !== "" && label !== "Бизнес",
  },
];

export const TEXT_NAMES: string[] = TEXTS.map(({ name }) => name);

/** The corpora of raw text, which lie beside the `uci` folder. `folder` is that one, or the one that holds it. */
export function listTexts(folder: string, names: string[] = TEXT_NAMES): TextCorpus[] {
  const path = resolve(folder);
  const home = basename(path) === "uci" ? dirname(path) : path;
  return TEXTS.filter(({ name }) => names.includes(name))
    .map((corpus) => ({ ...corpus, paths: corpus.paths.map((file) => join(home, file)) }));
}

/** Where `--only meaning` keeps a corpus's vectors. */
export function vectorsPath(name: string): string {
  return fileURLToPath(new URL(`../.cache/vectors/${name}.npy`, import.meta.url));
}

export function readTexts({ paths, parse }: TextCorpus): Labelled[] {
  const documents = parse(...paths.map((path) => {
    const bytes = Deno.readFileSync(path);
    return new TextDecoder().decode(path.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  }));
  const broken = documents.findIndex(({ text, label }) => text === undefined || label === undefined);
  if (broken >= 0) throw new Error(`Document ${broken + 1} of ${paths[0]} lacks a text or a label, wanted both`);
  return documents;
}

/** A corpus as every tool is given it. */
export interface Prepared extends Pick<TextCorpus, "language" | "topics"> {
  /** A table with the columns `id` and `text`, in which no label can be taken for text. */
  csv: string;
  texts: string[];
  /** The documents that have a subject. */
  scored: number[];
  /** Of a tag for each document with the labels. */
  agreement(tags: string[]): number;
}

export async function prepareText(corpus: TextCorpus, folder: string, topics = corpus.topics): Promise<Prepared> {
  const [{ name, language, isScored = () => true }, documents] = [corpus, readTexts(corpus)];
  const scored = [...documents.keys()].filter((document) => isScored(documents[document].label));
  const csv = join(folder, "text.csv");
  await Deno.writeTextFile(csv, Papa.unparse(documents.map(({ text }, document) => ({ id: document + 1, text }))));
  const agreement = (tags: string[]): number => {
    if (tags.length !== documents.length) {
      throw new Error(`Found ${tags.length} tags for ${name}, wanted ${documents.length}`);
    }
    return mutualInformation(scored.map((at) => documents[at].label), scored.map((at) => tags[at]));
  };
  return { csv, language, topics, texts: documents.map(({ text }) => text), scored, agreement };
}

/** Removes the file, so that no contender is scored on another's output. */
export async function takeMainTopics(path: string): Promise<string[]> {
  const tags: string[] = [];
  const step = ({ data }: { data: Record<string, string> }): void => {
    // Kedge's table has the shares, and its own `topic` is empty where none fits.
    const shares = Object.keys(data).filter((name) => /^topic_\d+$/.test(name)).map((name) => Number(data[name]));
    tags.push(data.main_topic ?? (data.skipped ? "" : String(shares.indexOf(Math.max(...shares)))));
  };
  Papa.parse(await Deno.readTextFile(path), { delimiter: ",", header: true, skipEmptyLines: true, step });
  await Deno.remove(path);
  return tags;
}
