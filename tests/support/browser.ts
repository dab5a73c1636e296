import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { chromium } from "npm:playwright-core@1.66.1";
import { reportShell } from "../../web/html.ts";
import { reportPieces } from "../../web/report/report.ts";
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
    page.on("pageerror", (error) => errors.push(error.message));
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
