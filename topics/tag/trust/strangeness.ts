// When a row has no topic. docs/models.md sets this out.
import { LANDMARKS } from "../../recipe.ts";

/** Of rows like a model's own, at most this share are too strange for a topic. None is whose words are this `plain`. */
const STRANGE = {
  share: 0.05,
  plain: 0.8,
  /** With meaning, the distance from the landmarks says more than the fit, which has only this weight. */
  byMeaning: { share: 0.055, ofFit: 0.15 },
};

/** A row's cosine with its nearest landmark, and the model's `reach`. */
export interface Nearness {
  cosine: number;
  reach: [number, number];
}

export const isPlain = (plain: number): boolean => plain >= STRANGE.plain;

/** Some rows of any corpus rank lowest. Such a row still has a topic if its words leave no doubt of it. */
export function isStrange(fit: number, plain: number, nearness?: Nearness): boolean {
  const { share, ofFit } = nearness ? STRANGE.byMeaning : { ...STRANGE, ofFit: 1 };
  const rank = nearness ? fit ** ofFit * rankOf(nearness) ** (1 - ofFit) : fit;
  return rank < share * (1 - plain / STRANGE.plain);
}

/** About the share of rows like the model's own that lie no nearer. The low tail is taken to be exponential. */
function rankOf({ cosine, reach: [low, high] }: Nearness): number {
  const { shares: [few, more], leastSpread } = LANDMARKS.reach;
  return Math.min(few * (more / few) ** ((cosine - low) / Math.max(high - low, leastSpread)), 1);
}
