// Searching the rows, and the charts as files, in a real browser.
import assert from "node:assert/strict";
import Papa from "papaparse";
import {
  changeOptions,
  choose,
  download,
  fit,
  pageTest,
  press,
  rename,
  rowsOf,
  shown,
  trySample,
} from "../support/browser.ts";
import { runMine, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const TEXTS = sentences(seeded(1), 240);

pageTest("a search finds phrases, in any form and with any hyphen, and only in the text", {}, async (page) => {
  const own = {
    a: "My top-up failed.",
    b: "I topped up twice.",
    c: "The topup is slow.",
    d: "Set up the laptop on top.",
    e: "The Echo Dot is small.",
    f: "Two echo dots, please.",
    g: "The dot has an echo.",
    h: "An hour on hold!",
    i: "Online, the holder is only sold.",
    j: "Hold on.",
    k: "我的快递丢了",
  };
  const rows = [
    ...TEXTS.map((text, at) => [`T${at}`, text]),
    ...Object.entries(own).map(([id, text]) => [`#${id}`, text]),
  ];
  await fit(page, "a.csv", Papa.unparse([["id", "text", "item"], ...rows.map((row) => [...row, "Echo Dot"])]), 3);
  const reader = page.locator(".reader");
  await reader.getByLabel("Search the documents").fill("zebra");
  await press(page, "Search all the documents");
  const listed = async (wanted) => {
    await reader.locator(`[aria-busy=false] .row:nth-child(${wanted.length}):last-child`).getByText(`#${wanted.at(-1)}`)
      .waitFor();
    assert.equal((await reader.locator(".line bdi").allTextContents()).join("").replaceAll("#", ""), wanted);
  };
  const searches = [
    ["top-up", "abc"],
    ["echo dot", "ef"],
    ["TOP UP", "abc"],
    ['"echo dot"', "e"],
    ["failing", "a"],
    ["echo, dot", "efg"],
    ["“topped up”", "b"],
    ["快递", "k"],
    ["lapt", "d"],
    ["#g", "g"],
    ["on hold", "h"],
  ];
  for (const [search, wanted] of searches) {
    await reader.getByLabel("Search the documents").fill(search);
    await listed(wanted);
  }
  assert.deepEqual(await reader.locator("mark").allTextContents(), ["on hold"]);
  await press(page, "Add 1 with these words apart");
  await listed("hj");
});

/** A downloaded picture's text and filled shapes, as the browser lays the file out. */
async function pictureOf(page, name) {
  const button = page.getByRole("group", { name }).getByRole("button", { name: "SVG" }).first();
  const [saved] = await Promise.all([page.waitForEvent("download"), button.click()]);
  const viewer = await page.context().newPage();
  await viewer.setContent(Deno.readTextFileSync(await saved.path()));
  const found = await viewer.locator("svg").evaluate((picture) => {
    const [frame, texts] = [picture.getBoundingClientRect(), [...picture.querySelectorAll("text")]];
    const isCut = ({ left, right, top, bottom }) =>
      left < frame.left || right > frame.right || top < frame.top || bottom > frame.bottom;
    return {
      text: texts.map(({ textContent }) => textContent).join(" ").replace(/\s+/g, " "),
      cut: texts.filter((text) => text.textContent.trim() && isCut(text.getBoundingClientRect())).map((
        { textContent },
      ) => textContent),
      bars: [...picture.querySelectorAll("g > rect")].filter((bar) =>
        bar.getBBox().width > 20 && bar.getBBox().height < 20
      ).length,
    };
  });
  await viewer.close();
  return found;
}

pageTest("pictures have whole names, their bars and their legends, even from a phone", {
  viewport: { width: 375, height: 700 },
}, async (page) => {
  const long = "Complaints about parcels that came late, or went to the wrong address altogether";
  await trySample(page);
  await changeOptions(page, { by: "team" });
  await rename(page, 0, long);
  assert.match(await page.locator(".map text").first().textContent(), /^Complaints/);
  const heading = page.locator(".matrix th button", { hasText: long });
  assert.ok(await heading.evaluate((name) => name.scrollWidth <= name.clientWidth));
  const charts = [
    ["Topics of", /Size is share/, 0],
    ["Words of", /in this topic.*in all topics/, 20],
    ["Topics by team", /95% intervals/, 6],
    ["Themes", /Bars are shares/, 0],
    [/picture: (?!Topics).* by team/, /95% interval/, 0],
  ];
  for (const [name, legend, fewestBars] of charts) {
    const { text, cut, bars } = await pictureOf(page, name);
    assert.ok(text.includes(long) && legend.test(text) && bars >= fewestBars, `${name}: ${bars} bars, ${text}`);
    assert.deepEqual(cut, []);
  }
});

pageTest("a period of two rows does not flatten a trend", {}, async (page) => {
  const rows = range(240, (at) => [`2024-0${1 + Math.floor(at / 30)}-15`, TEXTS[at]]);
  await page.getByLabel("By column").fill("date:month");
  await fit(
    page,
    "a.csv",
    Papa.unparse([["date", "text"], ...rows, ...[0, 3].map((at) => ["2024-09-15", `${TEXTS[at]} Cat.`])]),
    3,
  );
  const { topics } = await shown(page);
  await choose(page, topics.find(({ words }) => words.slice(0, 8).some(({ word }) => word === "cat")).id);
  assert.ok(parseFloat(await page.locator(".topic-groups .rule").last().textContent()) <= 60);
});

pageTest("filters, crossed groups, spikes and the method are the command's", { reloads: true }, async (page) => {
  // In one shop, the first subject takes nearly all of one day.
  const many = sentences(seeded(2), 7200);
  const rows = range(2400, (at) => {
    const [day, shop] = [1 + Math.floor(at / 120), ["north", "south"][at % 2]];
    const text = many[day === 9 && shop === "north" && at % 20 > 0 ? 3 * at : 3 * at + at % 3];
    return [`2024-03-${String(day).padStart(2, "0")}`, shop, 1 + at % 7, `u${at % 997}`, text];
  });
  const csv = Papa.unparse([["date", "shop", "stars", "user", "text"], ...rows]);
  using folder = tempFolder({ "a.csv": csv });
  const flags =
    "a.csv --topics 3 --by date:day+shop --where stars<=6 --where date>=2024-03-02 --unit user --json --export e.csv";
  const wanted = JSON.parse((await runMine(flags.split(" "), { cwd: folder.path })).stdout);
  await page.getByLabel("By column").fill("date:day+shop");
  await page.getByLabel("Only rows where").fill("stars<=6; date>=2024-03-02");
  await page.getByText("More options").click();
  await page.getByLabel("Author column").fill("user");
  await fit(page, "a.csv", csv, 3);
  assert.deepEqual((await shown(page)).groupings, wanted.groupings);
  await page.reload();
  assert.equal((await download(page, "Rows")).toString("hex"), Deno.readFileSync(`${folder.path}/e.csv`).toHex());
  assert.match(
    await page.locator(".method").innerText(),
    /Only the rows with stars<=6 and date>=2024-03-02.*each user/,
  );

  const [spike] = wanted.groupings[0].spikes;
  const told = page.locator(".groups li", { hasText: "for north spiked on 2024-03-09" });
  await told.getByRole("button", { name: "Read them" }).click();
  await page.locator(".reader").getByText(`${spike.documents} documents, the strongest first`).waitFor();
  const series = await page.locator(".topic-groups .trends > *").allInnerTexts();
  assert.deepEqual(series.map((text) => [text.slice(0, 5), text.includes("spike")]).sort(), [["north", true], [
    "south",
    false,
  ]]);

  // A row that was picked from one shop's does not measure the other's.
  const model = await download(page, "Model");
  await changeOptions(page, { where: "shop=south" });
  assert.deepEqual([(await rowsOf(page, "Rows")).length, await download(page, "Model")], [1200, model]);
  await page.getByRole("link", { name: "Review the tags" }).click();
  await page.getByRole("button", { name: /^Yes/ }).click();
  await page.getByText("by 1 checked").waitFor();
  await page.getByRole("link", { name: "Back to the topics" }).click();
  await changeOptions(page, { where: "" });
  assert.deepEqual([(await rowsOf(page, "Rows")).length, (await shown(page)).accuracy], [2400, undefined]);
  await assert.rejects(changeOptions(page, { where: "colour=red" }), /“Only rows where”.*"shop"/);
});
