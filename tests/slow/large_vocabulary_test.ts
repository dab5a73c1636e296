// The steps that are there for real text must fade where the model fits, or they cost a large corpus a topic.
import assert from "node:assert/strict";
import { drawDocuments, plantTopics, topicErrors } from "../../bench/planted.ts";
import { transposeDense } from "../../solvers/matrix/dense.ts";
import { mineFully } from "../support/runtime.ts";

for (const [documents, length] of [[100_000, 60], [45_000, 333]]) {
  Deno.test(`${documents} documents of ${length} words give each of 100 planted topics about as well`, async () => {
    const shape = { words: 100_000, topics: 100, documents, length }, planted = plantTopics(shape);
    const [rows, cols] = [0, 1].map(() => new Uint32Array(2 * documents * length));
    let [row, size] = [0, 0];
    for (const { words } of drawDocuments(shape, planted)) {
      cols.set(words, size);
      rows.fill(row++, size, size += words.length);
    }
    const values = new Uint8Array(size).fill(1);
    const counts = {
      shape: [documents, shape.words],
      rows: rows.subarray(0, size),
      cols: cols.subarray(0, size),
      values,
    };
    const { model } = await mineFully({ counts, topics: 100, backend: "cpu" }, { threads: 1 }, { keepsModel: false });
    const found = transposeDense({ rows: shape.words, cols: 100, values: new Float64Array(model.weights) });
    const errors = [...topicErrors(found, planted)].sort((a, b) => a - b);
    assert.ok(
      errors[50] < 0.3 && errors[99] < 1.25 * errors[50],
      `the median is ${errors[50]}, and the worst ${errors[99]}`,
    );
  });
}
