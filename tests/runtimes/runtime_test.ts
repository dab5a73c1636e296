// What a fit does where its surroundings lack something, or fail.
import assert from "node:assert/strict";
import { GpuFinder } from "../../core/gpu_finder.ts";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { warmUpBackend } from "../../topics/backends.ts";
import { runDeno } from "../support/commands.ts";
import { entriesOf, range } from "../support/numbers.ts";
import { PETS_AND_MONEY, randomCounts } from "../support/planted.ts";
import { seeded } from "../support/random.ts";
import { mineFully, runtime } from "../support/runtime.ts";

const SMALL = { documents: PETS_AND_MONEY, topics: 2 };

Deno.test("where asking for an adapter fails, auto runs on the CPU, and the next fit asks again", async () => {
  let asked = 0;
  for (
    const api of [
      () => ({ requestAdapter: () => Promise.reject(new Error(`refused ${++asked}`)) }),
      () => assert.fail(`no WebGPU ${++asked}`),
    ]
  ) {
    const gpu = new GpuFinder(api), before = asked;
    for (const times of [1, 2]) {
      const { result: { diagnostics } } = await mineFully(SMALL, { gpu });
      assert.deepEqual([diagnostics.backend, asked - before], ["cpu", times]);
    }
    await assert.rejects(mineFully({ ...SMALL, backend: "gpu" }, { gpu }), { code: "gpu-unavailable" });
  }
});

Deno.test("a machine with no adapter is asked once", async () => {
  let asked = 0;
  const gpu = new GpuFinder(() => ({ requestAdapter: () => Promise.resolve(++asked && null) }));
  for (const _ of range(3)) await mineFully(SMALL, { gpu });
  assert.equal(asked, 1);
});

Deno.test("a large fit gives the same bits with no Worker, one that cannot be made, or no shared memory", async () => {
  const request = { counts: entriesOf(randomCounts(seeded(1), 3000, 600, 60)), topics: 40, backend: "cpu" };
  let started = 0;
  const startHelper = () => (started++, runtime.startHelper());
  const { topics } = (await mineFully(request, { threads: 2, startHelper })).result;
  assert.equal(started, 1, "it is large enough for a Worker");
  for (
    const change of [
      "delete globalThis.Worker",
      "globalThis.Worker = class { constructor() { throw new Error() } }",
      "delete globalThis.SharedArrayBuffer; delete globalThis.navigator",
    ]
  ) {
    const program = `${change}; const { mine } = await import("./mod.ts");
      console.log(JSON.stringify((await mine(await new Response(Deno.stdin.readable).json(), { threads: 2 })).topics));`;
    const { stdout, stderr } = await runDeno(["eval", "-q", "--no-lock", program], { stdin: JSON.stringify(request) });
    assert.equal(stdout.trim(), JSON.stringify(topics), stderr);
  }
});

Deno.test("a Worker that is started early goes to the next fit, or is stopped", async () => {
  for (const isTaken of [true, false]) {
    const said = [];
    const helper = { post: (message) => said.push(Object.keys(message).at(-1)), stop: () => said.push("stop") };
    const own = createRuntime({ threads: 2, startHelper: () => helper });
    {
      using _ = warmUpBackend({}, own);
      if (isTaken) await mineFully({ ...SMALL, backend: "cpu" }, own);
    }
    assert.deepEqual(said, isTaken ? ["touchedBytes", "thread", "stop"] : ["touchedBytes", "stop"]);
  }
});

Deno.test("one job's limits bind no other", async () => {
  const limits = { ...runtime.limits, documents: 5 };
  const [strict, usual] = await Promise.allSettled([mineFully(SMALL, { limits }), mineFully(SMALL)]);
  assert.deepEqual([strict.reason.code, usual.value.result.topics.length], ["too-large", 2]);
  assert.throws(() => HIGHEST_LIMITS.documents = 5, TypeError);
});
