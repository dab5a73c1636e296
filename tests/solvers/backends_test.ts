// One suite for every backend.
import assert from "node:assert/strict";
import { steps } from "../../mod.ts";
import { transposeDense } from "../../solvers/matrix/dense.ts";
import { rowsFromCounts } from "../../topics/learn/classic/cooccurrence.ts";
import { backendTest } from "../support/backends.ts";
import {
  assertClose,
  cooccurrenceByDefinition,
  dense,
  entriesOf,
  inner,
  nested,
  pivotByDefinition,
  range,
  scaledToOne,
  total,
} from "../support/numbers.ts";
import { plantedModel, randomCounts } from "../support/planted.ts";
import { between, forAll, randoms, seeded } from "../support/random.ts";
import { assertRecovers } from "../support/recovery.ts";
import { fitOn } from "../support/runtime.ts";

const SOLVERS = ["active-set", "eg"];

async function fit(open, request) {
  using backend = await open();
  return await fitOn(backend, { ...request, method: "classic" });
}

backendTest(
  "partial and full QR pick the anchors that the definition picks",
  (open, isSingle) =>
    forAll([randoms, between(20, 70), between(1, 12)], async (random, words, count) => {
      const counts = randomCounts(random, 80, words);
      const rows = cooccurrenceByDefinition(counts).map((row) => scaledToOne(row));
      const wanted = pivotByDefinition(rows, count);
      const full = steps.fullQr(dense(rows));
      assert.deepEqual(full.pivots.slice(0, count), wanted.pivots);
      assertClose(full.scores.slice(0, count), wanted.scores, 1e-13);

      const bound = isSingle ? 1e-6 : 1e-13;
      for (const matrix of [dense(rows), rowsFromCounts(steps.toCorpus(counts).counts).conditionals]) {
        using backend = await open();
        const { pivots, scores, coordinates } = await backend.pivotRows(matrix, count);
        assert.deepEqual(pivots, wanted.pivots);
        assertClose(scores, wanted.scores, bound, "scores");
        const points = nested(await coordinates.read());
        for (const pivot of pivots) {
          assertClose(
            points.map((point) => inner(point, points[pivot])),
            rows.map((row) => inner(row, rows[pivot])),
            bound,
          );
        }
      }
    }, 15),
);

backendTest(
  "the first row wins a tie, whichever way rounding leans",
  (open) =>
    forAll([randoms, between(50, 400)], async (random, size) => {
      const entries = range(size, random);
      const shuffled = () =>
        entries.map((value) => [random(), value]).sort(([a], [b]) => a - b).map(([, value]) => value);
      const matrix = dense([entries.map((value) => value / 2), ...range(20, shuffled)]);
      using backend = await open();
      assert.deepEqual((await backend.pivotRows(matrix, 1)).pivots, [1]);
      assert.equal(steps.fullQr(matrix).pivots[0], 1);
    }, 10),
);

backendTest(
  "norms that downdating has eaten are computed afresh",
  (open, isSingle) =>
    forAll([randoms], async (random) => {
      // The rows differ by less than the square root of the rounding error, so downdated norms are pure noise.
      const spread = isSingle ? 2e-4 : 1e-8;
      const rows = range(
        30,
        (i) => range(40, (j) => j === 0 ? (i === 7 ? 1.5 : 1) : j === i + 1 ? spread * (1 + (i * 7 % 30) / 10) : 0),
      );
      rows.forEach((row) => row[39] = 0.3 * spread * random());
      using backend = await open();
      const { pivots, scores } = await backend.pivotRows(dense(rows), 10);
      const wanted = pivotByDefinition(rows, 10);
      assert.deepEqual(pivots, wanted.pivots);
      assertClose(scores, wanted.scores, 1e-2 * spread);
    }, 5),
);

backendTest("pivoting stops at the rank", (open) =>
  forAll([randoms, between(2, 12)], async (random, topics) => {
    const { cooccurrence, anchors } = plantedModel(random, 90, topics);
    for (
      const request of [{ cooccurrence }, { cooccurrence: entriesOf(cooccurrence) }, { cooccurrence, anchorQr: "full" }]
    ) {
      assert.deepEqual((await fit(open, request)).anchors.toSorted(), anchors.toSorted());
    }
  }, 5));

for (const solver of SOLVERS) {
  backendTest(
    `${solver} recovers a separable model from a Q at any scale`,
    (open, isSingle) =>
      forAll([randoms, between(40, 150), between(2, 15), between(0, 9)], async (random, words, topics, overlap) => {
        const planted = plantedModel(random, words, topics, overlap / 10);
        for (const [scale, form] of [[1, entriesOf], [1e-12, Array.from], [1e12, Array.from]]) {
          const cooccurrence = form(planted.cooccurrence.map((row) => row.map((value) => value * scale)));
          const model = await fit(open, { cooccurrence, topics, solver });
          assertRecovers(model, planted, isSingle ? 1e-3 : 1e-8);
          assert.deepEqual([model.report.converged, model.report.finishedByActiveSet], [true, 0]);
        }
      }, 8),
  );

  backendTest(
    `${solver} reaches the optimal value for points outside the hull`,
    (open, isSingle) =>
      forAll([randoms, between(1, 40)], async (random, k) => {
        const points = range(k + 70, () => range(2 * k + 1, () => random() ** 3));
        const vertices = points.slice(0, k), gram = dense(vertices.map((a) => vertices.map((b) => inner(a, b))));
        using backend = await open();
        const { weights, converged, gaps } = await backend.loadPoints(dense(points)).mix(range(k), {
          solver,
          maxIterations: 500,
        });
        assert.ok(converged.every(Boolean));
        nested(weights).forEach((found, i) => {
          const distance = (x) =>
            total(points[i].map((value, d) => (value - inner(x, vertices.map((v) => v[d]))) ** 2));
          const exact = steps.solveByActiveSet(
            gram,
            Float64Array.from(vertices, (vertex) => inner(vertex, points[i])),
          ).weights;
          assertClose(found, exact, isSingle ? 1e-4 : 1e-9, "weights");
          assertClose(distance(found), distance(exact), gaps[i] + (isSingle ? 1e-5 : 1e-13), "objective");
        });
      }, 8),
  );
}

backendTest("counts, their dense Q and their sparse Q give the same topics", async (open, isSingle) => {
  const counts = randomCounts(seeded(5), 120, 60), cooccurrence = cooccurrenceByDefinition(counts);
  const wanted = await fit(open, { counts, topics: 8 });
  for (const request of [{ cooccurrence }, { cooccurrence: entriesOf(cooccurrence) }, { counts, anchorQr: "full" }]) {
    const model = await fit(open, { ...request, topics: 8 });
    assert.deepEqual(model.anchors, wanted.anchors);
    assertClose(model.wordTopic.values, wanted.wordTopic.values, isSingle ? 1e-5 : 1e-12);
  }
});

backendTest("the active set finishes the words that EG runs out of iterations on", async (open, isSingle) => {
  const planted = plantedModel(seeded(2), 80, 6);
  const model = await fit(open, { cooccurrence: planted.cooccurrence, topics: 6, solver: "eg", maxIterations: 2 });
  assert.deepEqual([model.report.solver, model.report.finishedByActiveSet, model.report.converged], ["eg", 80, true]);
  assertRecovers(model, planted, isSingle ? 1e-3 : 1e-8);
});

backendTest("a rare topic is not swamped by a common anchor", async (open) => {
  for (const solver of SOLVERS) {
    const model = await fit(open, { cooccurrence: [[1, 0], [0, 1e-30]], topics: 2, solver });
    assert.deepEqual(nested(transposeDense(model.wordTopic)), [[1, 0], [0, 1]]);
  }
});

backendTest("a handle outlasts those that were made before and after it", async (open) => {
  using backend = await open();
  const points = range(3, (at) => dense(range(40, (row) => range(6, (col) => (row + col) % 5 + at))));
  const [before, kept, after] = points.map((own) => backend.loadPoints(own));
  for (const handle of [before, after, before]) handle[Symbol.dispose]();
  using _ = backend.loadPoints(dense(range(100, () => range(6, () => 9))));
  assert.deepEqual(nested(await kept.read()), nested(points[1]));
});

backendTest("two runs give the same bits", async (open) => {
  const request = { counts: randomCounts(seeded(9), 300, 200), topics: 20 };
  assert.deepEqual(await fit(open, request), await fit(open, request));
});
