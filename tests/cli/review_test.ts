import assert from "node:assert/strict";
import { join } from "node:path";
import Papa from "papaparse";
import { ROOT, runDeno, runInfer, runMine, tempFolder } from "../support/commands.ts";
import { readWorkbook } from "../support/exported.ts";
import { seeded } from "../support/random.ts";
import { documentsOn } from "../support/subjects.ts";

Deno.test("a review reads back sorted, is never written over once answered, and is not asked twice", async () => {
  const rows = documentsOn(seeded(1), [0, 1, 2], 500).map(({ text }, at) => ({
    id: `r${at}`,
    body: `${at % 2 ? "=" : ""}${text}`,
  }));
  using folder = tempFolder({ "rows.csv": Papa.unparse(rows) });
  const cwd = folder.path;
  const tableIn = (name) => Papa.parse(folder.read(name), { header: true, skipEmptyLines: true }).data;
  await runMine(["rows.csv", "--topics", "3", "--save", "m", "--review", "r.xlsx"], { cwd });
  const write = (name) => runInfer(["--model", "m", "rows.csv", "--review", name], { cwd });
  for (const name of ["r.csv", "r.csv", "r.xlsx"]) assert.equal((await write(name)).code, 0);
  const { Review, Choices } = readWorkbook(Deno.readFileSync(join(cwd, "r.xlsx")));
  const review = tableIn("r.csv");
  assert.deepEqual(Review.rows.slice(1).map((cells) => cells.at(-1)), review.map(({ id }) => id));
  assert.deepEqual(
    Choices.rows.slice(1).flat().sort(),
    ["ok", "none", ...new Set(review.map(({ topic }) => topic).filter(Boolean))].sort(),
  );
  assert.deepEqual(["random", "doubtful"].map((kind) => review.filter(({ picked }) => picked === kind).length), [
    100,
    100,
  ]);

  const answered = review.map((row, at) => ({ ...row, correct_topic: at === 0 ? "Odd one" : "ok" }));
  Deno.writeTextFileSync(
    join(cwd, "r.csv"),
    `\ufeff${Papa.unparse(answered.toSorted((a, b) => a.id < b.id ? -1 : 1))}`,
  );
  assert.match((await write("r.csv")).stderr, /changed since Kedge wrote it/);
  const retyped = answered.map((row) => ({ ...row, picked: row.picked.toUpperCase() }));
  Deno.writeTextFileSync(join(cwd, "loud.csv"), Papa.unparse(retyped).replace(/^.*/, (header) => header.toUpperCase()));
  for (const name of ["r.csv", "loud.csv"]) {
    const measured = await runInfer([
      "--model",
      "m",
      "rows.csv",
      name,
      "--text-column=body",
      "--labels=correct_topic",
      "--json",
    ], { cwd });
    assert.equal(measured.code, 0, measured.stderr);
    const { documents, accuracy } = JSON.parse(measured.stdout);
    assert.deepEqual([documents.length, accuracy.rows, accuracy.value], [500, 100, 0.99], name);
  }
  const args = ["--model", "m", "r.csv", "rows.csv", "--save", "m", "--review", "next.csv", "--doc-topics", "tags.csv"];
  const { stderr } = await runDeno(["task", "-q", "-c", join(ROOT, "deno.json"), "teach", ...args], { cwd });
  assert.match(stderr, /Learned 200 labels.*\nNew: Odd one \(topic 3\)/);
  const tags = tableIn("tags.csv");
  assert.deepEqual(tags.map(({ id }) => id), rows.map(({ id }) => id));
  assert.equal(tags.find(({ id }) => id === review[0].id).name, "Odd one");
  assert.deepEqual(tableIn("next.csv").filter(({ id }) => review.some((row) => row.id === id)), []);
  assert.match((await runMine(["rows.csv", "--save", "m"], { cwd })).stderr, /your names, merges or labels/);
});
