import assert from "node:assert/strict";
import { toUnit, UNIT, unitRow, unitRows } from "../../solvers/nearest.ts";
import { backendTest } from "../support/backends.ts";
import { inner, range } from "../support/numbers.ts";
import { between, forAll, randoms } from "../support/random.ts";

/** With few values to draw from, many rows are equal, opposite or zero. */
function draw(random, rows, dimensions, values) {
  const matrix = unitRows(rows, dimensions);
  for (const row of range(rows)) {
    toUnit(range(dimensions).map(() => Math.floor(values * random()) - (values - 1) / 2), unitRow(matrix, row));
  }
  return matrix;
}

async function assertNearest(backend, points, targets, count) {
  const found = await backend.findNearest(points, targets, count);
  const wanted = range(points.rows).flatMap((point) =>
    range(targets.rows).map((target) => [target, inner([...unitRow(points, point)], [...unitRow(targets, target)]) | 0])
      .sort((a, b) => b[1] - a[1]).slice(0, count)
  );
  assert.deepEqual([...found.targets], wanted.map(([target]) => target));
  assert.deepEqual([...found.products], wanted.map(([, product]) => product));
}

backendTest("the nearest targets are those of a full sort, to the bit and among equals too", async (open) => {
  using backend = await open();
  const sizes = [between(1, 70), between(1, 40), between(1, 20), between(2, 5)];
  await forAll([randoms, ...sizes], async (random, points, targets, dimensions, values) => {
    const count = 1 + Math.floor(random() * targets);
    await assertNearest(
      backend,
      draw(random, points, dimensions, values),
      draw(random, targets, dimensions, values),
      count,
    );
  }, 25);
});

backendTest("a long list of ever nearer targets is searched to its end", async (open) => {
  using backend = await open();
  const [points, targets] = [unitRows(1, 2), unitRows(6000, 2)];
  points.values[0] = UNIT;
  for (const row of range(6000)) toUnit([row - 3000, 2000], unitRow(targets, row));
  await assertNearest(backend, points, targets, 24);
});
