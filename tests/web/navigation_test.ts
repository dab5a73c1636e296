// What is on show is what the address names, however slow the database or the engine is.
import assert from "node:assert/strict";
import { addRows, browserTest, press, startAfresh, upload } from "../support/browser.ts";
import { startService } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { seeded } from "../support/random.ts";

const TEXT = sentences(seeded(1), 90).join("\n");

/** `body` starts on the sample's topics. Back leads to the start page. */
function sampleTest(name, body) {
  browserTest(name, {}, async (page) => {
    await using service = await startService();
    await page.goto(service.url);
    await press(page, "Try a sample");
    await page.locator(".map").waitFor();
    await body(page);
  });
}

/** Keeps the database busy, as saving a large file does, until the returned function is called. */
async function holdDatabase(page) {
  await page.evaluate(() =>
    new Promise((resolve) => {
      indexedDB.open("kedge").onsuccess = ({ target }) => {
        const store = target.result.transaction("work", "readwrite").objectStore("work");
        const ask = () => store.count().onsuccess = () => (resolve(), globalThis.isReleased || ask());
        ask();
      };
    })
  );
  return () => page.evaluate(() => globalThis.isReleased = true);
}

/** Stalls the copying of chosen files. The returned function lets it end, and lists the engine's jobs that follow. */
async function holdFiles(page) {
  await page.evaluate(() => {
    const { promise, resolve } = Promise.withResolvers(), { postMessage } = Worker.prototype;
    Object.assign(globalThis, { release: resolve, jobs: [] });
    File.prototype.arrayBuffer = () => promise;
    Worker.prototype.postMessage = function (message) {
      if (message.kind === "call" && message.method !== "find") globalThis.jobs.push(message.method);
      postMessage.call(this, message);
    };
  });
  return () =>
    page.evaluate(async (text) => {
      globalThis.release(new TextEncoder().encode(text).buffer);
      await new Promise((resolve) => setTimeout(resolve));
      return globalThis.jobs;
    }, TEXT);
}

const go = (page, step) =>
  page.evaluate((step) =>
    new Promise((resolve) => {
      addEventListener("hashchange", () => resolve(), { once: true });
      history.go(step);
    }), step);

sampleTest("a page that was left takes no input while the next one loads", async (page) => {
  const release = await holdDatabase(page);
  await go(page, -1);
  assert.ok(await page.locator(".map").evaluate((map) => map.closest("[inert]") !== null));
  await release();
  await page.getByRole("link", { name: "Made-up tickets.csv" }).click();
  await press(page, "Options");
  await page.getByRole("dialog").waitFor();
});

sampleTest("a step that is still being saved is kept, and does not draw over the next page", async (page) => {
  await press(page, "Merge");
  const release = await holdDatabase(page);
  await page.evaluate(() => {
    const { get } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.get = function (...args) {
      globalThis.isSaving = true;
      return get.apply(this, args);
    };
    globalThis.titles = [];
    new MutationObserver(() => globalThis.titles.push(document.title))
      .observe(document.querySelector("title"), { childList: true });
  });
  await press(page, "Merge them");
  await page.waitForFunction(() => globalThis.isSaving);
  await go(page, -1);
  await release();
  await page.getByText("Your work", { exact: true }).waitFor();
  assert.deepEqual(await page.evaluate(() => globalThis.titles), ["Kedge"]);
  await go(page, 1);
  await page.locator(".map").waitFor();
  assert.equal(await page.locator(".topics li").count(), 5);
});

sampleTest("leaving a dialog cancels its job, even one whose file is still being copied", async (page) => {
  const release = await holdFiles(page);
  await addRows(page, "b.txt", TEXT);
  await page.getByRole("dialog").waitFor();
  await go(page, -1);
  await page.getByText("Your work", { exact: true }).waitFor();
  assert.deepEqual(await release(), []);
});

sampleTest("leaving the start page cancels its fit", async (page) => {
  await startAfresh(page);
  const release = await holdFiles(page);
  await upload(page, "b.txt", TEXT);
  await page.getByRole("link", { name: "Made-up tickets.csv" }).click();
  await page.locator(".map").waitFor();
  assert.deepEqual(await release(), []);
});
