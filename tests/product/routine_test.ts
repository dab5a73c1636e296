// The monthly routine, run as the manual has it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { loadModel } from "../../mod.ts";
import { ROOT, runProgram, tempFolder } from "../support/commands.ts";
import { readWorkbook } from "../support/exported.ts";
import { seeded } from "../support/random.ts";
import { documentsOn, shareOf } from "../support/subjects.ts";

const routineIn = (page) =>
  /```sh\n(.* mine .*\n.* edit .*\n.* update .*)\n```/.exec(Deno.readTextFileSync(join(ROOT, page)))?.[1];

function ticketsOn(seed, subjects, count) {
  const rows = documentsOn(seeded(seed), subjects, count)
    .map(({ text, metadata }, at) => `${seed}-${at},${text},${metadata.subject}\n`);
  return `id,body,subject\n${rows.join("")}`;
}

Deno.test("the three monthly commands name a topic, merge two, and find the month's new subject", async () => {
  const commands = routineIn("README.md");
  assert.equal(commands, routineIn("docs/updating.md"));
  using folder = tempFolder({
    "january.csv": ticketsOn(1, [0, 1, 2], 900),
    "february.csv": ticketsOn(2, [0, 1, 2, 3], 400),
  });
  const task = `"${Deno.execPath()}" task -q -c "${join(ROOT, "deno.json")}"`;
  const { code, stderr } = await runProgram("sh", ["-ec", commands.replaceAll("deno task", task)], {
    cwd: folder.path,
  });
  assert.equal(code, 0, stderr);

  const { names } = loadModel(Deno.readFileSync(join(folder.path, "tickets.kedge")));
  assert.deepEqual([names[0], names.length], ["Billing", 20]);
  assert.ok(stderr.includes(`New: ${names[19]} (topic 19)`), stderr);
  const { Documents, Topics } = readWorkbook(Deno.readFileSync(join(folder.path, "february.xlsx")));
  const listed = Topics.rows.slice(1, 21);
  assert.deepEqual(listed.map(([name]) => name).sort(), names.toSorted());
  assert.deepEqual(listed, listed.toSorted(([, a], [, b]) => b - a));
  const [header, ...rows] = Documents.rows;
  assert.deepEqual([header.slice(0, 9), rows.length], [[
    "topic",
    "share",
    "confidence",
    "fit",
    "other_topics",
    "evidence",
    "id",
    "body",
    "subject",
  ], 400]);
  assert.ok(shareOf(rows, (cells) => (cells[0] === names[19]) === (cells[8] === 3)) > 0.95);
});
