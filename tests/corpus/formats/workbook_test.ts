import assert from "node:assert/strict";
import { readInput } from "../../../mod.ts";
import { assertRefused, documentsIn, fileOf, listed, matrixIn } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";
import { messagesOf, rowsOf, sample, workbookOf } from "./saving.ts";

const text = (value, more = "") => `<c t="inlineStr"${more}><is><t>${value}</t></is></c>`;
const HEADER = `<row>${text("text")}${text("value")}</row>`;
const valuesIn = async (cells, parts, settings) => {
  const rows = cells.map((cell) => `<row>${text("cat dog")}${cell}</row>`).join("");
  return (await documentsIn("a.xlsx", workbookOf({ a: HEADER + rows }, parts, settings))).map(([, , { value }]) =>
    value
  );
};

Deno.test("sheets with one header are one table, under a title and merged headings, with dates and formulas", async () => {
  const found = await readInput(fileOf("a.xlsx", sample("months.xlsx")));
  assert.deepEqual(
    listed(found.request.documents),
    ["Jan", "Feb"].flatMap((sheet, at) => {
      const [month, team] = [`2024-0${at + 1}`, "pets"];
      return [
        [`${sheet}1`, "cat dog vet", {
          team,
          opened: `${month}-13T09:30:00`,
          zip: "01234",
          double: "0.3",
          took: "01:05:00",
          sheet,
        }],
        [`${sheet}2`, "kitten leash\ncollar", {
          team,
          opened: `${month}-14`,
          zip: "98765",
          double: "true",
          took: "",
          sheet,
        }],
      ];
    }),
  );
  assert.deepEqual(rowsOf(found.request.documents).slice(0, 3), [
    ["", "id", "team", "opened", "zip", "double", "took", "text", "sheet"],
    [null, "Jan1", "pets", new Date("2024-01-13T09:30Z"), "01234", 0.3, "01:05:00", "cat dog vet", "Jan"],
    [null, "Jan2", "pets", new Date("2024-01-14"), "98765", true, null, "kitten leash\ncollar", "Jan"],
  ]);
  assert.deepEqual(found.source.sheets, ["Jan", "Feb"]);
  assert.match(messagesOf(found), /passed over 1 sheet \("About"\)[^]*\(sheet "Jan"\): took row 4 as the header/);
});

Deno.test("a sheet is chosen by its name or its number, and a hidden one only by name", async () => {
  const sheetsOf = async (sheet) => (await readInput(fileOf("a.xlsx", sample("months.xlsx")), { sheet })).source.sheets;
  assert.deepEqual([await sheetsOf("feb"), await sheetsOf("2"), await sheetsOf("3, Jan"), await sheetsOf("Old")], [
    ["Feb"],
    ["Jan"],
    ["Feb", "Jan"],
    ["Old"],
  ]);
  await assert.rejects(sheetsOf("4"), /`sheet` is "4", but a.xlsx has the sheets "About", "Jan", "Feb", "Old"/);
  await assertRefused("a.csv", "text\ncat dog\n", /`sheet` does not apply/, { sheet: "1" });
});

Deno.test("two sheets of different tables with as much text are not guessed between", async () => {
  const rows = (count) => range(count, (at) => [at, "the cat and the dog"]);
  const book = (count) =>
    workbookOf({ Empty: [], Calls: [["call", "comment"], ...rows(300)], Mail: [["mail", "body"], ...rows(count)] });
  await assertRefused("a.xlsx", book(400), /any of the sheets "Mail", "Calls"; set `sheet`/);
  assert.deepEqual((await readInput(fileOf("a.xlsx", book(9000)))).source.sheets, ["Mail"]);
  assert.deepEqual((await readInput(fileOf("a.xlsx", book(400)), { textColumn: "comment" })).source.sheets, ["Calls"]);
  await assertRefused("a.xlsx", workbookOf({ a: [], b: [] }), /a.xlsx has nothing in its cells/);
});

Deno.test("a number is a date only by its format, in either of Excel's calendars", async () => {
  const codes = ["d/m/yy;@", "[$-409]mmm", "0.0 &quot;days&quot;", "[Red]0\\d", "[h]:mm", "General", "0.00E+00"];
  const styles =
    `<s><numFmts>${
      codes.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode="${code}"/>`).join("")
    }</numFmts>` +
    `<cellStyleXfs><xf numFmtId="0"/></cellStyleXfs><cellXfs>${
      [14, ...range(7, (at) => 164 + at)].map((id) => `<xf numFmtId="${id}"/>`).join("")
    }</cellXfs></s>`;
  const cells = range(8, (style) => `<c s="${style}"><v>45304.25</v></c>`),
    date = "2024-01-13T06:00:00",
    number = "45304.25";
  assert.deepEqual(await valuesIn(cells, { styles }), [
    date,
    date,
    date,
    number,
    number,
    "1087302:00:00",
    number,
    number,
  ]);
  assert.deepEqual(await valuesIn([cells[0]], { styles }, '<workbookPr date1904="1"/>'), ["2028-01-14T06:00:00"]);
  assert.deepEqual(await valuesIn(["<c><v>59</v></c>", "<c><v>61</v></c>"], { styles }), ["1900-02-28", "1900-03-01"]);
});

Deno.test("every kind of cell reads as a spreadsheet shows it", async () => {
  const sharedStrings =
    "<sst><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウ</t></rPh></si><si><t>a_x000D_\nb _x005F_x0041_ &#128512;&amp;</t></si></sst>";
  const cells = {
    '<c t="s"><v>0</v></c>': "東京",
    '<c t="s"><v>1</v></c>': "a\nb _x0041_ 😀&",
    '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>': "#DIV/0!",
    '<c t="d"><v>2024-01-13T09:30:00</v></c>': "2024-01-13T09:30:00",
    "<c><v>1234567890123456789</v></c>": "1234567890123456789",
    "<c><v>0.30000000000000004</v></c>": "0.3",
    '<c r="C9"><v>1</v></c>': "",
  };
  assert.deepEqual(await valuesIn(Object.keys(cells), { sharedStrings }), Object.values(cells));
  const bare = workbookOf({ a: `${HEADER}<row>${text("cat dog")}<c r="B2"><f>1+1</f><v/></c></row>` });
  assert.match(messagesOf(await readInput(fileOf("a.xlsx", bare))), /1 formula with no saved value, the first in B2/);
});

Deno.test("a sheet follows the rules of every table", async () => {
  const single = `<row r="2">${text("text", ' r="C2"')}</row>` +
    [3, 5].map((row) => `<row r="${row}">${text("cat dog", ` r="C${row}"`)}</row>`).join("");
  assert.deepEqual(await documentsIn("a.xlsx", workbookOf({ a: single })), [["1", "cat dog"], ["2", ""], [
    "3",
    "cat dog",
  ]]);
  assert.deepEqual(
    await matrixIn("a.xlsx", workbookOf({ a: [["doc", "cat", "tax"], ["a", 2], ["b", 0, 1], ["c", 1, 1]] })),
    {
      counts: [[2, 0], [0, 1], [1, 1]],
      vocabulary: ["cat", "tax"],
      ids: ["a", "b", "c"],
    },
  );
  const headless = workbookOf({ a: range(3, (at) => [at, "the cat and the dog"]) });
  await assertRefused("a.xlsx", headless, /a.xlsx, row 1: .*looks like data.*`noHeader`/);
});

Deno.test("the limits on inflating and nesting hold inside a workbook", async () => {
  const refused = (book, message) => assert.rejects(readInput(fileOf("a.xlsx", book)), { code: "too-large", message });
  await refused(workbookOf({ a: " ".repeat(7e7) }), /inflates to more than the limit of 250 times/);
  await refused(workbookOf({ a: "<a>".repeat(2000) }), /nested deeper than the limit of 1000/);
  const sharedStrings = `<sst><si><t>${"cat ".repeat(2e5)}</t></si></sst>`;
  await refused(
    workbookOf({ a: HEADER + '<row><c t="s"><v>0</v></c></row>'.repeat(1e4) }, { sharedStrings }),
    /inflates/,
  );
  await refused(workbookOf({ a: `${HEADER}<row r="99999999999">${text("cat")}</row>` }), /rows/);
});

Deno.test("an inline string that also has a value is read once, and hidden rows are told of", async () => {
  const rows = `<row><c t="inlineStr"><v>cat dog</v><is><t>cat dog</t></is></c></row><row hidden="1">${
    text("tax bank")
  }</row>`;
  const found = await readInput(fileOf("a.xlsx", workbookOf({ a: HEADER + rows })));
  assert.deepEqual(found.request.documents.excerpts, ["cat dog", "tax bank"]);
  assert.match(messagesOf(found), /has 1 hidden row, from row 3, and hidden rows are read too/);
});
