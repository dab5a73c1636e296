import { lazy } from "../../../core/lazy.ts";
import { topicShares } from "../document_topics.ts";
import { mainTopic, type Parts, partsOf, sumByTopic, type TopicModel } from "../topic_model.ts";
import { Calibration } from "./calibration.ts";
import { estimateHistory } from "./estimated_history.ts";
import { Scorer, type SizedBag } from "./scoring.ts";
import { WordProfiles } from "./word_profiles.ts";

/** A document with a lower fit has no topic. So about this share of new documents like the model's own have none. */
export const LEAST_FIT = 0.04;
const FIT_STEPS = 1000;

/** By how much a topic must lead in shares that are not yet exact, for it to lead in the exact ones too. */
export const LEAD = {
  /** In the scorer's rough shares: by this much of the document, and these words more. */
  share: 0.25,
  words: 2.5,
  /** On the way to the exact ones: by this many times their growth in a step, and twice that at this length. */
  perGrowth: 8,
  short: 20,
};

/** Tells how well a model's topics explain a document. It prepares nothing until it is asked. */
export class Judge {
  readonly scorer: () => Scorer;
  readonly #parts: Parts;
  readonly #calibration: () => Calibration;

  constructor(model: TopicModel) {
    const parts = this.#parts = partsOf(model);
    const history = lazy(() => model.history ?? estimateHistory(parts));
    this.scorer = lazy(() => new Scorer(WordProfiles.of(parts, history())));
    this.#calibration = lazy(() => new Calibration(history().scores));
  }

  /** From 0 to 1, for a document with some known words. */
  fit(bag: SizedBag): number {
    const calibration = this.#calibration();
    const score = this.scorer().score(bag, calibration.longest);
    return Math.round(FIT_STEPS * calibration.rank(bag.length, score)) / FIT_STEPS;
  }

  /** The main topic of a document that fits. Its shares are worked out only until it is clear which is the largest. */
  topic(bag: SizedBag): number | undefined {
    if (bag.words.length === 0 || this.fit(bag) < LEAST_FIT) return undefined;
    const parts = this.#parts;
    const isMerged = parts.topics.at(-1) !== parts.topics.length - 1;
    const byTopic = (shares: Float64Array): Float64Array => isMerged ? sumByTopic(parts.topics, shares) : shares;
    const rough = this.scorer().shares;
    if (leadOf(byTopic(rough)) > LEAD.share + LEAD.words / bag.length) return mainTopic(byTopic(rough));
    const perGrowth = LEAD.perGrowth * (1 + LEAD.short / bag.length);
    const { shares } = topicShares(parts, bag, (shares, growth) => leadOf(byTopic(shares)) > perGrowth * growth);
    return mainTopic(byTopic(shares));
  }
}

/** By how much the largest share passes the next. */
function leadOf(shares: Float64Array): number {
  let [first, second] = [0, 0];
  for (let topic = 0; topic < shares.length; topic++) {
    second = Math.max(second, Math.min(first, shares[topic]));
    first = Math.max(first, shares[topic]);
  }
  return first - second;
}
