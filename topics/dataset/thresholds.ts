import type { Statistics } from "../../corpus/statistics.ts";
import type { Thresholds } from "../../corpus/trimming.ts";
import { TRIMMING } from "../recipe.ts";
import type { FitOptions } from "../request/options.ts";

/** How many documents a word of text must be in, by default. */
export function fewestDocuments(documents: number, { method = "refined" }: FitOptions): number {
  return TRIMMING.fewestDocuments[method](documents);
}

/** The thresholds that can drop a word: the user's, over the defaults for raw text. */
export function chooseThresholds(statistics: Statistics, isText: boolean, options: FitOptions): Thresholds {
  const defaults = isText ? textThresholds(statistics, options) : {};
  const { minTf = 0, minTfidf = 0, minDf = defaults.minDf ?? 0, maxDf = defaults.maxDf ?? 1, maxVocab } = options;
  return {
    ...minTf > 0 && { minTf },
    ...minTfidf > 0 && { minTfidf },
    ...minDf > 1 && { minDf },
    ...maxDf < 1 && { maxDf },
    ...maxVocab !== undefined && { maxVocab },
  };
}

function textThresholds({ lengths, df: all }: Statistics, options: FitOptions): Thresholds {
  const needed = TRIMMING.wordsPerTopic *
    (typeof options.topics === "number" ? options.topics : TRIMMING.assumedTopics);
  const maxDf = lengths.length >= TRIMMING.maxDfFrom ? TRIMMING.maxDf : 1;
  const df = all.filter((documents) => documents / lengths.length <= maxDf).sort();
  if (df.length < needed) return {};
  const minDf = Math.max(TRIMMING.leastMinDf, Math.round(fewestDocuments(lengths.length, options)));
  return { minDf: Math.min(minDf, df[df.length - needed]), maxDf };
}
