// The real encoder, which the first run downloads.
import assert from "node:assert/strict";
import { join } from "node:path";
import { WEIGHTS } from "../../meaning/files.ts";
import { machineEncoders } from "../../runtimes/create.ts";
import { ROOT, runDeno, runInfer, runMine, tempFolder } from "../support/commands.ts";
import { english, englishFiles, NOTES, silent } from "../support/encoder.ts";
import { inner, range } from "../support/numbers.ts";

const fixture = (name) => JSON.parse(Deno.readTextFileSync(join(ROOT, "fixtures/encoders", `${name}.json`)));
const TEXTS = fixture("english").map(([text]) => text);
const cosine = (a, b) => inner(a, b) / Math.sqrt(inner(a, a) * inner(b, b));
const encoder = await machineEncoders(2)({ language: "en" }, silent);

async function vectorsOf(texts, by = encoder) {
  const all = await by.encode(texts);
  return texts.map((_, at) => all.slice(at * by.dimensions, (at + 1) * by.dimensions));
}

function assertAgrees(vectors, name) {
  for (const [at, [text, wanted]] of fixture(name).entries()) {
    assert.ok(cosine(vectors[at], wanted) >= 0.99, `found a cosine of ${cosine(vectors[at], wanted)} for ${text}`);
  }
}

/** The real encoder, from a folder in which some files are changed. */
async function changed(files) {
  using folder = tempFolder({ ...Object.fromEntries(await englishFiles()), ...files });
  return await machineEncoders(1)({ name: folder.path }, assert.fail);
}

Deno.test("vectors agree with those of sentence-transformers, and have length 1, or 0 for a blank", async () => {
  assert.deepEqual([encoder.name, encoder.revision, encoder.dimensions], [english.name, english.revision, 384]);
  const vectors = await vectorsOf([...TEXTS, "", " \n"]);
  assertAgrees(vectors, "english");
  assert.deepEqual(vectors.map((vector) => +inner(vector, vector).toFixed(5)), [...TEXTS.map(() => 1), 0, 0]);
});

// Its folder takes PyTorch to make.
const multilingual = Deno.env.get("KEDGE_MULTILINGUAL");
if (multilingual) {
  Deno.test("the multilingual encoder's vectors agree too", async () => {
    assertAgrees(await vectorsOf(TEXTS, await machineEncoders(2)({ name: multilingual }, silent)), "multilingual");
  });
}

Deno.test("without the native runtime, WebAssembly gives vectors that agree", async () => {
  using folder = tempFolder({
    "program.ts": `import { machineEncoders } from "${new URL("../../runtimes/create.ts", import.meta.url)}";
const encoder = await machineEncoders(2)({}, () => () => {});
console.log(JSON.stringify([...await encoder.encode(${JSON.stringify(TEXTS)})]));`,
  });
  const { stdout, stderr } = await runDeno(["run", "-qRE", "-c", "deno.json", join(folder.path, "program.ts")]);
  assert.equal(stderr, "");
  assertAgrees(TEXTS.map((_, at) => JSON.parse(stdout).slice(384 * at, 384 * (at + 1))), "english");
});

Deno.test("a text's vector has the same bits alone, among others, in any order and on any number of threads", async () => {
  const texts = [...TEXTS, ...NOTES, NOTES.join(". "), NOTES.slice(0, 30).join(". "), ...TEXTS];
  const together = await vectorsOf(texts);
  for (const [at, text] of texts.entries()) assert.deepEqual((await vectorsOf([text]))[0], together[at], text);
  for (const threads of [1, 3]) {
    const other = await machineEncoders(threads)({}, silent);
    assert.deepEqual((await vectorsOf(texts.toReversed(), other)).reverse(), together);
  }
});

Deno.test("a long document's vector follows all of it, and a huge one is no trouble", async () => {
  const [animals, money] = [NOTES.slice(0, 40), NOTES.slice(40)].map((texts) => `${texts.join(". ")}. `);
  const long = animals.repeat(2) + money.repeat(10);
  const [vector, huge, ...subjects] = await vectorsOf([long, animals + money.repeat(20_000), animals, money]);
  for (const found of [vector, huge]) assert.ok(cosine(found, subjects[1]) > cosine(found, subjects[0]) + 0.1);
  for (const odd of await vectorsOf(["x".repeat(1e7), "字".repeat(1e6), "\ud800", "\0"])) {
    assert.ok(odd.every(Number.isFinite));
  }
});

Deno.test("progress rises to 1, and what it throws stops the work", async () => {
  const shares = [];
  await encoder.encode(range(50, (at) => "word ".repeat(at + 1)), (share) => void shares.push(share));
  assert.deepEqual([shares, shares.at(-1)], [shares.toSorted((a, b) => a - b), 1]);
  await assert.rejects(encoder.encode(TEXTS, (share) => assert.equal(share, 0)), assert.AssertionError);
});

Deno.test("a folder's own pooling and length are followed, and what Kedge cannot follow is refused", async () => {
  const [short, long] = await vectorsOf([TEXTS[0], TEXTS[6]]);
  const [cut, whole] = await vectorsOf(
    [TEXTS[6], TEXTS[0]],
    await changed({ "sentence_bert_config.json": '{ "max_seq_length": 16 }' }),
  );
  assert.deepEqual(whole, short);
  assert.ok(cosine(cut, long) < 0.9);
  const pooling = '{ "pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false }';
  assert.ok(cosine((await vectorsOf([TEXTS[0]], await changed({ "1_Pooling/config.json": pooling })))[0], short) < 0.9);

  const faults = [
    [{ "1_Pooling/config.json": '{ "pooling_mode": "max" }' }, /the pooling "max"/],
    [{ "modules.json": '[{ "type": "sentence_transformers.models.Dense" }]' }, /the module .*Dense/],
    [{ "tokenizer.json": "<html>" }, /Cannot load the encoder/],
    [{ [WEIGHTS]: (await englishFiles()).get(WEIGHTS).subarray(0, 1e6) }, /not whole ONNX/],
  ];
  for (const [files, message] of faults) await assert.rejects(changed(files), { code: "encoder-unavailable", message });
});

Deno.test("infer as a filter tags by meaning, with the encoder that it is told of", async () => {
  using folder = tempFolder({ "notes.txt": NOTES.join("\n") });
  const cwd = folder.path;
  assert.equal((await runMine("notes.txt --meaning --topics 2 --save m".split(" "), { cwd })).code, 0);
  const filter = (...flags) => runInfer(["--model", "m", "-", ...flags], { cwd, stdin: NOTES.join("\n") });
  assert.equal((await filter()).stdout, (await runInfer(["--model", "m", "notes.txt"], { cwd })).stdout);
  const { code, stderr } = await filter("--encoder", "./moved");
  assert.deepEqual([code, /moved/.test(stderr)], [1, true], stderr);
});
