import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { ROOT } from "../support/commands.ts";

const MAY_IMPORT = {
  cli: ["routes", "web", "topics", "corpus"],
  routes: ["web", "topics", "corpus"],
  web: ["topics", "corpus"],
  topics: ["corpus", "gpu", "cpu", "solvers"],
  corpus: ["solvers"],
  gpu: ["solvers"],
  cpu: ["solvers"],
  solvers: [],
};

const sources = Object.keys(MAY_IMPORT).flatMap((layer) =>
  readdirSync(join(ROOT, layer), { recursive: true }).filter((name) =>
    name.endsWith(".ts") && !name.startsWith("assembly") && name !== "build.ts"
  )
    .map((name) => ({ layer, path: join(layer, name), text: readFileSync(join(ROOT, layer, name), "utf8") }))
);

Deno.test("imports point one way, and one module picks the backend", () => {
  assert.ok(sources.length > 50);
  for (const { layer, path, text } of sources) {
    for (const [, specifier] of text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)) {
      const [target] = relative(ROOT, join(ROOT, path, "..", specifier)).split(sep);
      assert.ok(target === layer || MAY_IMPORT[layer].includes(target), `${path} imports ${specifier}`);
      if (layer === "topics" && ["gpu", "cpu"].includes(target)) assert.equal(path, join("topics", "backends.ts"));
    }
  }
});

Deno.test("only the command line touches the file system", () => {
  for (const { path, text } of sources.filter(({ layer }) => layer !== "cli")) {
    assert.doesNotMatch(text, /\bDeno\.[a-z]|"node:fs/, path);
  }
});
