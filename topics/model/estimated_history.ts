// The counts behind a model that kept none, or that came of a co-occurrence matrix, from its weights alone.
import type { History, Mixture } from "./topic_model.ts";

/** What the refined method gave each word in every topic, in the releases that kept no history. */
const SMOOTHING = 0.01;
/** The step between frequencies is looked for among this many of the lowest. */
const RAREST_LEVELS = 8;
/** Where the frequencies show no step, a rare word is taken to have been used this often. */
const RARE = { quantile: 0.05, uses: 3 };

export function estimateHistory({ weights, prevalence }: Mixture): History {
  const topics = prevalence.length;
  const probabilities = new Float64Array(weights.length / topics);
  for (let at = 0; at < weights.length; at++) probabilities[at / topics | 0] += weights[at] * prevalence[at % topics];
  const { tokens, smoothing } = estimateSize(probabilities);
  const spread = Array.from(probabilities, (share) => Math.round(Math.max(share * tokens - smoothing * topics, 0)));
  return { tokens, smoothing, spread };
}

/** A word's probability is its count over the tokens, and counts are whole, so probabilities come in steps of one token. */
function estimateSize(probabilities: Float64Array): Pick<History, "tokens" | "smoothing"> {
  const rising = probabilities.filter((probability) => probability > 0).sort();
  // One for each count, however many words have it.
  const levels = rising.filter((value, at) => at === 0 || value > rising[at - 1] * (1 + 1e-4)).slice(0, RAREST_LEVELS);
  const step = Math.min(...levels.subarray(1).map((level, at) => level - levels[at]));
  const isWhole = (count: number): boolean => Math.abs(count - Math.round(count)) < 0.02;
  if (levels.length > 2 && levels.every((level) => isWhole((level - levels[0]) / step))) {
    return { tokens: 1 / step, smoothing: SMOOTHING };
  }
  return { tokens: RARE.uses / (rising[Math.floor(RARE.quantile * rising.length)] ?? 1), smoothing: 0 };
}
