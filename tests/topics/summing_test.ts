import assert from "node:assert/strict";
import { drawDocuments, plantTopics, topicErrors } from "../../bench/planted.ts";
import { transposeDense } from "../../solvers/matrix/dense.ts";
import { startJob } from "../../topics/context.ts";
import { nextState } from "../../topics/summing/next_state.ts";
import { Pass } from "../../topics/summing/pass.ts";
import { total } from "../support/numbers.ts";
import { mineFully, runtime } from "../support/runtime.ts";

Deno.test("summed passes bring a sample's topics nearer to the planted ones, and more do not undo that", async () => {
  const shape = { documents: 12_000, words: 3000, topics: 10, length: 30 }, planted = plantTopics(shape);
  const countsOf = (documents) => {
    const drawn = Array.from(drawDocuments({ ...shape, documents }, planted), ({ words }) => [...words]);
    const cols = drawn.flat(), rows = drawn.flatMap((words, row) => words.map(() => row));
    return { shape: [documents, shape.words], rows, cols, values: cols.map(() => 1) };
  };
  const errorOf = ({ weights }) =>
    total(topicErrors(transposeDense({ rows: shape.words, cols: 10, values: new Float64Array(weights) }), planted)) /
    10;
  const counts = countsOf(shape.documents);
  let { model } = await mineFully({ counts: countsOf(3000), topics: 10, backend: "cpu" });
  const errors = [errorOf(model)];
  for (let done = 0; done < 6; done++) {
    const pass = new Pass(model, "");
    await pass.add({ model, counts }, startJob(runtime));
    errors.push(errorOf(model = nextState(model, pass.sums, runtime.limits, false)));
  }
  assert.ok(errors[2] < 0.8 * errors[0] && errors[6] < 1.05 * errors[2], String(errors));
});
