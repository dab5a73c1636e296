import { existsSync } from "node:fs";
import { mine, type MineResult, update } from "../../mod.ts";
import { sliceRows } from "../../solvers/matrix/sparse.ts";
import { asInput, readCorpus, trainingPart, type UciFile, usualTopics } from "../corpora.ts";
import { leaveOut, shuffled } from "../left_out.ts";
import { score } from "../scores.ts";
import type { Setting } from "../section.ts";
import { printTable } from "../table.ts";
import { readTexts, type TextCorpus } from "../texts.ts";

const BATCHES = 12;
const TOPICS = 20;
/** Each of this many of a corpus's largest classes is left out in turn. */
const SUBJECTS = 5;

/** How well "no topic" and an update tell a new subject, and how far twelve updates fall short of one fit. */
export async function judgeUpdates({ corpora, texts, topics }: Setting): Promise<void> {
  for (const corpus of texts.filter(({ paths }) => paths.every((path) => existsSync(path)))) {
    await leaveEachOut(corpus, topics ?? Math.max(TOPICS, corpus.topics));
  }
  const rows: string[][] = [];
  for (const corpus of corpora) rows.push(await updateInTurn(corpus, topics ?? usualTopics(corpus)));
  const header = [
    "",
    "topics",
    "perplexity",
    "of one fit",
    "ratio",
    "NPMI",
    "of one fit",
    "first update, s",
    "last update, s",
  ];
  if (rows.length > 0) {
    printTable(`A fit of the first of ${BATCHES} batches, updated with each of the others`, header, rows);
  }
}

async function leaveEachOut(corpus: TextCorpus, topics: number): Promise<void> {
  const documents = shuffled(readTexts(corpus));
  const subjects = [...Map.groupBy(documents, ({ label }) => label)].filter(([label]) =>
    corpus.isScored?.(label) ?? true
  )
    .sort(([, a], [, b]) => b.length - a.length).slice(0, SUBJECTS).map(([label]) => label);
  const percent = (share: number): string => Number.isNaN(share) ? "" : `${(100 * share).toFixed(1)}%`;
  const rows: string[][] = [];
  for (const subject of [...subjects, undefined]) {
    const { noTopic, newTopics, inNew, kept, shifts } = await leaveOut(documents, subject, topics);
    rows.push([
      subject ?? "(none)",
      ...[noTopic.subject, noTopic.others].map(percent),
      String(newTopics),
      ...[inNew.subject, inNew.others, kept].map(percent),
      String(shifts),
    ]);
  }
  printTable(
    `${corpus.name}, ${topics} topics, with one class left out of the fit`,
    ["left out", "no topic", "of others", "topics added", "in those", "of others", "kept", "grew or faded"],
    rows,
  );
}

async function updateInTurn(file: UciFile, topics: number): Promise<string[]> {
  const corpus = readCorpus(file);
  const counts = trainingPart(corpus.counts);
  const options = { backend: "cpu", include: ["model", "matrix"] } as const;
  const batchAt = (at: number): ReturnType<typeof asInput> =>
    asInput(sliceRows(counts, Math.floor(at * counts.rows / BATCHES), Math.floor((at + 1) * counts.rows / BATCHES)));
  let result = await mine({ counts: batchAt(0), topics, ...options });
  const seconds: number[] = [];
  for (let at = 1; at < BATCHES; at++) {
    result = await update({ model: result.model!, counts: batchAt(at), ...options });
    seconds.push(result.diagnostics.timingsMs.total / 1000);
  }
  const whole = await mine({ counts: asInput(counts), topics: result.topics.length, ...options });
  const [updated, once] = [result, whole].map(({ topicWord }: MineResult) =>
    score(corpus, { rows: topicWord!.length, cols: counts.cols, values: Float64Array.from(topicWord!.flat()) })
  );
  return [
    file.name,
    `${topics} to ${result.topics.length}`,
    ...[updated, once].map(({ perplexity }) => perplexity.toFixed(0)),
    (updated.perplexity / once.perplexity).toFixed(3),
    ...[updated, once].map(({ npmi }) => npmi.toFixed(3)),
    ...[seconds[0], seconds.at(-1)!].map((time) => time.toFixed(2)),
  ];
}
