// Small requests beside large ones, and the bounds on what the service holds for its clients.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { setTimeout as delay } from "node:timers/promises";
import { listenOnNode } from "../../cli/commands/serve.ts";
import { slices } from "../../corpus/bytes/pieces.ts";
import { mine } from "../../mod.ts";
import { readSettings } from "../../routes/settings.ts";
import { sentences } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { codeOf, gauge, localService, serviceTest, until } from "../support/service.ts";

const MIB = 2 ** 20;
const TEXTS = sentences(seeded(1), 90);
const LARGE = sentences(seeded(4), 3000).join("\n");
const { model } = await mine({ documents: TEXTS, topics: 3, backend: "cpu", include: ["model"] });
const HOST = { models: new Map([["kept", Buffer.from(model, "base64")]]) };

const post = (body, headers) => ({ method: "POST", headers, body, duplex: "half" });
const tag = (request) => request("/v1/infer?modelId=kept", post("a loan from the bank"));
/** A body that sends this much, and then nothing. */
const stalled = (bytes) => post(new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array(bytes)) }));
const limitsOf = async (request) => (await (await request("/health")).json()).limits;
/** Its one Worker for large jobs never finishes one. */
function stuckService(env) {
  const service = localService({ KEDGE_WORKERS: 1, ...env }, HOST);
  service.workers[0].postMessage = () => {};
  return service;
}

serviceTest("small requests are answered while every large Worker is taken and its queue is full", async () => {
  using service = stuckService({ KEDGE_QUEUE: 0 });
  const { request } = service;
  request("/v1/topics", post(LARGE));
  await until(async () => await gauge(request, "kedge_jobs_running") === 1);
  assert.deepEqual(await codeOf(request("/v1/topics", post(LARGE))), [503, "busy"]);
  const answers = await Promise.all([
    ...range(50, () => tag(request)),
    request("/v1/topics", post(TEXTS.join("\n"))),
    request("/v1/models", post(JSON.stringify({ model }).padEnd(100_000))),
  ]);
  assert.deepEqual([...new Set(answers.map(({ status }) => status))], [200]);
});

serviceTest("a small body that asks for much work joins the large jobs", async () => {
  using service = stuckService({ KEDGE_QUEUE: 0 });
  const { request } = service;
  request("/v1/topics", post(LARGE));
  await until(async () => await gauge(request, "kedge_jobs_running") === 1);
  const counts = { shape: [2, 100_000], rows: [0, 1], cols: [0, 1], values: [2, 2] };
  assert.deepEqual(await codeOf(request("/v1/topics", post(JSON.stringify({ counts, topics: 2 })))), [503, "busy"]);
});

serviceTest("large bodies that together pass their limit are turned away, until one leaves", async () => {
  using service = stuckService({ KEDGE_MAX_BODY_BYTES: 100_000, KEDGE_QUEUE: 100 });
  const { request } = service, { heldBytes, bodyBytes } = await limitsOf(request);
  const send = (signal) => request("/v1/topics", { ...post(new Uint8Array(bodyBytes)), signal });
  const clients = range(heldBytes / bodyBytes, () => new AbortController());
  for (const { signal } of clients) send(signal);
  await until(async () => await gauge(request, "kedge_jobs_queued") === clients.length - 1);
  assert.deepEqual(await codeOf(send()), [503, "busy"]);
  assert.equal(await gauge(request, "kedge_held_bytes"), heldBytes);
  clients.at(-1).abort();
  await until(async () => await gauge(request, "kedge_held_bytes") < heldBytes);
  send();
  await until(async () => await gauge(request, "kedge_jobs_queued") === clients.length - 1);
});

serviceTest("stalled uploads keep no small request out, and lose their room to a large one", async () => {
  using service = localService({ KEDGE_MAX_BODY_BYTES: 300_000 }, HOST);
  const { request } = service, { heldBytes, bodyBytes } = await limitsOf(request);
  const uploads = range(heldBytes / bodyBytes, () => request("/v1/topics", stalled(bodyBytes)));
  await until(async () => await gauge(request, "kedge_held_bytes") === heldBytes);
  assert.equal((await tag(request)).status, 200);
  assert.equal((await request("/v1/models", post(JSON.stringify({ model }).padEnd(100_000)))).status, 200);
  await until(async () => (await request("/v1/topics?topics=3", post(LARGE))).ok);
  assert.deepEqual(await codeOf(uploads[0]), [408, "slow-body"]);
  assert.equal(await gauge(request, "kedge_held_bytes"), heldBytes - bodyBytes, "only one had to go");
});

serviceTest("a body that comes in pieces is read whole, with or without its length", async () => {
  using service = localService({}, HOST);
  const bytes = new TextEncoder().encode(LARGE);
  const send = async (...init) => await (await service.request("/v1/infer?modelId=kept", post(...init))).json();
  const wanted = await send(bytes);
  assert.equal(wanted.documents.length, 3000);
  for (const headers of [{}, { "Content-Length": bytes.length }]) {
    assert.deepEqual(await send(ReadableStream.from(slices(bytes, 1460)), headers), wanted);
  }
});

serviceTest("an upload that is not being read waits at its client", async () => {
  const [offered, piece] = [256 * MIB, new Uint8Array(MIB)];
  const answer = Promise.withResolvers(), begun = Promise.withResolvers();
  const listener = await listenOnNode(
    async ({ body }) => {
      begun.resolve(await body.getReader().read());
      return answer.promise;
    },
    "127.0.0.1",
    0,
  );
  const socket = await Deno.connect({ hostname: "127.0.0.1", port: listener.port });
  await socket.write(
    new TextEncoder().encode(`POST / HTTP/1.1\r\nHost: kedge\r\nContent-Length: ${offered}\r\n\r\nx`),
  );
  await begun.promise;
  let sent = 0;
  while (sent < offered / 2) {
    const taken = await Promise.race([socket.write(piece).catch(() => 0), delay(500, 0)]);
    if (taken === 0) break;
    sent += taken;
  }
  socket.close();
  answer.resolve(new Response());
  listener.shutdown();
  assert.ok(sent < offered / 2, `The service took ${sent} bytes that nobody had asked for`);
});

const HEADERS = range(20, (column) => `${"Frage über 日本 ".repeat(20)}${column}`);
/** Its answer repeats the headers for each row. */
const WIDE = [["text", ...HEADERS], ...LARGE.split("\n").map((text, row) => [text, ...HEADERS.map(() => row % 7)])]
  .join("\n");
const sendWide = (request) =>
  request("/v1/topics?topics=3&include=documents", post(WIDE, { "Content-Type": "text/csv" }));

serviceTest("a long answer is held packed, comes out whole, and keeps nobody out if it is not read", async () => {
  using service = localService({ KEDGE_MAX_BODY_BYTES: 500_000 });
  const { request } = service;
  const unread = await sendWide(request), held = await gauge(request, "kedge_held_bytes");
  assert.ok(held > 0 && held < unread.headers.get("Content-Length") / 10);
  const response = await sendWide(request), bytes = await response.bytes();
  assert.equal(bytes.length, Number(response.headers.get("Content-Length")));
  const { documents } = JSON.parse(new TextDecoder().decode(bytes));
  assert.deepEqual(documents.map(({ metadata }) => Number(metadata[HEADERS[19]])), range(3000, (row) => row % 7));
  await unread.body.cancel();
});

serviceTest("when unread answers fill their allowance, the one that nobody reads is dropped", async () => {
  using measuring = localService();
  const measured = await sendWide(measuring.request), size = await gauge(measuring.request, "kedge_held_bytes");
  await measured.body.cancel();
  // There is room for two.
  using service = localService({ KEDGE_MAX_ANSWER_BYTES: Math.round(1.2 * size) });
  const [oldest, unread] = [await sendWide(service.request), await sendWide(service.request)];
  const pieces = oldest.body.values();
  let length = (await pieces.next()).value.length;
  const newest = await sendWide(service.request);
  await assert.rejects(unread.bytes(), /not read in time/);
  for await (const piece of pieces) length += piece.length;
  assert.equal(length, Number(oldest.headers.get("Content-Length")));
  assert.equal((await newest.json()).documents.length, 3000);
  assert.equal(await gauge(service.request, "kedge_held_bytes"), 0);
});

serviceTest("a stream that waits has a heartbeat", async () => {
  using service = stuckService();
  const { body } = await service.request("/v1/topics", post(LARGE, { Accept: "text/event-stream" }));
  for await (const text of body.pipeThrough(new TextDecoderStream())) if (text.includes(": waiting\n\n")) return;
  assert.fail("the stream ended with no heartbeat");
});

Deno.test("all the Workers' jobs and the bodies in hand leave room in the memory, however many cores there are", () => {
  for (const isTuned of [true, false]) {
    for (const megabytes of [256, 512, 768, 4096, 65_536]) {
      for (const cores of [1, 2, 8, 64]) {
        const env = { KEDGE_MEMORY_MB: String(megabytes) };
        const { limits, threads } = readSettings((name) => env[name], cores, isTuned);
        const promised = limits.workers * limits.memoryBytes + limits.heldBytes;
        assert.ok(promised < 0.7e6 * megabytes, `${promised} bytes of ${megabytes} MB on ${cores} cores`);
        assert.ok(limits.workers * threads <= cores);
      }
    }
  }
});
