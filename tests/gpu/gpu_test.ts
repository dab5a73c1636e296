import assert from "node:assert/strict";
import { Workspace } from "../../gpu/device/workspace.ts";
import { multiplyMatrices } from "../../gpu/matrices/tiles.ts";
import { steps } from "../../mod.ts";
import { BackendFailure } from "../../solvers/backend.ts";
import { openReferenceBackend } from "../../solvers/reference/backend.ts";
import { startJob } from "../../topics/context.ts";
import { rowsFromCounts } from "../../topics/learn/classic/cooccurrence.ts";
import { mineTopics } from "../../topics/mine.ts";
import { gpuTest, openGpu } from "../support/backends.ts";
import { withoutTimings } from "../support/commands.ts";
import { assertClose, entriesOf, inner, range, total } from "../support/numbers.ts";
import { plantedModel, randomCounts } from "../support/planted.ts";
import { between, forAll, randoms, seeded } from "../support/random.ts";
import { fitOn, runtime } from "../support/runtime.ts";

/** On the runtime whose adapter these tests tamper with. */
const mine = async (request, onProgress) => (await mineTopics(request, startJob(runtime, onProgress))).result;

async function assertMatchesReference(backend, request) {
  const found = await fitOn(backend, { ...request, method: "classic" });
  const wanted = await fitOn(openReferenceBackend(), { ...request, method: "classic" });
  assert.deepEqual(found.anchors, wanted.anchors);
  assertClose(found.anchorScores, wanted.anchorScores, 1e-6, "scores");
  assertClose(found.wordTopic.values, wanted.wordTopic.values, 2e-5, "topics");
}

gpuTest("the tiled matrix product is right for ragged blocks and any depth", async () => {
  const device = await (await runtime.gpu.find()).device();
  const check = async (random, rows, cols, depth) => {
    using workspace = new Workspace(device);
    // Small whole numbers, so that single precision is exact.
    const [a, b] = [rows, cols].map((count) => range(count, () => range(depth, () => Math.floor(5 * random()))));
    const out = workspace.upload(new Float32Array(rows * cols).fill(7));
    multiplyMatrices(workspace, {
      rows,
      cols,
      depth,
      a: { buffer: workspace.upload(Float32Array.from(a.flat())), rowStep: depth },
      b: { buffer: workspace.upload(Float32Array.from(b.flat())), rowStep: 1, colStep: depth },
      out: { buffer: out, rowStep: cols },
    });
    const found = new Float32Array((await workspace.read(out))[0], 0, rows * cols);
    assert.deepEqual([...found], a.flatMap((row) => b.map((col) => inner(row, col))));
  };
  await forAll([randoms, between(1, 140), between(1, 140), between(1, 50)], check, 10);
  await check(seeded(1), 2, 3, 100_000);
});

gpuTest("a fit is the same when every large array is cut into tiles", async () => {
  const { cooccurrence } = plantedModel(seeded(4), 150, 12);
  const counts = randomCounts(seeded(4), 200, 150);
  const requests = [
    { counts, topics: 16 },
    { counts, topics: 16, solver: "active-set" },
    { counts, topics: 16, anchorQr: "full" },
    // With no number of topics, pivoting runs into the rank and computes its norms afresh.
    { cooccurrence },
    { cooccurrence: entriesOf(cooccurrence) },
  ];
  for (const request of requests) {
    using backend = await openGpu(4096);
    await assertMatchesReference(backend, request);
  }
});

gpuTest(
  "a word in 150,000 documents, and a document of 70,000 words, pass the limits on loops and groups",
  async () => {
    const random = seeded(6), cells = [];
    for (let document = 0; document < 150_000; document++) {
      cells.push([document, 0], [
        document,
        1 + Math.floor(9 * random() ** 2),
      ]);
    }
    const values = cells.map(() => 1), [rows, cols] = [0, 1].map((axis) => cells.map((cell) => cell[axis]));
    {
      using backend = await openGpu();
      await assertMatchesReference(backend, { counts: { shape: [150_000, 10], rows, cols, values }, topics: 2 });
    }
    const wide = {
      rows: 3,
      cols: 70_000,
      values: Float64Array.from(range(210_000, (i) => random() * (1 + i / 70_000))),
    };
    const tall = { rows: 70_000, cols: 3, values: wide.values };
    for (const matrix of [wide, tall]) {
      using backend = await openGpu();
      const found = await backend.pivotRows(matrix, 3), wanted = steps.partialQr(matrix, 3);
      assert.deepEqual(found.pivots, wanted.pivots);
      assertClose(found.scores, wanted.scores, 1e-6 * wanted.scores[0]);
    }
  },
);

gpuTest("a buffer that the device cannot give is a BackendFailure", async () => {
  using backend = await openGpu(64);
  const { conditionals } = rowsFromCounts(steps.toCorpus(randomCounts(seeded(1), 20, 50)).counts);
  await assert.rejects(backend.pivotRows(conditionals, 2), BackendFailure);
});

gpuTest("an empty array can be uploaded", async () => {
  using workspace = new Workspace(await (await runtime.gpu.find()).device());
  const [bytes] = await workspace.read(workspace.upload(new Uint32Array()));
  assert.ok(new Uint8Array(bytes).every((byte) => byte === 0));
});

gpuTest("a validation error is thrown, not passed off as zeros", async () => {
  using workspace = new Workspace(await (await runtime.gpu.find()).device());
  const buffer = workspace.allocate(16), view = { buffer, rowStep: 4 };
  // One buffer cannot be both read and written.
  multiplyMatrices(workspace, { rows: 4, cols: 4, depth: 4, a: view, b: view, out: view });
  await assert.rejects(workspace.read(buffer), BackendFailure);
});

gpuTest("fits that share the device do not disturb each other", async () => {
  const requests = range(
    3,
    (seed) => ({ counts: randomCounts(seeded(seed), 100, 80), topics: 5 + seed, backend: "gpu" }),
  );
  const together = await Promise.all(requests.map((request) => mine(request)));
  for (const [i, request] of requests.entries()) {
    assert.deepEqual(withoutTimings(together[i]), withoutTimings(await mine(request)));
  }
});

gpuTest("auto takes a hardware adapter, and passes over a software one", async () => {
  const request = { cooccurrence: plantedModel(seeded(8), 40, 3).cooccurrence };
  for (const [isSoftware, backend, solver] of [[true, "cpu", "active-set"], [false, "gpu", "eg"]]) {
    (await runtime.gpu.find()).isSoftware = isSoftware;
    const { diagnostics } = await mine(request);
    assert.deepEqual([diagnostics.backend, diagnostics.solver], [backend, solver]);
  }
  const quick = await mineTopics(request, startJob({ ...runtime, quickCost: 1e9 }));
  assert.equal(quick.result.diagnostics.backend, "cpu");
  runtime.gpu.forget();
});

for (const phase of ["subspace", "anchors", "weights", "refinement"]) {
  gpuTest(`a device lost in the ${phase} phase sends auto to the CPU, and is an error for gpu`, async () => {
    const request = { counts: randomCounts(seeded(8), 60, 40).filter((row) => total(row) >= 2), topics: 3 };
    const mineAndLose = async (backend) => {
      const gpu = await runtime.gpu.find(), device = await gpu.device();
      gpu.isSoftware = false;
      return await mine({ ...request, backend }, (progress) => progress.phase === phase && device.destroy());
    };
    const { topics, diagnostics, warnings } = await mineAndLose("auto");
    assert.deepEqual([diagnostics.backend, warnings.map(({ code }) => code)], ["cpu", ["gpu-fallback"]]);
    assert.deepEqual(topics, (await mine({ ...request, backend: "cpu" })).topics);
    await assert.rejects(mineAndLose("gpu"), { code: "backend-failed" });
    assert.equal((await mine({ ...request, backend: "gpu" })).diagnostics.backend, "gpu");
  });
}
