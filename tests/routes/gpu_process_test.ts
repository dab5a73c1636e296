// The GPU's own process, and what becomes of a request when it dies.
import assert from "node:assert/strict";
import { gpuTest } from "../support/backends.ts";
import { startService } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { seeded } from "../support/random.ts";
import { eventsOf, localService, serviceTest } from "../support/service.ts";

const documents = sentences(seeded(1), 3000);
const post = (body, headers) => ({ method: "POST", headers, body: JSON.stringify({ documents, topics: 3, ...body }) });

gpuTest("killing the GPU's process in mid-fit fails that fit alone, and the next one gets a new process", async () => {
  await using service = await startService();
  const send = (...request) => fetch(`${service.url}v1/topics`, post(...request));
  let [isKilled, last] = [false];
  for await (
    last of eventsOf(await send({ backend: "gpu", include: ["stability"] }, { Accept: "text/event-stream" }))
  ) {
    if (isKilled || last[1].phase !== "subspace") continue;
    isKilled = new Deno.Command("pkill", { args: ["-KILL", "-P", String(service.child.pid)] }).outputSync().success;
  }
  assert.deepEqual([isKilled, last[0], last[1].code], [true, "error", "backend-failed"]);
  assert.equal((await (await send({ backend: "gpu" })).json()).diagnostics.backend, "gpu");
});

serviceTest("under auto, a fit whose GPU's process dies is done again on the CPU", async () => {
  const dying = {
    terminate() {},
    postMessage: ({ kind }) =>
      kind === "start"
        ? setTimeout(() => dying.onmessage({ data: { kind: "ready", backend: "gpu" } }))
        : kind === "job" && setTimeout(() => dying.onerror(new Event("error"))),
  };
  using service = localService({ KEDGE_WORKERS: 1 }, { spawnProcess: () => dying });
  // As on a machine with a card, the Worker hands the job back the first time.
  const [large] = service.workers, send = large.postMessage.bind(large);
  large.postMessage = (message, transfer) =>
    message.job && !message.job.hasLostGpu
      ? setTimeout(() => large.onmessage({ data: { kind: "handed-back", job: message.job } }))
      : send(message, transfer);
  const { topics, diagnostics, warnings } = await (await service.request("/v1/topics", post())).json();
  assert.deepEqual([topics.length, diagnostics.backend, warnings.map(({ code }) => code)], [3, "cpu", [
    "gpu-fallback",
  ]]);
});
