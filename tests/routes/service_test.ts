// How the service stands up to load, to failures and to being stopped.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { readSettings } from "../../routes/settings.ts";
import { postJson, runDeno, startService } from "../support/commands.ts";
import { entriesOf, range } from "../support/numbers.ts";
import { PETS_AND_MONEY, randomCounts } from "../support/planted.ts";
import { seeded } from "../support/random.ts";
import { codeOf, eventsOf, gauge, localService, serviceTest, until } from "../support/service.ts";

const SMALL = { documents: PETS_AND_MONEY, topics: 2, backend: "cpu" };
const STREAM = { Accept: "text/event-stream" };
/** A fit of about a minute, in many small steps. No test waits for its end. */
const SLOW = JSON.stringify({
  counts: entriesOf(randomCounts(seeded(1), 2000, 4000, 60)),
  topics: 800,
  method: "classic",
  backend: "cpu",
  solver: "eg",
});
/** Room for that. */
const ROOMY = { KEDGE_MEMORY_MB: "65536" };
/** A small request then stands in for any other. */
const ONE_QUEUE = { KEDGE_SMALL_BODY_BYTES: "0" };
const ONE_WORKER = { ...ROOMY, ...ONE_QUEUE, KEDGE_WORKERS: "1" };

const overSocket = ({ url }) => (path, init) => fetch(new URL(path, url), init);

async function assertHealthy(request) {
  assert.equal((await (await request("/health")).json()).status, "ok");
  assert.deepEqual(
    (await (await request("/v1/topics", postJson(SMALL))).json()).topics.map(({ anchor }) => anchor).sort(),
    ["bank", "cat"],
  );
  assert.equal(await gauge(request, "kedge_held_bytes"), 0);
}

/** Starts the slow fit, and waits until a Worker is computing it. */
async function startSlow(request, init = {}) {
  const events = eventsOf(await request("/v1/topics", { ...postJson(SLOW, STREAM), ...init }));
  while ((await events.next()).value[1].phase !== "anchors");
  return events;
}
const endOf = async (events) => (await Array.fromAsync(events)).at(-1);

serviceTest("with its default limits, the service refuses each kind of excess and stays healthy", async () => {
  await using service = await startService();
  const request = overSocket(service), { limits } = await (await request("/health")).json();
  const sparse = (shape) => ({ shape, rows: [0, 1], cols: [0, 1], values: [2, 2] });
  for (
    const [init, status, detail] of [
      [
        postJson(gzipSync(Buffer.alloc(2e8, 32)), { "Content-Encoding": "gzip" }),
        413,
        /inflates to more than the limit of 12.6 MB/,
      ],
      [postJson(Buffer.alloc(limits.bodyBytes + 1, 32)), 413, /body holds more than the limit/],
      [postJson("[".repeat(5e6)), 413, /nested deeper than the limit of 32/],
      [postJson(`{"documents":[${"{},".repeat(3e6)}{}]}`), 413, /1000000 strings, arrays, objects/],
      [
        postJson(`{"text":"","a":[${"{},".repeat(999)}0]}\n`.repeat(2000), { "Content-Type": "text/plain" }),
        413,
        /line 99\d brings/,
      ],
      [
        postJson(
          `text${",a".repeat(999)}\n`.replace(/a/g, (_, at) => `a${at}`) + `cat dog${",b".repeat(999)}\n`.repeat(2000),
          { "Content-Type": "text/csv" },
        ),
        413,
        /cells of metadata/,
      ],
      [postJson(`{"documents":[{"tokens":[${"1,".repeat(3e6)}1]}]}`), 400, /tokens\[0\] is 1, wanted a string/],
      [postJson({ cooccurrence: sparse([1e9, 1e9]) }), 413, /1000000000 words, and the limit is 200000/],
      [postJson({ counts: sparse([1e7, 2]) }), 413, /10000000 documents, and the limit is 200000/],
      [postJson({ counts: sparse([2, 2e5]), topics: 200 }), 413, /MB of memory/],
      [postJson({ counts: sparse([2, 1e4]), method: "classic", anchorQr: "full" }), 413, /MB of memory/],
      [
        postJson('--x\r\nContent-Disposition: form-data; name="a"\r\n\r\nb\r\n'.repeat(1e5), {
          "Content-Type": "multipart/form-data; boundary=x",
        }),
        413,
        /2001 parts or more/,
      ],
      [postJson({ ...SMALL, topics: 1000 }), 413, /1000 topics asked for, and the limit is 200/],
      [postJson({ ...SMALL, topics: 1e9 }), 400, /`topics` is 1000000000/],
      [
        postJson("1\n999999\n1\n", { "Content-Type": "text/plain" }),
        413,
        /line 2: found 999999 words, and the limit is 200000/,
      ],
    ]
  ) {
    const response = await request("/v1/topics", init), problem = await response.json();
    assert.match(problem.detail, detail);
    assert.equal(response.status, status);
    await assertHealthy(request);
  }

  const socket = connect(Number(new URL(service.url).port), "127.0.0.1").on("error", () => {});
  const chunk = `10000\r\n${" ".repeat(65536)}\r\n`;
  let answer = "";
  socket.on("data", (bytes) => answer += bytes);
  socket.write("POST /v1/topics HTTP/1.1\r\nHost: kedge\r\nTransfer-Encoding: chunked\r\n\r\n");
  while (answer === "" && !socket.destroyed) {
    await new Promise((resolve) => socket.write(chunk, () => setTimeout(resolve)));
  }
  socket.destroy();
  assert.match(answer, /^HTTP\/1.1 413/);
  await assertHealthy(request);
});

serviceTest("too much work is refused before it starts", async () => {
  using service = localService({ ...ROOMY, KEDGE_MAX_WORK: 1e6 });
  assert.match((await (await service.request("/v1/topics", postJson(SLOW))).json()).detail, /multiply-adds of work/);
  await assertHealthy(service.request);
});

serviceTest("a slow fit holds up neither the service nor another fit", async () => {
  using service = localService(ROOMY);
  await startSlow(service.request);
  assert.equal((await service.request("/v1/topics", postJson(SMALL))).status, 200);
  assert.equal(await gauge(service.request, "kedge_jobs_running"), 1);
});

/** An upload that is not read to its end can give its client a reset in place of the answer. */
async function uploadSlowly(request) {
  const pieces = range(6, () => new Uint8Array(9));
  const pull = async (stream) => {
    await new Promise((resolve) => setTimeout(resolve, 60));
    pieces.length > 0 ? stream.enqueue(pieces.pop()) : stream.close();
  };
  const code = await codeOf(request("/v1/topics", postJson(new ReadableStream({ pull }))));
  return [code, pieces.length > 0 ? "cut off" : "read whole"];
}

serviceTest("a refused upload is read while its bytes keep coming, and one that stalls is still answered", async () => {
  using service = localService({ KEDGE_TOKEN: "s3cret" });
  assert.deepEqual(await uploadSlowly(service.request), [[401, "unauthorized"], "read whole"]);
  assert.equal((await service.request("/v1/topics", postJson(new ReadableStream()))).status, 401);
});

serviceTest("a full queue answers at once, and a client that leaves gives up its place", async () => {
  using service = localService({ ...ONE_WORKER, KEDGE_QUEUE: 1 });
  const { request } = service, [first, second] = range(2, () => new AbortController());
  const running = request("/v1/topics", { ...postJson(SLOW), signal: first.signal });
  await until(async () => await gauge(request, "kedge_jobs_running") === 1);
  const queued = request("/v1/topics", { ...postJson(SLOW), signal: second.signal });
  await until(async () => await gauge(request, "kedge_jobs_queued") === 1);
  const refused = await request("/v1/topics", postJson(SMALL));
  assert.deepEqual([await codeOf(refused), refused.headers.get("Retry-After")], [[503, "busy"], "1"]);
  assert.deepEqual(await uploadSlowly(request), [[503, "busy"], "read whole"]);
  second.abort();
  assert.deepEqual([await codeOf(queued), await gauge(request, "kedge_jobs_queued")], [[499, "client-left"], 0]);
  first.abort();
  await running;
  await assertHealthy(request);
});

serviceTest("a client that drops its connection stops the work, streamed or not", async () => {
  await using service = await startService(ONE_WORKER);
  const request = overSocket(service);
  for (const [count, headers] of [[1, {}], [2, STREAM]]) {
    const client = new AbortController();
    const answered = request("/v1/topics", { ...postJson(SLOW, headers), signal: client.signal }).then((response) =>
      response.text()
    );
    await until(async () => await gauge(request, "kedge_jobs_running") === 1);
    client.abort();
    await assert.rejects(answered);
    await until(() => service.lines.filter(({ code }) => code === "client-left").length === count);
    await assertHealthy(request);
  }
});

serviceTest("a Worker that is told to stop does so, and stays warm", async () => {
  using service = localService(ONE_WORKER);
  await (await startSlow(service.request)).return();
  await assertHealthy(service.request);
  assert.deepEqual([service.workers.length, service.lines[0].code], [1, "client-left"]);
});

serviceTest("a deadline ends a fit, and a body that never arrives", async () => {
  using service = localService({ ...ONE_WORKER, KEDGE_DEADLINE_MS: 3000 });
  await service.request("/health");
  const stalled = service.request(
    "/v1/topics",
    postJson(new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array(9)) })),
  );
  assert.deepEqual(await codeOf(service.request("/v1/topics", postJson(SLOW))), [503, "deadline-passed"]);
  assert.deepEqual(await codeOf(stalled), [408, "slow-body"]);
  await until(async () => await gauge(service.request, "kedge_jobs_running") === 0);
  await assertHealthy(service.request);
});

serviceTest("an answer counts as held until it is read, dropped or too late", async () => {
  using service = localService({ KEDGE_DEADLINE_MS: 4000 });
  const { request } = service, held = () => gauge(request, "kedge_held_bytes");
  await request("/health");
  const counts = { shape: [1, 150_000], rows: [0, 0], cols: [0, 1], values: [2, 2] };
  const ask = () => request("/v1/topics", postJson({ counts, topics: 1, backend: "cpu", include: ["matrix"] }));
  for (
    const finish of [
      async (response) => assert.equal((await response.json()).vocabulary.length, 150_000),
      ({ body }) => body.cancel(),
      () => {},
    ]
  ) {
    const response = await ask();
    assert.ok(await held() > response.headers.get("Content-Length") / 10);
    await finish(response);
    await until(async () => await held() === 0);
  }
});

serviceTest("a Worker that fails, or is killed without a word, costs one request", async () => {
  using service = localService({ ...ONE_WORKER, KEDGE_DEADLINE_MS: 3000 });
  const { request, workers } = service;
  await request("/health");
  // It throws on this, outside any job.
  workers[0].postMessage(null);
  const [lost, next] = await Promise.all(range(2, () => codeOf(request("/v1/topics", postJson(SMALL)))));
  assert.deepEqual([lost, next[0]], [[503, "worker-failed"], 200]);

  const events = await startSlow(request);
  workers.at(-1).terminate();
  assert.equal((await endOf(events))[1].code, "deadline-passed");
  await assertHealthy(request);
  assert.equal(await gauge(request, "kedge_workers_replaced_total"), 2);
});

serviceTest("on SIGINT a job in flight finishes, a queued one is refused, and the process ends well", async () => {
  await using service = await startService({ ...ONE_QUEUE, KEDGE_WORKERS: "1" });
  const request = overSocket(service);
  await assertHealthy(request);
  const quick = { counts: entriesOf(randomCounts(seeded(1), 1500, 600, 60)), topics: 40, backend: "cpu" };
  const events = eventsOf(await request("/v1/topics", postJson(quick, STREAM)));
  const queued = eventsOf(await request("/v1/topics", postJson(SMALL, STREAM)));
  const status = service.stop("SIGINT");
  assert.deepEqual([(await endOf(queued))[1].code, (await endOf(events))[0], (await status).code], [
    "shutting-down",
    "result",
    0,
  ]);
});

serviceTest("on SIGTERM a job that cannot finish in time gets a clean refusal", async () => {
  await using service = await startService(ONE_WORKER);
  const request = overSocket(service);
  const answer = codeOf(request("/v1/topics", postJson(SLOW)));
  await until(async () => await gauge(request, "kedge_jobs_running") === 1);
  const status = service.stop("SIGTERM");
  assert.deepEqual([await answer, (await status).code], [[503, "shutting-down"], 0]);
});

// A process that exits while a Worker loads or unloads a graphics driver can crash.
serviceTest("stopping waits for Workers that start or work, and terminates none", async () => {
  for (const isWorking of [false, true]) {
    using service = localService(ONE_WORKER);
    const [worker] = service.workers, said = [], terminate = worker.terminate.bind(worker);
    worker.addEventListener("message", ({ data }) => said.push(data.kind));
    worker.terminate = () => (said.push("terminated"), terminate());
    const events = isWorking && await startSlow(service.request);
    await service.stop();
    const wanted = isWorking ? ["problem", "ready"] : ["ready"];
    assert.deepEqual(said.filter((kind) => kind !== "progress").sort(), wanted);
    if (events) assert.equal((await endOf(events))[1].code, "shutting-down");
  }
});

serviceTest("a port that is taken is an error in one line", async () => {
  await using service = await startService();
  const { code, stderr } = await runDeno(["task", "-q", "serve", "--port", new URL(service.url).port]);
  assert.equal(code, 1);
  assert.match(stderr, /^Error: Cannot listen on .*\n$/);
});

serviceTest("a stream has the phases in order and then the result, or an error", async () => {
  using service = localService();
  const events = await Array.fromAsync(eventsOf(await service.request("/v1/topics", postJson(SMALL, STREAM))));
  const [name, { topics, diagnostics }] = events.pop();
  assert.deepEqual([name, topics], [
    "result",
    (await (await service.request("/v1/topics", postJson(SMALL))).json()).topics,
  ]);
  assert.deepEqual([...new Set(events.map(([, { phase }]) => phase)), "fit", "total"], [
    "queue",
    ...Object.keys(diagnostics.timingsMs),
  ]);
  const [failed, { status }] = await endOf(
    eventsOf(await service.request("/v1/topics", postJson({ ...SMALL, topics: 5 }, STREAM))),
  );
  assert.deepEqual([failed, status, service.lines.at(-1).status], ["error", 422, 422]);
});

serviceTest("a token guards the jobs and the metrics, and CORS is only for the origins that are named", async () => {
  using service = localService({ KEDGE_TOKEN: "s3cret", KEDGE_CORS_ORIGINS: "https://a.example, https://b.example" });
  const { request } = service;
  for (
    const [Authorization, status] of [["", 401], ["Basic abc", 401], ["Bearer s3creT", 401], ["Bearer s3cret", 200]]
  ) {
    for (
      const [path, init] of [["/v1/topics", postJson(SMALL, { Authorization })], ["/metrics", {
        headers: { Authorization },
      }]]
    ) {
      const response = await request(path, init);
      assert.deepEqual([response.status, response.headers.has("WWW-Authenticate")], [status, status === 401]);
    }
  }
  assert.equal((await request("/v1/infer", postJson({}))).status, 401);
  for (const path of ["/", "/health", "/openapi.json"]) {
    assert.doesNotMatch(await (await request(path)).text(), /s3cret|"unauthorized","detail"/);
  }
  for (const [Origin, allowed] of [["https://b.example", "https://b.example"], ["https://c.example", null]]) {
    const preflight = await request("/v1/topics", {
      method: "OPTIONS",
      headers: { Origin, "Access-Control-Request-Method": "POST" },
    });
    const refusal = await request("/v1/topics", postJson(SMALL, { Origin }));
    assert.deepEqual([
      preflight.status,
      ...[preflight, refusal].map(({ headers }) => headers.get("Access-Control-Allow-Origin")),
    ], [204, allowed, allowed]);
  }
});

serviceTest(
  "each request has an id, safe headers, a count, and one line of log with none of the user's text",
  async () => {
    using service = localService();
    const { request, lines } = service;
    const responses = [
      await request(
        "/v1/topics?stopwords=secret",
        postJson(SMALL, { "X-Request-Id": "mine-1", Origin: "https://a.example" }),
      ),
      await request("/v1/topics", postJson({ secret: 1 })),
      await request("/secret", { method: "SECRET" }),
    ];
    assert.deepEqual(lines.map(({ id }) => id), responses.map(({ headers }) => headers.get("X-Request-Id")));
    assert.deepEqual(lines.map(({ route, status, code, topics }) => [route, status, code ?? topics]), [
      ["/v1/topics", 200, 2],
      ["/v1/topics", 400, "invalid-request"],
      ["other", 404, "not-found"],
    ]);
    for (const { headers } of responses) {
      assert.deepEqual([headers.get("X-Content-Type-Options"), headers.get("Access-Control-Allow-Origin")], [
        "nosniff",
        null,
      ]);
    }
    assert.match(responses[0].headers.get("Server-Timing"), /^queue;dur=[\d.]+,read;dur=[\d.]+,fit;dur=[\d.]+,total;/);
    const metrics = await (await request("/metrics")).text();
    assert.match(metrics, /^kedge_requests_total\{route="\/v1\/topics",status="400"\} 1$/m);
    assert.doesNotMatch(JSON.stringify(lines) + metrics, /secret|cat/i);
    assert.equal(lines[0].id, "mine-1");
  },
);

Deno.test("limits follow the memory, and a wrong setting is named", async () => {
  const limitsFor = (env) => readSettings((name) => env[name], 2).limits;
  const [small, large] = [limitsFor({}), limitsFor({ KEDGE_MEMORY_MB: "4096", KEDGE_MAX_TOPICS: "7" })];
  assert.ok(large.memoryBytes > 2e9);
  assert.deepEqual([large.bodyBytes / small.bodyBytes, large.topics], [8, 7]);
  for (
    const env of [{ KEDGE_QUEUE: "-1" }, { KEDGE_MAX_TOPICS: "5000" }, { KEDGE_CORS_ORIGINS: "a.example" }, {
      KEDGE_TOKEN: "a b",
    }]
  ) {
    assert.throws(() => limitsFor(env), new RegExp(Object.keys(env)[0]));
  }
  const { code, stderr } = await runDeno(["task", "-q", "serve"], { env: { KEDGE_WORKERS: "many" } });
  assert.deepEqual([code, stderr], [2, 'Error: KEDGE_WORKERS is "many", wanted a whole number from 1 to 256\n']);
});

serviceTest("the entry point for Deploy serves with no arguments and no right to write", async () => {
  await using service = await startService({ PORT: "0", KEDGE_PUBLIC: "true" }, ["main.ts"]);
  await assertHealthy(overSocket(service));
});
