import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readInput } from "../../../mod.ts";
import { assertRefused, documentsIn, fileOf, listed, matrixIn } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";
import { between, fc, forAll } from "../../support/random.ts";

const ROWS = [
  ["id", "text", "year"],
  ["a", "cat, dog and a pet café", "2020"],
  ["b", "", "2021"],
  ["c", 'tax; the "bank"\nloan isn\'t due', "2022"],
];
const WANTED = ROWS.slice(1).map(([id, text, year]) => [id, text, { year }]);

function write(rows, delimiter = ",", quote = '"', always = false) {
  const cell = (text) =>
    always || [delimiter.trim() || delimiter, quote, "\n"].some((mark) => text.includes(mark))
      ? quote + text.replaceAll(quote, quote + quote) + quote
      : text;
  return rows.map((row) => `${row.map(cell).join(delimiter)}\n`).join("");
}
const CLEAN = write(ROWS);

Deno.test("a table reads the same however it was saved", async () => {
  const savings = {
    clean: CLEAN,
    windows: `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
    oldMac: CLEAN.replaceAll("\n", "\r"),
    noLastNewline: CLEAN.trimEnd(),
    semicolons: write(ROWS, ";"),
    tabs: write(ROWS, "\t"),
    bars: write(ROWS, "|"),
    padded: write(ROWS, ", ", '"', true),
    singleQuotes: write(ROWS, ";", "'"),
    allSingleQuotes: write(ROWS, ",", "'", true),
    separatorLine: `sep=;\n${write(ROWS, ";")}`,
    title: `Tickets\n\n${CLEAN}`,
    paddedTitle: `Comments,,\nExported,2024-01-01,\n,,\n${CLEAN}`,
    emptyRows: write([[""], ROWS[0], ["", "", ""], ROWS[1], [""], ROWS[2], ROWS[3], [""], [" "]]),
    trailingDelimiters: write(ROWS.map((row) => [...row, "", ""])),
    capitals: CLEAN.replace("id,text", " ID , Text "),
    otherNames: CLEAN.replace("id,text", "Ticket_ID,what happened"),
    reordered: write(ROWS.map((row) => row.toReversed())),
    joinedFiles: write(ROWS.slice(0, 2)) + "\uFEFF" + write([ROWS[0], ...ROWS.slice(2)]),
  };
  for (const [how, content] of Object.entries(savings)) {
    assert.deepEqual(await documentsIn("a.csv", content), WANTED, how);
  }
  for (const name of ["A.CSV", "export.txt", "Standard input"]) {
    assert.deepEqual(await documentsIn(name, savings.tabs), WANTED, name);
  }
  assert.deepEqual((await readInput(fileOf("a.csv", savings.title))).warnings.map(({ code }) => code), ["title-rows"]);
});

Deno.test("another encoding is refused by naming the option, and read with it", async () => {
  for (const [saved, encoding] of [["latin1", "windows-1252"], ["utf16le", "utf-16"]]) {
    await assertRefused("a.csv", Buffer.from(CLEAN, saved), /a.csv is not valid UTF-8.*`encoding`/);
    assert.deepEqual(await documentsIn("a.csv", Buffer.from(CLEAN, saved), { encoding }), WANTED);
  }
  await assertRefused("a.csv", Buffer.from("id,text\n", "utf16le"), /line 1: found a zero byte.*`encoding`/);
  await assertRefused("a.csv", CLEAN, /`encoding` is "klingon"/, { encoding: "klingon" });
});

Deno.test("any cells come back as they were written, in pieces of any size", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab é😀,;\t"\n'), maxLength: 30 });
  const sizes = fc.constantFrom(997, 2 ** 15, Infinity);
  return forAll(
    [fc.array(cell, { minLength: 1 }), fc.constantFrom(...",;\t"), between(1, 12_000), sizes],
    async (texts, delimiter, count, size) => {
      const rows = range(count, (at) => [`d${at}`, texts[at % texts.length]]);
      const content = write([["id", "text"], ...rows], delimiter).replaceAll("\n", "\r\n");
      const { request } = await readInput(fileOf("a.csv", content, size));
      assert.deepEqual(listed(request.documents), rows.map(([id, text]) => [id, text.trim()]));
      const line = content.split("\n").length;
      await assert.rejects(
        readInput(fileOf("a.csv", `${content}oops\n`, size)),
        new RegExp(`line ${line}: found 1 cell`),
      );
    },
    25,
  );
});

Deno.test("the text and id columns are found, and reported", async () => {
  const long = "the printer on the third floor jams whenever it rains", short = "printer jam";
  for (
    const [header, row, textColumn, idColumn] of [
      ["subject,description,customer_id,ticketId", (at) => `${short},${long},c1,T-${at}`, "description", "ticketId"],
      ["name,What did you think of our service?", (at) => `Ann Lee${at},${long}`, "What did you think of our service?"],
      [",notes", (at) => `${at},${long}`, "notes", "1"],
      ["category,x", () => `sport,${short}`, "x"],
      ["text,label", (at) => `${short},${at}`, "text"],
      ["标题,内容", () => "打印机,三楼的打印机每次下雨都会卡纸而且声音很大", "内容"],
      ["kind,notes", (at) => at === 1 ? "comment,thanks" : `bug,${long}`, "notes"],
    ]
  ) {
    const { source, request } = await readInput(fileOf("a.csv", [header, ...range(4, row)].join("\n")));
    assert.deepEqual([source.textColumn, source.idColumn, request.documents.length], [textColumn, idColumn, 4], header);
  }
});

Deno.test("columns can be named, numbered and joined", async () => {
  const table = "Key,Question,Answer\n1,why is it red,since it is hot\n2,why is it wet,since it has rained\n";
  await assertRefused("a.csv", table, /any of the columns "Question", "Answer"; set `textColumn`/);
  assert.deepEqual((await documentsIn("a.csv", table, { textColumn: "answer" }))[0], ["1", "since it is hot", {
    Question: "why is it red",
  }]);
  assert.deepEqual((await documentsIn("a.csv", table, { textColumn: "2", idColumn: "3" }))[0], [
    "since it is hot",
    "why is it red",
    { Key: "1" },
  ]);
  assert.match((await documentsIn("a.csv", table, { textColumn: "Question,Answer" }))[1][1], /wet[^]*rained/);
  assert.equal((await documentsIn("a.csv", `Asked,of,staff\n${table}`, { textColumn: "Answer" })).length, 2);
  await assertRefused("a.csv", table, /`textColumn` is "4", but a.csv has the columns "Key", "Question", "Answer"/, {
    textColumn: "4",
  });
});

Deno.test("a table with no header is never read as if it had one", async () => {
  for (
    const table of [
      "1,cat dog pet\n2,tax bank loan\n3,red green blue\n",
      "a,cat dog pet\nb,tax bank loan\nc,red green blue\n",
      "pets;'cat; dog'\nmoney;tax bank\npets;cat pet\n",
      "cat dog pet\ntax bank loan\nred green blue\n",
    ]
  ) {
    await assertRefused("a.csv", table, /line 1: .*looks like data.*`noHeader`/);
    if (/[,;]/.test(table)) await assertRefused("Standard input", table, /`noHeader`/);
    assert.equal((await documentsIn("a.csv", table, { noHeader: true })).length, 3);
  }
});

Deno.test("a single column keeps its commas and its empty rows, but not its title", async () => {
  assert.deepEqual(await documentsIn("a.csv", "Sales report\nPrinted today\n\ntext\ncat dog\n"), [["1", "cat dog"]]);
  assert.deepEqual(await documentsIn("a.csv", 'text\ncat, dog\n""\n"tax, bank"\nred, blue\n\n'), [
    ["1", "cat, dog"],
    ["2", ""],
    ["3", "tax, bank"],
    ["4", "red, blue"],
  ]);
});

Deno.test("a broken table is refused, naming the line", async () => {
  const start = 'id,text\n1,cat dog\n2,"two\nlines"\n';
  await assertRefused("a.csv", `${start}3,tax, bank\n`, /line 5: found 3 cells .* wanted 2.*needs quotes/);
  await assertRefused("a.csv", `${start}3,tax\nbank\n`, /line 6: found 1 cell/);
  await assertRefused("a.csv", `${start}3,"tax bank\n4,loan\n`, /line 5: found a " that is never closed/);
  const stray = 'id,text\n1,"Tax" is due\n2,cat dog\n', wanted = [["1", '"Tax" is due'], ["2", "cat dog"]];
  await assertRefused("a.csv", stray, /line 2: found text after a cell's closing ".*`quote` to none/);
  assert.deepEqual(await documentsIn("a.csv", stray, { quote: "none" }), wanted);
  assert.deepEqual(await documentsIn("a.tsv", stray.replaceAll(",", "\t")), wanted);
});

Deno.test("any name of a column is plain metadata", async () => {
  const [[, , metadata]] = await documentsIn("a.csv", "text,__proto__,tag,tag\ncat dog,x,y,z\n");
  assert.deepEqual(Object.entries(metadata), [["__proto__", "x"], ["tag", ["y", "z"]]]);
});

Deno.test("a co-occurrence matrix reads the same with or without names for its rows", async () => {
  const wanted = { cooccurrence: [[4, 1.5], [1.5, 3]], vocabulary: ["new york", "text"] };
  for (
    const table of [
      ",new york,text\nnew york,4,1.5\ntext,1.5,3\n",
      '"new york","text"\n"new york",4,1.5\n"text",1.5,3\n',
      "word;new york;text\nnew york;4;1,5\ntext;1,5;3\n",
      "Matrix,,\n\n,new york,text\ntext,15e-1,3\nnew york,4,1.5\n",
      ",new york,text,All\nnew york,4,1.5,5.5\ntext,1.5,3,4.5\nAll,5.5,4.5,10\n",
    ]
  ) assert.deepEqual(await matrixIn("q.csv", table), wanted, table);
  const bare = "new york,text\n4,1.5\n1.5,3\n";
  await assertRefused("q.csv", bare, /is 2 by 2.*`matrix` to counts or cooccurrence/);
  assert.deepEqual(await matrixIn("q.csv", bare, { matrix: "cooccurrence" }), wanted);
  await assertRefused("q.csv", bare, /line 2: found "1.5" in column 2, wanted a count/, { matrix: "counts" });
});

Deno.test("a table of counts keeps its ids, and loses its totals", async () => {
  const wanted = { counts: [[2, 0], [0, 1], [1, 1]], vocabulary: ["cat", "tax"], ids: ["a", "b", "c"] };
  for (
    const table of [
      "doc,cat,tax\na,2,0\nb,,1\nc,1.0,1\n",
      "cat,tax,doc\n2,0,a\n0,1,b\n1,1,c\n",
      "doc,cat,tax,All\na,2,0,2\nb,0,1,1\nc,1,1,2\nAll,3,2,5\n",
    ]
  ) assert.deepEqual(await matrixIn("c.csv", table), wanted, table);
  await assertRefused("c.csv", "2,0\n0,1\n1,1\n", /line 1: found numbers.*`noHeader`/);
  assert.deepEqual((await matrixIn("c.csv", "2,0\n0,1\n1,1\n", { noHeader: true })).counts, wanted.counts);
  await assertRefused("c.csv", "cat;tax\n1.000;2\n", /line 2: found "1.000" in column 1.*thousands/);
  await assertRefused("c.csv", "cat,tax\n1,2\n1,NaN\n3,4\n", /line 3: found "NaN" in column 2/);
  await assertRefused("c.csv", "cat,tax,cat\n1,2,3\n", /"cat" twice, in columns 1 and 3/);
});
