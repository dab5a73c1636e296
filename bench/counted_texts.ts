// Corpora of raw text as counts, by a plain rule that owes nothing to Kedge's own reading.
import { fromEntries } from "../solvers/matrix/sparse.ts";
import type { Judged } from "./scores.ts";
import { readTexts, type TextCorpus } from "./texts.ts";

/** A word is kept if it is in at least so many documents, and in at most this share of them. */
const KEPT = { fewest: 4, most: 0.15 };

export function countTexts(corpus: TextCorpus): Judged {
  const segmenter = new Intl.Segmenter(corpus.language, { granularity: "word" });
  const texts = readTexts(corpus).filter(({ label }) => corpus.isScored?.(label) ?? true);
  const documents = texts.map(({ text }) =>
    Array.from(segmenter.segment(text.toLowerCase()), ({ segment }) => segment).filter((word) => /^\p{L}+$/u.test(word))
  );
  const uses = Map.groupBy(documents.flatMap((words) => [...new Set(words)]), String);
  const kept = [...uses].filter(([, { length }]) => length >= KEPT.fewest && length <= KEPT.most * texts.length);
  const columns = new Map(kept.map(([word], col) => [word, col]));
  const rows = documents.flatMap((words, row) => words.filter((word) => columns.has(word)).map(() => row));
  const cols = documents.flat().flatMap((word) => columns.get(word) ?? []);
  const counts = fromEntries(texts.length, columns.size, { rows, cols, values: rows.map(() => 1) });
  return { counts, labels: texts.map(({ label }) => label) };
}
