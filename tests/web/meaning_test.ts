// The page with the real encoder and the real runtime, which a mock of their hosts serves.
import assert from "node:assert/strict";
import { loadPage } from "../../cli/io/page.ts";
import { HUB_URL } from "../../meaning/hub.ts";
import { BROWSER_BUILD, ONNX_VERSION } from "../../meaning/onnx.ts";
import { loadModel, mine } from "../../mod.ts";
import { pageHeaders } from "../../web/html.ts";
import { addRows, browserTest, download, press, shown, startAfresh, upload } from "../support/browser.ts";
import { english, englishFiles, NOTES } from "../support/encoder.ts";
import { mockHub } from "../support/hub.ts";
import { inner } from "../support/numbers.ts";

/** Few, since a software GPU is slow. */
const TEXTS = NOTES.filter((_, at) => at % 40 < 6);

async function startHosts() {
  const inPackage = `npm:onnxruntime-web@${ONNX_VERSION}/ort-wasm-simd-threaded.mjs`;
  await import(inPackage);
  const runtime = Object.keys(BROWSER_BUILD.files)
    .map((name) => [name, Deno.readFileSync(new URL(name, import.meta.resolve(inPackage)))]);
  return Object.assign(mockHub(Object.fromEntries([...await englishFiles(), ...runtime])), {
    commit: english.revision,
  });
}

/** Changes the page's policy and its Worker, and leaves its own script, whose hash is in that policy. */
async function servePage(hub, change = (text) => text) {
  const whole = await loadPage(), end = whole.lastIndexOf('<script type="module">');
  const runtimeHost = BROWSER_BUILD.url.split("@")[0];
  const html = change(whole.slice(0, end)).replaceAll(HUB_URL, hub.url)
    .replaceAll(runtimeHost, `${hub.url}/runtime`) + whole.slice(end);
  const headers = { ...pageHeaders(html), "Content-Type": "text/html" };
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response(html, { headers }));
}

async function fitByMeaning(page) {
  await page.getByLabel("Topics", { exact: true }).fill("2");
  await page.getByLabel("By meaning").check();
  await upload(page, "a.txt", TEXTS.join("\n"));
  await page.locator(".map, dialog, .start .error").waitFor({ timeout: 300_000 });
  if (await page.locator("dialog").count() > 0) await press(page, "Download it");
  await page.locator(".map, .start .error").waitFor({ timeout: 300_000 });
  return await page.locator(".start .error").allTextContents();
}

/** A model keeps its encoder's vector for one sentence, so two models show whether their runtimes agree. */
async function assertAsOnDeno(page) {
  const { model } = await mine({ documents: TEXTS, topics: 2, meaning: true, language: "en", include: ["model"] });
  const [found, wanted] = [new Uint8Array(await download(page, "Model")), model]
    .map((file) => loadModel(file).meaning.encoder.probe);
  assert.ok(inner(found, wanted) / inner(wanted, wanted) >= 0.99);
}

browserTest("the page says what meaning costs, checks the runtime, and downloads each file once", {}, async (page) => {
  await using hub = await startHosts();
  await using server = await servePage(hub);
  await page.goto(`http://127.0.0.1:${server.addr.port}/`);
  await page.getByText(/downloads a language model: \d+ MB for English/).waitFor();
  await press(page, "Try a sample");
  await page.locator(".map").waitFor();
  assert.deepEqual(hub.asked, []);

  await startAfresh(page);
  hub.fault = (file) => file.endsWith(".mjs") && new Response("console.error(1)");
  assert.match((await fitByMeaning(page))[0], /arrived cut off or changed.* turn off “By meaning”/);
  hub.fault = undefined;
  await page.reload();
  assert.deepEqual(await fitByMeaning(page), []);
  const result = await shown(page);
  assert.deepEqual(result.diagnostics.meaning, { encoder: english.name, dimensions: 384 });
  await assertAsOnDeno(page);
  assert.equal(hub.asked.filter((path) => path.endsWith(".onnx")).length, 1);

  hub.asked = [];
  await startAfresh(page);
  await page.reload();
  assert.deepEqual([await fitByMeaning(page), (await shown(page)).topics, hub.asked], [[], result.topics, []]);
});

browserTest("a model that follows meaning says the size of its encoder before it downloads any", {}, async (page) => {
  await using hub = await startHosts();
  await using server = await servePage(hub);
  const { model } = await mine({ documents: TEXTS, topics: 2, meaning: true, language: "en", include: ["model"] });
  await page.goto(`http://127.0.0.1:${server.addr.port}/`);
  await upload(page, "m.kedge", Uint8Array.fromBase64(model));
  await addRows(page, "a.txt", TEXTS.join("\n"));
  const question = page.getByRole("dialog", { name: "Download a language model?" });
  await question.getByText(/The download is 1\d\d MB/).waitFor();
  await question.getByRole("button", { name: "Close" }).click();
  await page.getByText("Nothing was downloaded").waitFor();
  assert.deepEqual(hub.asked.filter((path) => !path.includes("api/models/")), []);

  await press(page, "Add the rows");
  await press(page, "Download it");
  await page.locator(".reader details").first().waitFor({ timeout: 300_000 });
  await page.getByRole("link", { name: "Review the tags" }).click();
  await page.getByRole("button", { name: /^Yes/ }).click();
  await page.getByText("100% of the tags are right").waitFor();
});

const SOFTWARE_GPU = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];

browserTest("the page encodes on WebGPU", { args: SOFTWARE_GPU }, async (page) => {
  await using hub = await startHosts();
  // The page leaves a software adapter alone, and there is no other here.
  await using server = await servePage(hub, (text) => text.replaceAll(".isFallbackAdapter", ".isNothing"));
  await page.goto(`http://127.0.0.1:${server.addr.port}/`);
  await page.getByLabel("By meaning").waitFor();
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const { submit } = GPUQueue.prototype;
    globalThis.submitted = 0;
    GPUQueue.prototype.submit = function (commands) {
      globalThis.submitted++;
      return submit.call(this, commands);
    };
  });
  await page.getByText("More options").click();
  await page.getByLabel("Runs on").selectOption("cpu");
  assert.deepEqual(await fitByMeaning(page), []);
  await assertAsOnDeno(page);
  assert.ok(await worker.evaluate(() => globalThis.submitted) > 0);
});
