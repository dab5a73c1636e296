import assert from "node:assert/strict";
import { readVectors, writeVectors } from "../../corpus/formats/npy.ts";
import { toVector } from "../../corpus/vectors.ts";
import { joinBytes } from "../../corpus/bytes/pieces.ts";
import { ROOT, runInfer, runMine, tempFolder } from "../support/commands.ts";
import { meantDocuments } from "../support/meant.ts";
import { runtime } from "../support/runtime.ts";

/** NumPy saved these, of [[3, 4, 0], [0, -5, 12]]. */
const saved = (name) => Deno.readFileSync(`${ROOT}/fixtures/vectors/${name}.npy`);
const read = (bytes) => readVectors(new File([bytes], "v.npy"), runtime.limits);
const npyOf = (documents) =>
  joinBytes([...writeVectors(documents.map(({ vector }) => toVector(vector, String, runtime.limits)))]);

Deno.test("every type and order that NumPy saves gives the same directions", async () => {
  const wanted = [[3 / 5, 4 / 5, 0], [0, -5 / 13, 12 / 13]].map((row) =>
    Int16Array.from(row, (x) => Math.round(x * 2 ** 14))
  );
  for (const name of ["float32", "float16", "by_column", "int8"]) assert.deepEqual(await read(saved(name)), wanted);
  assert.deepEqual(await read(joinBytes([...writeVectors(wanted)])), wanted);
});

Deno.test("a file that is no whole table of finite numbers is refused", async () => {
  const cases = [
    [saved("text"), /the type "<U1"/],
    [saved("flat"), /the shape \(3,\)/],
    [saved("float32").slice(0, -4), /20 bytes of numbers; wanted the 24/],
    [saved("float32").fill(255, -4), /NaN at place 3 of row 2/],
    ["1,2,3", /no .npy file/],
  ];
  for (const [bytes, message] of cases) await assert.rejects(read(bytes), { code: "invalid-vectors", message });
});

Deno.test("vectors from a file, from records and from --save-vectors give the same tags", async () => {
  const documents = meantDocuments(200, [0, 1, 2]);
  using folder = tempFolder({
    "rows.csv": `id,text\n${documents.map(({ id, text }) => `${id},${text}\n`).join("")}`,
    "rows.jsonl": documents.map(({ id, text, vector }) => JSON.stringify({ id, text, vector })).join("\n"),
    "own.npy": npyOf(documents),
    "few.npy": npyOf(documents.slice(1)),
    "theirs.npy": saved("float32"),
  });
  const [cwd, fit] = [folder.path, ["rows.csv", "--topics", "3", "--vectors", "own.npy"]];
  const mined = await runMine([...fit, "--save", "m", "--save-vectors", "again.npy", "--doc-topics", "tags.csv"], {
    cwd,
  });
  assert.equal(mined.code, 0, mined.stderr);
  for (const input of [["rows.csv", "--vectors", "again.npy"], ["rows.jsonl"]]) {
    assert.equal((await runInfer(["--model", "m", ...input], { cwd })).stdout, folder.read("tags.csv"));
  }
  assert.match((await runInfer(["--model", "m", "rows.csv"], { cwd })).stderr, /your own vectors.*--vectors/);
  assert.match((await runMine(["rows.csv", "--vectors", "few.npy"], { cwd })).stderr, /199 vectors.*200 documents/);
  assert.match((await runMine([...fit, "--save-vectors", "theirs.npy"], { cwd })).stderr, /--force/);
});
