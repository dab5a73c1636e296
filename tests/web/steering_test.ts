// What a person decides on the page stays decided, in a real browser.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sampleFile } from "../../web/workbench/sample.ts";
import { workbookOf } from "../corpus/formats/saving.ts";
import {
  addRows,
  changeOptions,
  choose,
  download,
  fit,
  having,
  mergeTopics,
  namesOn,
  news,
  pageTest,
  press,
  rename,
  rowsOf,
  shown,
  startAfresh,
  trySample,
  upload,
} from "../support/browser.ts";
import { runMine, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const TICKETS = await sampleFile().text();
const TEXTS = sentences(seeded(1), 90);
const rowsCalled = async (page, name) =>
  new Set((await rowsOf(page, "Rows")).flatMap(({ topic, id }) => topic === name ? id : []));

function assertSameRows(found, wanted) {
  const share = found.intersection(wanted).size / found.union(wanted).size;
  assert.ok(share > 0.85, `${found.size} and ${wanted.size} rows have ${share} in common`);
}

pageTest("a merge with a seeded topic, and an opened model's names, keep their rows in refits", {}, async (page) => {
  await page.getByText("More options").click();
  await page.getByLabel("Seeds").fill("Money: invoice, refund");
  await fit(page, "a.csv", TICKETS, 6);
  const first = await shown(page);
  await mergeTopics(page, having(first, "invoice").id, having(first, "router").id, "Both");
  const both = await rowsCalled(page, "Both"), model = await download(page, "Model");
  for (const options of [{ topics: 12 }, { topics: 4, noPhrases: true }]) {
    await changeOptions(page, options);
    assertSameRows(await rowsCalled(page, "Both"), both);
  }
  assert.equal((await namesOn(page)).length, 4);

  await startAfresh(page);
  await upload(page, "m.kedge", model);
  await addRows(page, "a.csv", TICKETS);
  await news(page, "Added the rows");
  await changeOptions(page, { topics: 8 });
  assertSameRows(await rowsCalled(page, "Both"), both);

  await rename(page, having(await shown(page), "parcel").id, "Post");
  await assert.rejects(changeOptions(page, { topics: 1 }), /named, merged or labelled 2 topics/);
  await page.getByLabel("Keep my topics").uncheck();
  await press(page, "Apply");
  await news(page, "Found 1 topic");
});

pageTest(
  "a column refits nothing, counts and names are current, and typing is kept",
  { reloads: true },
  async (page) => {
    await page.getByText("More options").click();
    await page.getByLabel("Seeds").fill("Money: invoice, refund");
    await fit(page, "a.csv", TICKETS, 6);
    const model = await download(page, "Model");
    await changeOptions(page, { by: "team" });
    await news(page, "Grouped by");
    assert.deepEqual(await download(page, "Model"), model);

    await mergeTopics(page, 1, 2, "Both");
    await page.locator(".about").getByText(/^5 topics/).waitFor();
    await press(page, "Options");
    assert.equal(await page.locator("dialog [name=topics]").inputValue(), "5");
    await press(page, "Close");

    const words = "violin cello flute piano opera choir tenor harp".split(" "), random = seeded(2);
    await addRows(page, "b.txt", range(90, () => range(9, () => words[Math.floor(8 * random())]).join(" ")).join("\n"));
    await news(page, "New: ");
    await page.getByLabel("Topic name").clear();
    await page.getByLabel("Topic name").pressSequentially("Live music");
    await news(page, "New: Live music");
    // A tab that is closed sends no event that a page could rely on.
    const later = await page.context().newPage();
    await later.goto(page.url());
    await later.locator(".topics").getByText("Live music").waitFor();
    await press(later, "Undo");
    await later.getByText(/Undid: Renamed “.*(violin|cello|flute|piano|opera|choir|tenor|harp).*” to “Live music”/)
      .waitFor();
  },
);

pageTest("two tabs keep both their changes, and deleted work says so", { reloads: true }, async (page) => {
  await trySample(page);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await rename(other, 0, "Theirs");
  await rename(page, 1, "Mine");
  await page.getByText("yours goes on as a copy").waitFor();
  for (const [tab, name, lacked] of [[page, "Mine", "Theirs"], [other, "Theirs", "Mine"]]) {
    await tab.reload();
    await tab.locator(".reader details").first().waitFor();
    assert.deepEqual((await namesOn(tab)).filter((own) => own === name || own === lacked), [name]);
  }

  await startAfresh(page);
  page.on("dialog", (dialog) => dialog.accept());
  await press(page, "Delete Made-up tickets.csv (copy)");
  await page.getByRole("link", { name: "(copy)" }).waitFor({ state: "detached" });
  await page.goBack();
  await page.getByText("That work is not in this browser").waitFor();
  await page.getByRole("link", { name: "Made-up tickets.csv" }).click();
  await page.locator(".topics").getByText("Theirs").waitFor();
});

pageTest("work is saved whole again after the browser's storage is cleared", { reloads: true }, async (page) => {
  await trySample(page);
  await mergeTopics(page, 1, 2, "Both");
  await page.locator(".reader details").first().waitFor();
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.clearDataForOrigin", { origin: new URL(page.url()).origin, storageTypes: "all" });
  await rename(page, 0, "Mine");
  await page.getByText("storage was cleared").waitFor();
  await page.reload();
  const names = new Set((await rowsOf(page, "Rows")).map(({ topic }) => topic));
  assert.ok(names.has("Mine") && names.has("Both"));
});

pageTest("a report's rows are those of --export, from the file and once it is opened again", {}, async (page) => {
  const rows = TEXTS.map((text, at) => [at / 4, `${text} ${TEXTS[89 - at]}`, `K${at}`, at % 7 ? "=1+1" : ""]);
  const book = workbookOf({ Sheet: [["score", "Comment", "Ticket ID", "note"], ...rows, [1, "Zzz.", "K90", "a"]] });
  using folder = tempFolder({ "a.xlsx": book });
  await runMine("a.xlsx --topics 3 --export e.csv --report own.html".split(" "), { cwd: folder.path });
  const wanted = Deno.readFileSync(join(folder.path, "e.csv")).toHex();
  await fit(page, "a.xlsx", book, 3);
  assert.equal((await download(page, "Rows")).toString("hex"), wanted);

  const report = await download(page, "Report"), path = join(folder.path, "r.html");
  Deno.writeFileSync(path, report);
  const reader = await page.context().newPage();
  for (const file of [join(folder.path, "own.html"), path]) {
    await reader.goto(pathToFileURL(file).href);
    assert.equal((await download(reader, "Rows")).toString("hex"), wanted);
  }
  await choose(reader, 1);
  await startAfresh(page);
  await upload(page, "again.html", await download(reader, "Report"));
  assert.equal((await download(page, "Rows")).toString("hex"), wanted);
});
