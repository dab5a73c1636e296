// A client that a public generator makes from /openapi.json.
import assert from "node:assert/strict";
import { runDeno, startService, tempFolder } from "../support/commands.ts";

const PROGRAM = `
import createClient from "npm:openapi-fetch@0.17.0";
import type { paths } from "./api.ts";

const client = createClient<paths, "application/json">({ baseUrl: Deno.args[0] });
const documents = ["cat dog pet", "tax bank loan", "dog pet vet", "bank loan debt"];
const seeds = [{ name: "Money", words: ["bank"] }];
const fit = await client.POST("/v1/topics", { body: { documents, topics: 2, seeds, stopwords: ["vet"], include: ["model"] } });
const stored = await client.POST("/v1/models", { body: { model: fit.data!.model! } });
const tagged = await client.POST("/v1/infer", { body: { modelId: stored.data!.id, documents: ["loan debt bank"] } });
console.log(tagged.data!.documents[0].name);
`;

Deno.test("a generated client compiles, fits with seeds, stores the model and tags a document", async () => {
  await using service = await startService();
  using folder = tempFolder({ "program.ts": PROGRAM });
  const run = async (...args) => {
    const { code, stdout, stderr } = await runDeno(["run", "-q", "--no-lock", "-A", ...args], { cwd: folder.path });
    assert.equal(code, 0, stderr);
    return stdout;
  };
  // With these markers, a field that is readOnly can't be sent.
  await run("npm:openapi-typescript@7.13.0", `${service.url}openapi.json`, "--read-write-markers", "-o", "api.ts");
  assert.equal(await run("--check", "program.ts", service.url.slice(0, -1)), "Money\n");
});
