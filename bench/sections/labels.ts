import { existsSync } from "node:fs";
import { Disk } from "../../cli/io/disk.ts";
import { readVectors } from "../../corpus/formats/npy.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { xorshift } from "../../solvers/random.ts";
import { accuracyOf, type Checked, estimateOf } from "../../topics/ask/estimates.ts";
import { startJob } from "../../topics/context.ts";
import type { Finished } from "../../topics/finish.ts";
import { inferTopics } from "../../topics/infer.ts";
import { mineTopics } from "../../topics/mine.ts";
import { editModel } from "../../topics/model/edit.ts";
import type { MineRequest } from "../../topics/request/request.ts";
import { pickForReview } from "../../topics/rows/review.ts";
import type { Applied } from "../../topics/tag/tag.ts";
import { teachTopics } from "../../topics/teach/teach.ts";
import { findEncodingPeers, pathOf } from "../contenders.ts";
import { mean } from "../scores.ts";
import type { Setting } from "../section.ts";
import { printTable } from "../table.ts";
import { prepareText, readTexts, type TextCorpus } from "../texts.ts";

const LABELLED = ["banking", "snippets", "gnews", "bbc"];
const [PER_LABEL, ROUNDS, SAMPLE, SAMPLES] = [10, 3, 200, 1000];
const runtime = createRuntime();
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const vectorsPath = ({ name }: TextCorpus): string => pathOf(`../.cache/vectors/${name}.npy`);

/** A corpus whose labels stand in for the person. */
interface Judge {
  truth: string[];
  topics: number;
  /** With the answers that some rows have been given. */
  documents(answers?: Map<number, string>): MineRequest["documents"];
}

async function judgeOf(corpus: TextCorpus, hasVectors: boolean): Promise<Judge> {
  const [rows, vectors] = [
    readTexts(corpus),
    hasVectors ? await readVectors(new Disk().file(vectorsPath(corpus)), runtime.limits) : [],
  ];
  const documents: Judge["documents"] = (answers) =>
    rows.map(({ text }, row) => ({ text, vector: vectors[row], metadata: { correct_topic: answers?.get(row) } }));
  return { truth: rows.map(({ label }) => `label ${label}`), topics: corpus.topics, documents };
}

const fit = (request: MineRequest): Promise<Finished> => mineTopics(request, startJob(runtime), { keepsRows: true });
const teach = (request: Parameters<typeof teachTopics>[0]): Promise<Finished> =>
  teachTopics(request, startJob(runtime), { keepsRows: true });

function shuffled(length: number, seed: number): number[] {
  const lots = Array.from({ length }, () => seed = xorshift(seed));
  return [...lots.keys()].sort((a, b) => lots[a] - lots[b]);
}

function commonest(labels: string[]): string {
  return [...Map.groupBy(labels, String)].reduce((a, b) => b[1].length > a[1].length ? b : a)[0];
}

/** A fit whose topics a person has named by their commonest labels, and merged where those are the same. */
async function namedFit({ truth, topics, documents }: Judge): Promise<Finished> {
  const fitted = await fit({ documents: documents(), topics });
  const rows = [...fitted.tags!.rows()];
  const byTopic = Map.groupBy(rows.keys().filter((row) => rows[row].topic !== null), (row) => rows[row].topic!);
  const byName = Map.groupBy(byTopic.keys(), (topic) => commonest(byTopic.get(topic)!.map((row) => truth[row])));
  const rename = Object.fromEntries(Array.from(byName, ([name, [topic]]) => [topic, name]));
  const model = editModel(fitted.model, { rename, merge: [...byName.values()].filter(({ length }) => length > 1) });
  return {
    ...await inferTopics({ model, documents: documents() }, startJob(runtime), { keepsRows: true }),
    result: fitted.result,
  };
}

/** Over the rows that have no answer: the share of wrong tags, and the calibration error in ten bins. */
function judgeTags({ tags }: Applied, { truth }: Judge, answers = new Map<number, string>()): [number, number] {
  const rows = Array.from(tags!.rows(), ({ name, confidence }, row) => ({ isRight: name === truth[row], confidence }))
    .filter((_, row) => !answers.has(row));
  const tagged = rows.filter(({ confidence }) => confidence !== null);
  const gaps = Map.groupBy(tagged, ({ confidence }) => Math.min(Math.floor(10 * confidence!), 9)).values()
    .map((bin) => Math.abs(bin.reduce((total, { isRight, confidence }) => total + confidence! - Number(isRight), 0)));
  return [mean(rows.map(({ isRight }) => Number(!isRight))), gaps.reduce((a, b) => a + b) / tagged.length];
}

async function learnFromFew(corpus: TextCorpus, hasVectors: boolean, scratch: string): Promise<string[]> {
  const judge = await judgeOf(corpus, hasVectors);
  const chosen = [...Map.groupBy(shuffled(judge.truth.length, 1), (row) => judge.truth[row]).values()].flatMap((rows) =>
    rows.slice(0, PER_LABEL)
  );
  const answers = new Map(chosen.map((row) => [row, judge.truth[row]]));
  const job = {
    csv: (await prepareText(corpus, scratch)).csv,
    tool: "regression",
    labels: [...answers],
    ...hasVectors && { vectors: vectorsPath(corpus) },
  };
  const { tags } = await (await findEncodingPeers())<{ tags: string[] }>(job);
  const [wrong] = judgeTags(
    await fit({ documents: judge.documents(answers), labels: "correct_topic" }),
    judge,
    answers,
  );
  return [mean(tags.flatMap((tag, row) => answers.has(row) ? [] : Number(tag === judge.truth[row]))), 1 - wrong].map(
    percent,
  );
}

async function review(judge: Judge, start: Finished): Promise<string[]> {
  const [answers, wrong] = [new Map<number, string>(), [judgeTags(start, judge)]];
  let last = start;
  for (let round = 0; round < ROUNDS; round++) {
    const fresh = new Map(
      pickForReview(last as Required<Applied>).map(({ document }) => [document, judge.truth[document]]),
    );
    for (const [row, name] of fresh) answers.set(row, name);
    last = await teach({ model: last.model, documents: judge.documents(fresh), acceptLabels: true });
    wrong.push(judgeTags(last, judge, answers));
  }
  const random = new Map(shuffled(judge.truth.length, 2).slice(0, answers.size).map((row) => [row, judge.truth[row]]));
  const byChance = await teach({ model: start.model, documents: judge.documents(random), acceptLabels: true });
  const time = last.result.diagnostics.timingsMs.total / start.result.diagnostics.timingsMs.total;
  const shares = [...wrong.map(([share]) => share), judgeTags(byChance, judge, random)[0]];
  return [...shares.map(percent), wrong[1][1].toFixed(3), `${time.toFixed(2)}×`];
}

/** How often the intervals hold the truth, and the estimates' width against Wilson's from the sample alone. */
function coverage({ truth }: Judge, { model: { names }, tags }: Applied): string[] {
  const all = Array.from(
    tags!.rows(),
    ({ topic }, row): Checked => [topic ?? -1, names.includes(truth[row]) ? names.indexOf(truth[row]) : -2],
  );
  const count = (rows: Checked[], side: number, topic: number): number =>
    rows.filter((row) => row[side] === topic).length;
  const [sizes, accuracy] = [names.map((_, topic) => count(all, 1, topic)), accuracyOf(all).value];
  const [holds, estimatesHold, widths, alone]: number[][] = [[], [], [], []];
  for (let seed = 1; seed <= SAMPLES; seed++) {
    const sample = shuffled(all.length, Math.imul(seed, 0x9e3779b1)).slice(0, SAMPLE).map((row) => all[row]);
    holds.push(Number(accuracyOf(sample).low <= accuracy && accuracy <= accuracyOf(sample).high));
    sizes.forEach((size, topic) => {
      const [known, tagged] = [count(sample, 1, topic), tags!.counts[topic] - count(sample, 0, topic)];
      const [own, plain] = [
        estimateOf(topic, sample, known, tagged, all.length - SAMPLE - tagged),
        accuracyOf(sample.map(([, truth]) => [topic, truth])),
      ];
      estimatesHold.push(Number(own.low <= size && size <= own.high));
      widths.push(own.high - own.low);
      alone.push((plain.high - plain.low) * (all.length - SAMPLE));
    });
  }
  return [percent(mean(holds)), percent(mean(estimatesHold)), (mean(widths) / mean(alone)).toFixed(2)];
}

/** Merges each pair of neighbouring topics, and splits them again. The worst share got back, and of other rows moved. */
async function splitMerged(judge: Judge, { model }: Applied): Promise<string[]> {
  const [back, moved]: number[][] = [[], []];
  for (let first = 0; first + 1 < model.names.length; first++) {
    const merged = editModel(model, { merge: [[first, first + 1]] });
    const before =
      (await inferTopics({ model: merged, documents: judge.documents() }, startJob(runtime))).result.documents;
    const after = [...(await teach({ model: merged, documents: judge.documents(), split: [first] })).tags!.rows()];
    const pieces = Map.groupBy(
      [...before.keys()].filter((row) => before[row].topic === first),
      (row) => after[row].topic,
    );
    const labels = [...pieces.values()].map((rows) => rows.map((row) => judge.truth[row]));
    back.push(mean(labels.flatMap((own) => ((best) => own.map((label) => Number(label === best)))(commonest(own)))));
    moved.push(mean(before.flatMap(({ topic }, row) => topic === first ? [] : Number(topic !== after[row].topic))));
  }
  return [percent(Math.min(...back)), percent(Math.max(...moved))];
}

/** The rows with vectors need those that `--only meaning` has saved. */
export async function judgeLabels({ texts, scratch }: Setting): Promise<void> {
  const [few, reviews, intervals, splits]: string[][][] = [[], [], [], []];
  for (const corpus of texts.filter(({ name }) => LABELLED.includes(name))) {
    for (const hasVectors of existsSync(vectorsPath(corpus)) ? [false, true] : [false]) {
      const title = hasVectors ? `${corpus.name}, by meaning` : corpus.name;
      few.push([title, ...await learnFromFew(corpus, hasVectors, scratch)]);
      if (corpus.name !== "banking" && corpus.name !== "bbc") continue;
      const judge = await judgeOf(corpus, hasVectors);
      const start = await namedFit(judge);
      reviews.push([title, ...await review(judge, start)]);
      if (!hasVectors) intervals.push([title, ...coverage(judge, start)]);
      if (corpus.name === "bbc") splits.push([title, ...await splitMerged(judge, start)]);
    }
  }
  printTable(`Right tags from ${PER_LABEL} rows of each label`, ["", "logistic regression", "Kedge"], few);
  const rounds = ["at first", "round 1", "round 2", "round 3", "as many random rows"];
  printTable("Wrong tags among unreviewed rows", ["", ...rounds, "calibration error", "time of a fit"], reviews);
  printTable(`Intervals from ${SAMPLE} rows`, ["", "accuracy holds", "estimates hold", "width"], intervals);
  printTable("Splitting merged topics, at worst", ["", "rows got back", "other rows moved"], splits);
}
