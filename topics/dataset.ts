import { describe, KedgeError, plural, type Warning } from "../corpus/errors.ts";
import { checkLimit, LIMITS } from "../corpus/limits.ts";
import { toSquareMatrix } from "../corpus/matrix_input.ts";
import { statistics, weighByIdf } from "../corpus/statistics.ts";
import { symmetrize } from "../corpus/symmetry.ts";
import { countText, type TextSettings } from "../corpus/text/counting.ts";
import { Documents } from "../corpus/text/documents.ts";
import {
  compact,
  mostFrequentRows,
  selectWords,
  textThresholds,
  type Thresholds,
  trim,
  wordSums,
} from "../corpus/trimming.ts";
import { givenVocabulary } from "../corpus/vocabulary.ts";
import type { DenseMatrix } from "../solvers/dense.ts";
import { rowSums, type SparseMatrix } from "../solvers/sparse.ts";
import { collectCounts, type Collection, idWarnings } from "./collection.ts";
import { MIN_DOCUMENT_LENGTH } from "./cooccurrence.ts";
import type { Phases } from "./phases.ts";
import type { MineRequest } from "./request.ts";
import type { Size, TextReport } from "./result.ts";

/** Any of the three inputs, checked and trimmed, as the method needs it. */
export type Dataset =
  & { vocabulary: string[]; size: Size; beforeTrimming?: Size; text?: { settings: TextSettings; report: TextReport } }
  & { frequencies(): Float64Array }
  & (
    | { counts: SparseMatrix; collection: Collection; cooccurrence?: undefined }
    | { counts?: undefined; collection?: undefined; cooccurrence: DenseMatrix | SparseMatrix }
  );

/** `column` is where the text was taken from, for a message. */
export function prepareDataset(request: MineRequest, phases: Phases, warnings: Warning[], column?: string): Dataset {
  const { cooccurrence, vocabulary } = request;
  if (cooccurrence) {
    const matrix = symmetrize(toSquareMatrix(cooccurrence), warnings);
    return fromMatrix(matrix, givenVocabulary(vocabulary, [matrix.rows, matrix.cols]), request.maxVocab, phases);
  }
  if (!request.documents) return fromCollection(collectCounts(request), request, phases, warnings);

  const documents = Documents.from(request.documents);
  const fewestRows = (rows: number): number => request.minDf ?? fewestDocuments(rows, request);
  const { settings, stopLists, cutDocuments, ...counted } = countText(documents, request, fewestRows);
  const dataset = fromCollection({ ...counted, documents, ids: documents.ids }, request, phases, warnings, column);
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
  column?: string,
): Dataset {
  warnings.push(...idWarnings(given));
  phases.start("trim");
  const thresholds = chooseThresholds(given, request);
  const isTrimmed = Object.keys(thresholds).length > 0;
  const weighted = request.tfidf ? weighByIdf(given.counts) : given.counts;
  const trimmed = { counts: isTrimmed ? trim(weighted, thresholds) : weighted, vocabulary: given.vocabulary };
  const { counts, vocabulary } = isTrimmed ? compact(trimmed) : trimmed;
  checkLimit(counts.cols, LIMITS.words, "words", "; set `maxVocab`, or raise `minDf`");

  const { all, usable } = countUsable(trimmed.counts, given.firstRows);
  const bar = request.tfidf ? "a weighted length of two" : "two words";
  if (usable === 0) {
    const settings = Object.entries(thresholds).map(([option, value]) => `\`${option}\` ${value}`).join(", ");
    const message = isTrimmed && weighted.values.length > 0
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

  const sizeOf = ({ rows, cols, values }: SparseMatrix): Size => ({
    documents: rows,
    words: cols,
    nonZeros: values.length,
  });
  const beforeTrimming = isTrimmed ? sizeOf(given.counts) : undefined;
  return {
    vocabulary,
    counts,
    collection: given,
    frequencies: () => statistics(counts).tf,
    size: sizeOf(counts),
    beforeTrimming,
  };
}

/** How many documents there are, and how many have a row that is long enough to fit. */
function countUsable(counts: SparseMatrix, firstRows?: Uint32Array): { all: number; usable: number } {
  const lengths = rowSums(counts);
  const isUsable = (length: number): boolean => length >= MIN_DOCUMENT_LENGTH;
  if (!firstRows) return { all: counts.rows, usable: lengths.filter(isUsable).length };
  const usable = firstRows.subarray(1).filter((end, document) =>
    lengths.subarray(firstRows[document], end).some(isUsable)
  );
  return { all: firstRows.length - 1, usable: usable.length };
}

/**
 * How many documents a word of text must be in, by default. The classic method takes any word as an anchor, and a rare
 * word's row is mostly noise. To the refined one, rare words only cost time.
 */
function fewestDocuments(documents: number, { method }: MineRequest): number {
  return method === "classic" ? Math.sqrt(documents) / 2 : Math.log2(documents) / 3;
}

/** The thresholds that can drop a word: the user's, over the defaults for raw text. */
function chooseThresholds({ counts, documents }: Collection, request: MineRequest): Thresholds {
  const fewest = fewestDocuments(counts.rows, request);
  const defaults = documents?.hasText
    ? textThresholds(counts, fewest, 2 * (typeof request.topics === "number" ? request.topics : 2))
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
    frequencies: () => wordSums(matrix),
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
