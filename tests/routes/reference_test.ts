// The tables of docs/http.md list what the code has, and nothing else.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describeApi } from "../../routes/openapi.ts";
import { STATUSES } from "../../routes/problem.ts";
import { readSettings } from "../../routes/settings.ts";
import { ROOT } from "../support/commands.ts";

const PAGE = Deno.readTextFileSync(join(ROOT, "docs/http.md"));
const quoted = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, name]) => name);

/** The cells of the table whose first column has this heading. */
function rowsOf(heading) {
  const tables = PAGE.match(/(?:^\|.*\n)+/gm).map((table) =>
    table.trim().split("\n").map((row) => row.split(/(?<!\\)\|/).slice(1, -1).map((cell) => cell.trim()))
  );
  return tables.find(([[first]]) => first === heading).slice(2);
}
const namesIn = (heading) => rowsOf(heading).flatMap(([first]) => quoted(first)).sort();

Deno.test("the reference lists each route, and each field of a result", () => {
  const { paths, components } = describeApi(readSettings(() => undefined, 2));
  const routes = Object.entries(paths).map(([path, methods]) => `${Object.keys(methods)[0].toUpperCase()} ${path}`);
  assert.deepEqual(namesIn("Route"), routes.sort());
  const results = [components.schemas.TopicsResult, components.schemas.InferResult];
  for (
    const [heading, partOf] of [
      ["Field", (result) => result],
      ["Field of `topics[]`", ({ properties }) => properties.topics.items],
      ["Field of `documents[]`", ({ properties }) => properties.documents.items],
      ["Field of `diagnostics`", ({ properties }) => properties.diagnostics],
    ]
  ) {
    const fields = new Set(results.flatMap((result) => Object.keys(partOf(result)?.properties ?? {})));
    assert.deepEqual(namesIn(heading), [...fields].sort(), heading);
  }
});

Deno.test("the reference lists each error under its status", () => {
  const listed = rowsOf("Status").flatMap(([status, codes]) => quoted(codes).map((code) => [code, Number(status)]));
  assert.deepEqual(Object.fromEntries(listed), STATUSES);
});

Deno.test("the reference lists each warning that the service can give", () => {
  const sources = ["routes", "topics", "corpus"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).filter((name) => name.endsWith(".ts"))
      .map((name) => Deno.readTextFileSync(join(ROOT, folder, name)))
  );
  const codes = [...sources.join("").matchAll(/(?:\bcode: |\bwarn\(\s*)"([a-z-]+)"/g)].map(([, code]) => code);
  assert.deepEqual(namesIn("Warning"), [...new Set(codes)].filter((code) => !(code in STATUSES)).sort());
});
