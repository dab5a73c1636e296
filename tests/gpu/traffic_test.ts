// What a fit sends to the device, and what it asks back.
import assert from "node:assert/strict";
import { countTraffic, noTraffic, openOwnDevice } from "../../bench/gpu_meter.ts";
import { openCpuBackend } from "../../cpu/backend.ts";
import { openGpuBackend } from "../../gpu/backend.ts";
import { Workspace } from "../../gpu/device/workspace.ts";
import { basisWidth } from "../../solvers/eigen/subspace.ts";
import { DOCUMENT_RECIPE } from "../../topics/recipe.ts";
import { gpuTest } from "../support/backends.ts";
import { range, total } from "../support/numbers.ts";
import { randomCounts } from "../support/planted.ts";
import { seeded } from "../support/random.ts";
import { fitOn, problemOf, runtime } from "../support/runtime.ts";

async function trafficOf(job) {
  const device = await openOwnDevice(), traffic = noTraffic();
  countTraffic(device, () => traffic);
  const result = await job(device).finally(() => device.destroy());
  return { ...traffic, result };
}

gpuTest("a refined fit's round trips and bytes follow from its size", async () => {
  const topics = 5, request = { counts: randomCounts(seeded(1), 500, 600, 150), topics };
  const { dataset } = await problemOf(request);
  const { result, dispatches, submits, roundTrips, bytesUploaded, bytesRead } = await trafficOf(async (device) => {
    using backend = openGpuBackend(device, openCpuBackend(runtime));
    return await fitOn(backend, request);
  });
  const { documents, words, nonZeros } = dataset.size, width = basisWidth(topics);
  const assertWithin = (found, least, most) => assert.ok(least <= found && found <= most, `${least} ${found} ${most}`);

  // At most a Gram matrix for each product, and a tally for each four passes. Each of the four phases reads a result.
  const grams = DOCUMENT_RECIPE.products + 1, tallies = Math.ceil(result.passes / 4);
  assertWithin(roundTrips, 4, grams - 1 + tallies + 4);
  assert.equal(submits, roundTrips);
  // The counts make one block here, and a pass weighs it once.
  assert.ok(dispatches.get("weighCells") <= result.passes);

  // The products take an index, a value and a place in the transpose for each entry, and the passes a second value.
  const entries = 7 * nonZeros, segments = 4 * (documents + words) + 4 * nonZeros / 64;
  const dense = words * (width + 1 + 3 * topics + 3) + documents + grams * width ** 2;
  const commands = 64 * (total([...dispatches.values()]) + 2 * result.passes);
  assertWithin(bytesUploaded / 4, entries, entries + segments + dense + commands);

  // The eigenvectors, the weights with five numbers on how each was found, and the topics.
  const small = grams * width ** 2 + (tallies + 1) * 5 * width;
  assertWithin(bytesRead / 4, 2 * words * topics, words * (3 * topics + 5) + small);
});

gpuTest("writes of any size and number keep their order, and small ones share a submit", async () => {
  for (const [length, count, most] of [[10, 100, 1], [3000, 30, 3], [20_000, 3, 4]]) {
    const { result, submits } = await trafficOf(async (device) => {
      using workspace = new Workspace(device);
      const buffer = workspace.allocate(length), copies = range(count, () => workspace.allocate(length));
      copies.forEach((copy, i) => {
        workspace.write(buffer, new Uint32Array(length + 1).fill(i + 1, 1).subarray(1));
        workspace.copy(buffer, copy);
      });
      return await workspace.read(...copies);
    });
    assert.deepEqual(result.map((bytes) => [...new Set(new Uint32Array(bytes))]), range(count, (i) => [i + 1]));
    assert.ok(submits <= most, `${submits} submits`);
  }
});
