// The start for very many topics, at a small scale.
import assert from "node:assert/strict";
import { topicErrors } from "../../bench/planted.ts";
import { transposeDense } from "../../solvers/matrix/dense.ts";
import { DOCUMENT_RECIPE } from "../../topics/recipe.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { mineFully } from "../support/runtime.ts";

const splitting = (broadTopics) => ({
  recipe: { splitting: { ...DOCUMENT_RECIPE.splitting, aboveTopics: 0, mostEntriesPerTopic: Infinity, broadTopics } },
});

Deno.test("broad topics split into the planted ones within them, alike on any number of threads", async () => {
  // Each topic has 20 words of its own, and gives as much weight to the 20 of its field.
  const fields = [0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3], all = 20 * (12 + 4), random = seeded(1);
  const wordsOf = (topic) => range(40, (at) => 20 * (at < 20 ? topic : 11 + fields[topic]) + at);
  const truth = range(12).flatMap((topic) => range(all, (word) => wordsOf(topic).includes(word) / 40));
  const row = 2400, rows = range(30 * row, (at) => Math.floor(at / 30));
  const cols = rows.map((document) => wordsOf(document % 12)[Math.floor(40 * random())]);
  const request = { counts: { shape: [row, all], rows, cols, values: rows.map(() => 1) }, topics: 12, backend: "cpu" };
  const { model, result } = await mineFully(request, { threads: 1 }, splitting(4));
  const found = transposeDense({ rows: all, cols: 12, values: new Float64Array(model.weights) });
  const errors = topicErrors(found, { rows: 12, cols: all, values: Float64Array.from(truth) });
  assert.ok(Math.max(...errors) < 0.1, String(errors));
  assert.equal(new Set(result.topics.map(({ anchor }) => anchor)).size, 12);
  assert.notDeepEqual((await mineFully(request)).model.weights, model.weights, "the ordinary start is another");
  assert.deepEqual((await mineFully(request, { threads: 2 }, splitting(4))).model.weights, model.weights);
});

Deno.test("where splitting gives too few topics, the error is the ordinary one", async () => {
  const documents = range(40, (at) => ({ tokens: range(6, (word) => `w${at % 3}${word}`) }));
  const request = { documents, topics: 10, backend: "cpu" };
  const { message } = await mineFully(request).then(() => assert.fail("no error"), (error) => error);
  await assert.rejects(mineFully(request, {}, splitting(2)), { code: "too-many-topics", message });
});
