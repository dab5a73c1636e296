import assert from "node:assert/strict";
import { mine } from "../../mod.ts";
import { gpuTest } from "../support/backends.ts";
import { NO_ADAPTER, postJson, runDeno, runMine, startService, withoutTimings } from "../support/commands.ts";
import { plantedModel } from "../support/planted.ts";
import { seeded } from "../support/random.ts";

const { cooccurrence, anchors } = plantedModel(seeded(1), 120, 8);
const MATRIX = { cooccurrence, topics: 8, include: ["matrix"] };

/** Checks that the command line and a real HTTP call both give `wanted`, to the bit. */
async function assertAllAgree(request, wanted, service, env) {
  assert.deepEqual(wanted.topics.map(({ anchor }) => Number(anchor)).sort(), anchors.toSorted());
  const overHttp = await (await fetch(`${service.url}v1/topics`, postJson(request))).json();
  const { stdout } = await runMine(["-", "--json"], { stdin: JSON.stringify(request), env });
  for (const result of [overHttp, JSON.parse(stdout)]) assert.deepEqual(withoutTimings(result), withoutTimings(wanted));
}

gpuTest("the command line, the library and HTTP give the same result on gpu", async () => {
  await using service = await startService();
  const request = { ...MATRIX, backend: "gpu" }, wanted = await mine(request);
  assert.deepEqual([wanted.diagnostics.backend, wanted.diagnostics.solver], ["gpu", "eg"]);
  await assertAllAgree(request, wanted, service);
});

Deno.test("on a host with no adapter, the default runs on cpu everywhere, and gpu is refused", async () => {
  await using service = await startService(NO_ADAPTER);
  const script =
    'import { mine } from "./mod.ts"; console.log(JSON.stringify(await mine(await new Response(Deno.stdin.readable).json())))';
  const library = await runDeno(["eval", "-q", "--no-lock", script], {
    stdin: JSON.stringify(MATRIX),
    env: NO_ADAPTER,
  });
  const wanted = JSON.parse(library.stdout);
  assert.deepEqual([wanted.diagnostics.backend, wanted.diagnostics.solver, wanted.warnings], ["cpu", "active-set", []]);
  await assertAllAgree(MATRIX, wanted, service, NO_ADAPTER);

  const health = await (await fetch(`${service.url}health`)).json();
  assert.deepEqual([health.status, health.backend, health.limits.topics], ["ok", "cpu", 200]);
  const refusal = await fetch(`${service.url}v1/topics`, postJson({ ...MATRIX, backend: "gpu" }));
  assert.deepEqual([refusal.status, (await refusal.json()).code], [422, "gpu-unavailable"]);
  const { code, stderr } = await runMine(["-", "--backend", "gpu"], { stdin: JSON.stringify(MATRIX), env: NO_ADAPTER });
  assert.equal(code, 2);
  assert.match(stderr, /--backend is gpu, but no WebGPU adapter was found/);
});
