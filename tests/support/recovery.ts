import assert from "node:assert/strict";
import { transposeDense } from "../../solvers/matrix/dense.ts";
import { assertClose, nested, total } from "./numbers.ts";

/** The bound is on each topic's summed error, not on each word's. */
export function assertRecovers(model, planted, bound) {
  assert.deepEqual(model.anchors.toSorted(), planted.anchors.toSorted());
  nested(transposeDense(model.wordTopic)).forEach((found, topic) => {
    const source = planted.anchors.indexOf(model.anchors[topic]);
    assertClose(
      total(found.map((weight, word) => Math.abs(weight - planted.topicWord[source][word]))),
      0,
      bound,
      "topic",
    );
    assertClose(model.prevalence[topic], planted.prevalence[source], bound, "prevalence");
  });
}
