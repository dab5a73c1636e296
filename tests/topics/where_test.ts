// Which rows `where` keeps, and that every job then acts as if it had been given those alone.
import assert from "node:assert/strict";
import { rowsWhere } from "../../corpus/metadata/conditions.ts";
import { describeMethod, exportRows, infer, mine, teach, update } from "../../mod.ts";
import manifest from "../../package.json" with { type: "json" };
import { postJson, runInfer, runMine, tempFolder } from "../support/commands.ts";
import { readSpreadsheetCsv, readWorkbook } from "../support/exported.ts";
import { sentences } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { between, forAll, randoms, seeded } from "../support/random.ts";
import { documentsOf } from "../support/runtime.ts";
import { localService, serviceTest } from "../support/service.ts";

const OPTIONS = { topics: 3, backend: "cpu" };
const documents = sentences(seeded(1), 150).map((text, at) => ({
  text,
  metadata: { stars: 1 + at % 5, team: "ab"[at % 2] },
}));
const low = documents.filter(({ metadata }) => metadata.stars <= 2);

function kept(name, cells, conditions, warnings = []) {
  const rows = documentsOf(cells.map((cell) => ({ text: "", metadata: { [name]: cell } })));
  return rowsWhere(rows, [conditions].flat(), warnings);
}

Deno.test("values are compared whatever their case and spacing, in lists, and with commas of their own", () => {
  const cells = ["United", " delta ", "US  Airways", "", "Smith, John", ["Delta", "x"], "a=b"];
  for (
    const [condition, rows] of Object.entries({
      "air line=united": [0],
      " Air_Line == DELTA , us airways": [1, 2, 5],
      "air line!=delta": [0, 2, 3, 4, 6],
      "air line <> 'delta',x,united": [2, 3, 4, 6],
      "air line=": [3],
      "air line!=": [0, 1, 2, 4, 5, 6],
      "air line=smith, john": [4],
      'air line="Smith, John", United': [0, 4],
      "air line=a=b": [6],
    })
  ) assert.deepEqual(kept("Air line", cells, condition), rows, condition);
  assert.deepEqual(kept("age>40", ["yes", "no"], "age>40=no"), [1]);
  const warnings = [];
  assert.deepEqual(kept("x", cells, "x=United,Detla", warnings), [0]);
  assert.match(warnings[0].message, /no row has "Detla".*"United"/);
});

Deno.test("numbers are compared as numbers however they are written, and versions part by part", () => {
  const cells = ["1 star", "2,0", "2,5", "10", "n/a", "1.200,5"];
  for (
    const [condition, rows] of Object.entries({
      "x<=2": [0, 1],
      "x≥2,5": [2, 3, 5],
      "x=>2.5": [2, 3, 5],
      "x=2,5": [2],
      "x=1,10": [0, 3],
      "x=2.0": [1],
      "x!=2": [0, 2, 3, 4, 5],
      "x=": [4],
    })
  ) assert.deepEqual(kept("x", cells, condition), rows, condition);
  assert.deepEqual(kept("points", [1600, 1999, 2100], ["points>500", "points<2000.5"]), [0, 1]);
  assert.deepEqual(kept("app version", ["1.9", "1.10", "v2.0.1", "1.1"], "app version>=1.10"), [1, 2]);
  assert.deepEqual(kept("zip", ["02134", "2134"], "zip=02134"), [0]);
});

Deno.test("a date stands for its whole period, in any spelling, and agrees with plain comparisons", () =>
  forAll([randoms, between(1, 12)], (random, month) => {
    const days = range(40, (at) => new Date(Date.UTC(2025, at % 12, 13 + Math.floor(15 * random()))).toISOString());
    const asked = `2025-${String(month).padStart(2, "0")}`;
    const spellings = [(day) => day, (day) => `${day.slice(8, 10)}.${day.slice(5, 7)}.${day.slice(0, 4)} 9:15`];
    const tests = { "=": (day) => day === asked, ">=": (day) => day >= asked, "<=": (day) => day <= asked };
    for (const spell of spellings) {
      for (const [sign, holds] of Object.entries(tests)) {
        const wanted = range(40).filter((at) => holds(days[at].slice(0, 7)));
        assert.deepEqual(kept("date", days.map(spell), `date${sign}${asked}`), wanted);
      }
      assert.deepEqual(kept("date", days.map(spell), "date>31/1/2025").length, 36);
    }
  }, 12));

Deno.test("a condition that cannot be met or read says what there is", async () => {
  const dates = ["2025-01-05", "2025-02-20"];
  for (
    const [cells, condition, message] of [
      [["a", "b", "b"], "x=c", /"x=c", which no row meets.*"b", "a"/],
      [["a"], "y=c", /names "y".*"x"/],
      [[1, 5], "x>5", /runs from 1 to 5/],
      [[1, 3, 5], ["x<4", "x>3"], /none of the 2 rows.*runs from 1 to 3/],
      [[1, 5], "x>high", /wanted a number/],
      [["low", "high"], "x>low", /"low", "high"; wanted = or !=/],
      [dates, "x>=2025-03", /runs from 2025-01-05 to 2025-02-20/],
      [dates, "x>=2025-01-05 12:00", /no time of day/],
      [dates, "x>=01/02/2025", /wanted a date/],
      [["01/02/2025"], "x>2024", /"x:day-first" or "x:month-first"/],
      [["a"], "x=${Deno.exit(1)}", /no row meets/],
    ]
  ) assert.throws(() => kept("x", cells, condition), { message }, String(condition));
  assert.deepEqual(kept("x", ["01/02/2025", "01/03/2025"], "x:day-first<=02/02/2025"), [0]);
  await assert.rejects(mine({ documents, where: "stars" }), /`where` is "stars", wanted a column, then/);
  await assert.rejects(mine({ counts: [[1, 2]], where: "a=b" }), /`where` needs documents/);
  await assert.rejects(mine({ documents, unit: "team" }), /`unit` goes with `by`/);
  await assert.rejects(mine({ documents, by: "team", unit: "tema" }), /`unit` is "tema".*"team"/);
});

Deno.test("each job gives what it would for the chosen rows alone, which keep their positions as ids", async () => {
  const asked = { by: "team", include: ["documents", "model"], backend: "cpu" }, where = "stars<=2";
  const { model } = await mine({ documents: documents.filter((row) => !low.includes(row)), ...OPTIONS, ...asked });
  const positions = low.map((row) => String(documents.indexOf(row) + 1));
  for (
    const run of [
      (request) => mine({ ...request, ...asked, topics: 3 }),
      (request) => infer({ ...request, model, by: "team" }),
      (request) => update({ ...request, ...asked, model }),
      (request) => teach({ ...request, ...asked, model, split: [0] }),
    ]
  ) {
    const [chosen, alone] = [await run({ documents, where }), await run({ documents: low })];
    assert.deepEqual(chosen.groupings, alone.groupings);
    assert.deepEqual(chosen.documents, alone.documents.map((row, at) => ({ ...row, id: positions[at] })));
    assert.deepEqual(chosen.diagnostics.version, manifest.version);
    assert.deepEqual(chosen.diagnostics.settings.where, [where]);
  }
  const part = await mine({ documents, where, ...OPTIONS, include: ["model"] });
  assert.equal((await update({ documents, model: part.model, backend: "cpu" })).changes.known, low.length);
});

Deno.test("a joined column can choose rows, and an export has those rows whole, with the method", async () => {
  const metadata = documents.map((_, at) => ({ id: at + 1, shop: at < 60 ? "north" : "south" }));
  const request = { documents, metadata, where: ["shop=south", "team=a"] };
  const result = await mine({ ...request, ...OPTIONS, minDf: 2, by: "stars", unit: "shop", include: ["documents"] });
  const [, ...rows] = readSpreadsheetCsv((await exportRows(request, result, "csv")).bytes);
  const wanted = range(45, (at) => [String(61 + 2 * at), documents[60 + 2 * at].text, "south"]);
  assert.deepEqual(rows.map((cells) => [cells[6], cells[7], cells[10]]), wanted);

  const { paragraph, references } = describeMethod(result);
  const said = [`Kedge ${manifest.version}`, "3 topics", "shop=south and team=a", "minDf = 2", "rows of each shop"];
  for (const part of said) assert.ok(paragraph.includes(part), part);
  const cited = paragraph.match(/\([A-Z][^()]*, \d{4}\)/g).map((work) => /\w+/.exec(work)[0]);
  assert.deepEqual(references.map((work) => /\w+/.exec(work)[0]), cited.sort());
  const { Method } = readWorkbook((await exportRows(request, result, "xlsx")).bytes);
  assert.deepEqual(Method.rows.slice(1).flat(), [paragraph, ...references]);
});

Deno.test("the commands take several conditions, from a pipe too, and a wrong one is a wrong call", async () => {
  const table = `stars,text,team\n${
    documents.map(({ text, metadata: { stars, team } }) => `${stars},${text},${team}\n`).join("")
  }`;
  using folder = tempFolder({ "a.csv": table });
  const where = "--where stars<=2 --where team=b".split(" ");
  await runMine(["a.csv", ...where, ..."--topics 3 --save m --export e.csv".split(" ")], { cwd: folder.path });
  const wanted = table.split("\n").filter((line) => /^[12],.*b$/.test(line));
  assert.deepEqual(
    folder.read("e.csv").trim().split("\r\n").slice(1).map((line) => line.split(",").slice(6, 9).join()),
    wanted,
  );
  const { stdout } = await runInfer(["--model", "m", "-", ...where], { cwd: folder.path, stdin: table });
  assert.deepEqual(stdout.match(/^\d+/gm).slice(0, 3), ["2", "6", "12"]);
  const { code, stderr } = await runMine(["a.csv", "--where", "team=c"], { cwd: folder.path });
  assert.deepEqual([code, /--where has "team=c".*"a", "b"/.test(stderr)], [2, true]);
});

serviceTest("the service takes conditions and crossed columns in a query, where a + is a space", async () => {
  using service = localService();
  const query = "where=stars<=4&where=stars>1&by=team+stars&unit=team";
  const { groupings } = await (await service.request(`/v1/topics?${query}`, postJson({ documents, ...OPTIONS })))
    .json();
  const request = { documents, ...OPTIONS, where: ["stars<=4", "stars>1"], by: "team+stars", unit: "team" };
  assert.deepEqual(groupings, (await mine(request)).groupings);
  assert.deepEqual(groupings[0].values.map(({ value }) => value), [
    "a / 2",
    "a / 3",
    "a / 4",
    "b / 2",
    "b / 3",
    "b / 4",
  ]);
});
