// Labels show how often the tags are right at each confidence. A model must not be judged by the labels that it learned, so
// each half of them judges a model that learned the other half.
import { follow } from "../../core/progress.ts";
import type { Context } from "../context.ts";
import { textKey } from "../dataset/labels.ts";
import type { History } from "../model/topic_model.ts";
import { LESSONS } from "../recipe.ts";
import { PreparedModel } from "../tag/prepared_model.ts";
import { tag } from "../tag/tag.ts";
import { type Course, modelOf } from "./course.ts";
import { rowsOf } from "./redivide.ts";

const NEWTON_STEPS = 25;
/** No tag is taken to be surer than this, either way. */
const SUREST = 1e-4;

/** Nothing, where the labels are too few, or are mostly corrections, which say nothing of how common right tags are. */
export async function calibrate(
  lessons: Map<number, number>,
  { collection, mains, counts }: Course,
  isFresh: boolean,
  learn: (lessons: [number, number][]) => Promise<Course>,
  { runtime, phases }: Context,
): Promise<History["confidence"]> {
  const { fewest, most, leastConfirmed } = LESSONS.calibration;
  const confirmed = [...lessons].filter(([row, topic]) => mains[row] === topic).length;
  if (lessons.size < fewest || (!isFresh && confirmed < leastConfirmed * lessons.size)) return undefined;
  const lots = new Map([...lessons.keys()].map((row) => [row, textKey(collection.text(row)!)]));
  const trials: [logOdds: number, isRight: boolean][] = [];
  for (const half of [0, 1]) {
    const held = [...lessons.keys()].filter((row) => lots.get(row)! % 2 === half)
      .sort((a, b) => lots.get(a)! - lots.get(b)!).slice(0, most / 2);
    const isHeld = new Set(held);
    const model = modelOf(await learn([...lessons].filter(([row]) => !isHeld.has(row))));
    const prepared = new PreparedModel({ ...model, history: { ...model.history, confidence: undefined, taught: "" } });
    using rows = rowsOf(collection, held, counts.rows, runtime);
    const judged = prepared.match({ counts: rows, vocabulary: model.vocabulary });
    using tags = await follow(tag(prepared, judged, runtime), phases.checkpoint);
    for (const [at, { topic, confidence }] of [...tags.rows()].entries()) {
      const chance = Math.min(Math.max(confidence!, SUREST), 1 - SUREST);
      if (topic !== null) trials.push([Math.log(chance / (1 - chance)), topic === lessons.get(held[at])]);
    }
  }
  return fitLine(trials);
}

/** Logistic regression by Newton's method, with a unit normal prior around the line that changes nothing. */
export function fitLine(trials: [logOdds: number, isRight: boolean][]): [intercept: number, slope: number] {
  let [intercept, slope] = [0, 1];
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let [byIntercept, bySlope, a, b, c] = [-intercept, 1 - slope, 1, 0, 1];
    for (const [x, isRight] of trials) {
      const chance = 1 / (1 + Math.exp(-intercept - slope * x));
      const [error, weight] = [Number(isRight) - chance, chance * (1 - chance)];
      [byIntercept, bySlope, a, b, c] = [
        byIntercept + error,
        bySlope + error * x,
        a + weight,
        b + weight * x,
        c + weight * x * x,
      ];
    }
    const moves = [c * byIntercept - b * bySlope, a * bySlope - b * byIntercept].map((move) => move / (a * c - b * b));
    // A whole step can overshoot while the line is far off.
    const damping = Math.max(1, 2 * Math.hypot(...moves));
    [intercept, slope] = [intercept + moves[0] / damping, slope + moves[1] / damping];
  }
  return [intercept, Math.max(slope, 0)].map((value) => Math.round(1000 * value) / 1000 || 0) as [number, number];
}
