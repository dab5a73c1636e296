import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_ENCODERS } from "../../meaning/defaults.ts";
import { WEIGHTS } from "../../meaning/files.ts";
import { encoderOpener } from "../../meaning/open.ts";
import { machineHost } from "../../runtimes/encoder_host.ts";
import { tempFolder } from "../support/commands.ts";
import { COMMIT, mockHub } from "../support/hub.ts";

const FILES = { "tokenizer.json": "{}", "1_Pooling/config.json": "{}", [WEIGHTS]: "weights ".repeat(100_000) };
const silent = () => () => {};
const hostOf = (hub, cache, env) => machineHost(1, { HF_ENDPOINT: hub.url, HF_HOME: cache.path, ...env });
const textsOf = ({ files }) => Object.fromEntries([...files].map(([name, it]) => [name, new TextDecoder().decode(it)]));
const refused = (pending, message) => assert.rejects(pending, { code: "encoder-unavailable", message });

Deno.test("an encoder is downloaded once, with progress, into the hub's layout, and then stays at its commit", async () => {
  await using hub = mockHub(FILES);
  using cache = tempFolder();
  const shares = [];
  const first = await hostOf(hub, cache).read("some/model", undefined, () => (share) => void shares.push(share));
  assert.deepEqual([first.revision, textsOf(first)], [COMMIT, FILES]);
  assert.deepEqual([shares, shares.at(-1)], [shares.toSorted((a, b) => a - b), 1]);
  assert.equal(cache.read(`hub/models--some--model/snapshots/${COMMIT}/${WEIGHTS}`), FILES[WEIGHTS]);

  Object.assign(hub, { asked: [], commit: "b".repeat(40) });
  for (const revision of [undefined, COMMIT]) {
    const again = await hostOf(hub, cache).read("some/model", revision, assert.fail);
    assert.deepEqual([again.revision, textsOf(again), hub.asked], [COMMIT, FILES, []]);
  }
});

Deno.test("a download that is cut, changed, refused or stopped leaves no weights, and the next try works", async () => {
  await using hub = mockHub(FILES);
  using cache = tempFolder();
  const read = (start = silent) => hostOf(hub, cache).read("some/model", COMMIT, start);
  const half = FILES[WEIGHTS].slice(0, 400_000);
  const faults = [
    [() => new Response(new Blob([half]).stream(), { headers: { "content-length": "800000" } }), /Cannot download/],
    [() => new Response(half), /cut off or changed/],
    [() => new Response(FILES[WEIGHTS].toUpperCase()), /cut off or changed/],
    [() => new Response("Busy", { status: 503 }), /answered 503/],
  ];
  for (const [fault, message] of faults) {
    hub.fault = (file) => file === WEIGHTS && fault();
    await refused(read(), message);
  }
  hub.fault = (file) => !file && new Response("<html>Sign in to this network</html>");
  await refused(read(), /does not list the files/);
  hub.fault = undefined;
  await assert.rejects(read(() => () => Promise.reject(new RangeError("stopped"))), RangeError);
  assert.deepEqual(readdirSync(cache.path, { recursive: true }).filter((name) => name.includes("model.onnx")), []);
  assert.deepEqual(textsOf(await read()), FILES);
});

Deno.test("files that another client left in the cache are used, and the rest are fetched", async () => {
  await using hub = mockHub(FILES);
  using cache = tempFolder({ [`models--some--model/snapshots/${COMMIT}/${WEIGHTS}`]: FILES[WEIGHTS] });
  const model = await hostOf(hub, cache, { HF_HUB_CACHE: cache.path }).read("some/model", COMMIT, silent);
  assert.deepEqual([textsOf(model), hub.asked.some((path) => path.endsWith(WEIGHTS))], [FILES, false]);
});

Deno.test("offline, the error says how to give a folder", async () => {
  using cache = tempFolder();
  const hub = mockHub(FILES);
  const wanted = /Cannot download the encoder some\/model .* give their folder as `encoder`/s;
  await refused(hostOf(hub, cache, { HF_HUB_OFFLINE: "1" }).read("some/model", undefined, silent), wanted);
  assert.deepEqual(hub.asked, []);
  await hub[Symbol.asyncDispose]();
  await refused(hostOf(hub, cache).read("some/model", undefined, silent), wanted);
});

Deno.test("a model without ONNX weights, and a name or a revision that is a stray path, are refused", async () => {
  await using hub = mockHub({ "tokenizer.json": "{}", "model.safetensors": "weights" });
  using cache = tempFolder();
  const read = (name, revision) => hostOf(hub, cache).read(name, revision, assert.fail);
  await refused(read("./no/such/folder"), /Found no encoder "\.\/no\/such\/folder"/);
  await refused(read("some/model", "../../other"), /at revision "\.\.\/\.\.\/other"/);
  assert.deepEqual(hub.asked, []);
  await refused(read("some/model"), /has no onnx\/model\.onnx/);
});

Deno.test("the language chooses the default, which is asked for at its pinned revision", async () => {
  await using hub = mockHub(FILES);
  using cache = tempFolder();
  const open = encoderOpener(() => hostOf(hub, cache));
  const { english, multilingual } = DEFAULT_ENCODERS;
  const cases = [[{ language: "en" }, english], [{ language: "de" }, multilingual], [
    { name: english.original },
    english,
  ]];
  for (const [choice, { name, revision }] of cases) {
    await refused(open(choice, silent), /answered 404/);
    assert.equal(hub.asked.at(-1), `/api/models/${name}/revision/${revision}`);
  }
});

Deno.test("a folder whose files have changed is not taken for a model's encoder", async () => {
  using folder = tempFolder(FILES);
  const host = machineHost(1, {});
  const { name, revision } = await host.read(folder.path, undefined, assert.fail);
  Deno.writeTextFileSync(join(folder.path, WEIGHTS), "other weights");
  await refused(encoderOpener(() => host)({ name, revision }, assert.fail), new RegExp(`; wanted ${revision}`));
});
