// A matrix of several shards, on the GPU.
import assert from "node:assert/strict";
import { mapShards, Shards } from "../../solvers/matrix/shards.ts";
import { fromEntries, rowSums } from "../../solvers/matrix/sparse.ts";
import { openReferenceBackend } from "../../solvers/reference/backend.ts";
import { gpuTest, openGpu } from "../support/backends.ts";
import { assertClose, dense, range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { runtime } from "../support/runtime.ts";

const [ROWS, COLS] = [runtime.shardSize.rows + 3000, 40];

/** Most rows are empty, so that the second shard weighs as much as the first. */
function twoShards() {
  const random = seeded(1);
  const cells = range(ROWS).filter((row) => row >= runtime.shardSize.rows - 2 || random() < 0.05)
    .flatMap((row) => range(COLS).filter(() => random() < 0.1).map((col) => [row, col, Math.ceil(4 * random())]));
  const [rows, cols, values] = range(3, (axis) => cells.map((cell) => cell[axis]));
  const shards = new Shards([fromEntries(ROWS, COLS, { rows, cols, values })], runtime);
  assert.equal([...shards].length, 2);
  return shards;
}

async function assertMatchesReference(job) {
  using reference = openReferenceBackend();
  const wanted = await job(reference);
  for (const tileBytes of [undefined, 2 ** 18]) {
    using backend = await openGpu(tileBytes);
    const found = await job(backend);
    for (const [name, values] of Object.entries(wanted)) {
      values.forEach((value, i) => assertClose(found[name][i], value, 2e-4 * (1 + value), `${name}[${i}]`));
    }
  }
}

gpuTest("products with a matrix of two shards agree with the reference", () => {
  const matrix = { factor: twoShards(), isGram: true, diagonal: Float64Array.from(range(COLS)) };
  return assertMatchesReference(async (backend) => {
    const random = seeded(2);
    const basis = backend.loadBasis(matrix, { width: 16, fill: (values) => values.set(range(values.length, random)) });
    basis.multiply(0.5);
    const [previous, across] = await Promise.all([basis.gram("previous"), basis.gram("across")]);
    return { previous: previous.values, across: across.values, columns: (await basis.read(11)).values };
  });
});

gpuTest("passes over a matrix of two shards agree with the reference", () => {
  const shards = mapShards(twoShards(), (shard) => {
    const damped = shard.values.map(Math.sqrt);
    return { ...shard, damped, lengths: rowSums({ ...shard, values: damped }) };
  });
  return assertMatchesReference(async (backend) => {
    const random = seeded(3), drawn = (scale) => Float64Array.from(range(3, () => scale * (0.1 + random())));
    const refinement = backend.loadRefinement({
      shards,
      start: dense(range(COLS, () => [...drawn(300)])),
      seedCredits: [],
    });
    const pass = { holdsColumns: false, momentum: 0.5, leaveOut: 0.8, rowDiscount: 0.1 };
    for (const values of ["damped", "damped", "counts"]) {
      refinement.run({ ...pass, values, rowPrior: drawn(0.1), rowBonus: drawn(0.01), colPrior: drawn(0.3) });
    }
    return { ...await refinement.tally(), columns: (await refinement.read()).values };
  });
});
