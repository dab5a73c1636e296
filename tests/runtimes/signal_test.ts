// Stopping a job.
import assert from "node:assert/strict";
import { infer, mine, readInput } from "../../runtimes/library.ts";
import { gpuTest } from "../support/backends.ts";
import { bytesOf, fileOf, sentences } from "../support/inputs.ts";
import { entriesOf, range } from "../support/numbers.ts";
import { randomCounts } from "../support/planted.ts";
import { seeded } from "../support/random.ts";

const counts = entriesOf(randomCounts(seeded(1), 300, 200));
const documents = sentences(seeded(1), 300).map((text, at) => ({ text, metadata: { team: at % 3 } }));

async function assertStopsInEachPhase(request) {
  const { topics, diagnostics } = await mine(request);
  for (const phase of Object.keys(diagnostics.timingsMs).slice(1, -2)) {
    for (const reportsFirst of [0, 1]) {
      const controller = new AbortController(), reason = new Error("enough"), later = [];
      let reports = 0;
      const onProgress = (progress) => {
        if (controller.signal.aborted) later.push(progress);
        else if (reports > 0 || progress.phase === phase) reports++ === reportsFirst && controller.abort(reason);
      };
      const ending = await mine(request, { signal: controller.signal, onProgress }).catch((error) => error);
      // The last phase may have no second report.
      if (controller.signal.aborted) assert.deepEqual([ending === reason, later], [true, []], phase);
      else assert.deepEqual([phase, reportsFirst], ["documents", 1]);
    }
  }
  assert.deepEqual((await mine(request, { signal: new AbortController().signal })).topics, topics);
}

Deno.test("a fit stops at its next report in any phase, and leaves nothing that changes the next", async () => {
  await assertStopsInEachPhase({ documents, topics: "auto", by: "team", include: ["documents"], backend: "cpu" });
  await assertStopsInEachPhase({ counts, topics: 5, method: "classic", anchorQr: "full", backend: "cpu" });
});

gpuTest(
  "so does a fit on gpu, which does not take that for a failure of the device",
  () => assertStopsInEachPhase({ counts, topics: 3, backend: "gpu" }),
);

Deno.test("a signal that is aborted already stops a job before it starts", async () => {
  const signal = AbortSignal.abort(), onProgress = () => assert.fail("it started");
  const { model } = await mine({ documents, topics: 3, include: ["model"], backend: "cpu" });
  await assert.rejects(mine({ documents }, { signal, onProgress }), { name: "AbortError" });
  await assert.rejects(infer({ model, documents }, { signal, onProgress }), { name: "AbortError" });
  await assert.rejects(readInput(fileOf("a.txt", "cat dog"), { signal }), { name: "AbortError" });
});

Deno.test("a timer can stop a job that would never have given up its thread", async () => {
  const { model } = await mine({ documents, topics: 3, include: ["model"], backend: "cpu" });
  for (
    const start of [
      (settings) => mine({ counts, topics: 60, backend: "cpu" }, settings),
      (settings) => mine({ counts, topics: 60, method: "classic", backend: "cpu" }, settings),
      (settings) => infer({ model, documents }, settings),
    ]
  ) {
    const controller = new AbortController();
    setTimeout(() => controller.abort("late"));
    // Each report takes a while, so the job is long on any machine.
    const onProgress = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
    await assert.rejects(start({ signal: controller.signal, onProgress }), (reason) => reason === "late");
  }
  const controller = new AbortController(), line = bytesOf("cat dog\n".repeat(1000));
  setTimeout(() => controller.abort("late"));
  const endless = {
    name: "a.txt",
    *stream() {
      while (true) yield line;
    },
  };
  await assert.rejects(readInput(endless, { signal: controller.signal }), (reason) => reason === "late");
});

Deno.test("fits that pause for their signals do not disturb each other", async () => {
  const requests = range(3, (at) => ({ counts, topics: 4 + at, backend: "cpu", include: ["matrix"] }));
  const order = [];
  const together = await Promise.all(
    requests.map((request, at) =>
      mine(request, { signal: new AbortController().signal, onProgress: () => order.push(at) })
    ),
  );
  assert.notDeepEqual(order, order.toSorted());
  for (const [at, request] of requests.entries()) {
    assert.deepEqual(together[at].topicWord, (await mine(request)).topicWord);
  }
});
