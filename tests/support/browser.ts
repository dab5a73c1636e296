import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { chromium } from "npm:playwright-core@1.66.1";
import { serviceTest } from "./service.ts";

const executablePath = Deno.env.get("KEDGE_BROWSER") ?? ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => Deno.env.get("PATH").split(delimiter).map((folder) => join(folder, name))).find((path) =>
    existsSync(path)
  );
if (!executablePath && Deno.env.get("KEDGE_REQUIRE_BROWSER")) {
  throw new Error("KEDGE_REQUIRE_BROWSER is set, but Chromium is not on the PATH");
}

/** `body` gets a page, and a list of its console's errors and of its requests to anywhere but `body`'s own origin. */
export function browserTest(name, options, body) {
  serviceTest(name + (executablePath ? "" : " (no Chromium)"), async () => {
    await using browser = await chromium.launch({
      executablePath,
      args: ["--disable-background-networking", "--disable-component-update"],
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

export const upload = (page, name, content) =>
  page.setInputFiles("input[type=file]", { name, mimeType: "text/plain", buffer: Buffer.from(content) });

export async function download(page, name) {
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name, exact: true }).click(),
  ]);
  return Buffer.from(Deno.readFileSync(await saved.path()));
}
