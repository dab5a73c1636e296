import assert from "node:assert/strict";
import { leadingEigenpairs } from "../../solvers/eigen/subspace.ts";
import { orthonormalizer } from "../../solvers/eigen/orthonormalizer.ts";
import { symmetricEigen } from "../../solvers/eigen/symmetric_eigen.ts";
import { oneShard } from "../../solvers/matrix/shards.ts";
import { fromEntries } from "../../solvers/matrix/sparse.ts";
import { backendTest, gpuTest, openGpu } from "../support/backends.ts";
import { assertClose, dense, entriesOf, inner, nested, range } from "../support/numbers.ts";
import { between, fc, forAll, randoms, seeded } from "../support/random.ts";

/** A symmetric matrix with the given eigenvalues, turned by a few random reflections. */
function withSpectrum(random, values) {
  let vectors = values.map((_, i) => values.map((_, j) => Number(i === j)));
  for (let turn = 0; turn < 4; turn++) {
    const normal = values.map(() => random() - 0.5), weight = 2 / inner(normal, normal);
    vectors = vectors.map((row) => {
      const along = weight * inner(row, normal);
      return row.map((entry, i) => entry - along * normal[i]);
    });
  }
  return vectors.map((a) => vectors.map((b) => inner(a.map((entry, i) => entry * values[i]), b)));
}

function assertEigenpairs(matrix, values, vectors, bound) {
  vectors.forEach((vector, i) => {
    const image = matrix.map((row) => inner(row, vector));
    assertClose(image, vector.map((entry) => entry * values[i]), bound, `vector ${i}`);
    assertClose(vectors.map((other) => inner(vector, other)), vectors.map((_, j) => Number(i === j)), bound, "angle");
  });
}

Deno.test("the dense solver finds any spectrum, with repeats, zeros and signs", () =>
  forAll(
    [randoms, fc.array(fc.constantFrom(0, 1, 1 + 1e-9, -1, 0.3, 1e-12, -0.7), { maxLength: 30 })],
    (random, values) => {
      if (values.length === 0) return;
      const matrix = withSpectrum(random, values), found = symmetricEigen(dense(matrix));
      assertClose(found.values, values.toSorted((a, b) => b - a), 1e-13);
      assertEigenpairs(matrix, found.values, nested(found.vectors), 1e-13);
    },
    300,
  ));

async function findPairs(open, matrix, count) {
  using backend = await open();
  const size = matrix.length;
  const operator = {
    factor: oneShard(fromEntries(size, size, entriesOf(matrix))),
    isGram: false,
    diagonal: new Float64Array(size),
  };
  const found = await leadingEigenpairs(backend, operator, count, 12);
  const vectors = range(found.values.length, (i) => nested(found.vectors).map((row) => row[i]));
  return { ...found, vectors };
}

async function assertFindsLeading(open, random, leading, rest, count = leading.length) {
  const matrix = withSpectrum(random, [...leading, ...rest]), found = await findPairs(open, matrix, count);
  assertClose(found.values, leading, 1e-4, "eigenvalues");
  assertEigenpairs(matrix, found.values, found.vectors, 2e-3);
  return found;
}

backendTest("subspace iteration finds the leading eigenpairs, and how large the rest are", async (open) => {
  const { tail } = await assertFindsLeading(
    open,
    seeded(1),
    [1, 0.2, 0.2, 0.05, 0.04],
    range(70, (i) => 0.01 - i / 5000),
  );
  assertClose(tail, 0.25, 0.02);
});

backendTest("subspace iteration passes over negative eigenvalues, however many and large", async (open) => {
  await assertFindsLeading(open, seeded(2), [1, 0.5, 0.4], [
    -0.9,
    ...range(40, (i) => -0.6 - i / 200),
    ...range(9, () => 0),
  ]);
});

backendTest(
  "subspace iteration stops at the rank, for any size and a steep spectrum",
  (open, isSingle) =>
    forAll(
      [randoms, between(1, 9), between(0, 60), fc.constantFrom(1, 0.1, 2e-3)],
      async (random, rank, nullity, fall) => {
        const leading = range(rank, (i) => i === 0 ? 1 : fall / (1 + i / 8));
        const found = await assertFindsLeading(open, random, leading, range(nullity, () => 0), 20);
        assert.equal(found.rank, rank);
      },
      isSingle ? 6 : 60,
    ),
);

backendTest(
  "subspace iteration finds the top of a Gram matrix whose spectrum is flat or falls slowly",
  async (open) => {
    for (const spectrum of [range(90, (i) => i < 40 ? 1 : 0), range(90, (i) => 0.93 ** i)]) {
      using backend = await open();
      const factor = oneShard(fromEntries(90, 90, entriesOf(withSpectrum(seeded(4), spectrum.map(Math.sqrt)))));
      const { values } = await leadingEigenpairs(
        backend,
        { factor, isGram: true, diagonal: new Float64Array(90) },
        5,
        8,
      );
      assertClose(values, spectrum.slice(0, 5), 1e-4);
    }
  },
);

gpuTest("the device orthonormalises a block of any width as the host would, and leaves a zero column so", async () => {
  for (const width of [16, 128, 144]) {
    using backend = await openGpu();
    const random = seeded(width), size = 300;
    const matrix = { factor: oneShard(fromEntries(size, size, entriesOf([[1]]))), diagonal: new Float64Array(size) };
    const entry = (at) => at % width === 3 ? 0 : random() - 0.3;
    const basis = backend.loadBasis(matrix, { width, fill: (values) => values.set(range(values.length, entry)) });
    const before = nested(await basis.read(width));
    const { mixes, lengths } = orthonormalizer(await basis.gram("current"), "keep");
    assertClose(await basis.orthonormalize()(), lengths, 1e-4, "lengths");
    const units = nested(mixes), wanted = before.map((row) => units.map((mix) => inner(mix, row)));
    assertClose(nested(await basis.read(width)), wanted, 1e-5, "columns");
  }
});

gpuTest("subspace iteration is right when every array is cut into tiles", async () => {
  await assertFindsLeading(() => openGpu(2048), seeded(3), [1, 0.5, 0.3], range(60, (i) => 0.05 - i / 600));
});
