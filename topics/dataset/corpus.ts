// The first stage: from a request to what it holds, checked and counted.
import { follow } from "../../core/progress.ts";
import { toSquareMatrix } from "../../corpus/matrix_input.ts";
import { symmetrize } from "../../corpus/symmetry.ts";
import {
  countText,
  type ScannedText,
  scanText,
  type SettledText,
  settleText,
  type TextTools,
} from "../../corpus/text/counting.ts";
import { type Texts, toDocuments } from "../../corpus/text/documents.ts";
import { loadStemmers } from "../../corpus/text/forms/stemmers.ts";
import { loadProseReader } from "../../corpus/text/prose/prose.ts";
import { TextHeap } from "../../corpus/text/scanning/text_heap.ts";
import type { TextSettings } from "../../corpus/text/settings.ts";
import { givenVocabulary } from "../../corpus/vocabulary.ts";
import type { DenseMatrix } from "../../solvers/matrix/dense.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Context } from "../context.ts";
import type { MineRequest } from "../request/request.ts";
import type { TextReport } from "../result.ts";
import { collectCounts, type Collection, idWarnings } from "./collection.ts";
import { PLAIN_TOOLS } from "./lookup.ts";
import type { Meaning } from "./meaning.ts";
import { withSample } from "./sample.ts";
import { fewestDocuments } from "./thresholds.ts";

/** A text of up to this many batches is read whole, which finds rarer phrases and more of its near copies. */
const LARGE_TEXT_BATCHES = 8;

/** How a corpus's text was read. */
export interface TextReading {
  settings: TextSettings;
  report: TextReport;
  tools: TextTools;
  /** For each word that has several forms: all of them, the commonest first. */
  forms: ReadonlyMap<string, string[]>;
}

/** An input with all its words: documents and their counts, or a symmetric co-occurrence matrix. */
export type Corpus =
  | { collection: Collection; text?: TextReading; meaning?: Meaning }
  | { cooccurrence: DenseMatrix | SparseMatrix; vocabulary: string[] };

export async function countCorpus(request: MineRequest, context: Context): Promise<Corpus> {
  const { runtime, warnings } = context;
  if (request.cooccurrence) {
    const cooccurrence = symmetrize(toSquareMatrix(request.cooccurrence, runtime.limits), runtime.limits, warnings);
    return { cooccurrence, vocabulary: givenVocabulary(request.vocabulary, [cooccurrence.rows, cooccurrence.cols]) };
  }
  const corpus = request.documents
    ? await readDocuments(request, context)
    : { collection: collectCounts(request, runtime) };
  warnings.push(...idWarnings(corpus.collection));
  return request.sample ? { ...corpus, collection: withSample(corpus.collection, request.sample) } : corpus;
}

async function readDocuments(
  request: MineRequest,
  { runtime, phases: { checkpoint } }: Context,
): Promise<{ collection: Collection; text?: TextReading }> {
  const documents = toDocuments(request.documents!, runtime.limits);
  const { hasText, hasMarkup, ids } = documents;
  const readProse = hasText && request.clean !== false ? await loadProseReader(hasMarkup) : PLAIN_TOOLS.readProse;
  const fewestRows = (rows: number): number => request.minDf ?? fewestDocuments(rows, request);
  const stemmersFor = (languages: string[]): Promise<TextTools["stemmers"]> =>
    loadStemmers(hasText && request.stem !== false ? languages : []);
  using heap = new TextHeap(runtime);
  const settle = async (texts: Texts): Promise<[ScannedText, SettledText]> => {
    const scanned = await follow(scanText(texts, request, readProse, heap), checkpoint);
    return [
      scanned,
      await follow(settleText(scanned, request, await stemmersFor(scanned.languages), fewestRows), checkpoint),
    ];
  };
  const isLarge = documents.characters > LARGE_TEXT_BATCHES * runtime.batchCharacters && documents.isAllText;
  const counted = isLarge
    ? await (await import("../../corpus/text/batches/large_text.ts"))
      .countLargeText(documents, async (sample) => (await settle(sample))[1], heap, runtime, checkpoint)
    : countText(...await settle(documents), runtime);
  const stemmers = await stemmersFor(counted.settings.languages);
  const { counts, vocabulary, firstSeen, firstRows, settings, stopLists, cutDocuments, setAside, muted, forms } =
    counted;
  const collection = { counts, vocabulary, firstSeen, firstRows, documents, ids };
  if (!hasText) return { collection };
  const hasOwn = Boolean(request.stopwords?.length);
  const report: TextReport = {
    language: settings.languages.join(","),
    stopwords: stopLists.length > 0 ? (hasOwn ? "both" : "language") : hasOwn ? "own" : "none",
    phrases: settings.phrases.flat().length,
    cutDocuments,
    setAside,
  };
  return {
    collection: { ...collection, muted, forms },
    text: { settings, report, tools: { readProse, stemmers }, forms },
  };
}
