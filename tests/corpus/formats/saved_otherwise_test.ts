// Files as other programs really write them.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { crc32, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { readDate } from "../../../corpus/metadata/dates.ts";
import { mine, readInput } from "../../../mod.ts";
import { assertRefused, bytesOf, documentsIn, fileOf, listed, matrixIn } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";
import { between, fc, forAll } from "../../support/random.ts";
import { folderOf, messagesOf, textsOf, writeCsv, zipOf } from "./saving.ts";

const TABLE = "id,text\na,cat café\nb,tax bank\n", WANTED = [["a", "cat café"], ["b", "tax bank"]];

Deno.test("a byte-order mark names the encoding, in either order", async () => {
  const json = JSON.stringify(WANTED.map(([id, text]) => ({ id, text })));
  for (const [name, content] of [["a.csv", TABLE], ["a.txt", TABLE.replaceAll(",", "\t")], ["Standard input", json]]) {
    const little = Buffer.from(`\uFEFF${content}`, "utf16le");
    for (const bytes of [little, Buffer.from(little).swap16(), gzipSync(little), bytesOf(`\uFEFF${content}`)]) {
      for (const options of [{}, { encoding: "windows-1252" }]) {
        assert.deepEqual(listed((await readInput(fileOf(name, bytes, 1), options)).request.documents), WANTED);
      }
    }
  }
});

Deno.test("RFC 4180 goes before any guess", async () => {
  const texts = [
    "'Tis said, 'no'",
    "cat dog, 'pet'",
    "'tax, bank' loan",
    "dog, pet 'cat'",
    "'bank', 'loan' tax",
    "'cat, dog', pet",
  ];
  for (const count of [1, 2, 3, 6]) {
    for (const rows of [texts.slice(0, count), texts.slice(-count)]) {
      const { request } = await readInput(fileOf("a.csv", writeCsv(["text", ...rows].map((text) => [text]))));
      assert.deepEqual(textsOf(request.documents), rows);
    }
  }
  assert.deepEqual(await documentsIn("a.csv", "id,text\na,'cat dog'\nb,'tax'\n"), [["a", "'cat dog'"], ["b", "'tax'"]]);
  assert.deepEqual(await documentsIn("a.csv", "text\ncat;dog\ntax;bank\n"), [["1", "cat;dog"], ["2", "tax;bank"]]);
  assert.deepEqual(await documentsIn("a.csv", "a,cat; dog\nb,tax; bank\n", { noHeader: true }), [["a", "cat; dog"], [
    "b",
    "tax; bank",
  ]]);
  assert.deepEqual(await documentsIn("a.csv", "text;price, EUR\ncat dog;1,5\n"), [["1", "cat dog", {
    "price, EUR": "1,5",
  }]]);
});

Deno.test("folders in a zip are spelt right in code page 437, by a Unicode path field, and in unmarked UTF-8", async () => {
  const names = ["Müller", "Möller"], stored = ["M1ller/a.txt", "M2ller/a.txt"];
  const zipWith = (fieldOf, ...spellings) => {
    const zip = Buffer.from(
      zipSync(Object.fromEntries(stored.map((path, at) => [path, [bytesOf("cat dog"), { extra: fieldOf(at) }]]))),
    );
    spellings.forEach((spelling, at) => {
      for (let place; (place = zip.indexOf(stored[at])) >= 0;) zip.write(spelling, place, "latin1");
    });
    return zip;
  };
  const unicodePath = (at) => {
    const field = Buffer.concat([Buffer.alloc(5, 1), bytesOf(`${names[at]}/a.txt`)]);
    field.writeUInt32LE(crc32("M_ller/a.txt"), 1);
    return { 0x7075: field };
  };
  const foldersIn = async (zip) => (await documentsIn("a.zip", zip)).map(([, , { folder }]) => folder);
  assert.deepEqual(await foldersIn(zipWith(() => ({}), "M\x81", "M\x94")), ["Möller", "Müller"]);
  assert.deepEqual(await foldersIn(zipWith(unicodePath, "M_", "M_")), ["Möller", "Müller"]);
  assert.deepEqual(await foldersIn(zipWith(() => ({}), "M\xc3\xbc", "M\xc3\xb6")), ["Möler", "Müler"]);
});

Deno.test("Web of Science's export is a table, alone or several in a folder", async () => {
  const references = "Lee A, 2001, J CATS, V1; ".repeat(9);
  const save = (...abstracts) =>
    "\uFEFFPT\tTI\tID\tAB\tCR\tUT\r\n" +
    abstracts.map((text) => `J\t"On pets\tPETS; VETS\t${text}\t${references}\tWOS:${text.length}\t\r\n`).join("");
  const texts = ['A 5" cat and a dog"', '"Tax" at the bank', "A loan"];
  const wanted = texts.map((
    text,
  ) => [`WOS:${text.length}`, `"On pets\n. ${text}`, { PT: "J", ID: "PETS; VETS", CR: references.trim() }]);
  const folder = folderOf("wos", {
    "a.txt": save(...texts.slice(0, 2)),
    "b.txt": Buffer.from(save(texts[2]), "utf16le"),
  });
  for (const input of [fileOf("savedrecs.txt", save(...texts)), folder, folder.files]) {
    assert.deepEqual(listed((await readInput(input)).request.documents), wanted);
  }
});

Deno.test("more rows of header, and a last row of totals, are passed over with a warning", async () => {
  const names = ["StartDate", "EndDate", "Progress", "ResponseId", "Q1"];
  const questions = [
    "Start Date",
    "End Date",
    "Progress",
    "Response ID",
    "What would you like to tell us about your visit?",
  ];
  const answers = range(3, (at) => ["2024-01-13", "2024-01-14", "100", `R_${at}`, "the cat and the dog"]);
  for (
    const [rows, message] of [
      [
        [questions, names.map((name) => `{"ImportId":"${name}"}`), ...answers],
        /passed over line 2 and line 3, as more of the header/,
      ],
      [[questions, ...answers], /passed over line 2,/],
      [[["", "", "%", "", ""], ...answers], /passed over line 2,/],
      [[...answers, ["Total", "", "300", "", ""]], /passed over the totals on line 5/],
    ]
  ) {
    const found = await readInput(fileOf("a.csv", writeCsv([names, ...rows])));
    assert.deepEqual([found.request.documents.ids, found.source.textColumn], [["R_0", "R_1", "R_2"], "Q1"]);
    assert.match(messagesOf(found), message);
  }
});

Deno.test("a survey's statements above its ratings are a header", async () => {
  const header = ["The staff were kind to me", "The rooms were clean and tidy when I came", "More"];
  for (const rating of ["4", "Strongly agree"]) {
    const rows = range(
      12,
      (at) => [rating, rating, `the cat and the dog and the vet came in at ${at} for a very long time`],
    );
    assert.equal((await documentsIn("a.csv", writeCsv([header, ...rows]))).length, 12);
  }
});

Deno.test("a table in JSON reads in each shape that pandas, R and APIs give it", async () => {
  const [first, second] = [{ body: "cat dog", stars: 5 }, { body: "tax bank", stars: 2 }];
  const rows = (...ids) => [first, second].map(({ body, stars }, at) => [ids[at], body, { stars }]);
  for (
    const [value, wanted] of [
      [{ body: { 0: "cat dog", 1: "tax bank" }, stars: { 0: 5, 1: 2 } }, rows("0", "1")],
      [{ body: { x: "cat dog", y: "tax bank" }, stars: { x: 5, y: 2 } }, rows("x", "y")],
      [{ body: { 0: "cat dog", 1: "tax bank" }, stars: { 1: 2 } }, [["0", "cat dog"], rows("0", "1")[1]]],
      [{ x: { body: "cat dog" }, y: second }, [["x", "cat dog"], rows("x", "y")[1]]],
      [{ 0: first, 1: second }, rows("0", "1")],
      [{ x: first, y: second }, rows("x", "y")],
      [{ columns: ["body", "stars"], index: [7, 8], data: [["cat dog", 5], ["tax bank", 2]] }, rows("7", "8")],
      [{ body: ["cat dog", "tax bank"], stars: [5, 2] }, rows("1", "2")],
      [{ schema: { fields: [] }, data: [first, second] }, rows("1", "2")],
      [{ documents: [first, second] }, rows("1", "2")],
    ]
  ) assert.deepEqual(await documentsIn("a.json", JSON.stringify(value)), wanted, JSON.stringify(value));
  await assertRefused("a.json", JSON.stringify({ document: [first] }), /unknown key "document"/);
});

Deno.test("Python's NaN is a missing value, but not inside a string or among counts", async () => {
  const records = ['{"text": "NaN, \\" NaN", "stars": NaN}', '{"text": NaN, "stars": -Infinity}'];
  const wanted = [["1", 'NaN, " NaN', { stars: null }], ["2", "", { stars: null }]];
  assert.deepEqual(await documentsIn("a.jsonl", records.join("\n")), wanted);
  assert.deepEqual(await documentsIn("a.json", `[${records}]`), wanted);
  await assert.rejects(
    readInput(fileOf("a.json", '{"counts": [[1, NaN], [1, 1]]}')).then(({ request }) => mine(request)),
    { code: "invalid-counts" },
  );
});

Deno.test("a time may have a point in it, after a whole date", () => {
  for (const date of ["24-02-2015", "20-02-2015", "24.02.2015", "2015-02-24", "24/02/15", "24 Feb 2015"]) {
    for (const time of ["11.35", "9.52", "9.52.07", "kl. 9.52", "9.52 pm"]) {
      assert.deepEqual(readDate(`${date} ${time}`), readDate(date) ?? "a date", `${date} ${time}`);
    }
  }
  assert.deepEqual(readDate("Tue 24.02.2015"), readDate("Tue 24.02.2015 11.35"));
  for (const value of ["2015 11.35", "11.35"]) assert.equal(readDate(value), undefined);
});

Deno.test("gensim's vocabulary may go on past the last word that is used", async () => {
  const vocab = fileOf("a.uci.vocab", "cat\ntax\nunused\n"), entries = "1 1 2\n3 2 4\n";
  const wanted = { counts: [[2, 0], [0, 0], [0, 4]], vocabulary: ["cat", "tax"] };
  const header = ["3", "2", "2"].map((count) => `${count.padEnd(20)}\n`).join("");
  assert.deepEqual(await matrixIn("a.uci", header + entries, { vocab }), wanted);
  await assertRefused("a.uci", `3\n2\n2\n${entries}`, /has 3 words, but the matrix has 2/, { vocab });
});

Deno.test("a gzip may be padded with zeros, but not cut short of its own", () =>
  forAll([
    fc.constantFrom(0, 1, 256, 70_000),
    fc.constantFrom(0, 1, 7, 512, 3e6),
    between(1, 600),
    fc.constantFrom(0, 6),
  ], async (length, zeros, size, level) => {
    const packed = Buffer.concat([gzipSync(TABLE), gzipSync("\n".repeat(length), { level })]);
    const padded = fileOf("a.csv.gz", Buffer.concat([packed, Buffer.alloc(zeros)]), zeros > 1e6 ? 1e5 : size);
    assert.deepEqual(listed((await readInput(padded)).request.documents), WANTED);
    if (length > 0) await assertRefused("a.csv.gz", packed.subarray(0, -1), /cut off or damaged/);
  }));

Deno.test("a file that is no text says what it is", async () => {
  const binary = (start) =>
    Buffer.concat([Buffer.from(start, "latin1"), Buffer.from(range(500, (at) => at * 37 % 256))]);
  for (
    const [name, start, message] of [
      ["photo.png", "\x89PNG\r\n\x1a\n", /photo.png is an image/],
      ["Standard input", "\xff\xd8\xff\xe0", /is an image/],
      ["a.csv", "GIF89a", /a.csv is an image/],
      ["a.mallet", "\xac\xed\0\x05sr", /Java's binary form, as MALLET's import-file writes/],
      ["a.xls", "\xd0\xcf\x11\xe0", /Office's older formats.*save it as .xlsx/],
      ["a.bin", "\x7fELF", /is a binary file/],
    ]
  ) await assert.rejects(readInput(fileOf(name, binary(start))), { code: "unknown-format", message });
});

Deno.test("a damaged byte in a zip or a gzip is called damage, whatever it makes of the text", async () => {
  const table = `id,text\n${range(9000, (at) => `${at},cat ${at * 7919} dog\n`).join("")}`;
  for (
    const [name, whole] of [["a.zip", zipOf({ "a.csv": table }, 0)], ["a.zip", zipOf({ "a.csv": table })], [
      "a.csv.gz",
      gzipSync(table),
    ]]
  ) {
    for (const at of range(12, (step) => 100 + 2001 * step)) {
      const bytes = Uint8Array.from(whole);
      bytes[at] ^= at % 2 ? 0x80 : 0x0c;
      await assertRefused(name, bytes, /is cut off or damaged/);
    }
  }
});
