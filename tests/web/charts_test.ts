// Groups and the choice of topics, on the page and in the report, in a real browser.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { mine, readInput } from "../../mod.ts";
import { sampleFile } from "../../web/workbench/sample.ts";
import { browserTest, download, reportOf, shown, upload } from "../support/browser.ts";
import { runMine, startService, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { assertClose, range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const TICKETS = await sampleFile().text();
const having = ({ topics }, word) => topics.find(({ words }) => words.slice(0, 10).some((own) => own.word === word));

/** Opens a report of the sample's tickets from disk, and returns its result. */
async function openReport(page, options) {
  const { request } = await readInput(sampleFile());
  const result = await mine({ ...request, topics: 6, backend: "cpu", include: ["model"], ...options });
  using folder = tempFolder({ "r.html": reportOf({ title: "Tickets", result }) });
  await page.goto(pathToFileURL(join(folder.path, "r.html")).href);
  return result;
}

/** The corners of a drawn path, from 0 to 1 from the lower left. */
async function corners(path) {
  const pairs = [...(await path.getAttribute("d")).matchAll(/([\d.]+),([\d.]+)/g)];
  return { xs: pairs.map(([, x]) => x / 1000), ys: pairs.map(([, , y]) => 1 - y / 1000) };
}

browserTest("a trend is drawn to its axes, and read by keyboard or as a table", { offline: true }, async (page) => {
  const result = await openReport(page, { by: "date" }),
    { values } = result.groupings[0],
    { id } = having(result, "android");
  assert.equal(await page.locator(".trends button").count(), 6);
  await page.locator(".trends button").nth(id).click();
  const chart = page.getByRole("slider", { name: "share in each month" });
  const top = parseFloat(await chart.locator(".rule").last().textContent()) / 100;
  const scaled = (field) => values.map((group) => group[field][id] / top);
  const line = await corners(chart.locator(".trace"));
  assertClose(line.ys, scaled("shares"), 1e-3);
  // Months differ in length by a day or two.
  assertClose(line.xs, range(12, (month) => (month + 0.5) / 12), 2 / 366);
  assertClose((await corners(chart.locator(".band"))).ys, [...scaled("high"), ...scaled("low").reverse()], 1e-3);
  const [area, april] = [await chart.boundingBox(), await chart.getByText("Apr 2024").boundingBox()];
  assertClose((april.x + april.width / 2 - area.x) / area.width, line.xs[3], 0.005);
  const small = (await corners(page.locator(".trends .trace").nth(id))).ys;
  assertClose(small.map((y) => y / small[5]), line.ys.map((y) => y / line.ys[5]), 1e-3);

  assert.match(await chart.getAttribute("aria-valuetext"), /^2024-06: /);
  await chart.press("ArrowRight");
  const { shares, low, high, counts, documents } = values[6];
  const [share, from, to] = [shares, low, high].map((list) => (100 * list[id]).toFixed(1));
  assert.equal(
    await chart.getAttribute("aria-valuetext"),
    `2024-07: ${share}% (${from}–${to}%); ${counts[id]} of ${documents} documents`,
  );
  await page.getByLabel("As a table").check();
  assert.deepEqual(await page.locator(".rows tbody tr").nth(6).getByRole("cell").allTextContents(), [
    `${share}%`,
    `${from}–${to}%`,
    `${counts[id]} of ${documents}`,
  ]);

  // A colon would end a name in a line of seeds.
  assert.equal(await page.getByRole("button", { name: /Edit seeds|Merge|Split|Delete|Add a topic/ }).count(), 0);
  await page.getByLabel("Topic name").fill("App: bugs");
  using folder = tempFolder({ "a.csv": TICKETS, "seeds.txt": await download(page, "Seeds") });
  const steered = JSON.parse(
    (await runMine("a.csv --topics 6 --seeds seeds.txt --json".split(" "), { cwd: folder.path })).stdout,
  );
  assert.deepEqual([having(steered, "android").name, steered.warnings], ["App: bugs", []]);
});

browserTest(
  "groups are drawn to one scale, and fit a phone",
  {},
  async (page) => {
    const { values } = (await openReport(page, { by: "team" })).groupings[0];
    /** Where each mark's interval starts and ends on the screen, as parts of its track, and the track's width. */
    const marks = (selector) =>
      page.locator(`${selector} .interval`).evaluateAll((all) =>
        all.map((mark) => {
          const [left, width] = ["left", "width"].map((side) => parseFloat(getComputedStyle(mark, "::before")[side]));
          return { ends: [left / mark.clientWidth, (left + width) / mark.clientWidth], width: mark.clientWidth };
        })
      );
    const top = parseFloat(await page.locator(".rows .x-axis span").last().textContent()) / 100;
    assert.deepEqual(await page.locator(".rows tbody th").allTextContents(), values.map(({ value }) => value));
    assertClose(
      (await marks(".rows")).map(({ ends }) => ends),
      values.map(({ low, high }) => [low[0] / top, high[0] / top]),
      0.01,
    );
    await page.getByLabel("Largest first").check();
    const [largest] = values.toSorted((a, b) => b.shares[0] - a.shares[0]);
    assert.equal(await page.locator(".rows tbody th").first().textContent(), largest.value);

    const cells = range(6).flatMap((topic) =>
      values.map(({ counts, shares }) => `${counts[topic]}${(100 * shares[topic]).toFixed(1)}%`)
    );
    assert.deepEqual(await page.locator(".matrix td").allTextContents(), cells);
    assert.equal(new Set((await marks(".matrix")).map(({ width }) => width)).size, 1);
    await page.setViewportSize({ width: 360, height: 740 });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.ok(await page.locator(".scrolls:has(.rows)").evaluate((box) => box.scrollWidth <= box.clientWidth));
  },
);

browserTest(
  "the form takes auto and a column, asks about a doubtful date, and shows why it chose",
  {},
  async (page) => {
    await using service = await startService();
    await page.goto(service.url);
    await page.getByLabel("Topics", { exact: true }).fill("auto");
    await page.getByLabel("By column").fill("date");
    const rows = sentences(seeded(1), 600).map((text, at) =>
      `T${at},${at ? `01/${at % 12 + 1}/2024` : "soon"},${text}\n`
    );
    await upload(page, "a.csv", `id,date,text\n${rows.join("")}`);
    await page.getByText('set “By column” to "date:day-first"').waitFor();
    await page.keyboard.press("End");
    await page.keyboard.type(":day-first\n");
    const { selection: { topics, reason, curve }, groupings: [groups] } = await shown(page);
    assert.deepEqual([groups.period, groups.values.length], ["month", 12]);
    assert.match(await page.locator(".news .warning").innerText(), /"soon" in document "T0"/);

    const card = page.getByRole("region", { name: `Why ${topics} topics` });
    await card.getByText(reason).waitFor();
    const [strength, heldOut] = await card.getByRole("slider").all();
    const drawn = await corners(heldOut.locator(".trace")), points = curve.slice(0, drawn.ys.length);
    assert.ok(points.length > topics);
    assertClose(drawn.ys, points.map(({ heldOut }) => Math.min(Math.max(heldOut, 0), 1)), 1e-3);
    const floor = Math.log(parseFloat(await strength.locator(".rule").first().textContent()) / 100);
    assertClose(
      (await corners(strength.locator(".trace"))).ys,
      points.map(({ eigenvalue }) => Math.max(1 - Math.log(eigenvalue) / floor, 0)),
      1e-3,
    );
    const [area, marker] = [await heldOut.boundingBox(), await heldOut.locator(".marker").boundingBox()];
    assertClose((marker.x - area.x) / area.width, drawn.xs[topics - 1], 0.005);
  },
);
