// How a column is sorted into groups and periods.
import assert from "node:assert/strict";
import { findGroupings } from "../../topics/ask/groups/grouping.ts";
import { range } from "../support/numbers.ts";
import { documentsOf } from "../support/runtime.ts";

/** Each document's groups, with + between them, and the rest of what was found. */
function sorted(records, by) {
  const warnings = [];
  const documents = documentsOf(records.map((metadata, at) => ({ id: `d${at + 1}`, text: "cat", metadata })));
  const [{ groups, groupsOf, period, column }] = findGroupings(documents, [by], warnings);
  const each = records.map((_, document) => groupsOf(document).map((group) => groups[group].value).join("+"));
  const codes = warnings.map(({ code }) => code), names = groups.map(({ value }) => value);
  return { each, names, groups, period, column, codes, notes: warnings.map(({ message }) => message).join("\n") };
}
const column = (values, by = "when") => sorted(values.map((value) => ({ [by.split(":")[0]]: value })), by);
const refused = (values, by, code, message) => assert.throws(() => column(values, by), { code, message });
const daysFrom = (start, count, step = 1) =>
  range(count, (at) => new Date(Date.parse(start) + Math.floor(at * step) * 864e5).toISOString().slice(0, 10));

Deno.test("a day is read however it is written, and is the day written whatever its zone", () => {
  const spellings = `2024-01-02|2024-1-2|2024/01/02|2024.01.02|2024. 1. 2.|20240102|20240102.0|20240102T233000Z|
    20240102233000|2024-01-02T23:30:00-05:00|2024-01-02T00:30:00.123+0900|2024-01-02 23:30|2024-01-02 11:30:00 PM|
    2024-01-02 23:30:00 UTC|2024-01-02 23:30:00+00|2024-01-02 23:30:00 -0500 EST|2024-01-02Z|2024-01-02+01:00|
    2024-01-02T23:30+01:00[Europe/Paris]|2 Jan 2024|02-JAN-24|02Jan2024|2nd January 2024|the 2nd of January, 2024|
    January 2, 2024|Jan. 2nd, 2024 at 3pm|Tuesday, January 2, 2024 3:04 p.m.|Tue, 02 Jan 2024 23:30:00 GMT|
    Tue Jan 02 23:30:00 +0000 2024|Tue Jan  2 23:30:00 CET 2024|02/Jan/2024|2024-Jan-02|2. Januar 2024|2 janv. 2024|
    Tue Jan 02 2024 23:30:00 GMT+0100 (Central European Standard Time)|Dienstag, 2. Januar 2024 um 14:00 Uhr|
    2 de enero de 2024|2 января 2024 г.|2024年1月2日|2024년 1월 2일|２０２４－０１－０２|2024‑01‑02|'2024-01-02|="2024-01-02"`;
  for (const value of [...spellings.split("|"), 20240102, new Date("2024-01-02T12:00Z")]) {
    const { each, codes } = column([value], "when:day");
    assert.deepEqual([each, codes], [["2024-01-02"], []], String(value));
  }
});

Deno.test("weeks, months, quarters and years keep their own length", () => {
  const spellings = {
    "2020-W53": ["2020-W53", "2020W53"],
    "2024-03": ["2024-03", "2024/3", "03/2024", "3-2024", "March 2024", "Mar, 2024", "März 2024", "2024年3月"],
    "2024-Q2": ["2024 Q2", "2024-Q2", "2024q2", "Q2 2024", "Q2/24", "2Q24"],
    "2020": [2020, "2020", " 2020 ", "2020.0", "2020,00", "2020年"],
  };
  for (const [name, values] of Object.entries(spellings)) {
    const { names, codes, period } = column(values);
    assert.deepEqual([names, codes, period !== null], [[name], [], true]);
  }
  assert.deepEqual(column(["2021-01-03", "2021-01-04", "2024-12-30"], "when:week").groups, [
    { value: "2020-W53", start: "2020-12-28", end: "2021-01-03" },
    { value: "2021-W01", start: "2021-01-04", end: "2021-01-10" },
    { value: "2025-W01", start: "2024-12-30", end: "2025-01-05" },
  ]);
  assert.deepEqual(column(["2024-02-10"], "when:month").groups[0].end, "2024-02-29");
  assert.deepEqual(column(["1799-12-31", "1800-01-01"], "when:decade").each, ["1790s", "1800s"]);
});

Deno.test("one value anywhere in the column settles the order of day and month", () => {
  for (const mark of "/.-") {
    const read = (...values) => column(values.map((value) => value.replaceAll("/", mark)), "when:day").each;
    assert.deepEqual(read("01/02/2024", "13/02/2024 10:00"), ["2024-02-01", "2024-02-13"]);
    assert.deepEqual(read("1/2/24", "2/13/24 9:05 AM"), ["2024-01-02", "2024-02-13"]);
    assert.deepEqual(read("01/02/24", "13/02/24", "28/03/24"), ["2024-02-01", "2024-02-13", "2024-03-28"]);
    assert.deepEqual(read("99/01/02", "98/12/11"), ["1999-01-02", "1998-12-11"]);
    assert.deepEqual(read("3/3/2024", "2024/01/02"), ["2024-03-03", "2024-01-02"]);
  }
});

Deno.test("an order that nothing shows, or that two values contradict, is asked about", () => {
  const advice =
    /"1\/2\/24" in document "d2", which could be 2024-02-01 or 2024-01-02.*"when:day-first" or "when:month-first"/;
  refused(["3/3/24", "1/2/24", "2024-01-13"], "when", "ambiguous-input", advice);
  refused(["02.01.2024"], "when", "ambiguous-input", /"02.01.2024" in document "d1"/);
  refused(["24/01/15", "24/02/19"], "when", "ambiguous-input", /2015-01-24 or 2024-01-15.*"when:year-first"/);
  refused(
    ["1/2/24", "13/1/24", "1/13/24"],
    "when",
    "ambiguous-input",
    /"13\/1\/24" in document "d2" and "1\/13\/24" in document "d3".*2024-01-31/,
  );
  refused(["1/2/24", "13/1/24"], "when:month-first", "ambiguous-input", /"13\/1\/24" in document "d2"/);
  refused(["01/02/24", "13/02/24", "30/02/24"], "when", "ambiguous-input", /"30\/02\/24" in document "d3"/);
  const read = (order) => column(["01/02/03"], `when:${order}:day`).each[0];
  assert.deepEqual(["day-first", "month-first", "year-first"].map(read), ["2003-02-01", "2003-01-02", "2001-02-03"]);
});

Deno.test("what had to be assumed is said, and bare numbers are dates only where the name says so", () => {
  for (const value of [45293, "45293.75", 1704153600, "1704153600000", 1704153600e9]) {
    const { each, notes } = column([value], "created_at");
    assert.deepEqual(each, ["2024-01-02"]);
    assert.match(notes, /(spreadsheet|Unix).* is 2024-01-02/);
    assert.equal(column([value], "size").period, null);
  }
  assert.deepEqual(column([202401, 202312], "month").names, ["2023-12", "2024-01"]);
  assert.match(column(["Jan-24"]).notes, /"Jan-24" in document "d1" is 2024-01/);
  assert.match(column(["13/1/65"]).notes, /1950 to 2049.* is 1965-01-13/);
  assert.deepEqual(column([1066, "1,215"], "Year").names, ["1066", "1215"]);
});

Deno.test("what only looks like dates stays as it is", () => {
  const lookalikes = {
    app_version: ["1.2.13", "1.3.14"],
    store: [1001, 1002],
    rent: [1200, 1600, 1800, 1950, 2500],
    season: ["2010-11", "2011-12", "2012-13"],
    room: ["room 12", "May 3"],
    "when:value": ["1/2/24", "2/3/24"],
  };
  for (const [by, values] of Object.entries(lookalikes)) {
    const { period, each } = column(values, by);
    assert.deepEqual([period, each], [null, values.map(String)]);
  }
  assert.match(column(["spring 2024"], "date").notes, /"spring 2024" in document "d1", which is no date/);
});

Deno.test("a few values that are no dates are left out and named, and many are asked about", () => {
  const dates = daysFrom("2024-01-01", 200, 0.6);
  const odd = ["", null, " N/A", "0000-00-00", "soon", "2024-02-30", "9999-12-31", "2024", "1900-01-01"];
  const { each, names, notes } = column([...odd, ...dates]);
  assert.deepEqual(each, [...odd.map(() => ""), ...dates.map((date) => date.slice(0, 7))]);
  assert.deepEqual(names, ["2024-01", "2024-02", "2024-03", "2024-04"]);
  for (
    const note of [
      /3 values that cannot.*"soon" in document "d5"/,
      /vague.*"2024"/,
      /no date.*"1900-01-01"/,
      /4 documents with no value/,
    ]
  ) {
    assert.match(notes, note);
  }
  assert.deepEqual(column([1900, 1970, 2020]).names, ["1900", "1970", "2020"]);
  const half = [...dates.slice(0, 6), "soon", "later", "never"];
  refused(
    half,
    "when",
    "ambiguous-input",
    /3 other values such as "soon" in document "d7".*"when:month".*"when:value"/,
  );
  assert.deepEqual([column(half, "when:month").names, column(half, "when:value").period], [["2024-01"], null]);
});

Deno.test("the period follows the span, the number of documents and how exact the dates are", () => {
  const periods = [20, 200, 1000, 4000, 15_000, 40_000].map((span) =>
    column(daysFrom("1900-03-01", 2000, span / 2000)).period
  );
  assert.deepEqual(periods, ["day", "week", "month", "quarter", "year", "decade"]);
  assert.equal(column(daysFrom("2024-01-01", 40)).period, "week");
  assert.equal(column(range(600, (at) => `2024-${at % 12 + 1}-01`)).period, "month");
  assert.deepEqual([60, 61].map((count) => column(range(count, (at) => 1950 + at)).period), ["year", "decade"]);
  assert.equal(column(range(100, (at) => 1900 + at), "when:year").names.length, 100);
  refused([2020], "when:month", "invalid-option", /^`by` asks for each month.*"2020"/);
  refused(["red"], "when:month", "invalid-option", /^`by` asks for dates.*"red"/);
  refused([2020], "when:hour", "invalid-option", /^`by` is "when:hour".*quarter.*day-first/);
  refused(daysFrom("2020-01-01", 1001), "when:day", "invalid-option", /limit of 1000 days/);
});

Deno.test("values are one group whatever their case and spacing, and come in their natural order", () => {
  const { each, notes } = column(["new  york", "New York ", "New York", "NA", "e\u0301", "é", "__proto__", true, " "]);
  assert.deepEqual(each, ["New York", "New York", "New York", "NA", "é", "é", "__proto__", "true", ""]);
  assert.match(notes, /"new york" and "New York" were taken as one/);
  assert.deepEqual(column([10, "2", "2.0", -1, "n/a", NaN, 0, "1,5", "-3"]).names, ["-3", "-1", "0", "1,5", "2", "10"]);
  assert.deepEqual(column(["1.1", "1.10", "007", "7"]).names.length, 4);
  assert.deepEqual(column(["v10", "Zoo", "v2", "apple"]).names, ["apple", "v2", "v10", "Zoo"]);
  assert.deepEqual(column(["Fri", "Mon", "Wed"]).names, ["Mon", "Wed", "Fri"]);
  assert.equal(column(range(1000, (at) => `u${at}`)).names.length, 1000);
  refused(range(1001, (at) => `u${at}`), "user", "invalid-option", /^`by` is "user".*limit of 1000 distinct values/);
  refused(["", null], "when", "invalid-option", /empty in every document/);
});

Deno.test("a list puts a document in each of its groups, and an object's field can be named", () => {
  assert.deepEqual(column([["a", "b", "A"], "b", []]).each, ["a+b", "b", ""]);
  refused([{ name: "Ann" }], "author", "invalid-option", /an object in document "d1".*"author.name"/);
  refused([[["a"]]], "tags", "invalid-option", /an array of 1 in document "d1"/);
  assert.deepEqual(sorted([{ author: { name: "Ann" } }, { author: 3 }], "author.name").each, ["Ann", ""]);
});

Deno.test("a column is found whatever its case and spacing, and an unknown one lists the nearest first", () => {
  const found = sorted([{ "Team Name": "a" }, { team_name: "b" }, undefined], " team name ");
  assert.deepEqual([found.column, found.each], ["Team Name", ["a", "b", ""]]);
  assert.deepEqual(sorted([JSON.parse('{"__proto__":"a"}'), {}], "__proto__").each, ["a", ""]);
  assert.deepEqual(sorted([{ "dc:year": "x", dc: 2020 }], "dc:year").each, ["x"]);
  assert.deepEqual(sorted([{ Team: "a", TEAM: "b" }], "TEAM").each, ["b"]);
  const wrong = (records, by, message) => assert.throws(() => sorted(records, by), { code: "invalid-option", message });
  wrong([{ Team: "a", TEAM: "b" }], "team", /any of "Team", "TEAM"/);
  wrong([{ party: 1, year: 2 }], "yaer", /^`by` is "yaer".*"year", "party"/);
  for (const by of ["id", "text", "constructor", "__proto__", "year.month"]) {
    wrong([{ year: 2020 }], by, /"year".*the text and the id are not metadata/);
  }
  wrong([undefined], "year", /have no metadata/);
});
