// The rules of solvers/refinement/rounds.ts, on the device, so that many rounds run without a round trip.
import { defineKernel } from "../device/kernel.ts";
import { FLOATS, FLOATS_OUT, INDICES_OUT, MAX_LANES, SUM_LANES, WIDE } from "./common.ts";
import { PRIORS } from "./refinement.ts";

/** The words of `course`. The turn comes first, where the workspace looks for it. */
export const CourseWord = { turn: 0, passes: 1, isSettled: 2 } as const;

const EACH_TOPIC = `for (var topic = lane; topic < params.topics; topic += ${WIDE}u)`;

/** Takes the `given` priors that are not negative, and applies each rule whose first number is not. One group. */
export const setPriors = defineKernel({
  name: "setPriors",
  params: {
    topics: "u32",
    width: "u32",
    most: "f32",
    colsPerRatio: "f32",
    strength: "f32",
    sizePower: "f32",
    bonus: "f32",
    reachPower: "f32",
  },
  buffers: { given: FLOATS, rowTotals: FLOATS, earlierSizes: FLOATS, priors: FLOATS_OUT },
  lanes: WIDE,
  declarations: `${SUM_LANES}${MAX_LANES}
    fn total(topic: u32) -> f32 { return rowTotals[topic] + earlierSizes[topic]; }
    fn bySize(topic: u32) -> f32 { return pow(total(topic) + 1.0, params.sizePower); }
    fn byReach(topic: u32, widest: f32) -> f32 {
      return pow(max(rowTotals[params.width + topic] / widest, 1e-30), params.reachPower);
    }
    fn put(row: u32, topic: u32, ruled: f32, rule: f32) {
      let at = row * params.width + topic;
      if (rule >= 0.0) { priors[at] = ruled; } else if (given[at] >= 0.0) { priors[at] = given[at]; }
    }`,
  body: `
    var widest = 1e-30;
    ${EACH_TOPIC} { widest = max(widest, rowTotals[params.width + topic]); }
    widest = maxLanes(lane, widest);
    var own = vec2f();
    ${EACH_TOPIC} { own += vec2f(bySize(topic), byReach(topic, widest)); }
    let sizes = sumLanes(lane, own.x);
    let reaches = max(sumLanes(lane, own.y), 1e-30);
    ${EACH_TOPIC} {
      put(${PRIORS.col}u, topic, 1.0 / (1.0 / params.most + params.colsPerRatio / max(total(topic), 1.0)), params.most);
      put(${PRIORS.row}u, topic, params.strength * bySize(topic) / sizes, params.strength);
      let excess = max(byReach(topic, widest) / reaches - 1.0 / f32(params.topics), 0.0);
      put(${PRIORS.bonus}u, topic, params.bonus * excess, params.bonus);
    }`,
});

/** Counts a round's passes, and gives the turn to the next round that is to run. A `bar` of 0 is never met. One group. */
export const endRound = defineKernel({
  name: "endRound",
  params: { topics: "u32", width: "u32", times: "u32", bar: "f32", next: "u32", nextIfSettled: "u32" },
  buffers: { colTotals: FLOATS, course: INDICES_OUT },
  lanes: WIDE,
  declarations: SUM_LANES,
  body: `
    var own = 0.0;
    ${EACH_TOPIC} { own += colTotals[params.width + topic]; }
    let moved = sumLanes(lane, own);
    if (lane > 0u) { return; }
    course[${CourseWord.passes}] += params.times;
    course[${CourseWord.isSettled}] |= u32(moved < params.bar);
    course[${CourseWord.turn}] = select(params.next, params.nextIfSettled, course[${CourseWord.isSettled}] == 1u);`,
});
