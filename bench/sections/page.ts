// The page in Chromium, with the network cut, beside the command.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { chromium, type Page } from "npm:playwright-core@1.66.1";
import type { MineResult } from "../../topics/result.ts";
import { mineCommand } from "../contenders.ts";
import { plantTopics } from "../planted.ts";
import { writePlantedText } from "../planted_text.ts";
import type { Setting } from "../section.ts";
import { start } from "../servers.ts";
import { printTable } from "../table.ts";
import { HUNDRED_MEGABYTES } from "./whole.ts";

/** About as many rows and words as a year of a small team's tickets. */
const REVIEWED = { documents: 15_000, words: 3000, topics: 20, length: 15 };
const CORRECTIONS = 9;
const REPORTED = { documents: 100_000, words: 10_000, topics: 20, length: 30 };

/** Runs in the page. Gives the time to the frame that shows the next row, and to the one that has the new counts. */
async function timeAnswer(): Promise<number[]> {
  const pause = (ms: number): Promise<unknown> => new Promise((resolve) => setTimeout(resolve, ms));
  // A person reads the row first.
  await pause(1000);
  const [parts, startedAt] = [
    ["blockquote", ".measures"].map((name) => document.querySelector(name)!),
    performance.now(),
  ];
  document.querySelector<HTMLElement>(".rivals button")!.click();
  const times = [];
  for (const part of parts) {
    do await new Promise(requestAnimationFrame); while (part.isConnected);
    times.push(performance.now() - startedAt);
  }
  return times;
}

/** From the start page. */
export async function timeCorrections(page: Page, csv: string): Promise<string[][]> {
  const rows = [];
  await page.locator(".start").waitFor();
  await page.getByLabel("Topics", { exact: true }).fill(String(REVIEWED.topics));
  await page.locator(".start .drop input").setInputFiles(csv);
  await page.getByRole("link", { name: "Review the tags" }).click();
  await page.locator("blockquote").waitFor();
  const waits: number[][] = [];
  // Every other row is a doubtful one, whose correction is learned.
  for (let answer = 0; answer < 2 * CORRECTIONS; answer++) waits.push(await page.evaluate(timeAnswer));
  const learned = waits.filter((_, answer) => answer % 2 === 1);
  for (const [at, what] of ["shows", "has reached the other tags"].entries()) {
    const times = learned.map((wait) => wait[at]).sort((a, b) => a - b).map((ms) => ms.toFixed(0));
    const label = `A correction among ${REVIEWED.documents} rows ${what}, median (longest) ms`;
    rows.push([label, `${times[CORRECTIONS >> 1]} (${times.at(-1)})`]);
  }
  return rows;
}

export async function timePage({ scratch }: Setting): Promise<void> {
  const executablePath = Deno.env.get("PATH")!.split(delimiter).map((folder) => join(folder, "chromium")).find(
    existsSync,
  );
  if (!executablePath) return console.log("\nThe page is not timed, since Chromium is not on the PATH.");
  const [csv, json, report] = ["page.csv", "page.json", "report.html"].map((name) => join(scratch, name));
  const topics = String(HUNDRED_MEGABYTES.topics);
  writePlantedText(csv, HUNDRED_MEGABYTES, plantTopics(HUNDRED_MEGABYTES));
  const { processMs } = await mineCommand("", [csv, "--topics", topics, "--include", "tree", "--json", "--out", json])
    .run({});
  const wanted: MineResult = JSON.parse(Deno.readTextFileSync(json));

  await using service = await start("../cli/main.ts", "serve", "--port", "0");
  // A browser with no profile on disk would keep the work in memory.
  await using context = await chromium.launchPersistentContext(join(scratch, "profile"), { executablePath });
  const page = await context.newPage();
  page.setDefaultTimeout(300_000);
  await page.goto(service.url);
  await context.setOffline(true);
  let requests = 0;
  page.on("request", (request) => requests += Number(request.url().startsWith("http")));
  await page.evaluate(() => {
    const watch = Object.assign(globalThis, { longestTask: 0 });
    new PerformanceObserver((tasks) =>
      tasks.getEntries().forEach(({ duration }) => watch.longestTask = Math.max(watch.longestTask, duration))
    )
      .observe({ type: "longtask" });
  });
  const seconds = async (step: () => Promise<unknown>): Promise<number> => {
    const startedAt = performance.now();
    await step();
    return (performance.now() - startedAt) / 1000;
  };
  const download = async (name: string): Promise<string> =>
    (await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name, exact: true }).click()]))[0]
      .path();
  await page.getByLabel("Topics", { exact: true }).fill(topics);
  const fitting = await seconds(async () => {
    await page.locator("input[type=file]").first().setInputFiles(csv);
    await page.locator(".map").waitFor();
  });
  const found: MineResult = JSON.parse(Deno.readTextFileSync(await download("JSON")));
  const exporting = await seconds(() => download("Rows"));
  const longestTask: number = await page.evaluate("longestTask");
  const wordsOf = ({ topics }: MineResult): string => JSON.stringify(topics.map(({ words }) => words));
  const [inPage, inCommand] = [found, wanted].map(({ diagnostics }) => diagnostics.timingsMs.fit / 1000);
  const megabytes = (path: string): string => `${(Deno.statSync(path).size / 1e6).toFixed(0)} MB`;
  const rows = [
    ["The topics are the command's", wordsOf(found) === wordsOf(wanted) ? "yes" : "no"],
    ["The fit, seconds", `${inPage.toFixed(1)} (${inCommand.toFixed(1)}), ${(inPage / inCommand).toFixed(2)}×`],
    [
      `From ${megabytes(csv)} to topics on show, seconds`,
      `${fitting.toFixed(1)} (${(processMs / 1000).toFixed(1)}), ${(1000 * fitting / processMs).toFixed(2)}×`,
    ],
    ["Exporting the rows, seconds", exporting.toFixed(1)],
    ["The page's longest pause, ms", longestTask.toFixed(0)],
    ["Requests after it has loaded", String(requests)],
  ];

  writePlantedText(csv, REVIEWED, plantTopics(REVIEWED));
  await page.getByRole("link", { name: "New" }).click();
  rows.push(...await timeCorrections(page, csv));

  writePlantedText(csv, REPORTED, plantTopics(REPORTED));
  await mineCommand("", [csv, "--topics", String(REPORTED.topics), "--report", report, "--out", json]).run({});
  const opening = await seconds(async () => {
    await page.goto(pathToFileURL(report).href, { waitUntil: "commit" });
    await page.locator(".reader details").first().waitFor();
  });
  rows.push([`Opening a report of ${REPORTED.documents} documents, ${megabytes(report)}, seconds`, opening.toFixed(1)]);
  printTable("The page, and in brackets the command", ["Measure", "Value"], rows);
}
