import assert from "node:assert/strict";
import { readInput } from "../../../mod.ts";
import { assertRefused, documentsIn, fileOf, sentences } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";
import { seeded } from "../../support/random.ts";
import { folderOf, messagesOf, rowsOf, textsOf, writeCsv } from "./saving.ts";

const [SHORT, LONG] = [sentences(seeded(1), 300, 6), sentences(seeded(2), 300, 25)];
const nameOf = (at) => `Ann ${[...String(at)].map((digit) => "bcdfghjklm"[digit]).join("a")}`;
const REPLY =
  "thank you for writing to us, we are sorry to hear it and will look into the matter with our whole team " +
  "as soon as we can, so please tell us which phone you have and when it last happened";
const tableOf = (header, row, count = 300) => writeCsv([header, ...range(count, (at) => row(at).map(String))]);
const read = (content, options) => readInput(fileOf("a.csv", content), options);
const chosenIn = async (...table) => (await read(tableOf(...table))).source.textColumn;
const jsonl = (record) => range(300, (at) => JSON.stringify(record(at))).join("\n");

Deno.test("varied prose is the text, and not longer standard replies, whatever the columns are called", async () => {
  for (const header of [["content", "replyContent"], ["Bewertung", "Antwort"]]) {
    assert.equal(await chosenIn(header, (at) => [SHORT[at], `Hello Ann, ${REPLY} ${at}`]), header[0]);
    assert.equal(await chosenIn(header, (at) => [SHORT[at], `Hello ${nameOf(at)}, ${REPLY}`]), header[0]);
  }
  assert.equal(await chosenIn(["review", "owner_response"], (at) => [SHORT[at], LONG[at]]), "review");
  const link = (at) => `https://example.org/${LONG[at].replaceAll(" ", "-")}`;
  assert.equal(await chosenIn(["where", "what"], (at) => [link(at), SHORT[at]]), "what");
});

Deno.test("a few comments are the text, and not a rating or a name that every row has", async () => {
  const rating = (at) => ["Very satisfied with it", "Neither satisfied nor dissatisfied"][at % 2];
  const header = ["Who", "How was it?", "Anything else?"];
  for (const isAnswered of [(at) => at % 20 === 19, (at) => at > 800]) {
    const row = (at) => [nameOf(at), rating(at), isAnswered(at) ? LONG[at % 300] : ""];
    assert.equal(await chosenIn(header, row, 900), "Anything else?");
  }
  assert.equal(await chosenIn(["age", "stars", "why"], (at) => [at % 70, at % 5, at > 250 ? LONG[at] : ""]), "why");
});

Deno.test("a table with only ratings or replies is asked about", async () => {
  const message = /has only replies, names or categories/;
  await assertRefused("a.csv", tableOf(["How?", "Why?"], (at) => [["Very good", "Not good"][at % 2], ""]), message);
  await assertRefused("a.csv", tableOf(["content", "reply"], (at) => ["", LONG[at]]), message);
});

Deno.test("two columns of prose are asked about, also where the second starts after the sample", async () => {
  const both = tableOf(["Likes", "Dislikes"], (at) => [LONG[at], LONG[299 - at]]);
  await assertRefused("a.csv", both, /any of the columns "Likes", "Dislikes"/);
  const streets = tableOf(["Street", "Q9"], (at) => [`${nameOf(at)} Road ${nameOf(at + 1)}`, at % 60 ? "" : LONG[at]]);
  await assertRefused("a.csv", streets, /any of the columns "Street", "Q9"/);
  const late = (at) => ({ rating: SHORT[at % 20], why: at > 20_500 ? LONG[at % 300] : "" });
  const message = /first in one and later in another of the columns "rating", "why"; set `textColumn`/;
  await assertRefused("a.csv", tableOf(["rating", "why"], (at) => Object.values(late(at)), 22_000), message);
  await assertRefused("a.jsonl", range(22_000, (at) => JSON.stringify(late(at))).join("\n"), message);
  assert.equal(await chosenIn(["rating", "why"], (at) => [late(at).rating, LONG[at % 300]], 22_000), "why");
});

Deno.test("a title is joined to its body, which may be gone, but a title that rows share is not", async () => {
  const body = (at) => ["[removed]", LONG[at], "", "[deleted]"][at % 4];
  const { request, source } = await readInput(
    fileOf("a.jsonl", jsonl((at) => ({ title: SHORT[at], selftext: body(at) }))),
  );
  assert.equal(source.textColumn, "title,selftext");
  assert.deepEqual(textsOf(request.documents).slice(0, 3), [SHORT[0], `${SHORT[1]}\n. ${LONG[1]}`, SHORT[2]]);
  assert.deepEqual(rowsOf(request.documents).slice(1), range(300, (at) => [SHORT[at], body(at)]));
  for (const header of [["Summary", "Description"], ["title", "text"], ["title", "summary"], ["Betreff", "Inhalt"]]) {
    assert.equal(await chosenIn(header, (at) => [SHORT[at], LONG[at]]), header.join());
  }
  assert.equal(await chosenIn(["title", "text"], (at) => [SHORT[at % 9], LONG[at]]), "text");
  assert.equal(await chosenIn(["title", "text"], (at) => [`Annual speech ${at}`, LONG[at]]), "text");
  assert.equal(await chosenIn(["product_title", "review"], (at) => [SHORT[at], LONG[at]]), "review");
  const issue = (at) => [SHORT[at], LONG[at], LONG[299 - at], SHORT[299 - at]];
  assert.equal(await chosenIn(["Summary", "Description", "Comment", "Comment"], issue), "Summary,Description");
  assert.equal(await chosenIn(["headline", "by"], (at) => [SHORT[at], nameOf(at)]), "headline");
});

Deno.test("a text inside an object is found, and can be named", async () => {
  const issues = jsonl((at) => ({ key: `K-${at}`, fields: { summary: SHORT[at], description: LONG[at] } }));
  assert.equal((await documentsIn("a.jsonl", issues))[4][1], `${SHORT[4]}\n. ${LONG[4]}`);
  assert.equal((await documentsIn("a.jsonl", issues, { textColumn: "fields.summary" }))[4][1], SHORT[4]);
  const posts = jsonl((at) => ({ full_text: SHORT[at], quoted: { full_text: LONG[at] } }));
  assert.equal((await documentsIn("a.jsonl", posts))[4][1], SHORT[4]);
});

Deno.test("a repeated heading is one column of lists, or one text, and each row is kept as it was", async () => {
  const rows = [["Labels", "Comment", "Labels", "Comment"], ["a", SHORT[0], "b", SHORT[1]], ["", SHORT[2], "b", ""]];
  const { documents } = (await read(writeCsv(rows))).request;
  assert.deepEqual(documents.metadata, [{ Labels: ["a", "b"] }, { Labels: ["b"] }]);
  assert.deepEqual(textsOf(documents), [`${SHORT[0]}\n. ${SHORT[1]}`, SHORT[2]]);
  assert.deepEqual(rowsOf(documents), rows);
  assert.deepEqual(
    textsOf((await read(writeCsv(rows), { textColumn: "comment" })).request.documents),
    textsOf(documents),
  );
});

Deno.test("a survey's second row of headings is part of the header, and names its choices", async () => {
  for (const [closed, open] of [["Response", "Open-Ended Response"], ["Réponse", "Réponse ouverte"]]) {
    const found = await read(writeCsv([
      ["Respondent ID", "How was it?", "Why?", "Which pets?", ""],
      ["", closed, open, "Cat", "Dog"],
      ...range(12, (at) => [`11${at}`, "Good", LONG[at], "", "Dog"]),
    ]));
    assert.deepEqual(textsOf(found.request.documents), LONG.slice(0, 12));
    assert.deepEqual(found.request.documents.metadata[0], {
      "How was it?": "Good",
      "Which pets?": "",
      "Which pets? Dog": "Dog",
    });
    assert.match(messagesOf(found), /passed over line 2, as more of the header/);
  }
});

Deno.test("a stray quote that swallows rows is refused by its line, and a cell of many lines is not", async () => {
  const text = (at) => at === 20 ? `"${SHORT[at]}` : at === 220 ? `${SHORT[at]} 12"` : SHORT[at];
  for (
    const [header, row] of [
      ["id,text", (at) => `${at},${text(at)}`],
      ["text,team", (at) => `${text(at)},${["IT", "Front desk"][at % 2]}`],
      ["day\ttext\tstars", (at) => `2025-01-${1 + at % 28}\t${text(at)}\t${at % 5}`],
      ["text", text],
    ]
  ) {
    const content = [header, ...range(300, row)].join("\n");
    await assertRefused("a.csv", content, /line 22: found a " that opens a cell and is closed only on line 222/);
    assert.equal((await documentsIn("a.csv", content, { quote: "none" })).length, 300);
    assert.equal((await documentsIn("a.csv", content, { quote: '"' })).length, 100);
  }
  const notes = tableOf(
    ["who", "text", "tag"],
    (at) => ["Ann", at % 9 ? SHORT[at] : "Hi,\nThanks,\nRegards,\nred,blue,", ""],
  );
  assert.equal((await documentsIn("a.csv", notes)).length, 300);
  const letter = range(30, (at) => `${at}, ${SHORT[at]}, and so on`).join("\n");
  assert.equal(
    (await documentsIn("a.csv", tableOf(["id", "text"], (at) => [at, at === 5 ? letter : SHORT[at]]))).length,
    300,
  );
  assert.equal((await documentsIn("a.csv", tableOf(["text"], (at) => [at % 9 ? SHORT[at] : letter]))).length, 300);
});

Deno.test("lines that share tags or times are refused, unless the user asks for lines", async () => {
  for (
    const [what, entry] of [
      ["time", (at) => `2025-01-06T10:00:${10 + at} worker ${SHORT[at]}`],
      ["time", (at) => `[10:${10 + at}] <ann> ${SHORT[at]}`],
      ["time", (at) => `Ann Lee  0:${10 + at}\n${SHORT[at]}\n`],
      ["tag", (at) => `%0 Journal Article\n%T ${SHORT[at]}\n%X ${LONG[at]}\n`],
      ["tag", (at) => `PT J\nTI ${SHORT[at]}\n   and more\nAB ${LONG[at]}\nER\n`],
      ["tag", (at) => `@article{a${at},\n  title = {${SHORT[at]}},\n  year = {2020}\n}`],
      ["tag", (at) => `<review>\n  <body>${SHORT[at]}</body>\n</review>`],
      ["tag", (at) => `${["Agent", "Customer"][at % 2]}: ${SHORT[at]}`],
    ]
  ) {
    const content = range(40, entry).join("\n");
    await assertRefused("a.txt", content, new RegExp(`a.txt, line [12]: found .* a ${what} on .*\`inputFormat\``));
    assert.ok((await documentsIn("a.txt", content, { inputFormat: "lines" })).length >= 40);
  }
  for (
    const line of [
      (at) => `${at % 12 ? "RT" : "OK"} ${SHORT[at]}`,
      (at) => `${at}. ${SHORT[at]}`,
      (at) => `We met at 10:${10 + at}`,
    ]
  ) {
    assert.equal((await documentsIn("a.txt", range(40, line).join("\n"))).length, 40);
  }
});

Deno.test("a folder is read for its table beside notes, and for its texts beside a list of them", async () => {
  const sized = (files) => ({ name: "in", files: Object.entries(files).map(([name, text]) => new File([text], name)) });
  const table = tableOf(["text"], (at) => [SHORT[at]]);
  for (
    const [folder, format] of [
      [folderOf("in", { "a.csv": table, "notes.txt": "Exported on Monday" }), "csv"],
      [sized({ "a.csv": table, "notes.txt": "Exported on Monday", "more.md": "Ask the desk" }), "csv"],
      [sized({ "list.csv": "file,year\nbook.txt,1900", "book.txt": LONG.join(" ") }), "text"],
      [sized({ "list.csv": table, ...Object.fromEntries(range(20, (at) => [`${at}.txt`, SHORT[at]])) }), "text"],
    ]
  ) {
    const found = await readInput(folder);
    assert.equal(found.source.format, format);
    assert.match(messagesOf(found), /Passed over/);
  }
});
