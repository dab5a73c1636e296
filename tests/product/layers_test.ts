import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { ROOT } from "../support/commands.ts";

const MAY_IMPORT = {
  cli: ["routes", "web", "runtimes", "topics", "meaning", "corpus", "core"],
  routes: ["web", "runtimes", "topics", "meaning", "corpus", "core"],
  web: ["runtimes", "topics", "meaning", "corpus", "core"],
  runtimes: ["topics", "meaning", "corpus", "cpu", "core"],
  topics: ["corpus", "gpu", "cpu", "solvers", "core"],
  meaning: ["corpus", "core"],
  corpus: ["cpu", "solvers", "core"],
  gpu: ["solvers", "core"],
  cpu: ["solvers", "core"],
  solvers: ["core"],
  core: [],
};
const ENGINE = ["topics", "meaning", "corpus", "gpu", "cpu", "solvers", "core"];

/** Imports of types and those that wait until they are needed count too. */
function importsIn(path, text) {
  return [...text.matchAll(/(?:from |import\(|^import )"(\.[^"]+\.ts)"/gm)].map(([, to]) => join(dirname(path), to));
}

const sources = Object.keys(MAY_IMPORT).flatMap((layer) =>
  readdirSync(join(ROOT, layer), { recursive: true })
    .filter((name) => name.endsWith(".ts") && !name.startsWith("assembly") && !["build.ts", "assets.ts"].includes(name))
    .map((name) => {
      const path = join(layer, name), text = readFileSync(join(ROOT, path), "utf8");
      return { layer, path, text, imports: importsIn(path, text) };
    })
);
const engine = sources.filter(({ layer }) => ENGINE.includes(layer));
const withoutComments = (text) => text.replace(/^\s*(?:\/\/|\/?\*).*/gm, "");

/** The first cycle in a map from each file to those that it imports. */
function findCycle(graph) {
  const cleared = new Set();
  const visit = (trail) => {
    const file = trail.at(-1);
    if (trail.indexOf(file) < trail.length - 1) return trail.slice(trail.indexOf(file));
    if (cleared.has(file)) return undefined;
    const cycle = (graph.get(file) ?? []).values().map((next) => visit([...trail, next])).find(Boolean);
    cleared.add(file);
    return cycle;
  };
  return graph.keys().map((file) => visit([file])).find(Boolean);
}

Deno.test("imports point one way, and one module picks the backend", () => {
  assert.ok(sources.length > 50);
  for (const { layer, path, imports } of sources) {
    for (const imported of imports) {
      const [target] = imported.split(sep);
      assert.ok(target === layer || MAY_IMPORT[layer].includes(target), `${path} imports ${imported}`);
      if (layer === "topics" && ["gpu", "cpu"].includes(target)) assert.equal(path, join("topics", "backends.ts"));
    }
  }
});

Deno.test("a room of topics/ imports only from those before it", () => {
  const ROOMS = [
    "request",
    "dataset",
    "learn",
    "model",
    "tag",
    "describe",
    "ask",
    "rows",
    "update",
    "summing",
  ];
  const SHARED = ["backends.ts", "context.ts", "recipe.ts", "resource_estimates.ts", "result.ts"];
  const rankOf = (path) => {
    const name = path.split(sep)[1];
    assert.ok(name.endsWith(".ts") || name === "teach" || ROOMS.includes(name), `${name} has no place in the order`);
    // The shared files go by the request's options, and the other files at the top put the rooms together.
    const isJob = name.endsWith(".ts") || name === "teach";
    return SHARED.includes(name) ? 0 : ROOMS.indexOf(isJob ? "update" : name);
  };
  for (const { path, imports } of sources.filter(({ layer }) => layer === "topics")) {
    const later = imports.filter((to) => to.startsWith("topics") && rankOf(to) > rankOf(path));
    assert.deepEqual(later, [], path);
  }
});

Deno.test("there is one refinement loop, one maker of models, one tagger and one reader of model files", () => {
  const callersOf = (pattern) =>
    sources.filter(({ text }) => pattern.test(withoutComments(text))).map(({ path }) => path);
  assert.deepEqual(callersOf(/\.loadRefinement\(/), [join("topics", "learn", "refined", "refine.ts")]);
  assert.deepEqual(callersOf(/\bDOCUMENT_PRIOR \//), [join("topics", "model", "counts.ts")]);
  assert.deepEqual(callersOf(/\.calibration\(\)/), [join("topics", "tag", "tag.ts")]);
  assert.deepEqual(callersOf(/kedge-model \(/), [join("topics", "model", "model_file.ts")]);
});

Deno.test("no file imports itself, through any number of others", () => {
  const sample = new Map([["a", ["d", "b"]], ["b", ["c"]], ["c", ["d", "b"]]]);
  assert.deepEqual(findCycle(sample), ["b", "c", "b"]);
  assert.equal(findCycle(new Map(sources.map(({ path, imports }) => [path, imports])))?.join(" → "), undefined);
});

Deno.test("only the command line touches the file system, but for an encoder's files", () => {
  for (const { path, text } of sources.filter(({ layer }) => layer !== "cli")) {
    if (path === join("runtimes", "encoder_host.ts")) continue;
    assert.doesNotMatch(text, /\bDeno\.[a-z]|"node:fs/, path);
  }
});

Deno.test("the engine takes all that differs between platforms from its runtime", () => {
  for (const { path, text } of engine) {
    assert.doesNotMatch(
      withoutComments(text),
      /"node:|\b(?:Deno|process|Buffer|navigator|self|globalThis)\.|new Worker/,
      path,
    );
  }
});

Deno.test("no module has a variable of its own, and nobody asks a backend for its name to decide by", () => {
  for (const { path, text } of sources.filter(({ layer }) => layer !== "web")) {
    assert.doesNotMatch(text, /^(?:export )?(?:let|var) /m, path);
    assert.doesNotMatch(text, /backend\.name [!=]==/, path);
  }
});
