// What a person has said of some rows, applied to a model. Random rows are kept from its learning, so that they can measure it.
import { follow } from "../../core/progress.ts";
import { measureTags } from "../../topics/ask/estimates.ts";
import type { Context } from "../../topics/context.ts";
import { textKey } from "../../topics/dataset/labels.ts";
import { describeByDocuments } from "../../topics/describe/names/naming.ts";
import { addTaught, findTaught, packTaught, unpackTaught } from "../../topics/model/taught.ts";
import type { TopicModel } from "../../topics/model/topic_model.ts";
import { LESSONS } from "../../topics/recipe.ts";
import type { DocumentTopics, Topic } from "../../topics/result.ts";
import type { MatchedCollection } from "../../topics/tag/matched_collection.ts";
import { PreparedModel } from "../../topics/tag/prepared_model.ts";
import { tag, type Tags } from "../../topics/tag/tag.ts";
import { fitLine } from "../../topics/teach/calibrate.ts";
import type { Course } from "../../topics/teach/course.ts";
import { runCourse } from "../../topics/teach/teach.ts";
import type { Label } from "../report/report.ts";
import { conditionsOf } from "./protocol.ts";

/** No tag is taken to be surer than this, either way. */
const SUREST = 1e-4;
const keyed = new WeakMap<MatchedCollection, Map<number, number[]>>();

/** The rows that each label is about. */
export function placeLabels(labels: Label[], collection: MatchedCollection): { rows: number[]; topic: number }[] {
  if (labels.length > 0 && !keyed.has(collection)) {
    keyed.set(collection, Map.groupBy(Array(collection.length).keys(), (row) => textKey(collection.text(row) ?? "")));
  }
  return labels.flatMap(({ key, topic }) => {
    const rows = keyed.get(collection)!.get(key);
    return rows && topic !== undefined ? { rows, topic } : [];
  });
}

/** A model that gives these rows their labels, and has learned nothing more. */
export function withLabels(model: TopicModel, labels: Label[], collection: MatchedCollection): TopicModel {
  const taught = unpackTaught(model.history.taught);
  for (const { key, topic } of labels) topic === undefined ? taught.delete(key) : taught.set(key, topic);
  addTaught(
    taught,
    placeLabels(labels, collection).flatMap(({ rows, topic }) =>
      rows.map((row) => ({ text: collection.text(row)!, id: collection.id(row), topic }))
    ),
  );
  return labels.length > 0 ? { ...model, history: { ...model.history, taught: packTaught(taught) } } : model;
}

/** A model that tags these rows as it would any others. */
export function withoutLabels(model: TopicModel, labels: Label[], collection: MatchedCollection): TopicModel {
  return withLabels(model, labels.map(({ key }) => ({ key })), collection);
}

/** Learns from the rows that the course's model has labels for, and from `guides`, which it will not remember. */
export async function learn(
  course: Course,
  { guides = new Map(), splits }: { guides?: Map<number, number>; splits?: Map<number, number> },
  context: Context,
): Promise<{ model: TopicModel; topics: Topic[] }> {
  const [{ collection }, taught] = [course, unpackTaught(course.before.history.taught)];
  for (let row = 0; !splits && taught.size > 0 && row < collection.length; row++) {
    const topic = findTaught(taught, collection.text(row) ?? "", collection.id(row));
    if (topic !== undefined) guides.set(row, topic);
  }
  // On the CPU, the same labels give the same model after a reload.
  const draft = await runCourse(course, { lessons: new Map(), guides, splits }, { backend: "cpu" }, context);
  const scores = draft.score && await follow(draft.score(), context.phases.checkpoint);
  const topics = await describeByDocuments(draft, collection, context);
  return { model: (scores ? draft.prepared.withScores(scores) : draft.prepared).model, topics };
}

/** Some rows of a collection, as far as tagging reads them. */
export function someRows(collection: MatchedCollection, rows: number[]): MatchedCollection {
  const { documents, nearness } = collection;
  const bags = rows.map((row) => collection.bag(row));
  return {
    documents,
    length: rows.length,
    nonZeros: bags.reduce((total, { words }) => total + words.length, 0),
    nearness: nearness && Float32Array.from(rows, (row) => nearness[row]),
    bags: () => bags.values(),
    bag: (at) => bags[at],
    text: (at) => collection.text(rows[at]),
    id: (at) => collection.id(rows[at]),
    metadata: (at) => collection.metadata(rows[at]),
  } as MatchedCollection;
}

export interface Trial {
  /** With the sample's labels, and with confidence calibrated by them once they are enough. */
  model: TopicModel;
  /** Takes that model's tags. */
  measure?(tags: Tags): ReturnType<typeof measureTags>;
}

/** Tags the random rows as if they had no labels. Those that were picked from fewer rows than `where` leaves are no sample. */
export async function tryOnSample(
  given: TopicModel,
  labels: Label[],
  where: string | undefined,
  collection: MatchedCollection,
  { runtime }: Context,
): Promise<Trial> {
  const sample = labels.filter((label) => conditionsOf(label.where).every((one) => conditionsOf(where).includes(one)));
  const [model, placed] = [withLabels(given, labels, collection), placeLabels(sample, collection)];
  if (placed.length === 0) return { model };
  const { history } = withoutLabels(model, sample, collection);
  const blind = new PreparedModel({ ...given, history: { ...history, confidence: undefined } });
  const rows = placed.map(({ rows }) => rows[0]);
  const guesses = [...(await follow(tag(blind, someRows(collection, rows), runtime))).rows()];
  const trials = guesses.flatMap(({ topic, confidence }, at): [number, boolean][] => {
    const chance = Math.min(Math.max(confidence!, SUREST), 1 - SUREST);
    return topic === null ? [] : [[Math.log(chance / (1 - chance)), topic === placed[at].topic]];
  });
  if (trials.length >= LESSONS.calibration.fewest) model.history = { ...model.history, confidence: fitLine(trials) };
  const guessed = new Map<number, DocumentTopics>(rows.map((row, at) => [row, guesses[at]]));
  const truths = new Map(
    placed.map(({ topic }, at) => [rows[at], { name: model.names[topic] ?? null, isOk: false, isDoubtful: false }]),
  );
  return {
    model,
    measure(tags) {
      function* rows(): Generator<DocumentTopics> {
        yield* tags.rows().map((own, row) => guessed.get(row) ?? own);
      }
      return measureTags(blind, collection, { ...tags, rows }, truths, []);
    },
  };
}
