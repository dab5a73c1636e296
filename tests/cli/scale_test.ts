// --sample, infer as a filter, and passes that are summed.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { readExample } from "../../cli/io/example.ts";
import { loadModel, mine } from "../../mod.ts";
import { ROOT, runDeno, runInfer, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { assertClose, range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const TEXTS = sentences(seeded(1), 45_000);
const fileOf = async (documents, options) =>
  Uint8Array.fromBase64((await mine({ documents, backend: "cpu", include: ["model"], ...options })).model);
const MODEL = await fileOf(TEXTS.slice(0, 90), { topics: 3 });
const KEDGE = ["run", "-q", "--no-lock", "-A", "-c", join(ROOT, "deno.json"), join(ROOT, "cli/main.ts")];
const kedge = (folder, line, stdin) => runDeno([...KEDGE, ...line.split(" ")], { cwd: folder.path, stdin });
const asLines = (texts) => texts.map((text) => `${JSON.stringify(text)}\n`).join("");

Deno.test("a sample is the same in any order, and every document is tagged", async () => {
  const documents = TEXTS.slice(0, 2000);
  const [one, other] = await Promise.all(
    [documents, documents.toReversed()].map((documents) =>
      mine({ documents, topics: 3, sample: 200, backend: "cpu", include: ["documents"] })
    ),
  );
  assert.deepEqual([one.diagnostics.documents, one.documents.length], [200, 2000]);
  assert.deepEqual(other.topics.map(({ words }) => words), one.topics.map(({ words }) => words));
  // The sentences go through their three subjects in turn.
  const tagged = range(3, (subject) => one.documents.filter(({ topic }, at) => at % 3 === subject && topic !== null));
  const found = tagged.map((rows) => [...new Set(rows.map(({ topic }) => topic))]);
  assert.deepEqual(found.toSorted(), [[0], [1], [2]]);
  // About one in twenty has no topic, and a sample of 200 places that only roughly.
  assert.ok(tagged.flat().length > 0.85 * 2000, `${tagged.flat().length} have a topic`);
});

for (
  const [format, header, row] of [
    ["CSV", "id,text,team\n", (text, at) => `t${at},"${text}\nSo.",${at % 2}\n`],
    ["JSON lines", "", (text, at) => `${JSON.stringify({ text, team: at % 2 })}\n`],
    ["plain lines", "", (text) => `${text}\n`],
  ]
) {
  Deno.test(`infer - answers each row of ${format} before the input ends, as it would a file`, async () => {
    const rows = TEXTS.map(row);
    using folder = tempFolder({ m: MODEL, input: header + rows.join("") });
    const wanted = (await runInfer(["--model", "m", "input"], { cwd: folder.path })).stdout;
    const child = new Deno.Command(Deno.execPath(), {
      args: [...KEDGE, "infer", "--model", "m", "-"],
      cwd: folder.path,
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
    const [writer, reader] = [child.stdin.getWriter(), child.stdout.pipeThrough(new TextDecoderStream()).getReader()];
    let found = "";
    // The last part is long enough for several batches.
    for (const [from, to] of [[0, 2], [2, 3], [3, rows.length]]) {
      const written = writer.write(
        new TextEncoder().encode((from === 0 ? header : "") + rows.slice(from, to).join("")),
      );
      while (found.split("\n").length < to + 2) found += (await reader.read()).value ?? assert.fail("it ended early");
      await written;
    }
    await writer.close();
    assert.deepEqual([(await reader.read()).done, (await child.status).code], [true, 0]);
    assert.ok(found === wanted);
  });
}

Deno.test("a filter says which fields came too late for its header, and --brief has four columns", async () => {
  using folder = tempFolder({ m: MODEL });
  const stdin = asLines(TEXTS.map((text, at) => ({ text, ...at === TEXTS.length - 1 && { late: 1 } })));
  assert.match((await kedge(folder, "infer --model m -", stdin)).stderr, /"late" first came after the header/);
  assert.match(
    (await kedge(folder, "infer --model m - --brief", TEXTS[0])).stdout,
    /^id,topic,name,confidence,fit\n1,\d,[a-z ]+,[\d.]+,[\d.]+\n$/,
  );
});

Deno.test("the sums of a pass are the same bytes in any partitions, and take in new words", async () => {
  const texts = (await readExample()).map(({ text }) => text).slice(0, 900);
  const random = seeded(2), parts = Object.groupBy(texts.toReversed(), () => Math.floor(3 * random() ** 2));
  using folder = tempFolder({
    m: await fileOf(texts.slice(0, 200), { topics: 5 }),
    other: MODEL,
    "all.jsonl": asLines(texts),
    ...Object.fromEntries(range(3, (part) => [`${part}.jsonl`, asLines(parts[part])])),
  });
  const bytesOf = (name) => Deno.readFileSync(join(folder.path, name));
  for (
    const line of [
      ...["all", 0, 1, 2].map((name) => `pass --model m ${name}.jsonl --out ${name}.sums --new-words 0.7`),
      "merge 2.sums 0.sums --out some.sums",
      "merge some.sums 1.sums --out merged.sums --model m --save next",
    ]
  ) assert.equal((await kedge(folder, line)).code, 0, line);
  assert.equal(Buffer.compare(bytesOf("all.sums"), bytesOf("merged.sums")), 0);
  const [before, next] = ["m", "next"].map((name) => loadModel(bytesOf(name)));
  assert.deepEqual([next.names, next.vocabulary.slice(0, before.vocabulary.length)], [before.names, before.vocabulary]);
  assert.ok(next.vocabulary.length > before.vocabulary.length + 100);

  Deno.writeFileSync(join(folder.path, "cut.sums"), bytesOf("0.sums").subarray(0, -8));
  for (
    const [line, message] of [["merge 0.sums --model other --save x", /0\.sums was counted under another model/], [
      "merge cut.sums --out x",
      /cut\.sums is not a whole file/,
    ]]
  ) {
    assert.match((await kedge(folder, line)).stderr, message);
  }
  assert.ok(!folder.list().includes("x"));
});

Deno.test("a pass gives each topic the words of its own documents", async () => {
  const documents = [...range(30, () => ["cat", "dog", "dog"]), ...range(30, () => ["tax", "loan"])];
  const corpus = [...range(100, () => ["cat", "cat", "cat", "dog"]), ...range(50, () => ["tax", "loan"])];
  using folder = tempFolder({
    m: await fileOf(documents.map((tokens) => ({ tokens })), { topics: 2 }),
    "a.jsonl": asLines(corpus),
  });
  await kedge(folder, "pass --model m a.jsonl --out s");
  await kedge(folder, "merge s --model m --save m");
  const { weights, vocabulary, prevalence } = loadModel(Deno.readFileSync(join(folder.path, "m")));
  assertClose(prevalence, [0.8, 0.2], 0.005);
  assertClose(weights[2 * vocabulary.indexOf("cat")], 0.75, 0.005);
});
