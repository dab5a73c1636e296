// Every input row, whole, after its topic.
import assert from "node:assert/strict";
import Papa from "papaparse";
import { exportRows, infer, mine, readInput } from "../../mod.ts";
import { checkExportRows } from "../../topics/rows/formats.ts";
import { readParquet, readSpreadsheetCsv, readWorkbook } from "../support/exported.ts";
import { fileOf, sentences } from "../support/inputs.ts";
import { assertClose, range } from "../support/numbers.ts";
import { fc, forAll, seeded } from "../support/random.ts";

const OPTIONS = { topics: 3, backend: "cpu", include: ["documents", "model"] };
const TEXTS = sentences(seeded(1), 60);
const { model } = await mine({ documents: TEXTS, ...OPTIONS });
const AWKWARD = [
  ...["=1+1", " =1+1", "+1 555", "-a", "@b", "=a\nb", `=${'"😀 '.repeat(200)}`, "'c", "a;=b", 'say "d", then'],
  ...["Mar-1", "SEPT2", "3 pm"],
  ...["007", "1e5", "1.10", "1/2", "true", " 5 ", "constructor", "__proto__", "_x0041_", "\x1b[2J", "\x85\ufffd\uffff"],
  ...["<b>&amp;</b>", "$& $1", "Привет", "你好", "مرحبا", ""],
];

/** Each format's rows, with the header first. */
async function exported(request, result) {
  const [xlsx, csv, parquet] = await Promise.all(
    ["xlsx", "csv", "parquet"].map((format) => exportRows(request, result, format)),
  );
  const [sheets, records] = [readWorkbook(xlsx.bytes), await readParquet(parquet.bytes)];
  assert.deepEqual([...csv.bytes.subarray(0, 3)], [0xef, 0xbb, 0xbf]);
  assert.ok(!sheets.Documents.xml.includes("<f>"));
  const rows = { xlsx: sheets.Documents.rows, csv: readSpreadsheetCsv(csv.bytes) };
  return {
    ...rows,
    parquet: [rows.csv[0], ...records.map((record) => rows.csv[0].map((name) => record[name]))],
    sheets,
    warnings: xlsx.warnings,
  };
}

const tagged = async (documents) => exported({ documents }, await infer({ model, documents }));

Deno.test("every cell of a table comes back as it was, between its topic and its shares, in all three formats", async () => {
  const table = [
    ["stars", "id", "text", "=note"],
    ...[...TEXTS, ""].map((
      text,
      at,
    ) => [String(1 + at % 5), `12345678901234567${at}`, text && ` ${text}`, AWKWARD[at % AWKWARD.length]]),
  ];
  const { request } = await readInput(fileOf("a.csv", Papa.unparse(table, { quotes: true })));
  const result = await mine({ ...request, ...OPTIONS }), names = result.topics.map(({ name }) => name);
  const { xlsx, csv, parquet } = await exported(request, result);
  for (const [header, ...rows] of [xlsx, csv, parquet]) {
    assert.deepEqual(header, [
      "topic",
      "share",
      "confidence",
      "fit",
      "other_topics",
      "evidence",
      ...table[0],
      ...names,
    ]);
    assert.deepEqual(rows.map((cells) => cells.slice(6, 10).map(String)), table.slice(1));
    result.documents.forEach(({ topic, topics, confidence, fit }, at) => {
      assert.equal(rows[at][0] ?? "", names[topic] ?? "");
      const figures = [...rows[at].slice(1, 4), ...rows[at].slice(10)].map(Number);
      assertClose(figures, [topics?.[topic] ?? 0, confidence ?? 0, fit, ...topics ?? [0, 0, 0]], 1e-6);
    });
  }
  assert.deepEqual([xlsx[1][6], xlsx[1][7], parquet[1][6], parquet.at(-1)[0]], [1, "123456789012345670", "1", null]);
});

Deno.test("an export in any format gets the tags that its input got", async () => {
  const starts = ["@shop ", "- ", "+1 ", "=", "-----Original Message-----\nFrom: a@example.org\nSubject: tax\n\n"];
  const table = [
    ["remarks", "n"],
    ...TEXTS.map((text, at) => [starts[at % 5] + text.split(" ").slice(1, 4).join(" "), at]),
  ];
  const { request } = await readInput(fileOf("a.csv", Papa.unparse(table)));
  const result = await infer({ ...request, model });
  const tags = ({ documents }) => documents.map(({ topics, topic, fit }) => [topics, topic, fit]);
  for (const format of ["csv", "xlsx", "parquet"]) {
    const again = await readInput(fileOf(`e.${format}`, (await exportRows(request, result, format)).bytes));
    assert.deepEqual(tags(await infer({ ...again.request, model })), tags(result), format);
  }
});

Deno.test("any text stays that text", () => {
  const piece = fc.oneof(
    fc.constantFrom(...AWKWARD, "\r", "\n", "\t", "_x", "000D_", "0", "."),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const cells = fc.array(fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join("")), {
    minLength: 20,
    maxLength: 40,
  });
  return forAll([cells], async (notes) => {
    const { xlsx, csv, parquet } = await tagged(notes.map((note) => ({ text: "cat", metadata: { note } })));
    for (const rows of [xlsx, csv, parquet]) assert.deepEqual(rows.slice(1).map((cells) => String(cells[8])), notes);
  }, 15);
});

Deno.test("cells keep their types, and the input's columns keep their names", async () => {
  const when = new Date("2024-01-02T12:00Z");
  const { xlsx, csv, parquet } = await tagged([
    { id: 7, text: "cat", metadata: { Topic: "pets", count: 3, part: 0.5, ok: true, when, tags: ["a"], big: 2 ** 52 } },
    { tokens: ["tax", "bank"], metadata: { count: null, part: 2, ok: false, tags: "b", late: 1, topic: "money" } },
  ]);
  const header =
    "kedge_topic,kedge_share,kedge_confidence,kedge_fit,kedge_other_topics,kedge_evidence,id,text,Topic,count,part,ok,when,tags,big,late,topic (2)"
      .split(
        ",",
      );
  assert.deepEqual([xlsx[0].slice(0, 17), csv[0].slice(0, 17)], [header, header]);
  assert.deepEqual(parquet[1].slice(6, 16), ["7", "cat", "pets", 3n, 0.5, true, when, '["a"]', 2n ** 52n, null]);
  assert.deepEqual(xlsx[1].slice(9, 15), [3, 0.5, true, 45293.5, '["a"]', "4503599627370496"]);
  assert.deepEqual(csv[1].slice(11, 15), ["true", "2024-01-02 12:00:00", '["a"]', "4503599627370496"]);
  assert.deepEqual(csv[2].slice(6, 11), ["2", "tax bank", "", "", "2"]);
});

Deno.test("a workbook has its topics, each grouping and the findings, under frozen headers", async () => {
  const column = "[a]/'very' long name for a column: 1", other = column.replace("1", "2");
  const documents = [...TEXTS, "zebra"].map((text, at) => ({ id: `d${at}`, text }));
  const metadata = documents.map(({ id }, at) => ({
    id,
    [column]: at % 3 === 1 ? 1 + at % 2 : 5,
    [other]: "xy"[at % 2],
  }));
  const result = await mine({ documents, metadata, ...OPTIONS, by: [column, other] });
  const { sheets, xlsx } = await exported({ documents, metadata }, result);
  assert.deepEqual(xlsx[2].slice(6, 10), ["d1", TEXTS[1], 2, "y"]);
  assert.deepEqual(Object.keys(sheets), [
    "Documents",
    "Topics",
    "By  a very  long name for a col",
    "Shares by  a very  long name fo",
    "By  a very  long name for a (2)",
    "Shares by  a very  long nam (2)",
    "Findings",
    "Method",
  ]);
  for (const { xml } of Object.values(sheets)) {
    assert.match(xml, /<pane [^>]*ySplit="1"[^>]*frozen[^]*<col [^>]*width[^]*<autoFilter/);
  }

  const [header, ...topics] = sheets.Topics.rows,
    { name, prevalence, documents: count, words, typicalDocuments } = result.topics[0];
  assert.deepEqual(header, ["topic", "documents", "share", "words", "typical passage", "number", `mean ${column}`]);
  assert.deepEqual(topics[0].toSpliced(3, 1), [
    name,
    count,
    prevalence,
    typicalDocuments[0].excerpt,
    0,
    result.groupings[0].means.topics[0].value,
  ]);
  assert.ok(topics[0][3].startsWith(`${words[0].word}, ${words[1].word}`));
  assert.deepEqual(topics[3].slice(0, 2), ["(no topic)", result.noTopic.documents]);
  assert.deepEqual(
    Object.values(sheets).slice(4, 6).map(({ rows }) => rows.slice(1)),
    ["counts", "shares"].map((field) =>
      result.groupings[1].values.map((group) => [group.value, group.documents, ...group[field]])
    ),
  );
  const money = result.topics[result.documents[1].topic].name;
  assert.ok(sheets.Findings.rows.some(([topic, , verdict]) => topic === money && verdict === "lower"));
});

Deno.test("a text that no cell can hold goes on in the next, and a thousand fields make no more columns", async () => {
  const text = `c${"😀".repeat(40_000)} cat`;
  const { xlsx: [header, row], warnings, csv } = await tagged([text]);
  assert.deepEqual([header.slice(7, 10), row.slice(7, 10).join(""), csv[1][7]], [
    ["text", "text (part 2)", "text (part 3)"],
    text,
    text,
  ]);
  assert.ok(row.slice(7, 10).every((part) => part.length <= 32_767 && part.isWellFormed()));
  assert.deepEqual(warnings.map(({ code }) => code), ["long-cells"]);

  const documents = range(
    11,
    (at) => ({ text: "cat", metadata: Object.fromEntries(range(100, (key) => [`f${at}-${key}`, key])) }),
  );
  const rows = readSpreadsheetCsv((await exportRows({ documents }, await infer({ model, documents }), "csv")).bytes);
  assert.deepEqual([rows[0].length, JSON.parse(rows[11].at(-4))], [6 + 1001 + 3, documents[10].metadata]);
});

Deno.test("counts are exported by their ids, and what cannot be exported is refused", async () => {
  const request = { counts: [[3, 1, 0, 0], [0, 0, 2, 2], [2, 2, 0, 0], [0, 0, 1, 3]], ids: ["a", "b", "007", "d"] };
  const result = await mine({ ...request, ...OPTIONS, topics: 2 });
  assert.deepEqual((await exported(request, result)).xlsx.map((cells) => cells[6]), ["id", ...request.ids]);
  await assert.rejects(exportRows(request, result, "xls"), /wanted one of xlsx, csv, parquet/);
  await assert.rejects(exportRows({ documents: TEXTS }, result, "csv"), /has 60 documents and the result has 4/);
  await assert.rejects(exportRows(request, { ...result, documents: undefined }, "csv"), /lists no documents/);
  assert.throws(() => checkExportRows("xlsx", 2 ** 20), /limit is 1048575 for a workbook; export .csv or .parquet/);
});
