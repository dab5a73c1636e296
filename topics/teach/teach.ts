// Changes a model's topics as a person says: by labels, by seeds and by splits.
import { describe, KedgeError } from "../../core/errors.ts";
import { toDocuments } from "../../corpus/text/documents.ts";
import { planAnalyses, withMetadata } from "../ask/analyses.ts";
import { cpuCost, runOnBackend } from "../backends.ts";
import type { Context } from "../context.ts";
import { type Label, readLabels, REVIEW_COLUMN } from "../dataset/labels.ts";
import type { Draft } from "../describe/describe.ts";
import { wordingOf } from "../describe/inferred.ts";
import { describeWords } from "../describe/topics.ts";
import { type Extras, type Finished, finishResult } from "../finish.ts";
import { findTopic, topicFinder, withoutTopics } from "../model/edit.ts";
import { openModel } from "../model/model_file.ts";
import { addTaught, findTaught, packTaught } from "../model/taught.ts";
import { type TopicModel, wordMatrixOf } from "../model/topic_model.ts";
import { DEFAULT_WORDS, type FitOptions } from "../request/options.ts";
import { checkFitWork } from "../resource_estimates.ts";
import { PreparedModel } from "../tag/prepared_model.ts";
import { scoreSample } from "../tag/trust/sample.ts";
import { calibrate } from "./calibrate.ts";
import { addTopics, applyLessons, type Course, modelOf, splitTopic, startCourse } from "./course.ts";
import { checkSlips, newNames } from "./names.ts";
import type { TeachRequest } from "./request.ts";
import { rowsWithSeeds } from "./seeds.ts";

export async function teachTopics(
  given: TeachRequest,
  context: Context,
  extras: Omit<Extras, "analyse"> = {},
): Promise<Finished> {
  const [{ runtime }, { seeds = [], split = [] }] = [context, given];
  const prepared = new PreparedModel(openModel(given.model, runtime.limits));
  const { names } = prepared.model;
  const joined = await withMetadata(given, context);
  const { documents, labels } = readLabels(toDocuments(joined.documents!, runtime.limits), given.labels, runtime);
  if (labels.size + seeds.length + split.length === 0) {
    const message = `Found no value in the column ${
      describe(given.labels ?? REVIEW_COLUMN)
    }, and no \`split\` or \`seeds\``;
    throw new KedgeError("not-enough-data", `${message}; wanted something to teach`);
  }
  const splits = new Map(split.map((asked) => parseSplit(String(asked), names)));
  const taken = seeds.find(({ name }) => name && topicFinder(names)(name) !== undefined);
  if (taken) {
    throw new KedgeError("invalid-option", `\`seeds\` names ${describe(taken.name)}, which is a topic already`);
  }
  const seedNames = seeds.flatMap(({ name }) => name ?? []);
  const added = newNames(labels.values(), [...names, ...seedNames]);
  if (!given.acceptLabels) checkSlips(added, [...names, ...seedNames]);

  const request = { ...joined, documents };
  const analyse = await planAnalyses(documents, request, context);
  const collection = await prepared.read(request, context);
  const seeded = await rowsWithSeeds(seeds, prepared, collection, context);
  const fresh = [...added.map(({ name }) => ({ name })), ...seeded.map(({ name, seeds }) => ({ name, seeds }))];
  const course = addTopics(await startCourse(prepared, collection, context), fresh, context);
  const lessons = toLessons(course, labels);
  // What was taught before has its say again, or the rows around it would drift back.
  const guides = new Map<number, number>();
  for (let row = 0; lessons.size > 0 && prepared.taught().size > 0 && row < collection.length; row++) {
    const topic = findTaught(prepared.taught(), collection.text(row)!, collection.id(row));
    if (topic !== undefined && !lessons.has(row)) guides.set(row, topic);
  }
  const bySeeds = new Map(seeded.flatMap(({ rows }, at) => rows.map((row) => [row, names.length + added.length + at])));
  const draft = await runCourse(course, { lessons, guides, bySeeds, splits }, request, context);
  return await finishResult(draft, request, context, { ...extras, analyse });
}

function parseSplit(asked: string, names: string[]): [topic: number, pieces: number] {
  const [, topic = asked, pieces = 2] =
    topicFinder(names)(asked) === undefined && /^(.*)=\s*(\d{1,4})\s*$/s.exec(asked) || [];
  if (Number(pieces) >= 2) return [findTopic(names, topic, "split"), Number(pieces)];
  throw new KedgeError("invalid-option", `\`split\` holds ${describe(asked)}, wanted two or more pieces, as in 3=2`);
}

/** By document: a topic, or −1 for none. A tag that was called right under a name since changed is the present one. */
export function toLessons({ settled, mains }: Course, labels: Map<number, Label>): Map<number, number> {
  const find = topicFinder(settled.map(({ name = "" }) => name));
  return new Map(
    Array.from(labels, ([row, { name }]) => [row, name === null ? -1 : find(name ?? "") ?? mains[row]]),
  );
}

interface Plan {
  /** By document: its topic. The model remembers these. */
  lessons: Map<number, number>;
  /** The same for documents that were taught before, and for those that have a new topic's seeds. */
  guides?: Map<number, number>;
  bySeeds?: Map<number, number>;
  /** By topic: into how many. */
  splits?: Map<number, number>;
  voided?: Set<number>;
}

export async function runCourse(start: Course, plan: Plan, options: FitOptions, context: Context): Promise<Draft> {
  const [{ before, collection }, { lessons, guides = [], bySeeds = new Map(), splits = [], voided }] = [start, plan];
  const size = { documents: collection.length, words: before.vocabulary.length, nonZeros: collection.nonZeros };
  const cost = cpuCost(size, start.owners.length);
  checkFitWork(cost, size, start.owners.length, options, context.runtime.limits);
  const [course, confidence, ranOn] = await runOnBackend(options, cost, context, async (backend, ranOn) => {
    const seeded = await applyLessons(start, bySeeds, backend, context, { areSeeded: true });
    const learn = (chosen: Iterable<[number, number]>): Promise<Course> =>
      applyLessons(seeded, new Map([...guides, ...chosen]), backend, context, { voided });
    const confidence = await calibrate(lessons, start, voided !== undefined, learn, context);
    let course = await learn(lessons);
    for (const [topic, pieces] of splits) course = await splitTopic(course, topic, pieces, backend, context);
    return [course, confidence, ranOn] as const;
  });

  context.phases.start("topics");
  const taught = new PreparedModel(before).taught();
  const rows = Array.from(lessons, ([row, topic]) => ({ text: collection.text(row)!, id: collection.id(row), topic }));
  addTaught(taught, rows);
  const whole = modelOf(course);
  Object.assign(whole.history, taught.size > 0 && { taught: packTaught(taught) }, confidence && { confidence });
  const unnamed: TopicModel = voided ? withoutTopics(whole, voided) : whole;
  const settled = course.settled.filter((_, topic) => !voided?.has(topic));
  const ranked = wordMatrixOf(unnamed);
  // A topic's words may have changed, and with them its coherence. A few rows could not measure it.
  const isWhole = collection.countTokens().known > before.history.tokens / 2;
  const { origins, terms, topics } = describeWords(
    ranked,
    settled.map((topic) => isWhole ? { ...topic, coherence: undefined } : topic),
    options.words ?? DEFAULT_WORDS,
    wordingOf(unnamed, collection),
  );
  const prepared = new PreparedModel({ ...unnamed, names: topics.map(({ name }) => name), origins });
  const newTopics = [...topics.keys()].slice(before.names.length);
  const corrected = [...lessons].filter(([row, topic]) => topic !== start.mains[row]).length;
  return {
    prepared,
    topics: voided ? topics : topics.map((topic) => ({ ...topic, isNew: newTopics.includes(topic.id) })),
    terms,
    collection,
    wordTopic: ranked.wordTopic,
    isCounted: true,
    ...isWhole && { score: () => scoreSample(prepared, collection, () => false) },
    conclude: () => ({ fields: { lessons: { rows: lessons.size, corrected, newTopics } } }),
    diagnostics: { method: before.method, ...ranOn, ...!voided && size } as Draft["diagnostics"],
  };
}
