import { describe, KedgeError, plural, type Warning } from "../../core/errors.ts";
import { checkLimit, LIMITS } from "../../core/limits.ts";
import type { Scratch } from "../../core/scratch.ts";
import { toSquareMatrix } from "../../corpus/matrix_input.ts";
import { shardedStatistics, type Statistics, weighByIdf } from "../../corpus/statistics.ts";
import { symmetrize } from "../../corpus/symmetry.ts";
import { countText, type TextSettings } from "../../corpus/text/counting.ts";
import { Documents } from "../../corpus/text/documents.ts";
import { mostFrequentRows, selectWords, textThresholds, type Thresholds, trimShards } from "../../corpus/trimming.ts";
import { givenVocabulary } from "../../corpus/vocabulary.ts";
import type { DenseMatrix } from "../../solvers/matrix/dense.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import { MIN_DOCUMENT_LENGTH } from "../fit/classic/cooccurrence.ts";
import type { Phases } from "../phases.ts";
import type { MineRequest } from "../request/request.ts";
import type { Size, TextReport } from "../result.ts";
import { collectCounts, type Collection, idWarnings } from "./collection.ts";

/** Counts that are ready to fit. */
interface Counted {
  counts: Shards;
  /** Of the words that are left. */
  statistics: Pick<Statistics, "tf" | "df">;
  /** How many documents of the collection have any of those. */
  documentsWithWords: number;
  collection: Collection;
}

/** Any of the three inputs, checked and trimmed, as the method needs it. */
export type Dataset =
  & { vocabulary: string[]; size: Size; beforeTrimming?: Size; text?: { settings: TextSettings; report: TextReport } }
  & (
    | Counted & { cooccurrence?: undefined }
    | { [Key in keyof Counted]?: undefined } & { cooccurrence: DenseMatrix | SparseMatrix }
  );

interface Context {
  /** Where the text was taken from, for a message. */
  column?: string;
  scratch?: Scratch;
}

export function prepareDataset(
  request: MineRequest,
  phases: Phases,
  warnings: Warning[],
  context: Context = {},
): Dataset {
  const { cooccurrence, vocabulary } = request;
  if (cooccurrence) {
    const matrix = symmetrize(toSquareMatrix(cooccurrence), warnings);
    return fromMatrix(matrix, givenVocabulary(vocabulary, [matrix.rows, matrix.cols]), request.maxVocab, phases);
  }
  if (!request.documents) return fromCollection(collectCounts(request), request, phases, warnings, context);

  const documents = Documents.from(request.documents);
  const fewestRows = (rows: number): number => request.minDf ?? fewestDocuments(rows, request);
  const { settings, stopLists, cutDocuments, ...counted } = countText(documents, request, fewestRows, context.scratch);
  const dataset = fromCollection({ ...counted, documents, ids: documents.ids }, request, phases, warnings, context);
  if (!documents.hasText) return dataset;
  const hasOwn = Boolean(request.stopwords?.length);
  const report: TextReport = {
    language: settings.languages.join(","),
    stopwords: stopLists.length > 0 ? (hasOwn ? "both" : "language") : hasOwn ? "own" : "none",
    phrases: settings.phrases.flat().length,
    cutDocuments,
  };
  return { ...dataset, text: { settings, report } };
}

function fromCollection(
  given: Collection,
  request: MineRequest,
  phases: Phases,
  warnings: Warning[],
  { column, scratch }: Context,
): Dataset {
  warnings.push(...idWarnings(given));
  phases.start("trim");
  if (request.tfidf) checkLimit(given.counts.nonZeros, LIMITS.nonZeros, "entries", " for `tfidf`");
  const ofGiven = shardedStatistics(given.counts);
  const thresholds = chooseThresholds(ofGiven, given.documents?.hasText, request);
  const isTrimmed = Object.keys(thresholds).length > 0;
  const weighted = request.tfidf ? new Shards([weighByIdf(given.counts.whole())]) : given.counts;
  const statistics = request.tfidf ? shardedStatistics(weighted) : ofGiven;
  const untrimmed = { counts: weighted, vocabulary: given.vocabulary, statistics };
  const { counts, vocabulary, statistics: { tf, df, lengths } } = isTrimmed
    ? trimShards(untrimmed, thresholds, scratch)
    : untrimmed;
  checkLimit(counts.cols, LIMITS.words, "words", "; set `maxVocab`, or raise `minDf`");

  const all = given.firstRows ? given.firstRows.length - 1 : lengths.length;
  const usable = countReaching(lengths, MIN_DOCUMENT_LENGTH, given.firstRows);
  const bar = request.tfidf ? "a weighted length of two" : "two words";
  if (usable === 0) {
    const settings = Object.entries(thresholds).map(([option, value]) => `\`${option}\` ${value}`).join(", ");
    const message = isTrimmed && weighted.nonZeros > 0
      ? `Trimming with ${settings} leaves ${counts.cols} of ${plural(given.counts.cols, "word")}, and no document ` +
        `with ${bar}; loosen it`
      : `Found ${plural(all, "document")}, and none with ${bar} or more; wanted some, to find words that ` +
        `appear together${column === undefined ? "" : `. The text was taken from the column ${describe(column)}`}`;
    throw new KedgeError("not-enough-data", message);
  }
  if (usable < all) {
    const message = `The fit left out ${all - usable} of ${all} documents for having under ${bar}${
      isTrimmed ? " after trimming" : ""
    }`;
    warnings.push({ code: "short-documents", message });
  }

  const sizeOf = ({ rows, cols, nonZeros }: Shards): Size => ({ documents: rows, words: cols, nonZeros });
  return {
    vocabulary,
    counts,
    statistics: { tf, df },
    documentsWithWords: usable === all ? all : countReaching(lengths, Number.MIN_VALUE, given.firstRows),
    collection: given,
    size: sizeOf(counts),
    beforeTrimming: isTrimmed ? sizeOf(given.counts) : undefined,
  };
}

/** How many documents have a row of at least some length. */
function countReaching(lengths: Float64Array, least: number, firstRows?: Uint32Array): number {
  const reaches = (length: number): boolean => length >= least;
  if (!firstRows) return lengths.filter(reaches).length;
  return firstRows.subarray(1).filter((end, document) => lengths.subarray(firstRows[document], end).some(reaches))
    .length;
}

/**
 * How many documents a word of text must be in, by default. The classic method takes any word as an anchor, and a rare
 * word's row is mostly noise. To the refined one, rare words only cost time.
 */
function fewestDocuments(documents: number, { method }: MineRequest): number {
  return method === "classic" ? Math.sqrt(documents) / 2 : Math.log2(documents) / 3;
}

/** The thresholds that can drop a word: the user's, over the defaults for raw text. */
function chooseThresholds(statistics: Statistics, isText: boolean | undefined, request: MineRequest): Thresholds {
  const fewest = fewestDocuments(statistics.lengths.length, request);
  const defaults = isText
    ? textThresholds(statistics, fewest, 2 * (typeof request.topics === "number" ? request.topics : 2))
    : {};
  const { minTf = 0, minTfidf = 0, minDf = defaults.minDf ?? 0, maxDf = defaults.maxDf ?? 1, maxVocab } = request;
  return {
    ...minTf > 0 && { minTf },
    ...minTfidf > 0 && { minTfidf },
    ...minDf > 1 && { minDf },
    ...maxDf < 1 && { maxDf },
    ...maxVocab !== undefined && { maxVocab },
  };
}

function fromMatrix(
  given: DenseMatrix | SparseMatrix,
  words: string[],
  maxVocab: number | undefined,
  phases: Phases,
): Dataset {
  phases.start("trim");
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
  };
}

function matrixSize({ rows, values }: DenseMatrix | SparseMatrix): Size {
  let nonZeros = 0;
  for (let entry = 0; entry < values.length; entry++) if (values[entry] !== 0) nonZeros++;
  return { documents: null, words: rows, nonZeros };
}
