// Models that requests name by id.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { editModel, infer, loadModel, mine, saveModel } from "../../mod.ts";
import { runDeno, startService, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { codeOf, localService, serviceTest } from "../support/service.ts";

const TEXTS = sentences(seeded(1), 90);
const fitted = loadModel((await mine({ documents: TEXTS, topics: 3, backend: "cpu", include: ["model"] })).model);
const fileCalled = (name) =>
  saveModel(editModel(fitted, { rename: { 0: `${name} 0`, 1: `${name} 1`, 2: `${name} 2` } }));
const FILE = fileCalled("Topic");
const ID = createHash("sha256").update(FILE).digest("hex");
const post = (body, headers) => ({
  method: "POST",
  headers,
  body: body.constructor === Object ? JSON.stringify(body) : body,
});
const tag = (request, modelId) => request("/v1/infer", post({ modelId, documents: ["a loan from the bank"] }));
const formOf = (fields) => Object.entries(fields).reduce((form, field) => (form.set(...field), form), new FormData());

serviceTest("a model is stored in any of its forms, and tags as the library does", async () => {
  using service = localService();
  const { request } = service;
  assert.deepEqual(await codeOf(tag(request, ID)), [404, "unknown-model"]);
  for (
    const body of [FILE, { model: Buffer.from(FILE).toString("base64") }, formOf({ model: new File([FILE], "m") })]
  ) {
    assert.deepEqual(await (await request("/v1/models", post(body))).json(), { id: ID });
  }
  // One for each kind of Worker.
  for (const documents of [TEXTS.slice(0, 3), sentences(seeded(2), 3000)]) {
    const wanted = await infer({ model: FILE, documents });
    assert.deepEqual(await (await request("/v1/infer", post({ modelId: ID, documents }))).json(), wanted);
    assert.deepEqual(await (await request(`/v1/infer?modelId=${ID}`, post(documents.join("\n")))).json(), wanted);
    assert.equal(wanted.documents[0].name, `Topic ${wanted.documents[0].topic}`);
  }
  const { topics } = await (await request("/v1/update", post({ modelId: ID, documents: sentences(seeded(3), 30) })))
    .json();
  assert.deepEqual(topics.map(({ name }) => name), range(3, (topic) => `Topic ${topic}`));
  const documents = TEXTS.slice(0, 3);
  assert.deepEqual(
    await (await request("/v1/infer", post({ modelId: ID, documents }))).json(),
    await infer({ model: FILE, documents }),
    "the update changed the stored model",
  );

  for (const body of [FILE.subarray(0, 99), { model: 3 }, { model: "not base64!" }, "text"]) {
    assert.deepEqual(await codeOf(request("/v1/models", post(body))), [400, "invalid-model"]);
  }
  for (const fields of [{ modelId: 3 }, { modelId: ID, model: "" }]) {
    assert.deepEqual(await codeOf(request("/v1/infer", post({ ...fields, documents: ["a"] }))), [
      400,
      "invalid-request",
    ]);
  }
});

serviceTest("the cache forgets the model that was used longest ago, and never one from the folder", async () => {
  using service = localService({ KEDGE_MODEL_CACHE_BYTES: 2 * FILE.length + 10 }, {
    models: new Map([["kept", FILE]]),
  });
  const { request } = service;
  const store = async (name) => (await (await request("/v1/models", post(fileCalled(name)))).json()).id;
  const [first, second] = [await store("First"), await store("Again")];
  await tag(request, first);
  const third = await store("Third");
  const statuses = [];
  for (const id of [first, second, third, "kept"]) statuses.push((await tag(request, id)).status);
  assert.deepEqual(statuses, [200, 404, 200, 200]);
});

serviceTest("KEDGE_MODELS is read at the start, where a damaged model is an error", async () => {
  using folder = tempFolder({
    "good/tickets.kedge": FILE,
    "good/notes.txt": "",
    "bad/cut.kedge": FILE.subarray(0, 99),
  });
  await using service = await startService({ KEDGE_MODELS: `${folder.path}/good` });
  for (const id of ["tickets", "tickets.kedge"]) {
    const { documents } = await (await tag((path, init) => fetch(new URL(path, service.url), init), id)).json();
    assert.match(documents[0].name, /^Topic \d$/);
  }
  for (const [name, message] of [["bad", /cut\.kedge is cut off/], ["none", /KEDGE_MODELS/]]) {
    const { code, stderr } = await runDeno(["run", "--no-lock", "-A", "cli/main.ts", "serve", "--port", "0"], {
      env: { KEDGE_MODELS: `${folder.path}/${name}` },
    });
    assert.notEqual(code, 0);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^\s+at /m);
  }
});

serviceTest("an operator's model leaves the service only for a caller with the token", async () => {
  const body = JSON.stringify({ modelId: "kept", documents: sentences(seeded(2), 30) });
  const models = new Map([["kept", FILE]]);
  using open = localService({ KEDGE_PUBLIC: true }, { models });
  using guarded = localService({ KEDGE_TOKEN: "secret" }, { models });
  assert.equal((await open.request("/v1/infer", post(body))).status, 200);
  assert.deepEqual(await codeOf(open.request("/v1/update", post(body))), [403, "forbidden"]);
  assert.deepEqual(await codeOf(open.request("/v1/update?modelId=kept", post("cat dog\ntax bank"))), [
    403,
    "forbidden",
  ]);
  const answer = await guarded.request("/v1/update", { ...post(body), headers: { Authorization: "Bearer secret" } });
  assert.equal(typeof (await answer.json()).model, "string");
});

serviceTest("a service that faces the network is closed until its operator opens it", async () => {
  const args = ["cli/main.ts", "serve", "--port", "0", "--host", "0.0.0.0"];
  for (
    const [env, script, status] of [[{}, args, 403], [{ PORT: "0" }, ["main.ts"], 403], [
      { KEDGE_PUBLIC: "true" },
      args,
      200,
    ]]
  ) {
    await using service = await startService(env, script);
    const ask = (path, init) => fetch(new URL(path, service.url), init);
    const answers = [await ask("v1/topics", post("cat dog\ntax bank")), await ask("metrics"), await ask("health")];
    assert.deepEqual(answers.map(({ status }) => status), [status, status, 200]);
    if (status === 403) assert.match((await answers[0].json()).detail, /KEDGE_TOKEN.*KEDGE_PUBLIC=true/);
  }
});

serviceTest("a form is read as its parts declare, and only if it is whole", async () => {
  using service = localService();
  const part = (name, file, type, content) =>
    Buffer.concat([
      Buffer.from(
        `--b\r\nContent-Disposition: form-data; name="${name}"; filename="${file}"\r\nContent-Type: ${type}\r\n\r\n`,
      ),
      content,
      Buffer.from("\r\n"),
    ]);
  const send = (...parts) =>
    service.request(
      "/v1/topics?topics=3&include=matrix",
      post(new Uint8Array(Buffer.concat(parts)), { "Content-Type": "multipart/form-data; boundary=b" }),
    );
  const text = Buffer.from(["text", ...TEXTS.map((text) => text.replaceAll("bank", "café"))].join("\n"), "latin1");
  const [file, end] = [part("file", "blob", "text/csv; charset=ISO-8859-1", text), Buffer.from("--b--\r\n")];
  const unfilled = ["stopwords", "seeds", "file"].map((name) =>
    part(name, "", "application/octet-stream", Buffer.alloc(0))
  );
  const { vocabulary, diagnostics } = await (await send(file, ...unfilled, end)).json();
  assert.ok(vocabulary.includes("café"));
  assert.deepEqual([diagnostics.input.format, diagnostics.documents, diagnostics.text.stopwords], [
    "csv",
    90,
    "language",
  ]);
  assert.deepEqual(await codeOf(send(file, file.subarray(0, 500))), [400, "invalid-request"]);
});
