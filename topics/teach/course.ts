// A model while it is being taught: its counts, and whose they are.
import { KedgeError, plural } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { follow, type Pausable } from "../../core/progress.ts";
import type { Backend } from "../../solvers/backend.ts";
import { type DenseMatrix, zeros } from "../../solvers/matrix/dense.ts";
import type { Context } from "../context.ts";
import { inFixedOrder } from "../dataset/row_order.ts";
import type { Settled } from "../describe/topics.ts";
import { topicsFromCounts } from "../learn/recovery.ts";
import { countsOfModel, modelFromCounts } from "../model/counts.ts";
import { mainTopic, partsOf, type TopicModel } from "../model/topic_model.ts";
import { DOCUMENT_RECIPE, LESSONS, MEANING_CHANGES } from "../recipe.ts";
import { admitFit } from "../resource_estimates.ts";
import type { MatchedCollection } from "../tag/matched_collection.ts";
import type { PreparedModel } from "../tag/prepared_model.ts";
import { DOCUMENTS_PER_REPORT, findShares } from "../tag/shares.ts";
import { learnLessons, placeColumns, rowsOf, selectColumns, splitCounts } from "./redivide.ts";

export interface Course {
  before: TopicModel;
  collection: MatchedCollection;
  /** By document: its likeliest topic so far, or −1 for want of known words. */
  mains: Int32Array;
  /** Words by parts. */
  counts: DenseMatrix;
  /** By part: its topic. */
  owners: number[];
  /** By topic. */
  settled: Settled[];
}

export async function startCourse(
  prepared: PreparedModel,
  collection: MatchedCollection,
  context: Context,
): Promise<Course> {
  const [{ model: before }, mains] = [prepared, new Int32Array(collection.length)];
  function* findMains(): Pausable<void> {
    for (const { document, found } of findShares(prepared, collection, context.runtime)) {
      if (document % DOCUMENTS_PER_REPORT === 0) yield 0;
      mains[document] = found ? mainTopic(found.shares) : -1;
    }
  }
  await follow(findMains(), context.phases.checkpoint);
  const settled = before.names.map((name, topic) => ({ ...before.origins[topic], name }));
  const counts = countsOfModel(before, before.vocabulary.length);
  return { before, collection, mains, counts, owners: partsOf(before).topics, settled };
}

/** With some topics more, which have no counts yet. */
export function addTopics(course: Course, added: Settled[], { runtime }: Context): Course {
  const { counts, settled, collection } = course;
  const owners = [...course.owners, ...added.map((_, at) => settled.length + at)];
  checkLimit(owners.length, runtime.limits.topics, "topics, with those to be added");
  admitFit(
    { documents: collection.length, words: counts.rows, nonZeros: collection.nonZeros },
    owners.length,
    {},
    runtime,
  );
  return { ...course, owners, counts: selectColumns(counts, [...owners.keys()]), settled: [...settled, ...added] };
}

const partsIn = ({ owners }: Course, topics: Set<number>): number[] =>
  [...owners.keys()].filter((part) => topics.has(owners[part]));

/**
 * `lessons` has the topic of some documents. Only those topics change, and the ones that the documents had. The `voided` ones
 * give up all their counts. Rows that `areSeeded` are all that have some seeds, and no sample, so each counts once and no others follow.
 */
export async function applyLessons(
  course: Course,
  lessons: ReadonlyMap<number, number>,
  backend: Backend,
  context: Context,
  { voided, areSeeded }: { voided?: Set<number>; areSeeded?: boolean },
): Promise<Course> {
  const { collection, mains, owners, counts } = course;
  const given = [...lessons].filter(([, topic]) => topic >= 0);
  const involved = new Set(voided ? owners : given.flatMap(([document, topic]) => [topic, mains[document]]));
  const parts = partsIn(course, involved);
  if (given.length === 0) return course;
  const [old, taught] = [selectColumns(counts, parts), zeros(counts.rows, parts.length)];
  const { wordTopic } = topicsFromCounts(structuredClone(old), DOCUMENT_RECIPE.smoothing);
  const columnsOf = course.settled.map((_, topic) => [...parts.keys()].filter((col) => owners[parts[col]] === topic));
  for (const [document, topic] of given) {
    // A merged topic's row goes to the part that explains it best.
    const [{ words, counts }, columns] = [collection.bag(document), columnsOf[topic]];
    const logs = columns.map((col) =>
      counts.reduce(
        (total, count, at) => total + count * Math.log(wordTopic.values[words[at] * parts.length + col] || 1),
        0,
      )
    );
    words.forEach((word, at) => taught.values[word * parts.length + columns[mainTopic(logs)]] += counts[at]);
  }
  const unlabelled = areSeeded
    ? []
    : [...mains.keys()].filter((document) =>
      mains[document] >= 0 && involved.has(mains[document]) && !lessons.has(document) && !collection.isMuted(document)
    );
  using rows = inFixedOrder(rowsOf(collection, unlabelled, counts.rows, context.runtime), context.runtime);
  const { longest } = (course.before.meaning && MEANING_CHANGES.clustering) ?? DOCUMENT_RECIPE.clustering;
  const recipe = {
    ...DOCUMENT_RECIPE,
    generalShare: 0,
    clustering: { ...MEANING_CHANGES.clustering!, ...LESSONS.clustering, longest: voided ? Infinity : longest },
  };
  const areVoid = (col: number): boolean => voided?.has(owners[parts[col]]) ?? false;
  const next = structuredClone(counts);
  const problem = { old, lessons: taught, weight: areSeeded ? 1 : LESSONS.weight, rows, areVoid };
  placeColumns(next, parts, await learnLessons(problem, recipe, backend, context));
  return { ...course, counts: next };
}

/** The largest piece keeps the topic's id, and a name that a person gave it. */
export async function splitTopic(
  given: Course,
  topic: number,
  pieces: number,
  backend: Backend,
  context: Context,
): Promise<Course> {
  const { collection, mains, counts, settled } = given;
  const own = [...mains.keys()].filter((document) => mains[document] === topic);
  if (own.length < LESSONS.fewestToSplit * pieces) {
    const message =
      `Found ${plural(own.length, "row")} of topic ${topic}, wanted ${LESSONS.fewestToSplit * pieces} or ` +
      `more to split it in ${pieces}; give the whole corpus`;
    throw new KedgeError("not-enough-data", message);
  }
  using rows = inFixedOrder(rowsOf(collection, own, counts.rows, context.runtime), context.runtime);
  const parts = partsIn(given, new Set([topic]));
  const found = await splitCounts(
    { old: selectColumns(counts, parts), rows, pieces },
    backend,
    context,
  );
  const course = addTopics(keepParts(given, (part) => !parts.includes(part, 1)), Array(pieces - 1).fill({}), context);
  placeColumns(
    course.counts,
    partsIn(course, new Set([topic, ...[...course.settled.keys()].slice(settled.length)])),
    found,
  );
  const { name, naming } = settled[topic];
  course.settled[topic] = name === naming?.name ? {} : { name };
  return course;
}

function keepParts(course: Course, isKept: (part: number) => boolean): Course {
  const parts = [...course.owners.keys()].filter(isKept);
  return { ...course, counts: selectColumns(course.counts, parts), owners: parts.map((part) => course.owners[part]) };
}

/** Its topics are not yet named. */
export function modelOf({ before, counts, owners, settled }: Course): TopicModel {
  const { sketch: _sketch, tally: _tally, ...history } = before.history;
  const topics = topicsFromCounts(structuredClone(counts), history.smoothing || DOCUMENT_RECIPE.smoothing);
  return modelFromCounts(topics, { ...before, names: settled.map(({ name = "" }) => name), history }, owners);
}
