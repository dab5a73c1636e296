import { join } from "node:path";
import { type Contender, kedge, type Measurement, takeTurns } from "../contenders.ts";
import { readCorpus, trainingPart, usualTopics, writeCorpus } from "../corpora.ts";
import { formatScores, mean, meanCoherence, score, SCORE_NAMES, type Scores } from "../scores.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

/** Short of its 1,000 iterations, where MALLET is scored. */
const CHECKPOINTS = [50, 100, 200, 300, 500, 700];

type Trial = Measurement & { scores: Scores };

interface Lead {
  name: string;
  /** How many times as long MALLET takes, NMF, and MALLET until it predicts as well. */
  leads: number[];
  iterations?: number;
}

/** Both of Kedge's methods beside the other topic tools, on one split of each corpus. */
export async function compareQuality(setting: Setting): Promise<void> {
  const { corpora, rounds, peers, hasCard, scratch } = setting;
  const contenders = [
    ...peers?.tools ?? [],
    kedge("Kedge classic", { method: "classic", backend: "cpu" }),
    kedge("Kedge", { backend: "cpu" }),
    ...hasCard ? [kedge("Kedge, gpu", { backend: "gpu" })] : [],
  ];
  const out = join(scratch, "topics");
  const summary: Lead[] = [];
  for (const file of corpora) {
    const corpus = readCorpus(file);
    const topics = setting.topics ?? usualTopics(file);
    const { path } = writeCorpus(scratch, "training", trainingPart(corpus.counts));
    const trial = async ({ run }: Contender, seed: number, iterations?: number): Promise<Trial> => {
      const measurement = await run({ docword: path, topics, seed, out, ...iterations && { iterations } });
      const values = new Float64Array((await Deno.readFile(out)).buffer);
      return { ...measurement, scores: score(corpus, { rows: topics, cols: corpus.counts.cols, values }) };
    };
    const runs = await takeTurns(contenders, rounds, trial);

    const seconds = runs.map((own) => median(own.map(({ timingsMs }) => timingsMs.fit)) / 1000);
    const rows = runs.map((own, row) => [
      contenders[row].name,
      ...formatScores(own.map(({ scores }) => scores)),
      own[0].distinctive ? mean(own.map(({ distinctive }) => meanCoherence(corpus, distinctive!))).toFixed(3) : "",
      seconds[row].toFixed(2),
      `${(seconds[0] / seconds[row]).toFixed(1)}×`,
      (Math.max(...own.map(({ peakBytes }) => peakBytes)) / 1e6).toFixed(0),
    ]);
    const header = ["", ...SCORE_NAMES, "distinctive NPMI", "seconds", "speed", "peak MB"];
    printTable(`${file.name}, ${topics} topics`, header, rows);

    const [onAll, onOne, nmf, own] = ["MALLET", "MALLET, one thread", "NMF", "Kedge"].map((name) =>
      contenders.findIndex((one) => one.name === name)
    );
    if (onAll < 0) continue;
    // MALLET's threads often cost more than they save.
    const mallet = seconds[onOne] < seconds[onAll] ? onOne : onAll;
    const { perplexity } = runs[own][0].scores;
    const catchingUp = await timeToReach(
      perplexity,
      runs[mallet],
      (iterations) => trial(contenders[mallet], 1, iterations),
    );
    const leads = [seconds[mallet], seconds[nmf], catchingUp?.seconds ?? NaN].map((time) => time / seconds[own]);
    summary.push({ name: file.name, leads, iterations: catchingUp?.iterations });
  }
  if (summary.length > 0) printLeads(summary);
}

/** The first of the checkpoints at which MALLET predicts as well, if any of its full runs does. */
async function timeToReach(
  perplexity: number,
  full: Trial[],
  runFor: (iterations: number) => Promise<Trial>,
): Promise<{ iterations: number; seconds: number } | undefined> {
  const reaches = ({ scores }: Trial): boolean => scores.perplexity <= perplexity;
  const best = full.find(reaches);
  if (!best) return undefined;
  for (const iterations of CHECKPOINTS) {
    const shorter = await runFor(iterations);
    if (reaches(shorter)) return { iterations, seconds: shorter.timingsMs.fit / 1000 };
  }
  return { iterations: 1000, seconds: best.timingsMs.fit / 1000 };
}

function printLeads(summary: Lead[]): void {
  const times = (lead: number): string => Number.isFinite(lead) ? `${lead.toFixed(1)}×` : "";
  const means = [0, 1].map((col) => Math.exp(mean(summary.map(({ leads }) => Math.log(leads[col])))));
  printTable("Kedge's speed", ["", "against MALLET's better time", "against NMF", "MALLET at Kedge's perplexity"], [
    ...summary.map(({ name, leads: [mallet, nmf, caughtUp], iterations }) => [
      name,
      times(mallet),
      times(nmf),
      iterations ? `${times(caughtUp)}, at ${iterations} iterations` : "not in 1000 iterations",
    ]),
    ["geometric mean", ...means.map(times), ""],
  ]);
}
