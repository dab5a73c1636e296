// Checking and correcting tags, in a real browser.
import assert from "node:assert/strict";
import Papa from "papaparse";
import { loadModel } from "../../mod.ts";
import { sampleFile } from "../../web/workbench/sample.ts";
import {
  changeOptions,
  choose,
  download,
  drop,
  finishDialog,
  fit,
  having,
  mergeTopics,
  namesOn,
  pageTest,
  press,
  rename,
  rowsOf,
  shown,
  startAfresh,
  trySample,
  upload,
} from "../support/browser.ts";
import { runInfer, tempFolder } from "../support/commands.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const TICKETS = Papa.parse((await sampleFile().text()).trim(), { header: true }).data;
const WORDS = { billing: "invoice", delivery: "parcel", accounts: "password", app: "android", returns: "sleeves" };

const rowOnShow = async (page) =>
  /^Row (\S+)/.exec(await page.locator(".answers > p", { hasText: /^Row/ }).textContent())[1];

/** Which rows come next depends on how many answers the page has learned, so a test waits for it. */
const learned = (page) => page.locator(".review [aria-busy=false]").waitFor({ state: "attached" });

/** Answers the row on show by keyboard, and returns its id. */
async function answer(page, name) {
  await learned(page);
  const id = await rowOnShow(page);
  await page.keyboard.press("o");
  await page.getByRole("dialog").getByLabel("Topic").fill(name);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.locator(".answers").getByText(`Row ${id}`).waitFor({ state: "detached" });
  return id;
}

pageTest("a review by keyboard measures by rows that it did not learn from", { reloads: true }, async (page) => {
  const first = await trySample(page);
  for (const [team, word] of Object.entries({ ...WORDS, internet: "router" })) {
    await rename(page, having(first, word).id, team);
  }
  await page.getByRole("link", { name: "Review the tags" }).click();

  const opening = await rowOnShow(page);
  await page.keyboard.press("n");
  await page.getByText("0% of the tags are right").waitFor();
  await page.keyboard.press("Control+z");
  await page.getByText("Check some rows").waitFor();
  assert.equal(await rowOnShow(page), opening);

  // The first and then every other row is random. Three of those get a label that no tagger would give.
  const answers = new Map();
  for (const at of range(20)) {
    const id = await rowOnShow(page), { team } = TICKETS.find((row) => row.id === id);
    const name = at % 2 === 0 && at < 6 ? (team === "app" ? "billing" : "app") : team;
    answers.set(await answer(page, name), name);
  }
  await learned(page);
  await page.getByText("70% of the tags are right (40–89%), by 10 checked at random").waitFor();
  await page.reload();
  await page.getByText("20 rows checked").waitFor();
  await page.getByRole("link", { name: "Back to the topics" }).click();
  const [rows, { topics, accuracy }] = [await rowsOf(page, "Rows"), await shown(page)];
  assert.deepEqual(
    [...answers.keys()].map((id) => rows.find((row) => row.id === id)).map((
      { topic, confidence },
    ) => [topic, confidence]),
    [...answers.values()].map((name) => [name, "1"]),
  );
  // The false labels say that three rows in ten are of "app", so that topic alone has more rows than tags.
  const outside = topics.filter(({ documents, estimate: { low, high } }) => documents < low || documents > high);
  assert.deepEqual(outside.map(({ name, documents, estimate }) => [name, documents < estimate.low]), [["app", true]]);

  const report = await download(page, "Report");
  await startAfresh(page);
  await upload(page, "r.html", report);
  await page.getByRole("link", { name: "Review the tags" }).click();
  await page.locator(".review").getByText("70% of the tags are right").waitFor();
  await page.getByRole("link", { name: "Back to the topics" }).click();
  await changeOptions(page, { noPhrases: false });
  assert.deepEqual((await shown(page)).accuracy, accuracy);

  await page.locator(".topics li button", { has: page.getByText("app", { exact: true }) }).click();
  await press(page, "Split");
  await finishDialog(page, "Split it");
  await page.getByRole("link", { name: "Review the tags" }).click();
  await page.getByText("asked again").waitFor();
  assert.equal(answers.get(await rowOnShow(page)), "app");
});

pageTest("rows that are moved carry their likes along, and the list keeps its place", {}, async (page) => {
  await trySample(page);
  const reader = page.locator(".reader"), ids = () => reader.locator(".line bdi").allTextContents();
  await press(page, "Show more");
  await reader.locator(".row").nth(39).waitFor();
  const [listed, row] = [await ids(), reader.locator(".row").nth(30)];
  await row.locator("summary").click();
  await row.getByRole("button", { name: "Similar documents" }).click();
  await reader.getByText(`like ${listed[30]}`).waitFor();
  await press(page, "Back to the list");
  await row.locator("summary:focus").waitFor();
  const { y } = await row.boundingBox(), [, other] = await namesOn(page);

  await row.getByRole("button", { name: "Move" }).click();
  await page.getByRole("dialog").getByText(other, { exact: true }).click();
  await row.locator(".line").getByText(other).waitFor();
  await shown(page).then(() => row.locator("summary").scrollIntoViewIfNeeded());
  assert.deepEqual([await ids(), await row.locator("details[open]").count(), y < 720 && y > 0], [listed, 1, true]);

  await reader.getByLabel("Topic").selectOption("all");
  await reader.getByLabel("Search the documents").fill("tax number, accounting");
  const moved = TICKETS.filter(({ text }) => /tax number/.test(text) && /Accounting/.test(text));
  await press(page, `Move all ${moved.length}`);
  await page.getByRole("dialog").getByLabel("Topic").fill("Paperwork");
  await finishDialog(page, "Take the first");
  const found = (await rowsOf(page, "Rows")).filter(({ topic }) => topic === "Paperwork");
  assert.ok(moved.every(({ id }) => found.some((row) => row.id === id)) && found.length > moved.length);
  assert.deepEqual([...new Set(found.map(({ team }) => team))], ["billing"]);
});

for (const seed of Deno.env.get("KEDGE_SEEDS")?.split(",").map(Number) ?? [1]) {
  pageTest(`after each of some random steps, the screen, the exports and the command agree (${seed})`, {
    reloads: true,
  }, async (page) => {
    const random = seeded(seed), below = (count) => Math.floor(count * random());
    const csvOf = (from, to) => Papa.unparse(TICKETS.slice(from, to));
    await fit(page, "a.csv", csvOf(0, 400), 5);
    /** For each step that can be undone: how many rows there are, the labels by id, and the tags. */
    const states = [{ length: 400, labels: new Map() }];
    let names = 0;
    const relabel = (state, nameOf) =>
      state.labels = new Map([...state.labels].flatMap(([id, name]) => nameOf(name) ? [[id, nameOf(name)]] : []));
    const steps = {
      async rename(state, { id, name: old }) {
        const name = `Name ${++names}`;
        await rename(page, id, name);
        relabel(state, (own) => own === old ? name : own);
      },
      async merge(state, one, other) {
        const name = `Merged ${++names}`;
        await mergeTopics(page, one.id, other.id, name);
        relabel(state, (own) => [one.name, other.name].includes(own) ? name : own);
      },
      async split(state, { id, name }) {
        await choose(page, id);
        await press(page, "Split");
        await finishDialog(page, "Split it");
        relabel(state, (own) => own !== name && own);
      },
      async remove(state, { id, name }) {
        await choose(page, id);
        await press(page, "Delete");
        await finishDialog(page, "Delete it");
        relabel(state, (own) => own !== name && own);
      },
      async label(state, { name }) {
        await page.getByRole("link", { name: "Review the tags" }).click();
        state.labels.set(await answer(page, name), name);
        await page.getByRole("link", { name: "Back to the topics" }).click();
      },
      async move(state, one, { name }) {
        await choose(page, one.id);
        const row = page.locator(".reader [aria-busy=false] .row").first(),
          id = await row.locator("bdi").first().textContent();
        await row.getByRole("button", { name: "Move" }).click();
        await page.getByRole("dialog").getByText(name, { exact: true }).click();
        await page.getByRole("dialog").waitFor({ state: "detached" });
        state.labels.set(id, name);
      },
      refit: (_state, _one, _other, count) => changeOptions(page, { topics: count + 1 + below(2) }),
      async add(state) {
        await drop(page, "b.csv", csvOf(state.length - 10, state.length += 80));
        await finishDialog(page, "Add the rows");
      },
      undo: () => press(page, "Undo"),
      reload: () => page.reload(),
    };
    // Each kind comes twice, in a random order.
    const kinds = [...Object.keys(steps), ...Object.keys(steps)].map((kind) => [random(), kind]).sort(([a], [b]) =>
      a - b
    );
    for (const kind of ["reload", ...kinds.map(([, kind]) => kind)]) {
      const large = (await shown(page)).topics.filter(({ documents }) => documents >= 30);
      if ((kind === "undo" && states.length === 1) || (/merge|remove/.test(kind) && large.length < 4)) continue;
      if (kind === "undo") states.pop();
      else if (kind !== "reload") states.push({ ...structuredClone(states.at(-1)), tags: undefined });
      const [state, count] = [states.at(-1), (await namesOn(page)).length];
      await steps[kind](state, large.splice(below(large.length), 1)[0], large[below(large.length)], count);

      const [model, rows] = [await download(page, "Model"), await rowsOf(page, "Rows")];
      const tags = rows.map(({ id, topic, confidence }) => [id, topic, Number(confidence)]);
      using folder = tempFolder({ m: model, "a.csv": csvOf(0, state.length) });
      const { documents } = JSON.parse(
        (await runInfer("--model m a.csv --json".split(" "), { cwd: folder.path })).stdout,
      );
      assert.deepEqual(tags, documents.map(({ id, name, confidence }) => [id, name ?? "", confidence ?? 0]), kind);
      assert.deepEqual((await rowsOf(page, "Shares")).map(({ name }) => name), rows.map(({ topic }) => topic), kind);
      const onScreen = await page.locator(".topics li").evaluateAll((all) =>
        all.map((item) => [item.querySelector("b").textContent, Number(item.querySelector(".number").textContent)])
      );
      const counts = loadModel(model).names.map((name) => [name, rows.filter(({ topic }) => topic === name).length]);
      assert.deepEqual(new Map(onScreen), new Map(counts), kind);
      for (const [id, name] of state.labels) {
        assert.equal(rows.find((row) => row.id === id).topic, name, `${kind} ${id}`);
      }
      assert.deepEqual(tags, state.tags ??= tags, kind);
    }
  });
}
