import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { mine } from "../../mod.ts";
import { postJson, ROOT, runDeno, runMine, startServer, tempFolder } from "../support/commands.ts";
import { english, englishFiles, NOTES } from "../support/encoder.ts";
import { mockHub } from "../support/hub.ts";
import { localService, serviceTest } from "../support/service.ts";

const FIT = { documents: NOTES, topics: 2, language: "en", meaning: true, include: ["model", "documents"] };
const SERVE = ["task", "-q", "serve", "--port", "0"];
const readLock = () => Deno.readTextFileSync(join(ROOT, "deno.lock"));

serviceTest("the service fetches its operator's encoder before it listens, and uses no other", async () => {
  const files = Object.fromEntries(await englishFiles()), lock = readLock();
  await using hub = mockHub(files);
  using folder = tempFolder({ ...files, "texts.txt": NOTES.join("\n") });
  const env = { KEDGE_ENCODER: "some/model", HF_ENDPOINT: hub.url, HF_HUB_CACHE: join(folder.path, "cache") };
  const service = await startServer(Deno.execPath(), SERVE, { env });
  // A task cannot pass on SIGKILL.
  await using _ = { [Symbol.asyncDispose]: () => service.stop("SIGTERM") };
  const post = async (route, body) => await (await fetch(new URL(`v1/${route}`, service.url), postJson(body))).json();
  hub.asked = [];

  const fit = await post("topics", FIT);
  assert.deepEqual(fit.diagnostics.meaning, { encoder: "some/model", dimensions: 384 });
  assert.deepEqual(fit.documents, (await mine(FIT)).documents);
  const tagged = await post("infer", { model: fit.model, documents: NOTES });
  assert.deepEqual(...[tagged, fit].map(({ documents }) => documents.map(({ topic }) => topic)));
  assert.deepEqual((await post("topics", { ...FIT, encoder: "some/model" })).topics, fit.topics);

  await runMine(["texts.txt", "--topics", "2", "--encoder", ".", "--save", "model"], { cwd: folder.path });
  const model = Buffer.from(Deno.readFileSync(join(folder.path, "model"))).toString("base64");
  const refusals = [
    await post("topics", { ...FIT, encoder: "other/model" }),
    await post("topics", { ...FIT, encoder: folder.path }),
    await post("infer", { model, documents: ["Too expensive"] }),
  ];
  for (const { status, detail } of refusals) assert.match(`${status} ${detail}`, /^422 .* uses only "some\/model"/);
  assert.deepEqual([hub.asked, readLock()], [[], lock]);
});

serviceTest("a service with no encoder refuses `meaning`, and one with too little memory does not start", async () => {
  using service = localService();
  const { code, detail } = await (await service.request("/v1/topics", postJson(FIT))).json();
  assert.match(`${code} ${detail}`, /^encoder-unavailable .*KEDGE_ENCODER/);
  const { stderr } = await runDeno(SERVE, { env: { KEDGE_ENCODER: english.name, KEDGE_MEMORY_MB: "512" } });
  assert.match(stderr, /KEDGE_MEMORY_MB is 512, and KEDGE_ENCODER takes \d+ a Worker; wanted \d+ or more/);
});
