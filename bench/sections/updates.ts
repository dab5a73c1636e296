import { existsSync } from "node:fs";
import { mine, type MineResult, update } from "../../mod.ts";
import { selectSparseRows } from "../../solvers/matrix/sparse.ts";
import { asInput, readCorpus, trainingPart, type UciFile, usualTopics } from "../corpora.ts";
import { leaveOut, shuffled } from "../left_out.ts";
import { mean, score } from "../scores.ts";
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
    "perplexity ratio",
    "NPMI",
    "of one fit",
    "an update, s",
    "topics, if sorted",
    "after half",
  ];
  if (rows.length > 0) {
    printTable(`A fit of one of ${BATCHES} random batches, updated with each of the others`, header, rows);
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
  const order = shuffled([...Array(counts.rows).keys()]);
  const options = { backend: "cpu", include: ["model", "matrix"] } as const;
  const seconds: number[] = [];
  /** Fits the first `fitted` batches. Many files are sorted by subject, so the rest come a few subjects at a time if `isSorted`. */
  async function learn(fitted: number, isSorted: boolean): Promise<MineResult> {
    const startOf = (batch: number): number => Math.floor(batch * counts.rows / BATCHES);
    const rows = isSorted
      ? [...order.slice(0, startOf(fitted)), ...order.slice(startOf(fitted)).sort((a, b) => a - b)]
      : order;
    const batches = (from: number, to: number): ReturnType<typeof asInput> =>
      asInput(selectSparseRows(counts, rows.slice(startOf(from), startOf(to))));
    let result = await mine({ counts: batches(0, fitted), topics, ...options });
    for (let at = fitted; at < BATCHES; at++) {
      result = await update({ model: result.model!, counts: batches(at, at + 1), ...options });
      if (!isSorted) seconds.push(result.diagnostics.timingsMs.total / 1000);
    }
    return result;
  }
  const [result, whole] = [await learn(1, false), await learn(BATCHES, false)];
  const [updated, once] = [result, whole].map(({ topicWord }) =>
    score({ counts: corpus.counts }, {
      rows: topicWord!.length,
      cols: counts.cols,
      values: Float64Array.from(topicWord!.flat()),
    })
  );
  return [
    file.name,
    `${topics} to ${result.topics.length}`,
    (updated.perplexity / once.perplexity).toFixed(3),
    ...[updated, once].map(({ npmi }) => npmi.toFixed(3)),
    mean(seconds).toFixed(2),
    ...[await learn(1, true), await learn(BATCHES / 2, true)].map(({ topics }) => String(topics.length)),
  ];
}
