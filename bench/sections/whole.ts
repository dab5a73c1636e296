// What a user waits for: a file read, its topics found, and every row tagged.
import { join } from "node:path";
import { command, type Contender, mineCommand, takeTurns } from "../contenders.ts";
import { plantTopics, type Shape } from "../planted.ts";
import { writePlantedText } from "../planted_text.ts";
import { mutualInformation } from "../scores.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";
import { takeMainTopics } from "../texts.ts";

/** As a CSV file, this is 100 MB. */
export const HUNDRED_MEGABYTES: Shape = { documents: 77_000, words: 50_000, topics: 50, length: 150 };
const MANY_TOPICS = [40, 200, 1000];

/** Kedge runs `rounds` times, and the tool to beat, which takes many minutes, once. */
export async function timeWholeJob({ peers, rounds, scratch }: Setting): Promise<void> {
  const [csv, out] = [join(scratch, "text.csv"), join(scratch, "tagged.csv")];
  const { topics } = HUNDRED_MEGABYTES;
  const planted = plantTopics(HUNDRED_MEGABYTES);
  const args = [csv, "--topics", String(topics), "--out", join(scratch, "topics.txt")];
  const own = mineCommand("Kedge", [...args, "--doc-topics", out]);
  const others = peers?.taggers.slice(0, 1).map((peer) => ({ ...peer, runsOnce: true })) ?? [];
  const trials = [
    { times: 1, contenders: [own, mineCommand("Kedge, without --doc-topics", args), ...others] },
    { times: 10, contenders: [{ ...own, runsOnce: true }] },
  ];
  const rows: string[][] = [];
  let first: number | undefined;
  for (const { times, contenders } of trials) {
    const shape = { ...HUNDRED_MEGABYTES, documents: times * HUNDRED_MEGABYTES.documents };
    const truth = Array.from(writePlantedText(csv, shape, planted), String);
    const runs = await takeTurns(contenders, rounds, async ({ run }, seed) => ({
      ...await run({ csv, language: "en", topics, seed, out }) as { processMs: number; peakBytes?: number },
      agreement: await takeMainTopics(out).then((tags) => mutualInformation(truth, tags).toFixed(3), () => ""),
    }));
    runs.forEach((own, row) => {
      const seconds = median(own.map(({ processMs }) => processMs)) / 1000;
      const peak = Math.max(...own.map(({ peakBytes = NaN }) => peakBytes));
      rows.push([
        `${(Deno.statSync(csv).size / 1e6).toFixed(0)} MB`,
        contenders[row].name,
        own[0].agreement,
        seconds.toFixed(1),
        `${(seconds / (first ??= seconds)).toFixed(2)}×`,
        peak ? (peak / 1e6).toFixed(0) : "",
      ]);
    });
  }
  printTable(`From planted text to tagged rows, ${topics} topics`, [
    "CSV",
    "",
    "agreement",
    "seconds",
    "time",
    "peak MB",
  ], rows);
}

/** The whole command, with five times the topics at each step, and with and without every row tagged. */
export async function timeManyTopics({ corpora, rounds, scratch }: Setting): Promise<void> {
  const rows: string[][] = [];
  for (const { name, path } of corpora) {
    let before: number | undefined;
    for (const topics of MANY_TOPICS) {
      const args = ["mine", path, "--topics", String(topics)];
      const both: Contender<object, { processMs: number }>[] = [args, [
        ...args,
        "--doc-topics",
        join(scratch, "tagged.csv"),
      ]]
        .map((args) => command(name, args));
      const [plain, tagged] = (await takeTurns(both, rounds, ({ run }) => run({})))
        .map((own) => median(own.map(({ processMs }) => processMs)) / 1000);
      const growth = before ? `${(plain / before).toFixed(1)}×` : "";
      rows.push([name, String(topics), plain.toFixed(2), growth, tagged.toFixed(2), `${(tagged / plain).toFixed(2)}×`]);
      before = plain;
    }
  }
  printTable("Many topics", ["Corpus", "topics", "seconds", "growth", "with --doc-topics", "time"], rows);
}
