import type { Corpus } from "../corpus/corpus.ts";
import { countWords, isRawText } from "../corpus/documents.ts";
import { KedgeError, plural, type Warning } from "../corpus/errors.ts";
import { toCorpus, toSquareMatrix } from "../corpus/matrix_input.ts";
import { weighByIdf } from "../corpus/statistics.ts";
import { symmetrize } from "../corpus/symmetry.ts";
import { compact, mostFrequentRows, selectWords, textThresholds, type Thresholds, trim } from "../corpus/trimming.ts";
import { givenVocabulary } from "../corpus/vocabulary.ts";
import type { DenseMatrix } from "../solvers/dense.ts";
import { rowSums, type SparseMatrix } from "../solvers/sparse.ts";
import { MIN_DOCUMENT_LENGTH } from "./cooccurrence.ts";
import type { Phases } from "./phases.ts";
import type { MineRequest } from "./request.ts";
import type { Size } from "./result.ts";

/** Any of the three inputs, checked and trimmed, as the method needs it. */
export type Dataset =
  & { vocabulary: string[]; size: Size; beforeTrimming?: Size }
  & (
    | { counts: SparseMatrix; cooccurrence?: undefined }
    | { counts?: undefined; cooccurrence: DenseMatrix | SparseMatrix }
  );

export function prepareDataset(request: MineRequest, phases: Phases, warnings: Warning[]): Dataset {
  const { cooccurrence, counts, documents, vocabulary, stopwords } = request;
  if (cooccurrence) {
    const matrix = symmetrize(toSquareMatrix(cooccurrence), warnings);
    return fromMatrix(matrix, givenVocabulary(vocabulary, matrix.rows), request.maxVocab, phases);
  }
  const corpus = documents ? countWords(documents, stopwords) : toCorpus(counts!, vocabulary);
  return fromCorpus(corpus, request, phases, warnings);
}

function fromCorpus(given: Corpus, request: MineRequest, phases: Phases, warnings: Warning[]): Dataset {
  phases.start("trim");
  const thresholds = chooseThresholds(given.counts, request);
  const isTrimmed = Object.keys(thresholds).length > 0;
  const weighted = request.tfidf ? weighByIdf(given.counts) : given.counts;
  const { counts, vocabulary } = isTrimmed
    ? compact({ ...given, counts: trim(weighted, thresholds) })
    : { ...given, counts: weighted };

  const usable = rowSums(counts).filter((length) => length >= MIN_DOCUMENT_LENGTH).length;
  const bar = request.tfidf ? "a weighted length of two" : "two words";
  if (usable === 0) {
    const settings = Object.entries(thresholds).map(([option, value]) => `\`${option}\` ${value}`).join(", ");
    const message = isTrimmed && weighted.values.length > 0
      ? `Trimming with ${settings} leaves ${counts.cols} of ${plural(given.counts.cols, "word")}, and no document ` +
        `with ${bar}; loosen it`
      : `Found ${plural(counts.rows, "document")}, and none with ${bar} or more; wanted some, to find words that ` +
        `appear together`;
    throw new KedgeError("not-enough-data", message);
  }
  if (usable < given.counts.rows) {
    const skipped = `${given.counts.rows - usable} of ${given.counts.rows} documents`;
    const message = `Skipped ${skipped} for having under ${bar}${isTrimmed ? " after trimming" : ""}`;
    warnings.push({ code: "short-documents", message });
  }

  const sizeOf = ({ rows, cols, values }: SparseMatrix): Size => ({
    documents: rows,
    words: cols,
    nonZeros: values.length,
  });
  const beforeTrimming = isTrimmed ? sizeOf(given.counts) : undefined;
  return { vocabulary, counts, size: sizeOf(counts), beforeTrimming };
}

/** The thresholds that can drop a word: the user's, over the defaults for raw text. */
function chooseThresholds(counts: SparseMatrix, request: MineRequest): Thresholds {
  // The classic method takes any word as an anchor, and a rare word's row is mostly noise. To the refined one, rare
  // words only cost time.
  const fewest = request.method === "classic" ? Math.sqrt(counts.rows) / 2 : Math.log2(counts.rows) / 3;
  const defaults = request.documents?.some(isRawText) ? textThresholds(counts, fewest, 2 * (request.topics ?? 2)) : {};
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
  return { cooccurrence: matrix, vocabulary: kept?.map((word) => words[word]) ?? words, size, beforeTrimming };
}

function matrixSize({ rows, values }: DenseMatrix | SparseMatrix): Size {
  let nonZeros = 0;
  for (let entry = 0; entry < values.length; entry++) if (values[entry] !== 0) nonZeros++;
  return { documents: null, words: rows, nonZeros };
}
