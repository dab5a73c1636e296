// Kedge beside the mean of MALLET's random starts, which is the bar that its topics must clear.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type DenseMatrix, normalize, rowOf, transposeDense } from "../../solvers/matrix/dense.ts";
import { matchColumns, overlaps } from "../../solvers/matrix/matching.ts";
import { kedge } from "../contenders.ts";
import { readCorpus, trainingPart, usualTopics, writeCorpus } from "../corpora.ts";
import { countTexts } from "../counted_texts.ts";
import { keptTopics } from "../kept_topics.ts";
import { formatScores, HELD_OUT_TENTH, type Judged, mean, score, SCORE_NAMES } from "../scores.ts";
import type { Setting } from "../section.ts";
import { printTable } from "../table.ts";

/** The corpora of raw text that have no counts of their own, with their numbers of topics. */
const COUNTED: Record<string, number> = { de: 20, zh: 20, airline: 20 };
/** Runs with far more topics than usual. */
const MANY_TOPICS: Record<string, number> = { ap: 200 };
/** No constant of the method was chosen with a look at these. */
const UNSEEN = new Set(["de", "airline"]);
/** Stability compares the usual fit with one that leaves out this tenth. */
const OTHER_TENTH = 4;

export interface Match {
  name: string;
  topics: number;
  read(): Judged;
}

export function listMatches({ corpora, texts, topics }: Pick<Setting, "corpora" | "texts" | "topics">): Match[] {
  return [
    ...corpora.flatMap((file) =>
      (topics ? [topics] : [usualTopics(file), MANY_TOPICS[file.name]].filter(Number.isInteger))
        .map((topics) => ({ name: file.name, topics, read: () => readCorpus(file) }))
    ),
    ...texts.filter(({ name, paths }) => name in COUNTED && paths.every(existsSync))
      .map((text) => ({ name: text.name, topics: topics ?? COUNTED[text.name], read: () => countTexts(text) })),
  ];
}

/** How much two fits' topics have in common, from 0 to 1, once each is paired with one of the other's. */
export function likeness(first: DenseMatrix, second: DenseMatrix): number {
  const [a, b] = [first, second].map((topics) => {
    const shares = { ...topics, values: topics.values.slice() };
    for (let topic = 0; topic < shares.rows; topic++) normalize(rowOf(shares, topic));
    return transposeDense(shares);
  });
  const shared = overlaps(a, b);
  return mean(matchColumns(shared).map((match, topic) => match < 0 ? 0 : shared.values[topic * shared.cols + match]));
}

export async function compareWithMallet(setting: Setting): Promise<void> {
  const { peers, rounds, scratch } = setting;
  const mallet = peers?.tools.find(({ name }) => name === "MALLET, one thread");
  const out = join(scratch, "topics");
  const rows: string[][] = [];
  for (const { name, topics, read } of listMatches(setting)) {
    const corpus = read();
    const [usual, other] = [HELD_OUT_TENTH, OTHER_TENTH].map((tenth) =>
      writeCorpus(scratch, `without-${tenth}`, trainingPart(corpus.counts, tenth)).path
    );
    const judge = async (fit: (docword: string, seed: number) => Promise<Float64Array>, seeds: number) => {
      const shaped = (values: Float64Array): DenseMatrix => ({ rows: topics, cols: corpus.counts.cols, values });
      const fits: DenseMatrix[] = [];
      for (let seed = 1; seed <= seeds; seed++) fits.push(shaped(await fit(usual, seed)));
      const refit = shaped(await fit(other, 1));
      const stability = mean(fits.map((found) => likeness(found, refit)));
      return [...formatScores(fits.map((found) => score(corpus, found))), stability.toFixed(2)];
    };
    const own = await judge(async (docword, seed) => {
      await kedge("Kedge", { backend: "cpu" }).run({ docword, topics, seed, out });
      return new Float64Array((await Deno.readFile(out)).buffer);
    }, 1);
    const theirs = mallet && await judge((docword, seed) => keptTopics(mallet, { docword, topics, seed }), rounds);
    rows.push([
      `${name}, ${topics}${UNSEEN.has(name) ? " (held out)" : ""}`,
      ...own.map((cell, col) => cell && theirs ? `${cell} (${theirs[col]})` : cell),
    ]);
  }
  const title = mallet ? `Kedge, and in brackets MALLET's mean of ${rounds} random starts` : "Kedge";
  printTable(title, ["Corpus, topics", ...SCORE_NAMES, "stability"], rows);
}
