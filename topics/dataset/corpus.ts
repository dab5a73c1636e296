// The first stage: from a request to what it holds, checked and counted.
import { follow, type Pausable } from "../../core/progress.ts";
import type { Resources } from "../../core/resources.ts";
import { toSquareMatrix } from "../../corpus/matrix_input.ts";
import { symmetrize } from "../../corpus/symmetry.ts";
import { countText, type TextSettings } from "../../corpus/text/counting.ts";
import { scanDocuments } from "../../corpus/text/documents.ts";
import { givenVocabulary } from "../../corpus/vocabulary.ts";
import type { DenseMatrix } from "../../solvers/matrix/dense.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Context } from "../context.ts";
import type { MineRequest } from "../request/request.ts";
import type { TextReport } from "../result.ts";
import { collectCounts, type Collection, idWarnings } from "./collection.ts";
import { fewestDocuments } from "./thresholds.ts";

/** How a corpus's text was read. */
export interface TextReading {
  settings: TextSettings;
  report: TextReport;
}

/** An input with all its words: documents and their counts, or a symmetric co-occurrence matrix. */
export type Corpus =
  | { collection: Collection; text?: TextReading }
  | { cooccurrence: DenseMatrix | SparseMatrix; vocabulary: string[] };

export async function countCorpus(request: MineRequest, { runtime, phases, warnings }: Context): Promise<Corpus> {
  if (request.cooccurrence) {
    const cooccurrence = symmetrize(toSquareMatrix(request.cooccurrence, runtime.limits), runtime.limits, warnings);
    return { cooccurrence, vocabulary: givenVocabulary(request.vocabulary, [cooccurrence.rows, cooccurrence.cols]) };
  }
  const corpus = request.documents
    ? await follow(readDocuments(request, runtime), phases.checkpoint)
    : { collection: collectCounts(request, runtime) };
  warnings.push(...idWarnings(corpus.collection));
  return corpus;
}

function* readDocuments(
  request: MineRequest,
  resources: Resources,
): Pausable<{ collection: Collection; text?: TextReading }> {
  const documents = yield* scanDocuments(request.documents!, resources.limits);
  const fewestRows = (rows: number): number => request.minDf ?? fewestDocuments(rows, request);
  const { settings, stopLists, cutDocuments, ...counted } = yield* countText(documents, request, fewestRows, resources);
  const collection = { ...counted, documents, ids: documents.ids };
  if (!documents.hasText) return { collection };
  const hasOwn = Boolean(request.stopwords?.length);
  const report: TextReport = {
    language: settings.languages.join(","),
    stopwords: stopLists.length > 0 ? (hasOwn ? "both" : "language") : hasOwn ? "own" : "none",
    phrases: settings.phrases.flat().length,
    cutDocuments,
  };
  return { collection, text: { settings, report } };
}
