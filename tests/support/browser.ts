import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { chromium } from "npm:playwright-core@1.66.1";
import Papa from "papaparse";
import { reportShell } from "../../web/html.ts";
import { reportPieces } from "../../web/report/report.ts";
import { startService } from "./commands.ts";
import { serviceTest } from "./service.ts";

export const findProgram = (...names) =>
  names.flatMap((name) => Deno.env.get("PATH").split(delimiter).map((folder) => join(folder, name))).find((path) =>
    existsSync(path)
  );
const executablePath = Deno.env.get("KEDGE_BROWSER") ?? findProgram("chromium", "chromium-browser", "google-chrome");
if (!executablePath && Deno.env.get("KEDGE_REQUIRE_BROWSER")) {
  throw new Error("KEDGE_REQUIRE_BROWSER is set, but Chromium is not on the PATH");
}

/** `body` gets a page, and a list of its console's errors and of its requests to anywhere but `body`'s own origin. */
export function browserTest(name, { args = [], ...options }, body) {
  serviceTest(name + (executablePath ? "" : " (no Chromium)"), async () => {
    await using browser = await chromium.launch({
      executablePath,
      args: ["--disable-background-networking", "--disable-component-update", ...args],
    });
    const page = await (await browser.newContext(options)).newPage(), errors = [];
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on(
      "request",
      (request) => /^(http:\/\/127\.0\.0\.1:|file:|blob:|data:)/.test(request.url()) || errors.push(request.url()),
    );
    await body(page, errors);
    assert.deepEqual(errors, []);
  }, !executablePath);
}

// Each waits for its own page, since the other one has a file input too.
const chooser = (input) => (page, name, content) =>
  page.locator(input).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
export const upload = chooser(".start .drop input");
export const addRows = chooser("button:text-is('Add rows') + input");

export async function startAfresh(page) {
  await page.getByRole("link", { name: "New" }).click();
  await page.getByText("Your work", { exact: true }).waitFor();
}

export async function download(page, name) {
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name, exact: true }).click(),
  ]);
  return Buffer.from(Deno.readFileSync(await saved.path()));
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const shown = async (page) => JSON.parse(await download(page, "JSON"));
export const namesOn = (page) => page.locator(".topics li b").allTextContents();
export const choose = (page, topic) => page.locator(`.topics li button:has(.badge:text-is("${topic}"))`).click();

export async function rename(page, topic, name) {
  await choose(page, topic);
  await page.getByLabel("Topic name").fill(name);
  await page.keyboard.press("Enter");
}

/** A report of a result, with none of its documents. */
export const reportOf = (report) => [...reportPieces(reportShell(), [], report)].join("");

const weightIn = ({ words }, word) => words.find((own) => own.word === word)?.weight ?? 0;
export const having = ({ topics }, word) => topics.toSorted((a, b) => weightIn(b, word) - weightIn(a, word))[0];
export const news = (page, text) => page.locator(".news", { hasText: text }).waitFor();
export const rowsOf = async (page, name) =>
  Papa.parse(String(await download(page, name)).trim(), { header: true }).data;

/** The service is gone once the page has loaded, unless the test is to load it again. */
export function pageTest(name, { reloads, ...options }, body) {
  browserTest(name, options, async (page, errors) => {
    await using service = await startService();
    await page.goto(service.url);
    await page.getByText("Try a sample").waitFor();
    if (!reloads) page.on("request", (request) => /^http/.test(request.url()) && errors.push(request.url()));
    await page.context().setOffline(!reloads);
    await body(page, errors);
  });
}

export async function trySample(page) {
  await press(page, "Try a sample");
  await page.locator(".map").waitFor();
  return shown(page);
}

export async function fit(page, name, content, topics) {
  await page.getByLabel("Topics", { exact: true }).fill(String(topics));
  await upload(page, name, content);
  await page.locator(".map").waitFor();
}

/** Drops a file on the topics. */
export const drop = (page, name, content) =>
  page.locator(".viewer").evaluate((viewer, [name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], name));
    viewer.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, [name, String(content)]);

export async function mergeTopics(page, topic, other, name) {
  await choose(page, topic);
  await press(page, "Merge");
  await page.getByRole("dialog").getByRole("combobox").selectOption(String(other));
  await page.getByLabel("Name", { exact: true }).fill(name);
  await press(page, "Merge them");
  await news(page, `into “${name}”`);
}

/** Applies some options, by the names of their fields, and waits for the step. */
export async function changeOptions(page, options) {
  await press(page, "Options");
  await page.getByText("More options", { exact: true }).click();
  for (const [name, value] of Object.entries(options)) {
    const field = page.locator(`dialog [name=${name}]`);
    await (typeof value === "boolean" ? field.setChecked(value) : field.fill(String(value)));
  }
  await finishDialog(page, "Apply");
}

/** Presses a dialog's button, and waits until what it did is on show. */
export async function finishDialog(page, verb) {
  await page.locator(".news").evaluateAll((all) => all.forEach((banner) => banner.remove()));
  await press(page, verb);
  await page.locator(".news, dialog .error").waitFor();
  assert.deepEqual(await page.locator("dialog .error").allTextContents(), []);
}
