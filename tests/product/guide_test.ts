// The guide, followed from its first command to its last.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT, runProgram, tempFolder } from "../support/commands.ts";
import { readWorkbook } from "../support/exported.ts";
import { seeded } from "../support/random.ts";
import { documentsOn, NAMES, shareOf } from "../support/subjects.ts";

const GUIDE = Deno.readTextFileSync(join(ROOT, "docs/guide.md"));
const HEADER = ["date", "airline", "text"];
const NEW_SUBJECT = 4;

/** Only the airline North gets messages on subject 0. */
function messagesOf(month, subjects, count) {
  const random = seeded(month);
  return documentsOn(random, subjects, count).map(({ text, metadata: { subject } }) => [
    `2025-0${month}-${10 + Math.floor(18 * random())}`,
    subject === 0 || random() < 0.3 ? "North" : "South",
    text,
  ]);
}

const csvOf = (rows) => [HEADER, ...rows].map((cells) => `${cells.join(",")}\n`).join("");
const subjectIn = (text) => NAMES.findIndex((name) => text.includes(name));

Deno.test("the guide's commands lead from an export to a workbook, and on to the next month's", async () => {
  const january = messagesOf(1, [0, 1, 2, 3], 600);
  const february = messagesOf(2, [0, 1, 2, 3, NEW_SUBJECT], 400);
  using folder = tempFolder({ "january.csv": csvOf(january), "february.csv": csvOf([...january, ...february]) });
  const commands = [...GUIDE.matchAll(/```sh\n([^]*?)```/g)].map(([, block]) => block).join("");
  const task = `"${Deno.execPath()}" task -q -c "${join(ROOT, "deno.json")}"`;
  // The person calls every tag right.
  const checking = "--review review.csv; sed -E 's/,(random|doubtful),/&ok/' review.csv > checked.csv";
  const script = commands.replaceAll("deno task", task).replace("--review review.csv", checking);
  const { code, stdout, stderr } = await runProgram("sh", ["-ec", script], {
    cwd: folder.path,
  });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /100% of the tags are right \(96% to 100%\), going by 100 checked rows/);
  assert.match(stderr, /Learned 200 labels/);
  const open = (name) => readWorkbook(Deno.readFileSync(join(folder.path, name)));
  const namesIn = ({ Topics }) => Topics.rows.slice(1).map(([name]) => name).filter((name) => name !== "(no topic)");

  const tagged = open("tagged.xlsx");
  const sheets = [...GUIDE.matchAll(/^\| (\w[\w ]*?) +\|/gm)].map(([, name]) => name).slice(1);
  assert.deepEqual(Object.keys(tagged), sheets);
  const names = namesIn(tagged);
  assert.equal(names.length, 11);
  const [header, ...rows] = tagged.Documents.rows;
  assert.deepEqual(header.slice(0, 9), ["topic", "share", "confidence", "fit", "other_topics", "evidence", ...HEADER]);
  assert.deepEqual(rows.map((cells) => cells.slice(6, 9)), january);
  assert.ok(shareOf(rows, ([topic]) => names.includes(topic)) > 0.9);
  for (const name of ["Delays", "Phone support"]) assert.ok(rows.some(([topic]) => topic === name), name);

  const northsOwn = rows.filter((cells) => subjectIn(cells[8]) === 0).map(([topic]) => topic);
  const isFound = ([topic, comparison, finding]) =>
    northsOwn.includes(topic) && finding === (/: North/.test(comparison) ? "more" : "less");
  assert.ok(tagged.Findings.rows.some(isFound), JSON.stringify(tagged.Findings.rows));

  const updated = open("february.xlsx");
  const added = namesIn(updated).filter((name) => !names.includes(name));
  assert.deepEqual([added.length, namesIn(updated).length], [1, 12]);
  const later = updated.Documents.rows.slice(1);
  assert.equal(later.length, january.length + february.length);
  assert.ok(shareOf(later, (cells) => (cells[0] === added[0]) === (subjectIn(cells[8]) === NEW_SUBJECT)) > 0.98);
});
