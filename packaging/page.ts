// Builds the page, with the engine in it. Usage: page.ts [--site FOLDER] [--print]
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { writeAll } from "../cli/io/files.ts";
import { pageFolder } from "../cli/io/page.ts";
import { FORMATS } from "../corpus/formats/catalog.ts";
import { pageHtml, THREAD_HEADERS } from "../web/html.ts";
import { deno, portable, writeFile } from "./tools.ts";

export const PAGE_ENTRIES = ["web/workbench/main.ts", "web/engine/worker.ts", "runtimes/cpu_worker.ts"];

async function bundle(entry: string): Promise<string> {
  return await portable(await deno(["bundle", "-q", "--no-lock", "--platform", "browser", entry]), true);
}

export async function buildPage(): Promise<string> {
  // Deno fetches its bundler on first use, and fails if two processes do that at once.
  const helper = await bundle(PAGE_ENTRIES[2]);
  const [script, engine] = await Promise.all(PAGE_ENTRIES.slice(0, 2).map(bundle));
  if (/<\/script|<!--/i.test(script)) throw new Error("The page's script could not stand in a page");
  return pageHtml(script, { engine, helper, formats: FORMATS });
}

/** `_headers` is how Netlify and Cloudflare Pages are told which headers to send. */
function writeSite(folder: string, page: string): void {
  const path = resolve(Deno.env.get("INIT_CWD") ?? ".", folder);
  writeFile(join(path, "index.html"), page);
  writeFile(
    join(path, "_headers"),
    `/*\n${Object.entries(THREAD_HEADERS).map(([name, value]) => `  ${name}: ${value}\n`).join("")}`,
  );
}

/** Keeps the page for the service, in place of that of any earlier sources. */
function keep(page: string): void {
  const folder = pageFolder();
  const draft = join(folder, `${crypto.randomUUID()}.tmp`);
  writeFile(draft, page);
  Deno.renameSync(draft, join(folder, "index.html"));
  for (const { name } of Deno.readDirSync(dirname(folder))) {
    if (name !== basename(folder)) Deno.removeSync(join(dirname(folder), name), { recursive: true });
  }
}

if (import.meta.main) {
  const { values: { site, print } } = parseArgs({
    args: Deno.args,
    options: { site: { type: "string" }, print: { type: "boolean" } },
  });
  const page = await buildPage();
  if (site) writeSite(site, page);
  if (print) writeAll(Deno.stdout, page);
  try {
    keep(page);
  } catch (error) {
    // A service can do with the printed page where its folder is read-only.
    if (!print) throw error;
  }
}
