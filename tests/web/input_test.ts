// Getting data into the page, in a real browser at a small laptop's size.
import assert from "node:assert/strict";
import { join } from "node:path";
import Papa from "papaparse";
import { loadModel } from "../../mod.ts";
import { workbookOf } from "../corpus/formats/saving.ts";
import {
  addRows,
  download,
  drop,
  finishDialog,
  fit,
  news,
  pageTest,
  press,
  rowsOf,
  shown,
  startAfresh,
  upload,
} from "../support/browser.ts";
import { tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const LAPTOP = { viewport: { width: 1366, height: 657 } };
const [ASKED, SAID] = [1, 2].map((seed) => sentences(seeded(seed), 120));
const tableOf = (names, from, to) => [
  names,
  ...range(to - from, (at) => names.map((name) => ({ Asked: ASKED, Said: SAID })[name]?.[from + at] ?? "x")),
];
const csvOf = (...table) => Papa.unparse(tableOf(...table));
const answer = (page, question, label) =>
  page.getByRole("group", { name: question }).getByText(label, { exact: true }).click();

async function assertInSight(locator) {
  const { y, height } = await locator.boundingBox();
  assert.ok(y >= 0 && y + height <= 657, `${y} + ${height}`);
}

pageTest("a text column is kept by its name for more rows, and is not kept for another input", LAPTOP, async (page) => {
  await page.getByLabel("Topics", { exact: true }).fill("900");
  await upload(page, "a.csv", csvOf(["Asked", "Said"], 0, 60));
  await answer(page, "Which column", "Said");
  await page.getByRole("alert").getByText("“Topics” is 900").waitFor();
  await page.getByLabel("Topics", { exact: true }).fill("3");
  await upload(page, "a.csv", csvOf(["Said", "Asked"], 0, 60));
  await answer(page, "Which column", "Asked");
  await addRows(page, "b.csv", csvOf(["Asked", "team", "Said"], 60, 120));
  await news(page, "Added the rows");
  const rows = await rowsOf(page, "Rows");
  assert.deepEqual(rows.map(({ evidence }) => evidence), ASKED);

  await addRows(page, "c.csv", Papa.unparse([["team", "body"], ...SAID.map((text) => ["x", text])]));
  await page.locator(".news .warning").getByText('has no column "Asked", so its text is from "body"').waitFor();
});

pageTest("sheets and encodings are offered, and another sheet forgets the column", LAPTOP, async (page) => {
  const french = ASKED.map((text) => `Le café ${text}`).join("\n");
  await upload(page, "old.txt", Uint8Array.from(french, (letter) => letter.charCodeAt(0)));
  const western = page.getByRole("button", { name: /Western European.*Le café/ });
  await assertInSight(western);
  await western.click();
  assert.match((await rowsOf(page, "Rows"))[0].text, /^Le café/);

  await startAfresh(page);
  const sheets = { May: tableOf(["Asked", "Said"], 0, 60), June: tableOf(["Said", "team", "Asked"], 60, 120) };
  await upload(page, "b.xlsx", workbookOf(sheets));
  await answer(page, "Which sheet", "May");
  await answer(page, "Which column", "Said");
  await press(page, "Options");
  await page.getByText("More options", { exact: true }).click();
  await page.getByLabel("Sheet").fill("June");
  await press(page, "Apply");
  await answer(page, "Which column", "Said");
  await news(page, "with other options");
  assert.deepEqual((await rowsOf(page, "Rows")).map(({ Said }) => Said), SAID.slice(60));
  assert.equal((await shown(page)).diagnostics.input.textColumn, "Said");
});

pageTest("a drop on the topics asks what it is for, and no row is added twice", LAPTOP, async (page) => {
  const [first, overlapping] = [csvOf(["Asked", "team"], 0, 60), csvOf(["team", "Asked"], 57, 120)];
  await fit(page, "a.csv", first, 3);
  const report = await download(page, "Report");
  for (const [name, content] of [["a.csv", first], ["r.html", report]]) {
    await drop(page, name, content);
    await press(page, "Add the rows");
    await page.getByText("All 60 rows are here already").waitFor();
    await press(page, "Close");
  }
  await drop(page, "r.html", report);
  await press(page, "Start new work");
  await page.waitForURL((url) => url.hash === "#new");
  await page.waitForURL((url) => url.hash !== "#new");
  await drop(page, "b.csv", overlapping);
  await finishDialog(page, "Add the rows");
  await news(page, "Passed over 3 rows");
  assert.deepEqual((await rowsOf(page, "Rows")).map(({ Asked }) => Asked), ASKED);
  await startAfresh(page);
  assert.equal(await page.locator(".kept li").count(), 2);
});

pageTest("errors and progress are in sight, and nothing typed is lost", { ...LAPTOP, reloads: true }, async (page) => {
  await page.getByLabel("Or paste text").fill("my own words");
  await page.getByLabel("By column").fill("team");
  await page.getByText("More options").click();
  await page.getByLabel("Text column").fill("nope");
  await upload(page, "a.csv", csvOf(["Asked", "team"], 0, 60));
  const error = page.locator(".error", { hasText: '“Text column” is "nope"' });
  await assertInSight(error);
  assert.match(await error.textContent(), /^[^`]*under “More options”\.$/);
  await upload(page, "other.csv", csvOf(["Said", "team"], 0, 60));
  await error.getByText("other.csv").waitFor();
  await page.reload();
  const fields = ["Or paste text", "By column", "Text column"].map((label) => page.getByLabel(label));
  assert.deepEqual(await Promise.all(fields.map((field) => field.inputValue())), ["my own words", "team", "nope"]);
  assert.ok(await fields[2].isVisible());

  for (const field of fields) await field.clear();
  await upload(page, "a.txt", sentences(seeded(3), 200_000).join("\n"));
  await assertInSight(page.getByRole("button", { name: "Cancel" }));
  await press(page, "Cancel");

  const skipped = range(7, (at) => `${at}.png`);
  using folder = tempFolder(Object.fromEntries([
    ...ASKED.slice(0, 30).map((text, at) => [`d/${at}.txt`, text]),
    ...skipped.map((name) => [`d/${name}`, "x"]),
  ]));
  await page.locator("input[webkitdirectory]").setInputFiles(join(folder.path, "d"));
  await news(page, skipped.map((name) => `"${name}"`).join(", "));
});

pageTest("stop words add to the language's, and a result of few topics says why", LAPTOP, async (page) => {
  await page.getByText("More options").click();
  await page.getByLabel("Stop words").fill("cat,  dog , bank loan");
  await fit(page, "a.txt", ASKED.map((text, at) => at % 2 ? `${text} It is over there.` : text).join("\n"), 3);
  const { vocabulary } = loadModel(await download(page, "Model"));
  assert.deepEqual(["cat", "dog", "bank", "loan", "there", "tax"].filter((word) => vocabulary.includes(word)), ["tax"]);

  await startAfresh(page);
  await page.getByLabel("Or paste text").fill(
    range(20, (at) => `late parcel ${"abcdefghijklmnopqrst"[at]}oom`).join("\n"),
  );
  await press(page, "Find topics");
  await news(page, /The data supports \d+ topics?.*words that recur together/);
});
