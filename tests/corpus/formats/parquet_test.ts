import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { parquetWriteBuffer } from "npm:hyparquet-writer@0.17.0/src/index.js";
import { Bytes } from "../../../corpus/input_rows.ts";
import { readInput } from "../../../mod.ts";
import { assertRefused, bytesOf, documentsIn, fileOf, listed } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";
import { folderOf, messagesOf, rowsOf, sample, samplesIn } from "./saving.ts";

const parquetOf = (columns, options) =>
  new Uint8Array(
    parquetWriteBuffer({
      columnData: Object.entries(columns).map(([name, data]) => ({ name, data, type: "STRING" })),
      ...options,
    }),
  );
const wanted = await documentsIn("a.csv", sample("tickets.csv"));

Deno.test("every usual codec, and both versions of pages, give the same rows", async () => {
  for (const [name, bytes] of Object.entries(samplesIn("codecs.zip"))) {
    assert.deepEqual(await documentsIn(name, bytes), wanted, name);
  }
});

Deno.test("the parts in a folder are one table, with the columns that their folders name", async () => {
  const parts = { ...samplesIn("parts.zip"), "month=0/empty.parquet": parquetOf({ id: [], text: [] }) };
  const found = await readInput(
    folderOf("a", { ...parts, "month=4/cut.parquet": sample("tickets.parquet").subarray(0, 999) }),
  );
  assert.deepEqual(
    listed(found.request.documents),
    wanted.map(([id, text, fields]) => [id, text, { ...fields, month: fields.date[6] }]),
  );
  assert.match(messagesOf(found), /^Passed over a file: a\/month=4\/cut.parquet is cut off or damaged[^\n]*$/);
});

Deno.test("cells keep their types, and long numbers their digits", async () => {
  const { documents } = (await readInput(fileOf("a.parquet", sample("types.parquet")))).request;
  const author = { name: "Ann", age: 30 };
  assert.deepEqual(rowsOf(documents), [
    ["id", "text", "count", "score", "at", "ok", "tags", "author", "photo"],
    [
      "9223372036854775809",
      "cat dog",
      "1152921504606846977",
      0.1,
      "2024-01-13T09:30:00",
      true,
      ["a", "b"],
      author,
      Bytes.of(0xff, 0xd8, 0xff),
    ],
    [2, null, 3, NaN, null, false, [], null, null],
  ]);
  assert.deepEqual([documents.metadata[0].tags, documents.metadata[0].author], [["a", "b"], author]);
  const tokens =
    (await readInput(fileOf("a.parquet", sample("types.parquet")), { textColumn: "tags" })).request.documents;
  assert.deepEqual(tokens.tokens(0), ["a", "b"]);
});

Deno.test("a file that can be sliced is read a page at a time, even within one row group", async () => {
  const text = range(20_000, (at) => `row ${at} of the cat and the dog`);
  const whole = new File(
    [parquetOf({ text }, { codec: "UNCOMPRESSED", rowGroupSize: 1e6, pageSize: 2e4 })],
    "a.parquet",
  );
  const sizes = [];
  let streamed = 0;
  const { request } = await readInput({
    name: whole.name,
    size: whole.size,
    async *stream() {
      while (streamed < whole.size) yield await whole.slice(streamed, streamed += 1e4).bytes();
    },
    slice: (start, end) => (sizes.push(end - start), whole.slice(start, end)),
  });
  assert.deepEqual(request.documents.excerpts, text);
  assert.ok(whole.size > 6e5 && streamed < 2e5 && Math.max(...sizes) < 3e4, `${streamed}, ${Math.max(...sizes)}`);
});

Deno.test("a page's checksum is verified, and the limit on inflating holds for a dictionary", async () => {
  const pages = samplesIn("codecs.zip")["pages.parquet"];
  // Some are among the statistics, which are not used.
  const places = [...new TextDecoder("latin1").decode(pages).matchAll(/kitten/g)].map(({ index }) => index);
  const outcomes = await Promise.all(places.map((at) => documentsIn("a.parquet", pages.with(at, 75)).catch(String)));
  const refusals = outcomes.filter((outcome) => /damaged \(its checksum does not match/.test(outcome));
  assert.ok(refusals.length > 0);
  for (const outcome of outcomes) if (!refusals.includes(outcome)) assert.deepEqual(outcome, wanted);
  const bomb = parquetOf({ text: Array(30_000).fill("cat dog ".repeat(2000)) }, { statistics: false });
  await assert.rejects(readInput(fileOf("a.parquet", bomb)), { code: "too-large", message: /inflates/ });
});

Deno.test("bytes are text only where the user names them, or in a file that marks no text", async () => {
  const notes = ["café dog", "tax bank"], teams = ["pets", "money"];
  const binary = (name, texts) => ({ name, data: texts.map(bytesOf), type: "BYTE_ARRAY" });
  const fileWith = (...columnData) => new Uint8Array(parquetWriteBuffer({ columnData }));
  const rows = notes.map((note, at) => [String(at + 1), note, { team: teams[at] }]);
  assert.deepEqual(await documentsIn("a.parquet", fileWith(binary("note", notes), binary("team", teams))), rows);

  const mixed = fileWith(binary("note", notes), { name: "team", data: teams, type: "STRING" });
  for (const textColumn of ["Note", "1"]) assert.deepEqual(await documentsIn("a.parquet", mixed, { textColumn }), rows);
  const found = await readInput(fileOf("a.parquet", mixed), { textColumn: "team" });
  assert.deepEqual(found.request.documents.row(0).cells, [Bytes.from(bytesOf(notes[0])), "pets"]);
  assert.match(messagesOf(found), /has bytes and no text in "note"; to read those as UTF-8/);
  await assertRefused("a.parquet", fileWith(binary("note", [Uint8Array.of(0xe9)])), /not valid UTF-8/);
});

Deno.test("a page that claims billions of values or bytes is refused before they are made", async () => {
  const text = range(5000, (at) => at < 2500 ? "cat dog" : "tax bank");
  const whole = Buffer.from(parquetOf({ text }, { codec: "UNCOMPRESSED", rowGroupSize: 1e6 }));
  // The run of 2,500 equal indices into the dictionary, as a varint, and then one of two billion.
  const run = whole.indexOf(Uint8Array.of(0x88, 0x27, 0));
  assert.ok(run > 0);
  const longRun = Buffer.from(whole);
  longRun.set([0xfe, 0xff, 0xff, 0xff, 0x0f], run);
  await assert.rejects(readInput(fileOf("a.parquet", longRun)), { code: "damaged-file", message: /too many values/ });

  const spaces = parquetOf({ text: [" ".repeat(7e7)] }, { codec: "GZIP", compressors: { GZIP: gzipSync } });
  await assert.rejects(readInput(fileOf("a.parquet", spaces)), { code: "too-large", message: /inflates/ });
});

const structs = (columns) => {
  const element = (name, value) =>
    typeof value === "string" ? [{ name, type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "OPTIONAL" }] : [
      { name, num_children: Object.keys(value).length, repetition_type: "OPTIONAL" },
      ...Object.entries(value).flatMap((entry) => element(...entry)),
    ];
  const [root, ...schema] = element(
    "root",
    Object.fromEntries(Object.entries(columns).map(([name, data]) => [name, data.find(Boolean)])),
  );
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return new Uint8Array(
    parquetWriteBuffer({ columnData, schema: [{ ...root, repetition_type: undefined }, ...schema] }),
  );
};

Deno.test("a text inside a struct is found or named, and the row keeps its own columns", async () => {
  const review = [{ body: "my cat bites the vet", by: { name: "Ann" } }, {
    body: "the tax is due now",
    by: { name: "Bo" },
  }];
  const file = structs({ team: ["a", "b"], review });
  const { request: { documents }, source } = await readInput(fileOf("a.parquet", file));
  assert.deepEqual([source.textColumn, documents.excerpts], ["review.body", review.map(({ body }) => body)]);
  assert.deepEqual([documents.row(0).names, documents.metadata[0]], [["team", "review"], {
    team: "a",
    review: review[0],
  }]);
  assert.equal((await documentsIn("a.parquet", file, { textColumn: "review.by.name" }))[1][1], "Bo");
});

Deno.test("a table's folder is read without unfinished files, and a Delta table without replaced ones", async () => {
  const parts = Object.fromEntries(
    ["old", "new one", "kept"].map((word) => [`t/${word}.parquet`, parquetOf({ text: [word] })]),
  );
  const textsIn = async (files) => (await readInput(folderOf("in", { ...parts, ...files }))).request.documents.excerpts;
  assert.deepEqual(await textsIn({ "t/_temporary/0/a.parquet": parts["t/old.parquet"] }), ["kept", "new one", "old"]);
  const entry = (version, ending = "json") => `t/_delta_log/${String(version).padStart(20, "0")}.${ending}`;
  const lines = (...actions) => actions.map((action) => JSON.stringify(action)).join("\n");
  const [old, kept, added] = ["old", "kept", "new%20one"].map((word) => ({ path: `${word}.parquet` }));
  const first = { [entry(0)]: lines({ protocol: {} }, { add: old }, { add: kept }) };
  const second = { [entry(1)]: lines({ add: added }, { remove: old }) };
  const checkpoint = {
    [entry(0, "checkpoint.parquet")]: structs({ add: [old, null, kept], remove: [null, { path: "x" }, null] }),
  };
  for (const start of [first, checkpoint]) {
    assert.deepEqual(await textsIn({ ...start, ...second }), ["kept", "new one"]);
  }
  await assert.rejects(textsIn(second), /in\/t\/ is a Delta table whose log has a gap/);
  const marked = lines({ add: { ...kept, deletionVector: { cardinality: 1 } } }, { remove: kept });
  await assert.rejects(textsIn({ ...first, [entry(1)]: marked }), /deletion vectors/);
  await assert.rejects(
    textsIn({ [entry(0)]: lines({ add: { path: "gone.parquet" } }) }),
    /lacks its file gone.parquet/,
  );
});
