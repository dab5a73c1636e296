// Work on the page, in a real browser: what is kept, what is undone, and what is read.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { parseBlock, splitReport } from "../../web/report/report.ts";
import { sampleFile } from "../../web/workbench/sample.ts";
import {
  addRows,
  changeOptions,
  choose,
  download,
  fit,
  having,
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
import { assertClose, range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const TICKETS = await sampleFile().text();
const TEXTS = sentences(seeded(1), 90);

pageTest("work comes back after Back, a reload and in another tab, with its steps", { reloads: true }, async (page) => {
  const listed = (await trySample(page)).topics.toSorted((a, b) => b.documents - a.documents);
  const first = listed.map(({ name }) => name);
  for (const at of range(3)) await rename(page, listed[at].id, `Name ${at}`);
  await page.getByRole("link", { name: "New" }).click();
  await page.getByRole("link", { name: "Made-up tickets.csv" }).waitFor();
  await page.goBack();
  await page.reload();
  await page.locator(".map").waitFor();
  assert.deepEqual(await namesOn(page), ["Name 0", "Name 1", "Name 2", ...first.slice(3)]);

  const later = await page.context().newPage();
  await later.goto(new URL("/", page.url()).href);
  await press(later, "Undo");
  await later.getByText("Undid: Renamed").waitFor();
  await later.locator(".topics").getByText(first[2]).waitFor();
  assert.deepEqual(await namesOn(later), ["Name 0", "Name 1", ...first.slice(2)]);
  await press(later, "Redo");
  await later.locator(".topics").getByText("Name 2").waitFor();
  assert.equal((await namesOn(later))[2], "Name 2");
  await later.locator(".reader details").first().waitFor();
});

pageTest("a merge moves no other topic, a seed loses no name, and no two topics get one name", {}, async (page) => {
  const first = await trySample(page);
  const subjects = ["router", "invoice", "parcel", "android", "password", "sleeves"];
  for (const word of subjects) await rename(page, having(first, word).id, `About ${word}`);
  const before = await rowsOf(page, "Rows");
  const [nameColumn] = Object.keys(before[0]);

  await choose(page, having(first, "parcel").id);
  await press(page, "Merge");
  await page.getByRole("dialog").getByRole("combobox").selectOption(String(having(first, "android").id));
  const name = page.getByLabel("Name", { exact: true });
  await name.fill("about ROUTER");
  await press(page, "Merge them");
  await page.getByRole("dialog").getByText("Another topic is called").waitFor();
  await name.fill("Both");
  await press(page, "Merge them");
  await news(page, "Merged");
  const merged = await shown(page);
  for (const word of ["router", "invoice"]) {
    assertClose(having(merged, word).prevalence, having(first, word).prevalence, 1e-6);
  }
  const moved = (await rowsOf(page, "Rows")).filter((row, at) => row[nameColumn] !== before[at][nameColumn]);
  assert.deepEqual([...new Set(moved.map((row) => row[nameColumn]))], ["Both"]);

  await choose(page, having(merged, "invoice").id);
  await press(page, "Edit seeds");
  await name.fill("<b>Money</b>");
  await page.getByLabel("Seed words").fill("Refund, paymnet, invoice");
  await press(page, "Refit");
  await news(page, "Refitted with seeds");
  assert.match(await page.locator(".news .warning").innerText(), /"paymnet".*"payment"/);
  const steered = await shown(page);
  assert.deepEqual(having(steered, "invoice").seeds, ["refund", "invoice"]);
  assert.deepEqual(
    ["router", "invoice", "parcel", "password", "sleeves"].map((word) => having(steered, word).name),
    ["About router", "<b>Money</b>", "Both", "About password", "About sleeves"],
  );

  await press(page, "Add a topic");
  await name.fill("Login");
  await page.getByLabel("Seed words").fill("zzzz");
  await press(page, "Refit");
  await page.getByRole("dialog").getByRole("alert").getByText(/"zzzz"/).waitFor();
  await press(page, "Close");
  await press(page, "Undo");
  await news(page, "Undid");
  assert.deepEqual(await shown(page), merged);
});

pageTest("the report opens from disk, and on the page again, where the work goes on", {}, async (page) => {
  await trySample(page);
  await rename(page, 1, "Mine");
  const [names, rows] = [await namesOn(page), await rowsOf(page, "Rows")];
  const [report, model] = [await download(page, "Report"), await download(page, "Model")];
  using folder = tempFolder({ "r.html": report });
  const reader = await page.context().newPage();
  await reader.goto(pathToFileURL(join(folder.path, "r.html")).href);
  await reader.getByText(/holds the documents.* text/).waitFor();
  assert.deepEqual([await namesOn(reader), await rowsOf(reader, "Rows")], [names, rows]);

  for (const [file, content] of [["m.kedge", model], ["r.html", report]]) {
    await startAfresh(page);
    await upload(page, file, content);
    await page.locator(".map").waitFor();
    // A model alone has no documents to order its topics by.
    const order = (list) => file === "r.html" ? list : list.toSorted();
    assert.deepEqual(order(await namesOn(page)), order(names));
  }
  await press(page, "Options");
  await page.getByRole("textbox", { name: "Topics" }).fill("5");
  await press(page, "Apply");
  await news(page, "Found 5 topics");
  assert.ok((await namesOn(page)).includes("Mine"));
});

pageTest("new rows update the topics as the command does, and keep the names", {}, async (page) => {
  const random = seeded(2), words = "violin cello flute piano opera choir tenor harp".split(" ");
  const later = range(60, () => range(9, () => words[Math.floor(8 * random())]).join(" ")).join("\n");
  await fit(page, "a.txt", TEXTS.join("\n"), 3);
  await rename(page, 0, "Mine");
  await addRows(page, "b.txt", later);
  await news(page, "Added the rows of b.txt");
  const { topics } = await shown(page);
  assert.deepEqual([topics[0].name, having({ topics }, "violin").isNew], ["Mine", true]);
  assert.equal((await rowsOf(page, "Rows")).length, 150);
});

pageTest("documents are listed whole by topic, group, search and likeness", {}, async (page) => {
  const { id, documents } = having(await trySample(page), "router");
  const reader = page.locator(".reader"), counted = (text) => reader.getByRole("status").getByText(text).waitFor();
  await choose(page, id);
  await counted(`${documents} documents, the strongest first`);
  await reader.getByLabel("Topic").selectOption("all");
  await reader.getByLabel("Group or period").selectOption({ label: "2024-03" });
  await reader.getByLabel("Search the documents").fill("ROUTER");
  const wanted = Papa.parse(TICKETS, { header: true }).data.filter(({ date, text }) =>
    /^2024-03/.test(date) && /router/i.test(text)
  );
  await counted(new RegExp(`^${wanted.length} documents$`));
  assert.deepEqual(await reader.locator(".text").allTextContents(), wanted.map(({ text }) => text));
  await reader.locator("summary").first().click();
  await reader.getByRole("button", { name: "Similar documents" }).first().click();
  await counted(`like ${wanted[0].id}, the nearest first`);
  assert.match(await reader.locator(".text").first().textContent(), /router|modem|network|outage/i);
});

pageTest("a search reads its words as the text was read, and counts their uses in phrases", {}, async (page) => {
  const texts = TEXTS.map((text, at) =>
    /tax|bank|loan/.test(text)
      ? text.replace(/ (\w+) (\w+) /, " $1 Gordon Brown $2 will e-mail ")
      : at % 9 === 0
      ? `${text} Gordon.`
      : text
  );
  await fit(page, "a.txt", texts.join("\n"), 3);
  const money = having(await shown(page), "bank");
  for (const typed of ["gordon", "E-mail", "bank."]) {
    await page.getByLabel("Find a word").fill(typed);
    assert.equal(await page.locator(".topics .badge").first().textContent(), String(money.id), typed);
    assert.equal(await page.locator("search [role=status]").textContent(), "", typed);
  }
  await page.getByLabel("Find a word").fill("will");
  await page.getByText("is a stop word").waitFor();
});

pageTest("each input starts afresh, and one that can't be read says what it is", {}, async (page) => {
  const twoTexts = Papa.unparse([
    ["Your comment, in full (1)", "Your comment, in full (2)"],
    ...TEXTS.map((text, at) => [text, TEXTS[89 - at]]),
  ]);
  await upload(page, "photo.png", Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 13));
  await page.getByRole("alert").getByText(/image|PNG/i).waitFor();
  await page.getByLabel("Topics", { exact: true }).fill("3");
  await upload(page, "two.csv", twoTexts);
  await page.getByRole("group", { name: "Which column holds the text?" }).getByText("in full (2)").click();
  assert.equal((await shown(page)).diagnostics.input.textColumn, "Your comment, in full (2)");

  await startAfresh(page);
  using folder = tempFolder(Object.fromEntries(TEXTS.map((text, at) => [`d/${at}.txt`, text])));
  await page.locator("input[webkitdirectory]").setInputFiles(join(folder.path, "d"));
  const { topics, diagnostics } = await shown(page);
  const expected = JSON.parse((await runMine(["d", "--json"], { cwd: folder.path })).stdout);
  assert.deepEqual([diagnostics.documents, topics.map(({ words }) => words)], [
    90,
    expected.topics.map(({ words }) => words),
  ]);
});

pageTest("a fit can be cancelled, and the next one runs", {}, async (page) => {
  await page.getByLabel("Topics", { exact: true }).fill("20");
  await upload(page, "a.txt", sentences(seeded(3), 200_000).join("\n"));
  await page.getByText("Reading", { exact: true }).waitFor();
  await press(page, "Cancel");
  assert.equal((await trySample(page)).topics.length, 6);
});

pageTest("a chart downloads as SVG and as PNG, with names as text", {}, async (page) => {
  await trySample(page);
  await rename(page, 0, "<a&b>");
  const save = async (group, name) => {
    const [saved] = await Promise.all([page.waitForEvent("download"), group.getByRole("button", { name }).click()]);
    return Deno.readFileSync(await saved.path());
  };
  const groups = await page.locator(".pictures").all();
  assert.ok(groups.length >= 5);
  for (const group of groups) {
    const svg = new TextDecoder().decode(await save(group, "SVG"));
    const text = await page.evaluate((svg) => {
      const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
      return parsed.querySelector("parsererror") ? "" : parsed.documentElement.textContent;
    }, svg);
    assert.match(text, /<a&b>/);
    assert.equal(new TextDecoder().decode((await save(group, "PNG")).subarray(1, 4)), "PNG");
    // Chromium drops downloads that come faster.
    await page.waitForTimeout(250);
  }
});

pageTest("on a phone, the answer comes into view, and the focus is not lost", {
  viewport: { width: 360, height: 740 },
  colorScheme: "dark",
}, async (page) => {
  const isInView = (selector) =>
    page.waitForFunction((selector) => {
      const { top } = document.querySelector(selector).getBoundingClientRect();
      return top > -5 && top < innerHeight - 100;
    }, selector);
  await trySample(page);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await choose(page, 2);
  await isInView(".detail");
  await page.locator(".words button").nth(15).click();
  await isInView(".topics");
  await page.getByRole("button", { name: "Show all" }).press("Enter");
  assert.ok(await page.evaluate(() => document.activeElement.matches(".topics li button")));
});

pageTest("WebGPU in the browser finds the CPU's topics", {
  args: ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"],
}, async (page) => {
  await page.getByText("More options").click();
  await page.locator("select[name=backend]").selectOption("gpu");
  await fit(page, "a.txt", TEXTS.join("\n"), 3);
  using folder = tempFolder({ "a.txt": TEXTS.join("\n") });
  const expected = JSON.parse(
    (await runMine("a.txt --topics 3 --backend cpu --json".split(" "), { cwd: folder.path })).stdout,
  );
  const { topics, diagnostics } = await shown(page);
  assert.equal(diagnostics.backend, "gpu");
  for (const { words: [{ word }], prevalence } of expected.topics) {
    assertClose(having({ topics }, word).prevalence, prevalence, 1e-3);
  }
});

// The fixtures are of the first release that had the page: 30 made-up rows, grouped by team, with topic 1 renamed.
// In the second piece of work, the other two were then merged, and 12 rows were added.
const fixture = (name) => Deno.readTextFileSync(new URL(`../../fixtures/${name}`, import.meta.url));

async function openKept(page, name) {
  await page.evaluate(async (entries) => {
    const opening = indexedDB.open("kedge");
    await new Promise((resolve) => opening.onsuccess = resolve);
    const writing = opening.result.transaction("work", "readwrite");
    for (const [key, value] of Object.entries(entries)) {
      for (const item of value.items ?? []) item.blob = new Blob([item.blob]);
      writing.objectStore("work").put(value, key);
    }
    await new Promise((resolve) => writing.oncomplete = resolve);
  }, JSON.parse(fixture(name)));
  await page.reload();
  await page.getByRole("link", { name: "notes.csv" }).click();
}

for (const kind of ["work that the browser kept", "a saved report"]) {
  pageTest(
    `${kind} from an earlier release opens, with its shares, and can be changed`,
    { reloads: true },
    async (page) => {
      if (kind === "a saved report") await upload(page, "r.html", fixture("report-1.html"));
      else {
        await openKept(page, "work-1.json");
      }
      await page.locator(".reader details").first().waitFor();
      assert.ok((await namesOn(page)).includes("Mine"));
      const saved = parseBlock(splitReport(fixture("report-1.html")).blocks[0]);
      assert.deepEqual(
        (await rowsOf(page, "Shares")).map((
          { id, team, topic_0, topic_1 },
        ) => [id, team, Number(topic_0), Number(topic_1)]),
        saved.map(({ id, metadata, topics }) => [id, metadata.team, topics[0], topics[1]]),
      );
      await choose(page, 0);
      await press(page, "Merge");
      await press(page, "Merge them");
      await news(page, "Merged");
      const { topics, groupings } = await shown(page);
      assert.deepEqual([topics.length, groupings[0].values.map(({ value }) => value)], [2, ["a", "b"]]);
      assert.match(String(await download(page, "Model")), /^kedge-model 4\n/);
    },
  );
}

pageTest(
  "an earlier release's merge and update open, and can be undone and refitted",
  { reloads: true },
  async (page) => {
    await openKept(page, "work-2.json");
    await news(page, "No new topic");
    const sizes = async () =>
      Object.values(Object.groupBy(await rowsOf(page, "Rows"), ({ topic }) => topic))
        .map((rows) => [/^(Mine|Both)$/.exec(rows[0].topic)?.[0] ?? "", rows.length]).sort();
    assert.deepEqual(await sizes(), [["Both", 28], ["Mine", 14]]);
    await changeOptions(page, { noPhrases: true });
    assert.deepEqual(await sizes(), [["Both", 28], ["Mine", 14]]);
    for (const deed of ["Found", "Added", "Merged"]) {
      await press(page, "Undo");
      await news(page, `Undid: ${deed}`);
    }
    assert.deepEqual(await sizes(), [["", 10], ["", 10], ["Mine", 10]]);
  },
);
