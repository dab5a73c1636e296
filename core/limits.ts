import { KedgeError, NestingError } from "./errors.ts";

/** The most that Kedge takes, from the command line, the library or HTTP. */
export const HIGHEST_LIMITS = Object.freeze({
  words: 1_000_000,
  /** Most of a large text's distinct words are in one document only, and are trimmed. */
  wordsBeforeTrimming: 10_000_000,
  tokens: 500_000_000,
  /** In all the documents' text. */
  characters: 8_000_000_000,
  documents: 20_000_000,
  /** In a matrix that is held in memory. */
  nonZeros: 120_000_000,
  /** In counts that are kept in scratch files. */
  streamedNonZeros: 4_000_000_000,
  topics: 1024,
  /** The numbers in a document's vector. */
  dimensions: 8192,
  /** The characters in all the seeds of a request. */
  seedLength: 100_000,
  /** Three arrays of this many doubles must fit in WebAssembly's 4 GiB. */
  wordsTimesTopics: 100_000_000,
  /** The full QR holds words × words doubles: 1.15 GB at this size. */
  fullQrWords: 12_000,
  /** The numbers in a result's `documents`. */
  documentShares: 50_000_000,
  /** Characters in a line, a row of a table or a text file. The longest novels have a sixth of this. */
  lineLength: 2 ** 26,
  /** Characters in a JSON or vocabulary file: just under the longest string that V8 makes. */
  wholeFileLength: 500 * 2 ** 20,
  columns: 1_000_001,
  nesting: 100,
  inflatedBytes: 16 * 2 ** 30,
  /** Text shrinks to a third, and a table of zeros to a few hundredths. Below `inflatedFreely`, any ratio will do. */
  inflationRatio: 250,
  inflatedFreely: 2 ** 26,
  /** A zip, and so a workbook, is listed at its end, and is held whole. So is a PDF. */
  zipBytes: 2 ** 31,
  /** The strings, arrays and objects of an input's JSON, and its cells of metadata. */
  values: Infinity,
  /** Estimates for one job, in bytes and in multiply-adds. */
  memoryBytes: Infinity,
  work: Infinity,
});

export type Limits = Readonly<Record<keyof typeof HIGHEST_LIMITS, number>>;

export function checkLimit(found: number, limit: number, what: string, advice = ""): void {
  if (found > limit) throw new KedgeError("too-large", `Found ${found} ${what}, and the limit is ${limit}${advice}`);
}

/** Ordinary HTML and XML go this many times as deep as ordinary JSON. */
export const MARKUP_DEPTH = 10;

export function checkNesting(depth: number, limit: number, source: string): void {
  if (depth > limit) throw new NestingError(source, limit);
}

/** Counts what takes two bytes in a file, and fifty in memory. */
export class ValueTally {
  readonly limits: Limits;
  #count = 0;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  add(count: number, source: string): void {
    if ((this.#count += count) <= this.limits.values) return;
    const found = `more than the limit of ${this.limits.values} strings, arrays, objects and cells of metadata`;
    throw new KedgeError("too-large", `${source} brings the input to ${found}`);
  }
}
