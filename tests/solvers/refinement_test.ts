// The refinement passes, on every backend.
import assert from "node:assert/strict";
import { runStripe } from "../../cpu/threads/wavefront.ts";
import { oneShard } from "../../solvers/matrix/shards.ts";
import { fromEntries, rowSums } from "../../solvers/matrix/sparse.ts";
import { openReferenceBackend } from "../../solvers/reference/backend.ts";
import { backendTest, gpuTest, openGpu } from "../support/backends.ts";
import { assertClose, dense, entriesOf, nested, range, scaledToOne, total } from "../support/numbers.ts";
import { randomCounts } from "../support/planted.ts";
import { between, forAll, randoms, seeded } from "../support/random.ts";

function problemOf({ shape, ...entries }, start) {
  const counts = fromEntries(...shape, entries), damped = counts.values.map(Math.sqrt);
  return {
    shards: oneShard({ ...counts, damped, lengths: rowSums({ ...counts, values: damped }) }),
    start: dense(start),
    seedCredits: [],
  };
}

/** Reading may write over the start. */
const copyOf = (problem) => ({ ...problem, start: structuredClone(problem.start) });

const passOf = (topics, changes) => ({
  values: "damped",
  holdsColumns: false,
  momentum: 0,
  leaveOut: 0,
  rowPrior: Float64Array.from(range(topics, () => 1)),
  rowBonus: new Float64Array(topics),
  rowDiscount: 0,
  colPrior: Float64Array.from(range(topics, () => 1)),
  ...changes,
});

backendTest("one pass gives the shares worked out by hand", async (open) => {
  // One document, with a count of 4 that is damped to 2, so M is (1, 1). The topics' totals, with priors, are 5 and 10.
  const problem = problemOf(entriesOf([[4, 0]]), [[1, 1], [2, 7]]);
  const first = scaledToOne([2 * 2 / 5, 2 * 2 / 10]);
  const second = scaledToOne([(2 - first[0]) ** 2 / 5, (2 - first[1]) ** 2 / 10]);
  for (
    const [changes, wanted] of [
      [{}, first.map((share) => 2 * share)],
      [{ values: "counts" }, first.map((share) => 4 * share)],
      [{ leaveOut: 1 }, second.map((share) => 2 * share)],
      [{ rowBonus: Float64Array.of(0, 1) }, [1, 1]],
      [{ rowBonus: Float64Array.of(0, 0.5), rowDiscount: 3 }, [1, 1]],
      [{ trace: 0.4, leaveOut: 1 }, second.map((share) => 2 * share)],
      [{ rowBonus: Float64Array.of(0, 0.5), trace: 0.6, leaveOut: 1 }, [0, 2]],
    ]
  ) {
    using backend = await open();
    const refinement = backend.loadRefinement(copyOf(problem));
    refinement.run(passOf(2, changes));
    assertClose(nested(await refinement.read()), [wanted, [0, 0]], 1e-6, JSON.stringify(changes));
    const { totals, reach } = await refinement.tally();
    const byHand = [wanted, wanted.map((count) => 2 * count / (count + 1))];
    assertClose([totals, reach], byHand, 1e-5, "tallies");
  }
});

backendTest("earlier counts have their say in every pass, and stay as they are", async (open) => {
  // The rows are empty of the second word, so only the earlier counts can keep it.
  const problem = { ...problemOf(entriesOf([[4, 0]]), [[1, 1], [2, 7]]), earlier: dense([[1, 0], [2, 7]]) };
  using backend = await open();
  const refinement = backend.loadRefinement(problem);
  refinement.run(passOf(2));
  refinement.run(passOf(2));
  const [a, b] = scaledToOne([2 * 2 / 5, 2 * 2 / 10]).map((share) => 2 * share);
  const [c, d] = scaledToOne([(a + 1) * (a + 2) / (a + 5), (b + 1) * (b + 1) / (b + 9)]).map((share) => 2 * share);
  assertClose(nested(await refinement.read()), [[1 + c, d], [2, 7]], 1e-5);
});

backendTest("a cluster pass gives the chances worked out by hand", async (open) => {
  // Both entries are damped to 2, and half of each is left out of each topic. With priors, P is (0.4, 0.6).
  const problem = problemOf(entriesOf([[4, 4]]), [[3, 1], [3, 9]]);
  using backend = await open();
  const refinement = backend.loadRefinement(problem);
  refinement.cluster({ ...passOf(2), rowPrior: Float64Array.of(1, 2), leaveOut: 1, trust: 2 });
  const term = (count, all, size) => 1 + 2 * count / all / size;
  const chances = scaledToOne([term(3, 4, 0.4) * term(3, 12, 0.4), 2 * term(1, 4, 0.6) * term(9, 12, 0.6)]);
  assertClose(nested(await refinement.read()), range(2, () => chances.map((chance) => 2 * chance)), 1e-5);
  assertClose((await refinement.tally()).totals, chances.map((chance) => 4 * chance), 1e-5);
});

backendTest("a cluster pass does not overflow on a row of thousands of telling words", async (open) => {
  const problem = problemOf(
    entriesOf([range(4000, (word) => word < 3000 ? 1 : 0)]),
    range(4000, (word) => word < 3000 ? [0, 9, 0] : [900, 0, 900]),
  );
  using backend = await open();
  const refinement = backend.loadRefinement(problem);
  refinement.cluster({ ...passOf(3), trust: 1 });
  assertClose((await refinement.tally()).totals, [0, 3000, 0], 1e-2);
});

async function assertMatchesReference(open, random, counts, topics) {
  const problem = problemOf(
    counts,
    range(counts.shape[1], () => range(topics, () => random() < 0.3 ? 0 : 3 * random())),
  );
  problem.seedCredits = [0, counts.shape[1] - 1].map((col, at) => ({ col, topic: at * (topics - 1), value: 5 })).slice(
    0,
    topics,
  );
  if (topics % 2 === 0) problem.earlier = { ...problem.start, values: problem.start.values.map((count) => count / 2) };
  const drawn = (scale) => Float64Array.from(range(topics, () => scale * (0.1 + random())));
  const priors = () => ({ rowPrior: drawn(0.1), rowBonus: drawn(0.01), colPrior: drawn(0.3) });
  const passes = [
    { holdsColumns: true },
    { leaveOut: 0.4 },
    { leaveOut: 1, momentum: 0.7, rowDiscount: 0.3 },
    // Thousands of terms would magnify the rounding of single precision.
    ...counts.shape[1] < 1000 ? [{ trust: 0.2, leaveOut: 1.6, momentum: 0.5 }, { trust: 0.1 }] : [],
    { leaveOut: 1, momentum: 0.7, values: "counts" },
    // In a large matrix, some count lies within rounding of the bar.
    ...counts.shape[0] <= 700 ? [{ trace: 0.7 / topics, leaveOut: 1, rowDiscount: 0.1, values: "counts" }] : [],
  ].map((changes) => passOf(topics, { ...priors(), ...changes }));
  const outcomeOn = async (open) => {
    using backend = await open();
    const refinement = backend.loadRefinement(copyOf(problem));
    passes.forEach((pass) => pass.trust ? refinement.cluster(pass) : refinement.run(pass));
    return { ...await refinement.tally(), columns: (await refinement.read()).values };
  };
  const [found, wanted] = [await outcomeOn(open), await outcomeOn(openReferenceBackend)];
  for (const [name, values] of Object.entries(wanted)) {
    values.forEach((value, i) => assertClose(found[name][i], value, 2e-4 * (1 + value), `${name}[${i}]`));
  }
  const tokens = total(counts.values);
  const earlier = total(problem.earlier?.values ?? []);
  assertClose(
    [total(found.columns) - earlier, total(found.totals)],
    [tokens, tokens],
    1e-5 * tokens,
    "no count is lost",
  );
}

backendTest(
  "passes of every kind keep the counts and agree with the reference, at any shape",
  (open, isSingle) =>
    forAll([randoms, between(1, 300), between(1, 80), between(1, 21)], (random, documents, words, topics) => {
      const counts = randomCounts(random, documents, words, 10);
      counts[0][0]++;
      return assertMatchesReference(open, random, entriesOf(counts), topics);
    }, isSingle ? 8 : 25),
);

backendTest(
  "passes agree with the reference on a grid of many blocks",
  (open) => assertMatchesReference(open, seeded(1), entriesOf(randomCounts(seeded(1), 700, 500, 60)), 40),
);

backendTest("rounds set their priors by rule, and stop at the first bar that is met, however late", async (open) => {
  const random = seeded(4), topics = 6, drawn = () => range(40, () => range(topics, () => 0.1 + 3 * random()));
  const problem = { ...problemOf(entriesOf(randomCounts(random, 60, 40, 30)), drawn()), earlier: dense(drawn()) };
  const earlierSizes = range(topics, (topic) => total(nested(problem.earlier).map((row) => row[topic])));
  const { rowPrior, rowBonus, colPrior, ...pass } = passOf(topics);
  const rules = {
    colPrior: { most: 2, cols: 40, ratio: 0.5 },
    rowPrior: { strength: 3, power: 2 },
    rowBonus: { scale: 0.5, share: 0.8, power: 4 },
  };
  for (const [met, ran] of [[1, 2], [5, 6], [6, 7], [13, 14], [-1, 15]]) {
    using reference = openReferenceBackend();
    const byHand = reference.loadRefinement(copyOf(problem));
    let latest = passOf(topics, pass);
    byHand.run(latest);
    for (let round = 0; round < ran; round++) {
      const { totals: own, reach } = await byHand.tally(), totals = earlierSizes.map((size, t) => size + own[t]);
      latest = {
        ...pass,
        colPrior: totals.map((size) => 1 / (1 / 2 + 80 / size)),
        rowPrior: scaledToOne(totals.map((size) => (size + 1) ** 2)).map((share) => 3 * share),
        rowBonus: scaledToOne([...reach].map((part) => part ** 4)).map((share) => 0.4 * Math.max(share - 1 / 6, 0)),
      };
      range(2, () => byHand.run(latest));
    }
    byHand.run({ ...latest, values: "counts", colPrior });

    using backend = await open();
    const { counts, passes, isSettled } = await backend.loadRefinement(copyOf(problem)).follow([
      { pass, times: 1, given: { rowPrior, rowBonus, colPrior } },
      ...range(15, (round) => ({ pass, times: 2, rules, bar: round === met ? 1e4 : 1e-9 })),
      { pass: { ...pass, values: "counts" }, times: 1, given: { colPrior } },
    ], () => {});
    assert.deepEqual([passes, isSettled], [2 * ran + 2, met >= 0]);
    assertClose(counts.values, (await byHand.read()).values, 2e-3, `after ${ran} rounds`);
  }
});

backendTest("a refinement keeps its counts while another is loaded", async (open) => {
  using backend = await open();
  const load = (count) => backend.loadRefinement(problemOf(entriesOf([[count]]), [[1]]));
  const [first, second] = [load(4), load(9)];
  for (const refinement of [first, second]) refinement.run(passOf(1));
  assertClose([(await first.read()).values, (await second.read()).values], [[2], [3]], 1e-6);
});

gpuTest(
  "passes are the same when every array is cut into tiles",
  () => assertMatchesReference(() => openGpu(4096), seeded(2), entriesOf(randomCounts(seeded(2), 150, 140)), 14),
);

gpuTest("a row or a column of 100,000 entries passes the limit on loops", async () => {
  const [long, short] = [range(100_000), range(100_000, () => 0)], values = long.map(() => 1);
  await assertMatchesReference(openGpu, seeded(3), { shape: [100_000, 2], rows: long, cols: short, values }, 2);
  await assertMatchesReference(openGpu, seeded(3), { shape: [2, 100_000], rows: short, cols: long, values }, 2);
});

Deno.test("a wavefront visits every block of its grid once, from the left, and a failed stripe holds up no other", () => {
  for (const [stripes, height] of [[1, 1], [2, 5], [7, 3]]) {
    const finished = new Int32Array(new SharedArrayBuffer(4 * stripes)), blocks = [];
    for (const stripe of range(stripes)) runStripe(finished, stripe, height, (block) => blocks.push(block));
    assert.deepEqual(blocks, range(stripes).flatMap((stripe) => range(height, (row) => row * stripes + stripe)));
  }
  const finished = new Int32Array(new SharedArrayBuffer(8));
  assert.throws(() => runStripe(finished, 0, 4, () => assert.fail("broken")), /broken/);
  assert.equal(finished[0], 4);
});
