import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { postJson } from "../support/commands.ts";
import { entriesOf } from "../support/numbers.ts";
import { PETS_AND_MONEY, TWO_BLOCKS } from "../support/planted.ts";
import { localService, serviceTest } from "../support/service.ts";

const LIMIT = 100_000;
const app = localService({ KEDGE_MAX_BODY_BYTES: LIMIT });
const post = (body, headers) => app.request("/v1/topics", postJson(body, headers));
const GZIP = { "Content-Encoding": "gzip" };
const BLOCKS = JSON.stringify({ cooccurrence: TWO_BLOCKS, backend: "cpu" });

async function anchorsOf(pending) {
  const response = await pending;
  assert.equal(response.status, 200);
  return (await response.json()).topics.map(({ anchor }) => anchor);
}

serviceTest("POST /v1/topics takes each kind of input", async () => {
  const options = { topics: 2, backend: "cpu" };
  assert.deepEqual(await anchorsOf(post(BLOCKS)), ["0", "2"]);
  assert.deepEqual(await anchorsOf(post(gzipSync(BLOCKS), GZIP)), ["0", "2"]);
  assert.deepEqual(await anchorsOf(post(`\uFEFF${BLOCKS}`, { "Content-Type": "Application/JSON; charset=utf-8" })), [
    "0",
    "2",
  ]);
  assert.deepEqual(await anchorsOf(post({ cooccurrence: entriesOf(TWO_BLOCKS), ...options })), ["0", "2"]);
  assert.deepEqual(
    await anchorsOf(post({ counts: entriesOf([[2, 1], [0, 3]]), vocabulary: ["cat", "tax"], ...options })),
    ["tax", "cat"],
  );
  assert.deepEqual(await anchorsOf(post({ documents: PETS_AND_MONEY, ...options, method: "classic" })), [
    "bank",
    "cat",
  ]);
});

const endless = () => new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(4096).fill(32)) });

for (
  const [name, send, status, code, detail] of [
    ["broken JSON", () => post("{"), 400, "invalid-json", /not valid JSON.*position 1/],
    ["an empty body", () => app.request("/v1/topics", { method: "POST" }), 400, "invalid-request", /is empty/],
    ["bytes that are not UTF-8", () => post(Uint8Array.of(34, 233, 34)), 400, "invalid-encoding", /UTF-8/],
    [
      "deep nesting",
      () => post("[".repeat(40_000) + "]".repeat(40_000)),
      413,
      "too-large",
      /nested deeper than the limit of 32/,
    ],
    ["a key that names a file", () => post({ documents: [], out: "x" }), 400, "invalid-request", /unknown key "out"/],
    [
      "a __proto__ key",
      () => post('{"documents":[],"__proto__":{}}'),
      400,
      "invalid-request",
      /unknown key "__proto__"/,
    ],
    [
      "an unknown option in the query",
      () => app.request("/v1/topics?topcs=2", postJson(BLOCKS)),
      400,
      "invalid-request",
      /"topcs"; the nearest known is "topics"/,
    ],
    ["a cut-off gzip", () => post(gzipSync(BLOCKS).subarray(0, -3), GZIP), 400, "invalid-gzip", /cut off/],
    ["plain bytes called gzip", () => post(BLOCKS, GZIP), 400, "invalid-gzip", /does not start as gzip/],
    ["a large body", () => post(" ".repeat(LIMIT + 1)), 413, "too-large", /limit of 100 kB/],
    ["an endless body", () => post(endless()), 413, "too-large", /limit of 100 kB/],
    [
      "a gzip that inflates past the limit",
      () => post(gzipSync(" ".repeat(200 * LIMIT)), GZIP),
      413,
      "too-large",
      /limit of 100 kB/,
    ],
    [
      "another type",
      () => post(BLOCKS, { "Content-Type": "image/png" }),
      415,
      "unsupported-type",
      /"image\/png", wanted application\/json/,
    ],
    [
      "another encoding",
      () => post(BLOCKS, { "Content-Encoding": "br" }),
      415,
      "unsupported-encoding",
      /"br", wanted gzip/,
    ],
    ["an asymmetric matrix", () => post({ cooccurrence: [[1, 2], [3, 1]] }), 422, "invalid-matrix", /not symmetric/],
    ["a number too large for a double", () => post('{"cooccurrence":[[1e999]]}'), 422, "invalid-matrix", /is Infinity/],
    [
      "too many topics",
      () => post({ cooccurrence: TWO_BLOCKS, topics: 3, backend: "cpu" }),
      422,
      "too-many-topics",
      /supports 2/,
    ],
    [
      "a gzip file that inflates past the limit",
      () => post(gzipSync("cat dog\n".repeat(LIMIT)), { "Content-Type": "application/gzip" }),
      413,
      "too-large",
      /limit of 100 kB/,
    ],
    [
      "a broken table",
      () => post("id,text\n1,a,b\n2,cat dog\n3,tax bank", { "Content-Type": "text/csv" }),
      400,
      "invalid-csv",
      /The body, line 2/,
    ],
    [
      "a broken form",
      () => post("--x", { "Content-Type": "multipart/form-data; boundary=x" }),
      400,
      "invalid-request",
      /multipart|no file/,
    ],
    [
      "a model that is none",
      () => app.request("/v1/infer", postJson({ model: "cat", documents: [] })),
      400,
      "invalid-model",
      /starts with "cat"/,
    ],
    [
      "inference with no model",
      () => app.request("/v1/infer", postJson({ documents: [] })),
      400,
      "invalid-request",
      /model is nothing/,
    ],
    ["an unknown route", () => app.request("/v2/topics"), 404, "not-found", /"\/v2\/topics"/],
    ["the wrong method", () => app.request("/v1/topics"), 405, "wrong-method", /takes POST/],
  ]
) {
  serviceTest(`${name} gets ${status} ${code}`, async () => {
    const response = await send(), problem = await response.json();
    assert.deepEqual([response.status, problem.status, problem.code], [status, status, code]);
    assert.equal(response.headers.get("Content-Type"), "application/problem+json");
    assert.match(problem.detail, detail);
  });
}
