// The packed library on Node, on Bun and in a browser, against the source on Deno.
import assert from "node:assert/strict";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { ONNX_VERSION } from "../../meaning/onnx.ts";
import * as kedge from "../../mod.ts";
import * as program from "./portable_program.js";
import { eastAsianPdfOf, sample, samplesIn, zipOf } from "../corpus/formats/saving.ts";
import { browserTest } from "../support/browser.ts";
import { tempFolder } from "../support/commands.ts";
import { NOTES } from "../support/encoder.ts";
import { bytesOf } from "../support/inputs.ts";
import { assertClose, range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { longTailedTopics, sampleDocuments } from "../support/sampling.ts";
import { serviceTest } from "../support/service.ts";
import { pack, succeed } from "./setup.ts";

const random = seeded(1), [DOCUMENTS, LENGTH] = [4000, 60];
const spell = (word) => `w${word}`;
const { cols } = sampleDocuments(random, longTailedTopics(random, 1500, 24), DOCUMENTS, LENGTH, 0.1);
const texts = range(DOCUMENTS, (at) => cols.slice(at * LENGTH, (at + 1) * LENGTH).map(spell).join(" "));
function damagedPdf() {
  const pdf = samplesIn("pdf.zip")["t01.pdf"], text = new TextDecoder("latin1").decode(pdf);
  const [, second] = /Kids \[ \d+ 0 R (\d+) /.exec(text);
  return pdf.with(text.indexOf(`\n${second} 0 obj`) + 1, 57);
}
const FILES = {
  "large.csv.gz": gzipSync(`month,text\n${texts.map((text, at) => `2024-0${at % 3 + 1},${text}\n`).join("")}`),
  // The id is longer than a double holds.
  "new.zip": zipSync({ "new.jsonl": bytesOf(`{"id":1234567890123456789,"text":"${texts[0]}"}\n"${texts[1]}"\n`) }),
  ...Object.fromEntries(program.SAMPLES.map((name) => [name, sample(name)])),
  "mixed.zip": zipOf({
    "a.pdf": eastAsianPdfOf("GBK-EUC-H", "GB1", "D6D0CEC4"),
    "b.txt": "13/01/2025, 09:00 - Ann: cat\n13/01/2025, 09:01 - Bo: dog\n",
    "c.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>tax &amp; bank\n",
    "d.eml": "From: a@example.org\nContent-Type: text/plain; charset=utf-7\n\ncaf+AOk-\n",
  }),
  // PDF.js fetches the second page ahead, and leaves the failure unhandled.
  "damaged.pdf": damagedPdf(),
};
const wanted = await program.exercise(kedge, FILES);

const BY_MEANING = { documents: NOTES, topics: 2, language: "en", meaning: true, include: ["documents"] };

const project = tempFolder({
  ...FILES,
  "package.json": '{ "type": "module" }',
  "portable_program.js": Deno.readFileSync(new URL("portable_program.js", import.meta.url)),
  "server.js": `import { readFileSync } from "node:fs";
import * as kedge from "@kedge/kedge";
import { exercise, watched } from "./portable_program.js";
const threads = process.getBuiltinModule("node:worker_threads"), seen = { helped: false };
threads.Worker = watched(threads.Worker, seen);
const files = Object.fromEntries(${JSON.stringify(Object.keys(FILES))}.map((name) => [name, readFileSync(name)]));
console.log(JSON.stringify({ ...await exercise(kedge, files), ...seen }));`,
  "meaning.js": `import { mine } from "@kedge/kedge";
const result = await mine(${JSON.stringify(BY_MEANING)}).catch((error) => error);
console.log(JSON.stringify(result.documents?.map(({ topic }) => topic) ?? result.message));`,
  "worker.js": `import * as kedge from "./node_modules/@kedge/kedge/dist/mod.js";
import { exercise, watched } from "./portable_program.js";
const seen = { helped: false }, files = {};
self.Worker = watched(Worker, seen);
for (const name of ${JSON.stringify(Object.keys(FILES))}) files[name] = await (await fetch(name)).bytes();
postMessage({ ...await exercise(kedge, files), ...seen });`,
  "typed.ts": `import { mine, type MineSettings } from "@kedge/kedge";
const settings: MineSettings = { signal: AbortSignal.timeout(1000) };
// @ts-expect-error: the result has its types.
export const name: number = (await mine({ documents: [] }, settings)).topics[0].name;`,
  "index.html": '<link rel="icon" href="data:,">',
});
addEventListener("unload", () => project[Symbol.dispose]());
await succeed("npm", ["install", await pack()], project.path);

function assertAsOnDeno({ exact, close, helped }, hasThreads) {
  assert.deepEqual(exact, wanted.exact);
  // Single precision, and a runtime without fused multiply-adds rounds twice where Deno rounds once.
  assertClose(close, wanted.close, 1e-4);
  assert.equal(helped, hasThreads, "whether a Worker took part");
}

Deno.test("the program that every runtime runs gives on Deno what it should", () => {
  const { topics, chosen, months, ids, isSameOnOneThread, stopped, refusal } = wanted.exact;
  assert.deepEqual([topics.length, months.length, ids], [24, 3, ["1234567890123456789", "2"]]);
  assert.deepEqual([isSameOnOneThread, stopped, refusal], [true, "stopped", "not-enough-data"]);
  assertClose(chosen, 24, 2);
  assert.deepEqual(wanted.exact.samples.map(({ length }) => length), [12, 72, 12, 12, 12, 12, 12, 5]);
  assert.deepEqual(wanted.exact.samples.at(-1).map(([text]) => text), ["中文", "cat", "dog", "tax & bank", "café"]);
  assert.match(wanted.exact.damaged, /damaged/);
});

const RUNTIMES = { Node: [Deno.env.get("KEDGE_NODE") ?? "node"], Bun: ["npx", "-y", "bun@1.5.0"] };

for (const [name, [command, ...args]] of Object.entries(RUNTIMES)) {
  serviceTest(`${name} gives Deno's topics through the packed library, with threads`, async () => {
    assertAsOnDeno(JSON.parse((await succeed(command, [...args, "server.js"], project.path)).stdout), true);
  });
}

serviceTest("Node and Bun find topics by meaning once the program has installed ONNX Runtime", async () => {
  const runOn = async ([command, ...args]) =>
    JSON.parse((await succeed(command, [...args, "meaning.js"], project.path)).stdout);
  assert.match(await runOn(RUNTIMES.Node), /needs the npm package onnxruntime-node/);
  await succeed("npm", ["install", "--ignore-scripts", `onnxruntime-node@${ONNX_VERSION}`], project.path);
  const { documents } = await kedge.mine(BY_MEANING);
  for (const runtime of Object.values(RUNTIMES)) {
    assert.deepEqual(
      await runOn(runtime),
      documents.map(({ topic }) => topic),
    );
  }
});

serviceTest("a TypeScript program for Node has the library's types", async () => {
  const flags = "--noEmit --strict --module nodenext --target es2022 --lib es2022,esnext.disposable,dom".split(" ");
  await succeed("npx", ["-y", "-p", "typescript@5.9.3", "tsc", ...flags, "typed.ts"], project.path);
});

for (const isIsolated of [true, false]) {
  browserTest(
    `Chromium gives Deno's topics in a Worker, ${isIsolated ? "with" : "without"} shared memory`,
    {},
    async (page) => {
      const isolation = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
      await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
        const { pathname } = new URL(url), type = pathname.endsWith(".js") ? "text/javascript" : "text/html";
        const headers = { "Content-Type": type, ...isIsolated && isolation };
        return new Response(Deno.readFileSync(join(project.path, pathname)), { headers });
      });
      await page.goto(`http://127.0.0.1:${server.addr.port}/index.html`);
      assert.equal(await page.evaluate(() => typeof SharedArrayBuffer !== "undefined"), isIsolated);
      const found = await page.evaluate(() =>
        new Promise((resolve, reject) => {
          const worker = new Worker("worker.js", { type: "module" });
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = ({ message }) => reject(new Error(message));
        })
      );
      assertAsOnDeno(found, isIsolated);
    },
  );
}
