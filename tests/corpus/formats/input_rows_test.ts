import assert from "node:assert/strict";
import { readRecords } from "../../../corpus/input.ts";
import { Documents } from "../../../corpus/text/documents.ts";
import { TextStore } from "../../../corpus/text/text_store.ts";
import { readInput } from "../../../mod.ts";
import { fileOf } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";
import { between, fc, forAll } from "../../support/random.ts";
import { runtime } from "../../support/runtime.ts";
import { rowsOf, writeCsv } from "./saving.ts";

const read = async (files, options) => (await readInput(files, options)).request.documents;

Deno.test("any table written as RFC 4180 says is read back exactly", () => {
  const cell = fc.string({ unit: fc.constantFrom(..."ab é,,;|\t\"\"'''\n", ". ", "text", "', '"), maxLength: 8 });
  const headers = [["text"], ["id", "text"], ["text", "note"], ["id", "subject", "text", "tag", "tag"]];
  return forAll(
    [fc.constantFrom(...headers), fc.array(cell, { minLength: 5, maxLength: 60 }), fc.boolean(), fc.boolean()],
    async (header, cells, quotesAll, hasLastBreak) => {
      const rows = range(
        Math.floor(cells.length / header.length),
        (at) => cells.slice(at * header.length, (at + 1) * header.length),
      )
        // Spreadsheets pad a table with empty rows, and joined files repeat their header.
        .filter((row) => header.length === 1 || (/\S/.test(row.join("")) && row[0].trim() !== header[0]));
      const content = writeCsv([header, ...rows], quotesAll);
      const file = fileOf("a.csv", hasLastBreak ? content : content.slice(0, -2));
      assert.deepEqual(rowsOf(await read(file)), rows.length > 0 ? [header, ...rows] : []);
      if (header.length < 5) return;
      assert.deepEqual(rowsOf(await read(file, { textColumn: "text,subject" })).slice(1), rows);
    },
    3000,
  );
});

Deno.test("records keep their types and their order, and each file its own header", async () => {
  const lines = '{"stars":5,"id":7,"body":" cat dog","tags":["a"]}\n{"id":"x","body":null,"stars":"5","new":true}\n';
  const documents = await read([
    fileOf("a.jsonl", lines),
    fileOf("b.txt", "plain"),
    fileOf("c.csv", "text,n\ntax, 1\n"),
  ]);
  const names = ["stars", "id", "body", "tags", "new"];
  assert.deepEqual(range(4, (at) => documents.row(at)), [
    { names, cells: [5, 7, " cat dog", ["a"], null] },
    { names, cells: ["5", "x", null, null, true] },
    undefined,
    { names: ["text", "n"], cells: ["tax", " 1"] },
  ]);
});

Deno.test("a copy with more fields has them in its metadata and its rows, and the original has not", async () => {
  const documents = await read(fileOf("a.csv", "id,text\na,cat dog\nb,tax bank\n"));
  const joined = documents.withFields([undefined, { team: "IT" }]);
  assert.ok(joined instanceof Documents);
  assert.deepEqual(rowsOf(joined), [["id", "text", "team"], ["a", "cat dog", null], ["b", "tax bank", "IT"]]);
  assert.deepEqual([joined.metadata, joined.text(1)], [[undefined, { team: "IT" }], "tax bank"]);
  assert.deepEqual([documents.metadata, documents.row(1).names], [[undefined, undefined], ["id", "text"]]);
});

Deno.test("a table of metadata needs no text, in any format", async () => {
  const wanted = [{ file: "a.txt", year: "2020", size: "3" }, { file: "b.txt", year: "2021", size: "4" }];
  const table = "file;year;size\na.txt; 2020;3\n;;\nb.txt;2021;4\n";
  for (const [name, content] of [["m.csv", `Files\n${table}`], ["m.txt", table], ["m.json", JSON.stringify(wanted)]]) {
    assert.deepEqual((await readRecords(fileOf(name, content), runtime)).records, wanted, name);
  }
  await assert.rejects(readRecords(fileOf("m.md", "cat dog"), runtime), /wanted a table of metadata/);
});

Deno.test("texts can be taken back, wherever they are kept", () => {
  const inMemory = () => {
    const bytes = new Uint8Array(1e5);
    return {
      write: (part, at) => bytes.set(part, at),
      read: (part, at) => part.set(bytes.subarray(at, at + part.length)),
      [Symbol.dispose]() {},
    };
  };
  return forAll([fc.array(fc.tuple(between(0, 30), between(0, 60)), { maxLength: 8 })], (steps) => {
    const store = new TextStore(inMemory, 40), wanted = [];
    for (const [step, [added, kept]] of steps.entries()) {
      for (const text of range(added, (at) => `é${step} ${at}`.repeat(at % 3))) {
        store.add(wanted[wanted.push(text) - 1]);
      }
      wanted.splice(kept);
      store.truncate(wanted.length);
      assert.deepEqual(wanted.map((_, at) => store.get(at)), wanted);
      // A stream is cut into batches by this number.
      if (kept === 0) assert.equal(store.characters, 0);
    }
  }, 300);
});
