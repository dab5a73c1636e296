import { existsSync } from "node:fs";
import { readVectors } from "../../corpus/formats/npy.ts";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { type DocumentTopics, infer, mine } from "../../mod.ts";
import { shuffled } from "../left_out.ts";
import { auroc, mean } from "../scores.ts";
import type { Setting } from "../section.ts";
import { printTable } from "../table.ts";
import { type Labelled, readTexts, type TextCorpus, vectorsPath } from "../texts.ts";

type Row = Labelled & { vector?: number[] };

const PAIRS = 500;
/** So many times, one class is left out, or one in eight where there are many. The fit has this share of the others. */
const LEFT_OUT = { times: 5, oneIn: 8, fitted: 0.8 };

const inputOf = (rows: Omit<Row, "label">[]): Omit<Row, "label">[] =>
  rows.map(({ text, vector }) => ({ text, vector }));
const shareOf = <Item>(items: Item[], holds: (item: Item) => boolean): number =>
  mean(items.map((item) => +holds(item)));

/** Whether confidence ranks the tags, further tags find further subjects, and a missing subject gets no topic. */
export async function judgeTrust({ texts, topics }: Setting): Promise<void> {
  for (const byMeaning of [false, true]) {
    const table: [string, ...number[]][] = [];
    for (const corpus of texts.filter(({ name }) => !byMeaning || existsSync(vectorsPath(name)))) {
      const rows = shuffled(byMeaning ? await withVectors(corpus) : readTexts(corpus));
      const wanted = topics ?? corpus.topics;
      const fitted = await mine({ documents: inputOf(rows), topics: wanted, include: ["model", "documents"] });
      const scored = [...rows.keys()].filter((at) => corpus.isScored?.(rows[at].label) ?? true);
      const labelled = scored.map((at) => ({ ...rows[at], ...fitted.documents![at] }));
      table.push([
        corpus.name,
        ...rankTags(labelled.filter(({ topic }) => topic !== null)),
        await joinRows(fitted.model!, labelled),
        shareOf(fitted.documents!, ({ tags }) => tags!.length > 1),
        ...await leaveClassesOut(rows, [...new Set(labelled.map(({ label }) => label))].sort(), wanted),
      ]);
    }
    if (table.length === 0) continue;
    const means = table[0].slice(1).map((_, at) => mean(table.map((row) => row[at + 1] as number)));
    printTable(
      `Tags by ${byMeaning ? "meaning" : "words"}`,
      ["", "right", "confidence", "AUROC", "of fit", "both tags", "second tag", "no topic", "of others"],
      [...table, ["Mean", ...means]].map((row) => row.map((cell) => typeof cell === "string" ? cell : cell.toFixed(3))),
    );
  }
}

async function withVectors(corpus: TextCorpus): Promise<Row[]> {
  const vectors = await readVectors(new File([Deno.readFileSync(vectorsPath(corpus.name))], "npy"), HIGHEST_LIMITS);
  return readTexts(corpus).map((row, at) => ({ ...row, vector: [...vectors[at]] }));
}

/** A tag is right if its row has the commonest label of its topic. */
function rankTags(rows: (Row & DocumentTopics)[]): number[] {
  const commonest = new Map(
    [...Map.groupBy(rows, ({ topic }) => topic)].map(([topic, own]) => [
      topic,
      [...Map.groupBy(own, ({ label }) => label)].sort(([, a], [, b]) => b.length - a.length)[0][0],
    ]),
  );
  const isRight = rows.map(({ topic, label }) => commonest.get(topic) === label);
  const [confidences, fits] = [rows.map(({ confidence }) => confidence!), rows.map(({ fit }) => fit)];
  return [mean(isRight.map(Number)), mean(confidences), auroc(confidences, isRight), auroc(fits, isRight)];
}

/** Of pairs with other labels and other topics: the share that, joined, have each one's topic with evidence from it. */
async function joinRows(model: string, rows: (Row & DocumentTopics)[]): Promise<number> {
  const sentences = rows.filter(({ topic }) => topic !== null)
    .map((row) => ({ ...row, text: row.text.trim().replace(/(?<![.!?。！？])$/, ".") }));
  const pairs = sentences.slice(1).map((row, at) => [sentences[at], row])
    .filter(([a, b]) => a.label !== b.label && a.topic !== b.topic).slice(0, PAIRS);
  // The sum of two vectors stands in for the vector of both texts.
  const joined = pairs.map(([a, b]) => ({
    text: `${a.text} ${b.text}`,
    vector: a.vector?.map((value, at) => value + b.vector![at]),
  }));
  const { documents } = await infer({ model, documents: joined });
  return shareOf(
    [...pairs.entries()],
    ([at, pair]) =>
      pair.every((row) =>
        documents[at].tags!.some(({ topic, evidence }) => topic === row.topic && row.text.includes(evidence!))
      ),
  );
}

/** The shares of new rows that get no topic: of classes that the fit never saw, and of the others. */
async function leaveClassesOut(rows: Row[], labels: string[], topics: number): Promise<number[]> {
  const [cut, period] = [
    Math.floor(LEFT_OUT.fitted * rows.length),
    labels.length > 20 ? LEFT_OUT.oneIn : labels.length,
  ];
  const shares: number[][] = [[], []];
  for (let time = 0; time < Math.min(LEFT_OUT.times, period); time++) {
    const missing = new Set(labels.filter((_, at) => at % period === time));
    const isMissing = ({ label }: Row): boolean => missing.has(label);
    const documents = inputOf(rows.slice(0, cut).filter((row) => !isMissing(row)));
    const { model } = await mine({ documents, topics: Math.max(topics - missing.size, 2), include: ["model"] });
    for (const [at, later] of [rows.filter(isMissing), rows.slice(cut).filter((row) => !isMissing(row))].entries()) {
      shares[at].push((await infer({ model: model!, documents: inputOf(later) })).noTopic.share);
    }
  }
  return shares.map(mean);
}
