import assert from "node:assert/strict";
import { formatSummary, mine, steps } from "../../mod.ts";
import { assertClose, cooccurrenceByDefinition, dense, entriesOf, inner, nested, range } from "../support/numbers.ts";
import { randomCounts } from "../support/planted.ts";
import { between, forAll, randoms, seeded } from "../support/random.ts";

function toArrays({ rows, cols, offsets, indices, values }) {
  const arrays = range(rows, () => range(cols, () => 0));
  arrays.forEach((row, i) =>
    indices.subarray(offsets[i], offsets[i + 1]).forEach((j, at) => row[j] = values[offsets[i] + at])
  );
  return arrays;
}

const SMALL = steps.toCorpus([[3, 1, 0, 0], [0, 0, 0, 0], [1, 0, 0, 2], [1, 0, 0, 0]], ["a", "b", "c", "d"]);
const survivors = (thresholds) =>
  steps.compact({ ...SMALL, counts: steps.trim(SMALL.counts, thresholds) }).vocabulary.join("");

Deno.test("statistics are as defined", () => {
  const { lengths, tf, df, idf } = steps.statistics(SMALL.counts);
  assert.deepEqual([lengths, tf, df].map((values) => [...values]), [[4, 0, 3, 1], [5, 1, 0, 2], [3, 1, 0, 1]]);
  assertClose(idf, [Math.log(4 / 3), Math.log(4), 0, Math.log(4)], 1e-15);
  assertClose(toArrays(steps.weighByIdf(SMALL.counts))[2], [Math.log(4 / 3), 0, 0, 2 * Math.log(4)], 1e-15);
});

Deno.test("the classic thresholds are strict, and the others inclusive", () => {
  assert.equal(survivors({}), "abd");
  assert.equal(survivors({ minTf: 2 }), "a");
  assert.equal(survivors({ minTfidf: Math.log(4) }), "ad");
  assert.equal(survivors({ minDf: 3 }), "a");
  assert.equal(survivors({ maxDf: 0.75 }), "abd");
  assert.equal(survivors({ maxDf: 0.74 }), "bd");
  assert.equal(survivors({ maxVocab: 2 }), "ad");
  assert.equal(survivors({ maxDf: 0.5, maxVocab: 1 }), "d");
});

Deno.test("compacting drops empty documents and unused words", () =>
  assert.deepEqual(toArrays(steps.compact(SMALL).counts), [[3, 1, 0], [1, 0, 2], [1, 0, 0]]));

Deno.test("sparse entries may come in any order, and repeats add up", () =>
  forAll([randoms], (random) => {
    const counts = randomCounts(random, 6, 9), { shape, rows, cols, values } = entriesOf(counts);
    const order = range(2 * values.length, (i) => [random(), i % values.length]).sort(([a], [b]) => a - b).map((
      [, i],
    ) => i);
    const pick = (list) => order.map((i) => list[i]);
    const found = steps.toCorpus({ shape, rows: pick(rows), cols: pick(cols), values: pick(values) });
    assert.deepEqual(found, steps.toCorpus(counts.map((row) => row.map((count) => 2 * count))));
  }, 30));

Deno.test("co-occurrence is as defined, with short documents and with weights that turn its diagonal negative", () =>
  forAll([randoms, between(2, 25)], (random, words) => {
    const { counts } = steps.toCorpus([
      ...randomCounts(random, 30, words, 4),
      range(words, () => 9),
      range(words, () => 0),
    ]);
    for (const matrix of [counts, steps.weighByIdf(counts)]) {
      assertClose(nested(steps.cooccurrence(matrix)), cooccurrenceByDefinition(toArrays(matrix)), 1e-15);
    }
  }));

Deno.test("the steps, one after another, give what the classic method gives", async () => {
  const given = randomCounts(seeded(1), 100, 40);
  const { conditionals, probabilities } = steps.normalizeRows(steps.cooccurrence(steps.toCorpus(given).counts));
  const { pivots } = steps.partialQr(conditionals, 5), rows = nested(conditionals);
  const products = rows.map((row) => pivots.map((pivot) => inner(row, rows[pivot])));
  const gram = dense(pivots.map((pivot) => products[pivot]));
  const weights = products.map((target) => [...steps.solveByActiveSet(gram, Float64Array.from(target)).weights]);
  const { topicWord } = await mine({
    counts: given,
    topics: 5,
    method: "classic",
    backend: "cpu",
    include: ["matrix"],
  });
  assertClose(nested(steps.recoverTopics(dense(weights), probabilities).topicWord), topicWord, 1e-12);
});

Deno.test("the summary is what C's printf gives", () => {
  const words = [["cat", 0.15625], ["a-word-past-fifteen", 0.99996], ["tiny", 1.5e-100], ["none", 0], [
    "two\nlines",
    0.21875,
  ]];
  assert.equal(
    formatSummary([{
      anchor: "gotv",
      anchorScore: 0.20541988944,
      words: words.map(([word, weight]) => ({ word, weight })),
    }]),
    "gotv (2.054e-01):\n\tcat             (1.562e-01)\n\ta-word-past-fifteen (1.000e+00)\n\ttiny            (1.500e-100)\n" +
      "\tnone            (0.000e+00)\n\ttwo\\u000alines  (2.188e-01)\n\n",
  );
});
