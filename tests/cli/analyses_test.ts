// --metadata, several --by, --export and --report, for mine and for infer.
import assert from "node:assert/strict";
import { join } from "node:path";
import { formatDocumentsTable } from "../../cli/output/documents.ts";
import { formatShaky } from "../../cli/output/notes.ts";
import { formatPlainTable } from "../../cli/output/topic_table.ts";
import { mine } from "../../mod.ts";
import { startJob } from "../../topics/context.ts";
import { inferTopics } from "../../topics/infer.ts";
import { runInfer, runMine, tempFolder } from "../support/commands.ts";
import { readParquet, readSpreadsheetCsv, readWorkbook } from "../support/exported.ts";
import { sentences } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { TWO_BLOCKS } from "../support/planted.ts";
import { seeded } from "../support/random.ts";
import { runtime } from "../support/runtime.ts";

const TEXTS = sentences(seeded(1), 90);
/** Money comes late, and gets few stars. The last text has no row, and the last row has no text. */
const rowOf = (at) => `n${at};2024-0${1 + at % 4 + (at % 3 === 1 ? 3 : 0)};${at % 3 === 1 ? 1 + at % 2 : 5 - at % 2}\n`;
const FILES = {
  ...Object.fromEntries(TEXTS.map((text, at) => [`notes/n${at}.txt`, text])),
  "notes/about.csv": `note;month;stars\n${[...range(89), 400].map(rowOf).join("")}`,
  "blocks.json": JSON.stringify({ cooccurrence: TWO_BLOCKS }),
};
const JOINED = "notes --metadata notes/about.csv --by month --by stars";

Deno.test("a folder and a table beside it give the same answers and rows from mine and from infer", async () => {
  using folder = tempFolder(FILES);
  const run = (task, line) => task(line.split(" "), { cwd: folder.path });
  const bytesOf = (name) => Deno.readFileSync(join(folder.path, name));
  const mined = await run(runMine, `${JOINED} --topics 3 --save m --export a.XLSX --export a.csv --export a.parquet`);
  assert.match(
    mined.stderr,
    /--metadata has no row for 1 document: "n89.txt"\n.*1 row whose "note" names no document.*"n400"/,
  );
  assert.deepEqual(mined.stdout.match(/^# Topics by \w+/gm), ["# Topics by month", "# Topics by stars"]);
  const [, money] =
    /^Changes by month\n(?:.*\n)*? +“(.*)” rose steadily from 2024-0\d to 2024-0\d/m.exec(mined.stderr) ??
      assert.fail(mined.stderr);
  assert.match(mined.stderr, new RegExp(`lower +\\d +${money} +1\\.[45]`));

  const rows = readSpreadsheetCsv(bytesOf("a.csv")), sheets = readWorkbook(bytesOf("a.XLSX"));
  assert.deepEqual(rows.find((cells) => cells[6] === "n1.txt").toSpliced(1, 5).slice(0, 5), [
    money,
    "n1.txt",
    TEXTS[1],
    "2024-05",
    "2",
  ]);
  assert.deepEqual(Object.keys(sheets), [
    "Documents",
    "Topics",
    "By month",
    "Shares by month",
    "By stars",
    "Shares by stars",
    "Changes",
    "Findings",
    "Method",
  ]);
  assert.deepEqual(
    (await readParquet(bytesOf("a.parquet"))).map(({ id }) => id),
    rows.slice(1).map((cells) => cells[6]),
  );

  const inferred = await run(runInfer, `--model m ${JOINED} --export b.csv --export b.xlsx --report b.html`);
  assert.equal(inferred.stdout, mined.stdout.slice(mined.stdout.indexOf("# Topics by")), inferred.stderr);
  assert.match(inferred.stderr, /documents? \([\d.]+%\) fits? no topic\nChanges by month/);
  const withoutFit = (rows) => rows.map((cells) => cells.toSpliced(2, 1));
  assert.deepEqual(withoutFit(readSpreadsheetCsv(bytesOf("b.csv"))), withoutFit(rows));
  assert.equal(sheets.Topics.rows[0][2], "share");
  assert.deepEqual(readWorkbook(bytesOf("b.xlsx")).Topics.rows[0], sheets.Topics.rows[0].with(2, "mean share"));
  assert.match(folder.read("b.html"), /"groupings":\[\{"column":"month"/);
  const json = JSON.parse((await run(runInfer, `--model m ${JOINED} --json`)).stdout);
  assert.deepEqual(Object.keys(json), [
    "topics",
    "documents",
    "noTopic",
    "groupings",
    "effects",
    "diagnostics",
    "warnings",
  ]);
});

Deno.test("a wrong export or table is refused, and nothing is written", async () => {
  using folder = tempFolder(FILES);
  const before = folder.list();
  for (
    const [line, status, message] of [
      ["notes --export a.xls", 2, /--export is "a.xls", wanted a name that ends in .xlsx, .csv or .parquet/],
      ["blocks.json --export a.csv", 2, /--export needs documents or counts/],
      ["blocks.json --metadata notes/about.csv", 2, /--metadata is joined to documents/],
      ["notes --metadata notes/about.csv --export notes/about.csv", 1, /it is also an input/],
      ["notes --metadata none.csv --export a.csv", 1, /Cannot read none.csv/],
    ]
  ) {
    const { code, stderr } = await runMine(line.split(" "), { cwd: folder.path });
    assert.deepEqual([code, message.test(stderr), folder.list()], [status, true, before], stderr);
  }
});

Deno.test("the terminal marks shaky and new topics, and documents that no topic fits", async () => {
  const { topics, model } = await mine({ documents: TEXTS, topics: 3, backend: "cpu", include: ["model"] });
  assert.doesNotMatch(formatPlainTable(topics), /stable|shaky/);
  assert.deepEqual(formatShaky(topics), []);
  const checked = topics.map((topic, at) => ({ ...topic, stability: [0.5, 0.499, 1][at], isNew: at === 2 }));
  assert.match(
    formatPlainTable(checked),
    /share +docs +NPMI +stable.*\n0 .* 0\.50 (?:.*\n){3}1 .* 0\.49 .*\n.* shaky .*\n.*\n2 .* 1\.00 .*\n.* new [^]*A shaky topic/,
  );
  assert.equal(formatShaky(checked)[0], `Shaky topics: ${topics[1].name} (1)`);

  const documents = [
    "tax bank loan",
    "The cat solved seven quantum riddles before sunrise in a Peruvian monastery",
    "",
  ];
  const lines = [
    ...formatDocumentsTable(await inferTopics({ model, documents }, startJob(runtime), { keepsRows: true })),
  ]
    .join("");
  assert.match(
    lines,
    /^id +fit +topics\n1 +[01]\.\d\d +9\d% .*\n2 +0\.0\d +no topic fits; the nearest is .*\n3 +no text\n$/,
  );
});
