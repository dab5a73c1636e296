// What a fit sends to the device, and what it asks back.
import assert from "node:assert/strict";
import { countTraffic, noTraffic, openOwnDevice } from "../../bench/gpu_meter.ts";
import { openCpuBackend } from "../../cpu/backend.ts";
import { openGpuBackend } from "../../gpu/backend.ts";
import { Workspace } from "../../gpu/device/workspace.ts";
import { basisWidth } from "../../solvers/eigen/subspace.ts";
import { Phases, startJob } from "../../topics/context.ts";
import { countCorpus } from "../../topics/dataset/corpus.ts";
import { prepareDataset } from "../../topics/dataset/dataset.ts";
import { poseProblem, runMethod } from "../../topics/learn/fit.ts";
import { parseRequest } from "../../topics/request/request.ts";
import { gpuTest } from "../support/backends.ts";
import { range, total } from "../support/numbers.ts";
import { randomCounts } from "../support/planted.ts";
import { seeded } from "../support/random.ts";
import { countOf, fitOn, problemOf, runtime } from "../support/runtime.ts";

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

  // The growth that places the shifts, and the Gram matrices. Each of the four phases reads a result.
  assertWithin(roundTrips, 4, 6);
  assert.equal(submits, roundTrips);
  // The counts make one block here, and a pass weighs it once. Six rounds are queued between the opening and the last.
  const queued = 3 + 6 * 4 + 1;
  assert.ok(result.passes <= queued && dispatches.get("weighCells") <= queued);

  // An index, two values and a place in the transpose for each entry.
  const entries = 4 * nonZeros, segments = 2 * (documents + words) + 2 * nonZeros / 64;
  const dense = words * (width + 2 + 3 * topics + 3) + 2 * documents + width ** 2;
  const commands = 64 * (total([...dispatches.values()]) + queued);
  assertWithin(bytesUploaded / 4, entries, entries + segments + dense + commands);

  // The eigenvectors, the weights with five numbers on how each was found, and the topics.
  const small = 2 * width ** 2 + 5 * width;
  assertWithin(bytesRead / 4, 2 * words * topics, words * (3 * topics + 5) + small);
});

/** Raw text on some subjects, with words that they all share. */
function textsOn(subjects, documents, length, words = 60) {
  const random = seeded(2), letters = "bcdfghjklmnpqrstvwxz";
  const syllable = (at) => `${letters[at % 20]}o${letters[Math.floor(at / 20)]}`;
  const word = (subject, rank) => `${syllable(subject)}${syllable(rank)}ium`;
  const draw = (subject) => word(random() < 0.3 ? subjects : subject, Math.floor(words * random() ** 2));
  return range(documents, (row) => range(length, () => draw(row % subjects)).join(" "));
}

for (
  const [name, request, entries, shards, refinements] of [
    ["100 topics", { documents: textsOn(100, 500, 40, 6), topics: 100 }, 2 ** 21, 1, 1],
    ["many shards", { counts: randomCounts(seeded(1), 500, 300, 100), topics: 5 }, 2000, 10, 1],
    ["text with spare topics", { documents: textsOn(8, 300, 40), topics: 4 }, 2 ** 21, 1, 2],
    ["text that has no topics to spare", { documents: textsOn(4, 300, 40), topics: 4 }, 2 ** 21, 1, 1],
    ["short text", { documents: textsOn(8, 600, 6), topics: 4 }, 2 ** 21, 1, 2],
  ]
) {
  gpuTest(`a fit of ${name} makes at most 8 round trips, uploads its counts once, and agrees with cpu`, async () => {
    const own = { ...runtime, shardSize: { ...runtime.shardSize, entries } }, context = startJob(own);
    const dataset = prepareDataset(await countCorpus(parseRequest(request, own.limits), context), request, context);
    const problem = poseProblem(dataset, request, own), options = { solver: "eg", ...countOf(request, problem) };
    const written = [];
    const { result, roundTrips, dispatches } = await trafficOf(async (device) => {
      const write = device.queue.writeBuffer.bind(device.queue);
      device.queue.writeBuffer = (buffer, start, data) => (written.push(data.join()), write(buffer, start, data));
      using backend = openGpuBackend(device, openCpuBackend(runtime));
      return await runMethod(problem, options, backend, new Phases(own));
    });
    assert.ok(roundTrips <= 8, `${roundTrips} round trips`);
    // Each shard is one block here, whose columns go up as they are.
    const uploads = Array.from(dataset.counts, ({ indices }) => indices.join())
      .map((cols) => written.filter((data) => data === cols).length);
    assert.ok(uploads.length >= shards && uploads.every((times) => times === 1), `uploaded ${uploads} times`);
    assert.equal(dispatches.get("startRows"), refinements * uploads.length);

    using backend = openCpuBackend(runtime);
    const wanted = await runMethod(problem, options, backend, new Phases(own));
    assert.deepEqual([result.anchors, result.passes], [wanted.anchors, wanted.passes]);
    const moved = total(wanted.counts.values.map((count, at) => Math.abs(count - result.counts.values[at])));
    assert.ok(moved < 1e-3 * total(wanted.counts.values), `${moved} counts moved`);
  });
}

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
