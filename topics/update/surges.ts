// The words that new documents use far more than the old topics explain, however much those have grown.
import { columnSums, type DenseMatrix, dot, rowOf } from "../../solvers/matrix/dense.ts";
import type { Batch } from "./batch.ts";
import { SURGES } from "./constants.ts";
import type { Past } from "./past.ts";

/** By column of a batch. */
export interface Surges {
  /** How many uses of the word the old topics explain. */
  expected: Float64Array;
  /** How far that is from chance, where it has many more: at 1 or over, no word of a batch with nothing new should be. */
  evidence: Float64Array;
}

/** What the old documents may have held that the model did not count. */
export interface Uncounted {
  /** In how many of them a word that it lacks may have been. */
  documents: number;
  /** For a term that was not joined then: how often its words were used. */
  usesOf(word: string): number;
}

/** `divided` is how the old topics alone divide the batch. */
export function findSurges(batch: Batch, past: Past, divided: DenseMatrix, uncounted: Uncounted): Surges {
  const { words, tf, df, vocabulary } = batch;
  const growth = columnSums(divided).map((size, topic) => size / Math.max(past.sizes[topic], 1));
  // Any word of the model could have come up.
  const bar = Math.log((past.used + words.filter((word) => !past.frequencies[word]).length) / SURGES.chance);
  const [expected, evidence] = [new Float64Array(words.length), new Float64Array(words.length)];
  words.forEach((word, col) => {
    // Uses come in bursts, so the evidence is counted in documents.
    const perUse = df[col] / tf[col];
    const isKnown = past.frequencies[word] > 0;
    const exposure = isKnown
      ? dot(rowOf(past.counts, word), growth) / past.frequencies[word]
      : dot(rowOf(divided, col), growth) / tf[col];
    const before = isKnown ? Math.max(past.frequencies[word] * perUse, past.spread[word]) : Math.max(
      uncounted.documents,
      batch.minDf > 1 ? SURGES.unseenDocuments / exposure : 0,
      uncounted.usesOf(vocabulary[word]) * perUse,
    );
    expected[col] = exposure * (isKnown ? past.frequencies[word] : before / perUse);
    if (df[col] >= SURGES.fewestDocuments && tf[col] >= SURGES.ratio * expected[col]) {
      evidence[col] = surprise(df[col], before, exposure) / bar;
    }
  });
  return { expected, evidence };
}

/**
 * If the new documents are `exposure` times as likely to have a word as the old ones were, the chance of counts as uneven
 * as these is at most e to minus this. That is Chernoff's bound on the binomial.
 */
function surprise(now: number, before: number, exposure: number): number {
  const usual = (now + before) / (1 + exposure);
  return now * Math.log(now / (usual * exposure)) + (before > 0 ? before * Math.log(before / usual) : 0);
}
