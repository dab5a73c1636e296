import { describe, KedgeError, plural, type Warning } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { finish } from "../../core/progress.ts";
import type { Resources } from "../../core/resources.ts";
import { shardedStatistics, type Statistics, weighByIdf } from "../../corpus/statistics.ts";
import { toDocuments } from "../../corpus/text/documents.ts";
import { mostFrequentRows, selectWords, type Thresholds, trimShards } from "../../corpus/trimming.ts";
import type { DenseMatrix } from "../../solvers/matrix/dense.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Context } from "../context.ts";
import { TRIMMING } from "../recipe.ts";
import type { FitOptions } from "../request/options.ts";
import type { Size } from "../result.ts";
import { type Collection, spreadOf, withoutMuted } from "./collection.ts";
import type { Corpus, TextReading } from "./corpus.ts";
import { isLandmark } from "./landmark_words.ts";
import type { Meaning } from "./meaning.ts";
import { Lookup, PLAIN_TOOLS } from "./lookup.ts";
import { inFixedOrder } from "./row_order.ts";
import { chooseThresholds } from "./thresholds.ts";

type Counts = Extract<Corpus, { collection: Collection }>;

/** Counts that are ready to fit. */
interface Counted {
  /** In no order that the input had. */
  counts: Shards;
  /** Of the words that are left. */
  statistics: Pick<Statistics, "tf" | "df">;
  /** How many documents of the collection have any of those. */
  documentsWithWords: number;
  collection: Collection;
  /** The thresholds that were applied, and the statistics of all words, which they were chosen by. */
  trimming: { thresholds: Thresholds; statistics: Statistics };
}

interface Trimmed {
  vocabulary: string[];
  size: Size;
  beforeTrimming?: Size;
  text?: TextReading;
  meaning?: Meaning;
  /** What trimming has cost. A dataset that is replaced takes these with it. */
  warnings: Warning[];
}

/** A corpus that is trimmed, as the method needs it. */
export type Dataset =
  & Trimmed
  & (
    | Counted & { cooccurrence?: undefined }
    | { [Key in keyof Counted]?: undefined } & { cooccurrence: DenseMatrix | SparseMatrix }
  );

/** `column` is where the text was taken from, for a message. */
export function prepareDataset(corpus: Corpus, options: FitOptions, context: Context, column?: string): Dataset {
  context.phases.start("trim");
  return "collection" in corpus
    ? { ...fromCollection(corpus, options, context.runtime, column), text: corpus.text, meaning: corpus.meaning }
    : fromMatrix(corpus.cooccurrence, corpus.vocabulary, options.maxVocab);
}

/** Whether `options` would trim its corpus in the same way. Text keeps more words for more topics. */
export function isTrimmedFor({ trimming, text }: Dataset, options: FitOptions): boolean {
  return !trimming || !text ||
    JSON.stringify(chooseThresholds(trimming.statistics, true, options)) === JSON.stringify(trimming.thresholds);
}

/** The words of the user's seeds and kept phrases. */
function chosenWords(
  { collection, text }: Counts,
  { seeds = [], keep = [] }: FitOptions,
  resources: Resources,
): number[] {
  const phrases = [...seeds.flatMap(({ words = [] }) => words), ...keep];
  if (phrases.length === 0) return [];
  const lookup = new Lookup(collection.vocabulary, text?.settings ?? null, text?.tools ?? PLAIN_TOOLS);
  const { vocabulary, find } = finish(lookup.count(toDocuments(phrases, resources.limits), resources));
  return [...phrases.map(lookup.exactly), ...vocabulary.map(find)].filter((word) => word >= 0);
}

function fromCollection(corpus: Counts, options: FitOptions, resources: Resources, column?: string): Dataset {
  const { collection } = corpus;
  const { limits } = resources;
  const given = withoutMuted(collection, resources);
  if (options.tfidf) checkLimit(given.counts.nonZeros, limits.nonZeros, "entries", " for `tfidf`");
  const ofGiven = shardedStatistics(given.counts);
  const thresholds = chooseThresholds(ofGiven, given.documents?.hasText === true, options);
  const isTrimmed = Object.keys(thresholds).length > 0 || collection.muted !== undefined;
  const weighted = options.tfidf
    ? new Shards([weighByIdf(given.counts.whole())], { ...resources, scratch: undefined })
    : given.counts;
  const statistics = options.tfidf ? shardedStatistics(weighted) : ofGiven;
  const landmarks = corpus.meaning
    ? [...given.vocabulary.keys()].filter((word) => isLandmark(given.vocabulary[word]) && statistics.tf[word] > 0)
    : [];
  const spread = collection.muted && spreadOf(collection);
  const untrimmed = {
    counts: weighted,
    vocabulary: given.vocabulary,
    statistics,
    spread,
    spared: [...chosenWords(corpus, options, resources), ...landmarks],
  };
  const { counts, vocabulary, statistics: { tf, df, lengths } } = isTrimmed
    ? trimShards(
      untrimmed,
      { ...thresholds, maxVocab: (thresholds.maxVocab ?? Infinity) + landmarks.length },
      resources,
    )
    : untrimmed;
  checkLimit(counts.cols, limits.words, "words", "; set `maxVocab`, or raise `minDf`");

  const all = given.firstRows ? given.firstRows.length - 1 - given.mutedDocuments : lengths.length;
  const usable = countReaching(lengths, TRIMMING.shortestDocument, given.firstRows);
  const bar = options.tfidf ? "a weighted length of two" : "two words";
  if (usable === 0 || (corpus.meaning && vocabulary.every(isLandmark))) {
    const settings = Object.entries(thresholds).map(([option, value]) => `\`${option}\` ${value}`).join(", ");
    const message = isTrimmed && weighted.nonZeros > 0
      ? `Trimming with ${settings} leaves ${counts.cols} of ${plural(given.counts.cols, "word")}, and no document ` +
        `with ${bar}; loosen it`
      : `Found ${plural(all, "document")}, and none with ${bar} or more; wanted some, to find words that ` +
        `appear together${column === undefined ? "" : `. The text was taken from the column ${describe(column)}`}`;
    throw new KedgeError("not-enough-data", message);
  }
  const message = `The fit left out ${all - usable} of ${all} documents for having under ${bar}` +
    (isTrimmed ? " after trimming" : "");

  const sizeOf = ({ rows, cols, nonZeros }: Shards): Size => ({ documents: rows, words: cols, nonZeros });
  const ordered = inFixedOrder(counts, resources);
  return {
    vocabulary,
    counts: ordered,
    // Weighted counts are not whole, so their sums too depend on the order.
    statistics: { tf: options.tfidf ? shardedStatistics(ordered).tf : tf, df },
    documentsWithWords: usable === all ? all : countReaching(lengths, Number.MIN_VALUE, given.firstRows),
    collection,
    trimming: { thresholds, statistics: ofGiven },
    size: sizeOf(counts),
    beforeTrimming: isTrimmed ? sizeOf(given.counts) : undefined,
    warnings: usable < all ? [{ code: "short-documents", message }] : [],
  };
}

/** How many documents have a row of at least some length. */
function countReaching(lengths: Float64Array, least: number, firstRows?: Uint32Array): number {
  const reaches = (length: number): boolean => length >= least;
  if (!firstRows) return lengths.filter(reaches).length;
  return firstRows.subarray(1).filter((end, document) => lengths.subarray(firstRows[document], end).some(reaches))
    .length;
}

function fromMatrix(
  given: DenseMatrix | SparseMatrix,
  words: string[],
  maxVocab: number | undefined,
): Dataset {
  const kept = maxVocab === undefined ? undefined : mostFrequentRows(given, maxVocab);
  const matrix = kept ? selectWords(given, kept) : given;
  const size = matrixSize(matrix);
  if (size.nonZeros === 0) {
    const message = `Trimming with \`maxVocab\` ${maxVocab} leaves no words that appear together; raise it`;
    throw new KedgeError("not-enough-data", message);
  }
  const beforeTrimming = kept && matrixSize(given);
  return {
    cooccurrence: matrix,
    vocabulary: kept?.map((word) => words[word]) ?? words,
    size,
    beforeTrimming,
    warnings: [],
  };
}

function matrixSize({ rows, values }: DenseMatrix | SparseMatrix): Size {
  let nonZeros = 0;
  for (let entry = 0; entry < values.length; entry++) if (values[entry] !== 0) nonZeros++;
  return { documents: null, words: rows, nonZeros };
}
