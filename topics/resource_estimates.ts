import { checkLimit, type Limits } from "../core/limits.ts";
import type { Runtime } from "../core/runtime.ts";
import { STABILITY_REFITS } from "./recipe.ts";
import type { FitOptions } from "./request/options.ts";
import type { Size } from "./result.ts";

/** Working out a document's shares takes about this many multiply-adds for each word and topic. */
const INFERENCE_COST = 60;
/** A number in a result: in its array, as JSON, and encoded. */
const BYTES_PER_NUMBER = 60;
/** A document's share of a topic: in its array, and in the packed answer. */
const BYTES_PER_SHARE = 24;

/**
 * About the most memory that a fit holds at once. The factors count its arrays, and agree with the benchmark's peaks.
 */
export function fitBytes({ documents, words, nonZeros }: Size, topics: number, options: FitOptions): number {
  const { include = [], words: listed = 0 } = options;
  const fullQr = hasFullQr(options) ? 8 * words * words : 0;
  const numbers = (include.includes("matrix") ? words * topics : 0) + 6 * Math.min(listed, words) * topics;
  return 90 * nonZeros + words * (400 + 60 * topics) + (documents ?? 0) * (400 + 12 * topics) + fullQr +
    (include.includes("stability") ? 60 * nonZeros + 16 * words * topics : 0) +
    BYTES_PER_NUMBER * numbers + (include.includes("model") ? 20 * words * topics : 0) +
    (include.includes("documents") ? sharesBytes(documents ?? 0, topics) : 0);
}

const FIT_ADVICE = "; lower `topics` or `maxVocab`, include less, or use the command line";

/** Refuses a fit that would pass a limit on size or memory. */
export function admitFit(
  size: Size,
  topics: number,
  options: FitOptions,
  { limits }: Runtime,
): void {
  checkLimit(size.words * topics, limits.wordsTimesTopics, "words × topics", "; lower `maxVocab` or `topics`");
  if (options.include?.includes("documents")) checkShares(size.documents!, topics, limits);
  if (hasFullQr(options)) {
    const advice =
      " for the full QR, which holds words × words numbers; set `anchorQr` to partial for the same anchors";
    checkLimit(size.words, limits.fullQrWords, "words", advice);
  }
  checkMemory(fitBytes(size, topics, options), limits, FIT_ADVICE);
}

/** `cost` is that of the method's usual steps. */
export function checkFitWork(
  cost: number,
  { words, nonZeros }: Size,
  topics: number,
  options: FitOptions,
  limits: Limits,
): void {
  const infersAll = options.include?.some((part) => part === "documents" || part === "tree") ||
    options.by !== undefined;
  checkWork(
    cost * (options.include?.includes("stability") ? STABILITY_REFITS : 1) +
      (hasFullQr(options) ? words ** 2 * topics : 0) + (infersAll ? inferenceWork(nonZeros, topics) : 0),
    limits,
    FIT_ADVICE,
  );
}

function hasFullQr({ method, anchorQr }: FitOptions): boolean {
  return method === "classic" && anchorQr === "full";
}

export function checkShares(documents: number, topics: number, limits: Limits): void {
  checkLimit(
    documents * topics,
    limits.documentShares,
    "documents × topics to list",
    "; write them as CSV, or in batches",
  );
}

export function sharesBytes(documents: number, topics: number): number {
  return documents * (300 + BYTES_PER_SHARE * topics);
}

export function inferenceWork(nonZeros: number, topics: number): number {
  return INFERENCE_COST * nonZeros * topics;
}

export function checkMemory(bytes: number, limits: Limits, advice: string): void {
  const inMegabytes = (bytes: number): number => Math.ceil(bytes / 1e6);
  checkLimit(inMegabytes(bytes), inMegabytes(limits.memoryBytes), "MB of memory to be needed", advice);
}

export function checkWork(multiplyAdds: number, limits: Limits, advice: string): void {
  checkLimit(Math.ceil(multiplyAdds), limits.work, "multiply-adds of work to be needed", advice);
}
