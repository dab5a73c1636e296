import assert from "node:assert/strict";
import { join } from "node:path";
import { INFER_FLAGS, MINE_FLAGS } from "../cli/flag_tables.ts";
import { flagName } from "../cli/flags.ts";
import { mine, readInput } from "../mod.ts";
import { createApp } from "../routes/app.ts";
import { postJson, ROOT, runDeno } from "./support/commands.ts";

const read = (name) => Deno.readTextFileSync(join(ROOT, name));
const matches = (name, pattern) => [...read(name).matchAll(pattern)].map(([, block]) => block);

Deno.test("the docs' programs run", async () => {
  const programs = matches("docs/library.md", /```ts\n([^]*?)```/g);
  assert.equal(programs.length, 3);
  for (const program of programs) {
    const { code, stdout, stderr } = await runDeno(["eval", "-q", "--no-lock", program]);
    assert.ok(code === 0 && stdout !== "", stderr);
  }
});

Deno.test("the docs' request bodies are served", async () => {
  const bodies = ["README.md", "docs/http.md"].flatMap((name) =>
    matches(name, /(?<=```json\n|-d ')([^]*?)(?=```|'\n)/g)
  );
  assert.equal(bodies.length, 5);
  for (const body of bodies) {
    const response = await createApp().request("/v1/topics", postJson({ ...JSON.parse(body), backend: "cpu" }));
    assert.equal(response.status, 200, await response.text());
  }
});

Deno.test("the manual has every flag", () => {
  for (const name of Object.keys({ ...MINE_FLAGS, ...INFER_FLAGS })) {
    assert.match(read("docs/command-line.md"), new RegExp(`${flagName(name)}[ \`]`));
  }
});

Deno.test("the docs' sample files are read", async () => {
  const samples = [...read("docs/formats.md").matchAll(/```(jsonl|csv)\n([^]*?)```/g)];
  assert.equal(samples.length, 2);
  for (const [, ending, content] of samples) {
    const { request, warnings } = await readInput(new File([content], `sample.${ending}`));
    assert.deepEqual([(await mine({ ...request, backend: "cpu" })).topics.length > 0, warnings], [true, []]);
  }
});
