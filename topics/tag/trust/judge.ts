import { lazy } from "../../../core/lazy.ts";
import type { Moments } from "../../../solvers/shares/topic_shares.ts";
import { partsOf, type TopicModel } from "../../model/topic_model.ts";
import { Calibration } from "./calibration.ts";
import { scoreSimulated } from "./simulated.ts";
import { Scorer, type SizedBag } from "./scoring.ts";
import { WordProfiles } from "./word_profiles.ts";

/** A document with a lower fit has no topic. So about this share of new documents like the model's own have none. */
export const LEAST_FIT = 0.045;
const FIT_STEPS = 1000;

/** Tells how well a model's topics explain a document. It prepares nothing until it is asked. */
export class Judge {
  readonly scorer: () => Scorer;
  readonly #calibration: () => Calibration;

  constructor(model: TopicModel) {
    const parts = partsOf(model);
    this.scorer = lazy(() => new Scorer(WordProfiles.of(parts, model.history)));
    this.#calibration = lazy(() =>
      new Calibration(model.history.scores ?? scoreSimulated(this.scorer(), model.history.spread))
    );
  }

  /** From 0 to 1, for a document with some known words. */
  fit(bag: SizedBag, moments: Moments): number {
    const calibration = this.#calibration();
    const score = this.scorer().scoreBy(moments, bag, calibration.longest);
    return Math.round(FIT_STEPS * calibration.rank(bag.length, score)) / FIT_STEPS;
  }
}
