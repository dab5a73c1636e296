import assert from "node:assert/strict";
import { join } from "node:path";
import { runMine, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

Deno.test("the report and the model of 100,000 rows under 40 long headers follow the input's size", async () => {
  const header = range(40, (at) => `Statement ${at}: `.padEnd(120, "the staff were kind "));
  const rows = sentences(seeded(1), 100_000).map((text, row) => `${text},${range(40, (at) => 1 + (row + at) % 5)}\n`);
  const table = `text,${header}\n${rows.join("")}`;
  using folder = tempFolder({ "a.csv": table });
  const flags = ["--topics", "3", "--backend", "cpu", "--report", "a.html", "--save", "a.kedge"];
  const { code, stderr } = await runMine(["a.csv", ...flags], { cwd: folder.path });
  assert.equal(code, 0, stderr);
  const [report, model] = ["a.html", "a.kedge"].map((name) => Deno.statSync(join(folder.path, name)).size);
  // The report lists every row, so it cannot be smaller than the rows' ratings.
  assert.ok(report > 8e6 && report < 3 * table.length && model < 1e6, `${table.length} gave ${report} and ${model}`);
});
