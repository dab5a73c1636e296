import assert from "node:assert/strict";
import { join } from "node:path";
import { flagName } from "../../cli/flags/parsing.ts";
import { INFER_FLAGS, MINE_FLAGS } from "../../cli/flags/tables.ts";
import { mine, readInput } from "../../mod.ts";
import { STATUSES } from "../../routes/problem.ts";
import { readSettings } from "../../routes/settings.ts";
import { postJson, ROOT, runDeno, runProgram, startService, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { seeded } from "../support/random.ts";
import { localService, serviceTest } from "../support/service.ts";

const read = (name) => Deno.readTextFileSync(join(ROOT, name));
const matches = (name, pattern) => [...read(name).matchAll(pattern)].map(([, block]) => block);

Deno.test("the docs' programs run", async () => {
  const programs = ["library", "export", "exploring"].flatMap((page) =>
    matches(`docs/${page}.md`, /```ts\n([^]*?)```/g)
  );
  assert.ok(programs.length >= 5);
  for (const program of programs) {
    const { code, stdout, stderr } = await runDeno(["eval", "-q", "--no-lock", program]);
    assert.ok(code === 0 && stdout !== "", stderr);
  }
});

serviceTest("the docs' request bodies are served", async () => {
  using service = localService();
  const bodies = ["README.md", "docs/http.md", "docs/steering.md"].flatMap((name) =>
    matches(name, /(?<=```json\n|-d ')([^]*?)(?=```|'\n)/g)
  );
  assert.equal(bodies.length, 6);
  for (const body of bodies) {
    const response = await service.request("/v1/topics", postJson({ ...JSON.parse(body), backend: "cpu" }));
    assert.equal(response.status, 200, await response.text());
  }
});

Deno.test("the commands for steering run as they are written", async () => {
  const [steered, chosen, checked] = await Promise.all(
    matches("docs/steering.md", /```sh\n([^]*?)\n```/g).map(async (command) => {
      const args = ["-c", `${command.replace("deno task", `"${Deno.execPath()}" task`)} --json --backend cpu`];
      const { stdout, stderr } = await runProgram("sh", args);
      return JSON.parse(stdout || assert.fail(stderr));
    }),
  );
  for (const [name, word] of [["navy", "naval"], ["schools", "education"]]) {
    assert.ok(steered.topics.find((topic) => topic.name === name).words.some((found) => found.word === word), name);
  }
  assert.equal(chosen.selection.topics, chosen.topics.length);
  assert.ok(checked.topics.every(({ stability }) => stability > 0 && stability <= 1));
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

serviceTest("the docs' curl and fetch examples are answered", async () => {
  await using service = await startService();
  const table = `id,body\n${sentences(seeded(1), 60).map((text, at) => `${at},${text}\n`).join("")}`;
  using folder = tempFolder({
    "tickets.csv": table,
    "january.csv": table,
    "tickets.kedge": Deno.readFileSync(join(ROOT, "fixtures/version-1.kedge")),
    "news.mm": "%%MatrixMarket matrix coordinate integer general\n3 2 2\n1 1 2\n2 2 2\n",
    "news.vocab": "cat\ntax\n",
  });
  const local = (example) => example.replaceAll("localhost:8000", new URL(service.url).host);
  const pages = ["README.md", "docs/http.md", "docs/deployment.md"];
  const commands = pages.flatMap((name) => matches(name, /^(curl (?:.*\\\n)*.*)$/gm)).filter((command) =>
    !/model\.json|modelId/.test(command)
  );
  assert.ok(commands.length >= 7);
  for (const command of commands) {
    const { stdout } = await new Deno.Command("sh", { args: ["-c", local(command)], cwd: folder.path }).output();
    assert.match(
      new TextDecoder().decode(stdout),
      /^(\{"(topics|documents)":\[\{|\{"status":"ok"|event: progress[^]*event: result)/,
      command,
    );
  }
  const programs = matches("docs/http.md", /```js\n([^]*?)```/g);
  assert.equal(programs.length, 1);
  assert.match((await runDeno(["eval", "-q", "--no-lock", local(programs[0])])).stdout, /^\d .*cat.* [\d.]+\n$/);
  const [routine] = matches("docs/http.md", /```sh\n(curl[^`]*modelId[^`]*)```/g);
  const { stdout } = await runProgram("sh", ["-c", local(routine)], { cwd: folder.path });
  assert.equal(JSON.parse(stdout).documents.length, 1);
});

Deno.test("the manual has every setting of the service, and every code of an error", () => {
  readSettings((name) => void assert.ok(read("docs/deployment.md").includes(`\`${name}\``), name), 2);
  for (const code of Object.keys(STATUSES)) assert.ok(read("docs/http.md").includes(`\`${code}\``), code);
});
