// One corpus, as LibreOffice, pandas, DuckDB, ReportLab and Python's email have saved it.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { KedgeError, mine, readInput } from "../../../mod.ts";
import { assertRefused, fileOf, listed } from "../../support/inputs.ts";
import { forAll, randoms } from "../../support/random.ts";
import { localService, serviceTest } from "../../support/service.ts";
import { folderOf, messagesOf, sample, samplesIn, textsOf, zipOf } from "./saving.ts";

const TABLES = { "tickets.xlsx": "xlsx", "tickets.parquet": "parquet", "tickets.html": "html" };
const FORMATS = {
  ...TABLES,
  "tickets.mbox": "mbox",
  "parts.zip": "parquet",
  ...Object.fromEntries(["pdf", "docx", "html", "eml"].map((format) => [`${format}.zip`, format])),
};
const OPTIONS = { topics: 3, backend: "cpu" };
const wordsOf = ({ topics }) => topics.map(({ words }) => words);
const csv = (await readInput(fileOf("a.csv", sample("tickets.csv")))).request;
const wanted = wordsOf(await mine({ ...csv, ...OPTIONS }));
const spaced = (documents) => textsOf(documents).map((text) => text.replace(/\s+/g, " "));

for (const [name, format] of Object.entries(FORMATS)) {
  Deno.test(`${name} gives the texts and the topics of its CSV, however it arrives`, async () => {
    const bytes = sample(name);
    const inputs = name.endsWith(".zip") ? [folderOf("a", samplesIn(name))] : [
      fileOf("a.zip", zipOf({ [name]: bytes })),
      fileOf(`${name}.gz`, gzipSync(bytes)),
      fileOf("Standard input", bytes, 99),
    ];
    for (const input of [new File([bytes], name.toUpperCase()), ...inputs]) {
      const { request, source, warnings } = await readInput(input);
      assert.deepEqual([source.format, warnings, spaced(request.documents)], [format, [], textsOf(csv.documents)]);
      if (name in TABLES) assert.deepEqual(listed(request.documents), listed(csv.documents));
      assert.deepEqual(wordsOf(await mine({ ...request, ...OPTIONS })), wanted);
    }
  });
}

serviceTest("the service reads every format, as a body and from a form", async () => {
  const app = localService();
  const post = (body, type) =>
    app.request("/v1/topics?topics=3&backend=cpu", {
      method: "POST",
      body,
      headers: type ? { "Content-Type": type } : {},
    });
  const types = {
    "tickets.xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tickets.parquet": "application/vnd.apache.parquet",
    "tickets.html": "text/html; charset=utf-8",
    "tickets.mbox": "application/mbox",
  };
  for (const name of Object.keys(FORMATS)) {
    const form = new FormData();
    for (
      const [path, bytes] of Object.entries(/^(?:pdf|docx)\./.test(name) ? samplesIn(name) : { [name]: sample(name) })
    ) {
      form.append("file", new File([bytes], path));
    }
    for (const answer of [await post(form), await post(sample(name), types[name])]) {
      assert.deepEqual(
        wordsOf(await answer.json()).map((words) => words.map(({ word }) => word)),
        wanted.map((words) => words.map(({ word }) => word)),
        name,
      );
    }
  }
  const locked = await post(samplesIn("locked.zip")["locked.pdf"], "application/pdf");
  assert.deepEqual([locked.status, (await locked.json()).code], [422, "locked-file"]);

  const documents = csv.documents.metadata.map(({ team }, at) => ({ id: at, text: csv.documents.text(at), team }));
  const { groupings } = await (await post(JSON.stringify({ documents, by: "team" }), "application/json")).json();
  assert.deepEqual(groupings[0].values.map(({ value }) => value).sort(), ["city", "money", "pets"]);
});

const { "unprintable.pdf": unprintable, ...locked } = samplesIn("locked.zip");
const UNREADABLE = {
  "locked.pdf": [locked["locked.pdf"], "locked-file", /locked.pdf is locked with a password/],
  "locked.xlsx": [locked["locked.xlsx"], "locked-file", /locked.xlsx is locked with a password/],
  "locked.docx": [locked["locked.xlsx"], "locked-file", /locked.docx is locked with a password/],
  "scanned.pdf": [locked["scanned.pdf"], "no-text", /scanned.pdf has no text; if it was scanned/],
  "cut.pdf": [sample("report.pdf").subarray(0, 300), "damaged-file", /cut.pdf is cut off or damaged/],
  "cut.docx": [
    sample("report.docx").subarray(0, 3000),
    "damaged-file",
    /cut.docx is cut off or damaged.*whole Word file/,
  ],
  "page.pdf": ["<html>Not found</html>", "damaged-file", /page.pdf is cut off or damaged \(it does not start as one/],
  "note.eml": ["Just a note", "damaged-file", /note.eml is cut off or damaged \(it has none of the usual headers/],
  "old.txt": [Uint8Array.of(99, 97, 102, 0xe9, 10), "invalid-encoding", /old.txt is not valid UTF-8/],
};

Deno.test("a file that cannot be read says why when alone, and is named while the rest of a folder goes on", async () => {
  for (const [name, [bytes, code, message]] of Object.entries(UNREADABLE)) {
    await assert.rejects(readInput(fileOf(name, bytes)), { code, message });
  }
  const bad = Object.entries(UNREADABLE).filter(([name]) => !name.endsWith(".xlsx"));
  const files = {
    "a.docx": sample("report.docx"),
    ...Object.fromEntries(bad.map(([name, [bytes]]) => [name, bytes])),
    "z/unprintable.pdf": unprintable,
  };
  for (const input of [folderOf("in", files), fileOf("in.zip", zipOf(files)), folderOf("in", files).files]) {
    const found = await readInput(input);
    assert.deepEqual(found.request.documents.ids, ["a.docx", "z/unprintable.pdf"]);
    assert.deepEqual([found.source.files, found.source.formats, found.warnings.length], [
      2,
      ["docx", "pdf"],
      bad.length,
    ]);
    for (const [, [, , message]] of bad) assert.match(messagesOf(found), message);
  }
  await assertRefused(
    "in.zip",
    zipOf({ "a.pdf": locked["locked.pdf"], "b.pdf": "" }),
    /None of the 2 files.*a.pdf is locked/,
  );
});

Deno.test("many files with one fault are all named, in few warnings", async () => {
  const files = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`${100 + at}.pdf`, ""]));
  const found = await readInput(folderOf("in", { ...files, "a.txt": "cat dog" }));
  assert.equal(found.warnings.length, 21);
  for (const name of Object.keys(files)) assert.ok(messagesOf(found).includes(name), name);
});

Deno.test("a part of a table that breaks halfway leaves none of its rows", async () => {
  const rows = (letter) => Array.from({ length: 300 }, (_, at) => `${letter}${at},cat dog\n`).join("");
  const found = await readInput(
    folderOf("in", { "a.csv": `id,text\n${rows("a")}x,"cut`, "b.csv": `id,text\n${rows("b")}` }),
  );
  assert.deepEqual([found.request.documents.length, found.request.documents.row(0).cells], [300, ["b0", "cat dog"]]);
  assert.match(messagesOf(found), /in\/a.csv, line 302: found a " that is never closed/);
});

Deno.test("a folder is read for its tables or for its documents, and says what it has passed over", async () => {
  const [table, pdf] = [sample("tickets.xlsx"), sample("report.pdf")];
  const ofTable = await readInput(folderOf("in", { "data.xlsx": table, "~$data.xlsx": "", "codebook.pdf": pdf }));
  assert.deepEqual([ofTable.source.format, ofTable.source.files], ["xlsx", 1]);
  assert.match(messagesOf(ofTable), /Passed over 1 file in in: "codebook.pdf"/);
  const ofDocuments = await readInput(folderOf("in", { "index.xlsx": table, "a.pdf": pdf, "b.pdf": pdf }));
  assert.deepEqual(ofDocuments.request.documents.ids, ["a.pdf", "b.pdf"]);
  assert.match(messagesOf(ofDocuments), /"index.xlsx"/);
});

/** The third says whether a change of its text is sure to be noticed. */
const FRAGILE = [
  ["months.xlsx", sample("months.xlsx"), true],
  ["a.docx", samplesIn("docx.zip")["t01.docx"], true],
  ["a.pdf", sample("report.pdf")],
  ["b.pdf", samplesIn("pdf.zip")["t01.pdf"]],
  ...["tickets.parquet", "types.parquet", "tickets.html", "tickets.mbox"].map((name) => [name, sample(name)]),
  ...Object.entries(samplesIn("codecs.zip")),
  ["a.eml", samplesIn("eml.zip")["t10.eml"]],
];
const RUNS = 60;

for (const [name, whole, hasChecksum] of FRAGILE) {
  Deno.test(`${name}, cut off or with bits flipped, gives a clear error, a warning or a result`, async () => {
    const sound = await readInput(fileOf(name, whole));
    await forAll([randoms], async (random) => {
      const pick = (count) => Math.floor(count * random());
      const isCut = random() < 0.25;
      const bytes = whole.slice(0, isCut ? pick(whole.length - 8) : undefined);
      if (!isCut) { for (let flips = 1 + pick(3); flips > 0; flips--) bytes[pick(bytes.length)] ^= 1 << pick(8); }
      const found = await readInput(fileOf(name, bytes)).catch((error) => {
        assert.ok(error instanceof KedgeError && !/undefined|\[object|\n/.test(error.message), error);
      });
      if (!found || found.warnings.length > sound.warnings.length) return;
      // Only mail and HTML may end anywhere.
      if (isCut) assert.match(name, /\.(?:mbox|eml|html)$/);
      if (hasChecksum) assert.deepEqual(listed(found.request.documents), listed(sound.request.documents));
    }, RUNS);
  });
}
