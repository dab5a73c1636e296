// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every user would download them.
import assert from "node:assert/strict";
import { Validator } from "npm:@seriousme/openapi-schema-validator@2.11.0";
import { Ajv2020 } from "npm:ajv@8.20.0/dist/2020.js";
import { postJson } from "../support/commands.ts";
import { PETS_AND_MONEY, TWO_BLOCKS } from "../support/planted.ts";
import { localService, serviceTest } from "../support/service.ts";

const TOKEN = { Authorization: "Bearer t" };

/** Checks values against a part of the description. With `isClosed`, a field that it does not list is wrong too. */
function checker(api, isClosed) {
  const close = (_, value) =>
    isClosed && value?.properties && value.type === "object" ? { additionalProperties: false, ...value } : value;
  const components = JSON.parse(JSON.stringify(api.components), close), ajv = new Ajv2020({ strict: false });
  return (schema, value) => ajv.validate({ ...schema, components }, value) ? "" : ajv.errorsText();
}

serviceTest("the description is valid OpenAPI, and every real response agrees with it", async () => {
  using service = localService({ KEDGE_TOKEN: "t", KEDGE_MAX_BODY_BYTES: 50_000 });
  const api = await (await service.request("/openapi.json")).json();
  assert.deepEqual(await new Validator().validate(structuredClone(api)), { valid: true });
  const check = checker(api, true), statuses = new Set();
  async function call(path, init = { headers: TOKEN }) {
    const response = await service.request(path, init), type = response.headers.get("Content-Type").split(";")[0];
    const { responses } = api.paths[path.split("?")[0]][init.method?.toLowerCase() ?? "get"];
    const body = type.endsWith("json") ? await response.json() : await response.text();
    assert.equal(check(responses[response.status].content[type].schema, body), "", `${path} ${response.status}`);
    statuses.add(response.status);
    return body;
  }
  const post = (path, body, headers) => call(path, postJson(body, { ...TOKEN, ...headers }));

  for (const path of ["/", "/health", "/metrics", "/openapi.json"]) await call(path);
  const table = `id,text,year\n${[...PETS_AND_MONEY, "", "zyx"].map((text, at) => `${at},${text},2020\n`).join("")}`;
  const result = await post("/v1/topics?include=matrix,documents,model&backend=cpu", table, {
    "Content-Type": "text/csv",
  });
  await post("/v1/topics", { cooccurrence: TWO_BLOCKS, method: "classic" });
  await post("/v1/topics", { counts: TWO_BLOCKS }, { Accept: "text/event-stream" });
  await post("/v1/infer", {
    model: result.model,
    documents: ["cat", { id: 7, text: "unicorn", metadata: { a: [1] } }],
  });
  const { id } = await post("/v1/models", { model: result.model });
  for (const modelId of [id, "other"]) await post("/v1/infer", { modelId, documents: ["cat"] });
  for (const path of ["/v1/topics", "/v1/infer", "/v1/models"]) {
    await post(path, "{");
    await post(path, "{}", { Authorization: "Bearer wrong" });
    await post(path, " ".repeat(50_001));
    await post(path, "{}", { "Content-Type": "image/png" });
  }
  await post("/v1/topics", { cooccurrence: [[1, 2], [3, 1]] });
  service.close();
  await post("/v1/topics", { counts: TWO_BLOCKS });
  assert.deepEqual([...statuses].sort(), [200, 400, 401, 404, 413, 415, 422, 503]);
  assert.match(check({ $ref: "#/components/schemas/TopicsResult" }, { ...result, topics: [{}] }), /required property/);
});

serviceTest("the description of a request takes what the service takes, and no more", async () => {
  using service = localService();
  const check = checker(await (await service.request("/openapi.json")).json(), false);
  for (
    const body of [
      {
        documents: ["cat dog", { id: 1, text: "cat dog", metadata: {} }, { tokens: ["a", "b"] }],
        include: ["model"],
        stopwords: ["x"],
      },
      { counts: { shape: [1, 2], rows: [0, 0], cols: [0, 1], values: [1, 1] }, ids: ["a"], topics: 1 },
      { cooccurrence: TWO_BLOCKS, maxVocab: 3 },
      { cooccurrence: TWO_BLOCKS, topics: 0 },
      { cooccurrence: TWO_BLOCKS, topcs: 2 },
      { cooccurrence: TWO_BLOCKS, include: ["all"] },
      { cooccurrence: [1, 2] },
      { documents: [7] },
      { documents: {} },
    ]
  ) {
    const { ok } = await service.request("/v1/topics", postJson(body));
    assert.equal(check({ $ref: "#/components/schemas/TopicsRequest" }, body) === "", ok, JSON.stringify(body));
  }
});
