// The page and the report, in a real browser.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { loadModel } from "../../mod.ts";
import { browserTest, download, startAfresh, upload } from "../support/browser.ts";
import { runMine, startService, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const MARKUP = '</script><img src=x onerror="console.error(1)">';
const TABLE = Papa.unparse([
  ["id", "text", MARKUP],
  ...sentences(seeded(1), 90).map((text, at) => [`${MARKUP}${at}`, `<b>${text}</b>`, "=1+1"]),
]);

browserTest(
  "a person uploads a table, reads a topic, renames it and downloads what the command line writes",
  {},
  async (page) => {
    await using service = await startService();
    using folder = tempFolder({ "a.csv": TABLE });
    const expected = JSON.parse(
      (await runMine("a.csv --topics 3 --json --doc-topics d.csv --save m".split(" "), { cwd: folder.path })).stdout,
    );
    await page.goto(service.url);
    await page.getByLabel("Topics", { exact: true }).fill("3");
    await upload(page, "a.csv", TABLE);
    await page.locator(".map").waitFor();
    assert.deepEqual(await page.locator(".topics b").allTextContents(), expected.topics.map(({ name }) => name));

    const { id, typicalDocuments } = expected.topics.find(({ words }) =>
      words[0].word.match(/tax|bank|loan|credit|debt|rate|bond|cash/)
    );
    await page.locator(".map g:has(> circle)").nth(id).click();
    const card = page.locator(".detail details").nth(1);
    await card.locator("summary").click();
    assert.deepEqual(
      await card.locator("bdi, .text, dt, dd").allInnerTexts(),
      [typicalDocuments[1].id, typicalDocuments[1].excerpt, MARKUP, "=1+1"],
    );
    assert.deepEqual(
      (await card.locator("mark").allTextContents()).join(" "),
      /The (.*)\./.exec(typicalDocuments[1].excerpt)[1],
    );
    assert.equal(await page.locator("img, .text b").count(), 0);

    assert.equal(String(await download(page, "Shares")), folder.read("d.csv"));
    assert.deepEqual(await download(page, "Model"), Buffer.from(Deno.readFileSync(join(folder.path, "m"))));
    await page.getByLabel("Topic name").fill("Money & <debt>");
    assert.equal(await page.locator(".topics b").nth(id).textContent(), "Money & <debt>");
    assert.ok(await card.evaluate(({ open }) => open), "renaming leaves the documents as they were");
    assert.equal(
      Papa.parse(String(await download(page, "Shares")), { header: true }).data[1].name,
      "Money & <debt>",
    );
    const [{ names }, { topics }] = [
      loadModel(await download(page, "Model")),
      JSON.parse(await download(page, "JSON")),
    ];
    assert.deepEqual([names[id], topics[id].name], range(2, () => "Money & <debt>"));
  },
);

browserTest(
  "a report opens from disk, offline, works by keyboard, and keeps markup as text",
  { offline: true },
  async (page) => {
    const own = [[MARKUP, "__proto__", "(a+"], ["tax", "bank", "loan"]];
    const documents = range(
      12,
      (at) => ({
        id: `${MARKUP}${at}`,
        tokens: [...own[at % 3 && 1], "common", "common"].concat(at < 2 ? `rare${at}` : []),
      }),
    );
    using folder = tempFolder({ "a.json": JSON.stringify({ documents, topics: 2 }) });
    const { topics } = JSON.parse(
      (await runMine(["a.json", "--report", "r.html", "--json"], { cwd: folder.path })).stdout,
    );
    await page.goto(pathToFileURL(join(folder.path, "r.html")).href);
    const words = () => page.locator(".words bdi").allTextContents();

    while (!await page.evaluate(() => document.activeElement.matches(".topics li button"))) {
      await page.keyboard.press(
        "Tab",
      );
    }
    await page.keyboard.press("ArrowDown");
    assert.deepEqual([
      await page.locator(".detail .badge").textContent(),
      await page.getByLabel("Topic name").inputValue(),
    ], ["1", topics[1].name]);
    await page.getByRole("slider").press("Home");
    assert.equal((await words())[0], "common");
    await page.getByRole("slider").press("End");
    assert.deepEqual((await words()).slice(0, 3).sort(), own[0].toSorted());
    assert.ok((await page.locator("mark").allTextContents()).includes(MARKUP));
    assert.equal(await page.locator("img").count(), 0);

    for (const [typed, found] of [["LOA", ["0"]], ["common", ["0", "1"]]]) {
      await page.getByLabel("Find a word").fill(typed);
      assert.deepEqual(await page.locator(".topics .badge").allTextContents(), found);
    }
    await page.getByLabel("Find a word").fill("unicorn");
    await page.getByText("In no topic").waitFor();
  },
);

browserTest("circles keep apart, and pasted text and a matrix show too", {}, async (page) => {
  await using service = await startService({ KEDGE_TOKEN: "s3cret" });
  await page.goto(service.url);
  const topicCount = async () => (await page.locator(".map").waitFor(), page.locator(".topics li").count());
  await page.getByText("Try a sample").click();
  assert.equal(await topicCount(), 6);
  const circles = await page.locator(".map g circle:not(.share)").evaluateAll((all) =>
    all.map((circle) => circle.getBoundingClientRect().toJSON())
  );
  const apart = (a, b) =>
    Math.hypot(a.x + a.width / 2 - b.x - b.width / 2, a.y + a.width / 2 - b.y - b.width / 2) >=
      (a.width + b.width) / 2 - 2;
  assert.ok(circles.every((a, i) => circles.slice(0, i).every((b) => apart(a, b))));

  await startAfresh(page);
  await page.getByLabel("Topics", { exact: true }).fill("");
  await page.getByLabel("Or paste text").fill("cat dog pet\ntax bank loan");
  await page.getByRole("button", { name: "Find topics" }).click();
  assert.equal(await topicCount(), 2);

  await startAfresh(page);
  await upload(page, "q.csv", "cat,tax\n4,1\n1,3\n");
  await page.getByText("set “Matrix holds”").waitFor();
  await page.getByLabel("Topics", { exact: true }).fill("2");
  await page.getByLabel("Matrix holds").selectOption("cooccurrence");
  await page.getByRole("button", { name: "Find topics" }).click();
  assert.deepEqual([await topicCount(), await page.getByRole("button", { name: "Shares" }).count()], [2, 0]);
});
