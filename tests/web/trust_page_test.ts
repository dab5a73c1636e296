// Stability, fit and several groupings, in a real browser.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { editModel, loadModel, mine, saveModel } from "../../mod.ts";
import { browserTest, download, namesOn, reportOf, upload } from "../support/browser.ts";
import { runInfer, startService, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { seeded } from "../support/random.ts";

const TEXTS = sentences(seeded(1), 90);
const OPTIONS = { topics: 3, backend: "cpu", include: ["model", "documents"] };
const open = (page, folder) => page.goto(pathToFileURL(join(folder.path, "r.html")).href);

browserTest("a person asks for stability beside the rest", {}, async (page) => {
  await using service = await startService();
  await page.goto(service.url);
  await page.getByLabel("Topics", { exact: true }).fill("3");
  await page.getByLabel("Check stability").check();
  await upload(page, "a.txt", TEXTS.join("\n"));
  assert.match(await page.locator(".detail .facts").textContent(), /main topic of \d+ documents.*stability/);
});

browserTest(
  "only a topic under the bound is marked as shaky, and no two topics get one name",
  { offline: true },
  async (page) => {
    const result = await mine({ documents: TEXTS, ...OPTIONS });
    result.topics.forEach((topic, at) => Object.assign(topic, { stability: [0.5, 0.49, 1][at], isNew: at === 2 }));
    using folder = tempFolder({ "r.html": reportOf({ title: "a", result }) });
    await open(page, folder);
    const marks = await page.locator(".topics li").evaluateAll((items) =>
      items.map((item) => item.querySelector("small")?.textContent ?? "")
    );
    assert.deepEqual([marks, await page.locator(".map .shaky").count()], [["", "shaky", "new"], 1]);
    const meaning = page.locator(".detail").getByText("A shaky topic");
    assert.ok(await meaning.isHidden());
    await page.locator(".map .shaky").click();
    assert.ok(await meaning.isVisible());

    await page.getByLabel("Topic name").clear();
    await page.getByLabel("Topic name").pressSequentially(result.topics[0].name.toUpperCase());
    await page.getByText("Another topic has this name").waitFor();
    assert.deepEqual(loadModel(await download(page, "Model")).names, result.topics.map(({ name }) => name));
  },
);

browserTest("infer's report has a merged model's topics in the new documents, each column, and the misfits", {
  offline: true,
}, async (page) => {
  const { model, documents } = await mine({ documents: TEXTS, ...OPTIONS });
  const merged = editModel(loadModel(model), {
    merge: [[documents[0].topic, documents[2].topic]],
    rename: { [documents[1].topic]: "Money" },
  });
  // Three quarters of the new documents are about money, and all the later ones are.
  const rows = TEXTS.flatMap((text, at) =>
    at % 3 === 1 ? `t${at},${text},2024-0${2 + at % 2},a` : at < 15 ? `t${at},${text},2024-01,b` : []
  );
  const odd = "odd,A cat solved seven quantum riddles before sunrise in Peruvian monasteries,,";
  using folder = tempFolder({ m: saveModel(merged), "a.csv": ["id,text,date,team", ...rows, odd].join("\n") });
  await runInfer("--model m a.csv --by date --by team --report r.html".split(" "), { cwd: folder.path });
  await open(page, folder);

  const money = page.locator(".topics li", { hasText: "Money" });
  assert.deepEqual([(await namesOn(page))[0], await money.locator(".number").textContent()], ["Money", "30"]);
  await money.click();
  await page.locator(".detail").getByText(/^7\d% of the text/).waitFor();
  assert.match(await page.locator(".words bdi").first().textContent(), /tax|bank|loan|credit|debt|rate|bond|cash/);
  assert.match(await page.locator(".reader .line").first().textContent(), /^t\d+\d\d+%confidence \d+%fit [01]\.\d\d$/);
  assert.deepEqual(await page.locator(".wide h2").allTextContents(), [
    "Topics by date",
    "Topics by team",
    "Method",
    "Documents",
  ]);
  assert.match(await page.locator(".trends button", { hasText: "Money" }).textContent(), /rising/);
  await page.getByRole("button", { name: "Read those" }).click();
  await page.locator(".reader").getByText("odd", { exact: true }).waitFor();
  assert.deepEqual(new Uint8Array(await download(page, "Model")), saveModel(merged));
});
