import assert from "node:assert/strict";
import { Spares } from "../../core/spares.ts";
import { Arena } from "../../cpu/memory/arena.ts";
import { Heap } from "../../cpu/memory/heap.ts";
import { ThreadPool } from "../../cpu/threads/pool.ts";
import { mine } from "../../mod.ts";
import { BackendFailure } from "../../solvers/backend.ts";
import { describeSimplex, emptyMixtures, mixerFootprint } from "../../solvers/simplex/mixtures.ts";
import { withoutTimings } from "../support/commands.ts";
import { assertClose, cooccurrenceByDefinition, dense, range } from "../support/numbers.ts";
import { randomCounts } from "../support/planted.ts";
import { forAll, randoms, seeded } from "../support/random.ts";
import { runtime } from "../support/runtime.ts";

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
  using heap = new Heap(runtime.spares);
  using pool = new ThreadPool(heap, { ...runtime, threads: 2 });
  const arena = new Arena(heap);
  pool.expect(Infinity);
  const simplex = describeSimplex(dense([[1, 0], [0, 1]]));
  const points = { rows: 500, cols: 2, values: arena.copyValues(Float64Array.from(range(1000, () => 0.5))) };
  const scratch = scratchLengths(mixerFootprint(simplex)).map((length) => arena.float64(length));
  const out = emptyMixtures(500, 2, (length) => arena.float64(length));
  const task = { kind: "mix", points, simplex, settings: { solver: "active-set" }, scratch, out };
  let chunks = 0;
  const deadline = Date.now() + 60_000;
  for (const _ of pool.start(task, 500, 1e9)) {
    while (chunks === 0 && !isDone(out, scratch) && Date.now() < deadline);
    chunks++;
  }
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

Deno.test("a memory is handed on with zeros, and refuses more than WebAssembly can hold", () => {
  const spares = new Spares(), first = new Heap(spares);
  new Arena(first).float64(100_000).fill(1);
  first[Symbol.dispose]();
  using second = new Heap(spares);
  assert.equal(second.memory, first.memory);
  assert.ok(new Arena(second).float64(200_000).every((value) => value === 0));
  assert.throws(() => new Arena(second).float64(2 ** 30), BackendFailure);
});

Deno.test("arenas are freed in any order, and no array is ever another's or starts other than as zeros", () =>
  forAll([randoms], (random) => {
    using heap = new Heap(runtime.spares);
    const open = range(4, () => ({ arena: new Arena(heap), arrays: [] }));
    for (let mark = 1; mark <= 60; mark++) {
      const own = open[Math.floor(4 * random())];
      if (random() < 0.25) {
        own.arena[Symbol.dispose]();
        own.arrays = [];
      }
      const array = own.arena.uint32(Math.floor(300 * random() ** 3));
      assert.ok(array.byteOffset > 0 && !array.some(Boolean));
      own.arrays.push([array.fill(mark), mark]);
    }
    for (const [array, mark] of open.flatMap(({ arrays }) => arrays)) assert.ok(array.every((value) => value === mark));
    for (const { arena } of open) arena[Symbol.dispose]();
    assert.equal(new Arena(heap).uint32(1e4).byteOffset, 64, "all the room is free again");
  }, 30));
