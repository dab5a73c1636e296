// The page in a second browser, and under an accessibility checker.
import assert from "node:assert/strict";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import axe from "npm:axe-core@4.14.1";
// deno-lint-ignore no-import-prefix
import puppeteer from "npm:puppeteer-core@26.3.0";
import { mine, readInput } from "../../mod.ts";
import { sampleFile } from "../../web/workbench/sample.ts";
import { browserTest, findProgram, press } from "../support/browser.ts";
import { startService, tempFolder } from "../support/commands.ts";
import { serviceTest, until } from "../support/service.ts";

for (const colorScheme of ["light", "dark"]) {
  browserTest(`axe finds nothing serious on the ${colorScheme} page`, { colorScheme }, async (page) => {
    const check = async () => {
      await page.evaluate(axe.source);
      const { violations, passes } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(serious.map(({ id, nodes: [node] }) => `${id}: ${node.html} ${node.failureSummary}`), []);
      assert.ok(passes.length > 10);
    };
    await using service = await startService();
    await page.goto(service.url);
    await page.getByText("More options").click();
    await check();
    await press(page, "Try a sample");
    await page.locator(".reader details").first().waitFor();
    await check();
    await press(page, "Edit seeds");
    await check();
    await press(page, "Close");
    await page.getByRole("link", { name: "Review the tags" }).click();
    await page.getByRole("button", { name: /^Yes/ }).click();
    await page.getByText("of the tags are right").waitFor();
    await check();
    await press(page, "Other or new topic");
    await check();
  });
}

const firefox = findProgram("firefox", "firefox-esr");
if (!firefox && Deno.env.get("KEDGE_REQUIRE_BROWSER")) throw new Error("Firefox is not on the PATH");

serviceTest(
  `in Firefox, a file is fitted, renamed, merged, reloaded and exported${firefox ? "" : " (no Firefox)"}`,
  async () => {
    await using service = await startService();
    using folder = tempFolder({ "a.csv": await sampleFile().text() });
    await using browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: firefox,
      extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": folder.path },
    });
    const page = await browser.newPage();
    const click = (text) => page.locator(`::-p-xpath(//button[.="${text}"])`).click();
    const names =
      async () => (await page.waitForSelector(".map"),
        page.$$eval(".topics li b", (all) => all.map((b) => b.textContent)));
    await page.goto(service.url);
    await page.locator("input[name=topics]").fill("6");
    await (await page.$("input[type=file]")).uploadFile(`${folder.path}/a.csv`);
    const { topics } = await mine({ ...(await readInput(sampleFile())).request, topics: 6, backend: "cpu" });
    assert.deepEqual(await names(), topics.map(({ name }) => name));
    assert.ok(await page.evaluate(() => crossOriginIsolated));

    await page.locator("input.name").fill("Mine");
    await page.keyboard.press("Enter");
    await click("Merge");
    await click("Merge them");
    await page.waitForSelector(".news ::-p-text(Merged)");
    await page.reload();
    assert.deepEqual(await names(), [`Mine & ${topics[1].name}`, ...topics.slice(2).map(({ name }) => name)]);
    await page.waitForSelector(".reader details");
    await click("Rows");
    const rows = () => Deno.readTextFile(`${folder.path}/a-topics.rows.csv`).catch(() => "");
    await until(async () => (await rows()).trim().split("\n").length === 901);
    assert.match(await rows(), /Mine & /);
  },
  !firefox,
);
