import { join } from "node:path";
import { kedge, takeTurns } from "./contenders.ts";
import { readCorpus, trainingPart, usualTopics, writeCorpus } from "./corpora.ts";
import { formatScores, mean, meanCoherence, score, SCORE_NAMES } from "./scores.ts";
import type { Setting } from "./section.ts";
import { median, printTable } from "./table.ts";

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
  for (const file of corpora) {
    const corpus = readCorpus(file);
    const topics = setting.topics ?? usualTopics(file);
    const { path } = writeCorpus(scratch, "training", trainingPart(corpus.counts));
    const runs = await takeTurns(contenders, rounds, async ({ run }, seed) => {
      const measurement = await run({ docword: path, topics, seed, out });
      const values = new Float64Array((await Deno.readFile(out)).buffer);
      return { ...measurement, scores: score(corpus, { rows: topics, cols: corpus.counts.cols, values }) };
    });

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
  }
}
