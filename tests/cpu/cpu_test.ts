import assert from "node:assert/strict";
import { Arena } from "../../cpu/memory/arena.ts";
import { ThreadPool } from "../../cpu/threads/pool.ts";
import { mine } from "../../mod.ts";
import { BackendFailure } from "../../solvers/backend.ts";
import { describeSimplex, emptyMixtures, mixerFootprint } from "../../solvers/simplex/mixtures.ts";
import { withoutTimings } from "../support/commands.ts";
import { assertClose, cooccurrenceByDefinition, dense, range } from "../support/numbers.ts";
import { randomCounts } from "../support/planted.ts";
import { seeded } from "../support/random.ts";

Deno.test("any number of threads gives the same bits", async () => {
  const counts = randomCounts(seeded(1), 1500, 2500, 300);
  const cooccurrence = cooccurrenceByDefinition(randomCounts(seeded(2), 300, 600));
  const requests = [
    { counts, method: "classic" },
    { counts, method: "classic", solver: "eg" },
    { counts },
    { cooccurrence },
  ];
  for (const input of requests) {
    const request = { ...input, topics: 40, backend: "cpu", include: ["matrix"] };
    const [one, ...others] = [
      await mine(request, { threads: 1 }),
      await mine(request, { threads: 2 }),
      await mine(request, { threads: 5 }),
    ];
    for (const other of others) {
      assert.equal(JSON.stringify(withoutTimings(other)), JSON.stringify(withoutTimings(one)));
    }
  }
});

/** Runs a job in which this thread stalls after its first chunk, until `isDone` says that a Worker did its part. */
function mixWithStalledCaller(scratchLengths, isDone) {
  using arena = Arena.open();
  using pool = new ThreadPool(arena.memory, 2);
  pool.expect(Infinity);
  const simplex = describeSimplex(dense([[1, 0], [0, 1]]));
  const points = { rows: 500, cols: 2, values: arena.copyValues(Float64Array.from(range(1000, () => 0.5))) };
  const scratch = scratchLengths(mixerFootprint(simplex)).map((length) => arena.float64(length));
  const out = emptyMixtures(500, 2, (length) => arena.float64(length));
  const task = { kind: "mix", points, simplex, settings: { solver: "active-set" }, scratch, out };
  let chunks = 0;
  const deadline = Date.now() + 60_000;
  pool.run(task, 500, 1e9, () => {
    while (chunks === 0 && !isDone(out, scratch) && Date.now() < deadline);
    chunks++;
  });
  return { chunks, weights: [...out.weights.values] };
}

Deno.test("a Worker takes the chunks that the caller does not get to", () => {
  const { chunks, weights } = mixWithStalledCaller((length) => [length, length], (out) => out.converged.every(Boolean));
  assert.ok(chunks <= 1, `the caller ran ${chunks} chunks`);
  assertClose(weights, range(1000, () => 0.5), 1e-15);
});

Deno.test("a chunk that throws in a Worker fails the job, and does not hang it", () => {
  // The Worker has room for G alone, and throws just after writing it.
  const hasStarted = (_, scratch) => scratch[1][0] !== 0;
  assert.throws(() => mixWithStalledCaller((length) => [length, 4], hasStarted), BackendFailure);
});

Deno.test("an arena hands out zeros after reuse, and refuses more than WebAssembly can hold", () => {
  const first = Arena.open();
  first.float64(100_000).fill(1);
  first[Symbol.dispose]();
  using second = Arena.open();
  assert.equal(second, first);
  assert.ok(second.float64(200_000).every((value) => value === 0));
  assert.throws(() => second.float64(2 ** 30), BackendFailure);
});
