// The last stage of every job: its documents are tagged, the questions are answered, and the result is put together.
import { follow, type Pausable } from "../core/progress.ts";
import type { Source } from "../corpus/formats/parser.ts";
import { columnOf, type DenseMatrix } from "../solvers/matrix/dense.ts";
import type { Analyse } from "./ask/analyses.ts";
import type { Context } from "./context.ts";
import { isLandmark } from "./dataset/landmark_words.ts";
import { withoutLandmarks } from "./describe/shown_words.ts";
import type { TopicModel } from "./model/topic_model.ts";
import type { Draft } from "./describe/describe.ts";
import { describeByDocuments } from "./describe/names/naming.ts";
import { provenanceOf } from "./request/provenance.ts";
import type { MineRequest } from "./request/request.ts";
import { checkShares } from "./resource_estimates.ts";
import type { Analyses, DocumentTopics, MineResult } from "./result.ts";
import type { MatchedCollection } from "./tag/matched_collection.ts";
import type { PreparedModel } from "./tag/prepared_model.ts";
import { type Applied, tag, type Tags, tallyOf } from "./tag/tag.ts";

/** A result, and what it takes to write more of it. */
export interface Finished<Result = MineResult> extends Applied {
  result: Result;
}

export interface Extras {
  /** How the request was read from files. */
  source?: Source;
  /** The most bytes in a model that the result includes. */
  modelBytes?: number;
  /** Whether the caller reads the rows of the tags. */
  keepsRows?: boolean;
  /** False where the caller will neither save the model nor update it. */
  keepsModel?: boolean;
  analyse?: Analyse;
}

/** Up to these sizes, counting each topic's documents adds little to a fit, or to the reading of its text. */
const COUNTED = { entriesTimesTopics: 1e6, text: { entries: 3e6, topics: 200 } };
const ROWS_PER_PAUSE = 1024;

function isCheapToCount({ nonZeros, documents }: MatchedCollection, topics: number): boolean {
  return nonZeros * topics <= COUNTED.entriesTimesTopics ||
    (documents !== undefined && nonZeros <= COUNTED.text.entries && topics <= COUNTED.text.topics);
}

/** What tags add to a result. */
type Answers<Topic> = Analyses & Pick<MineResult, "documents" | "noTopic"> & { topics: Topic[] };

/** Tags a collection, if there is one, and gives all that a result says of it. */
export async function tagAndAsk<Topic>(
  topics: Topic[],
  prepared: PreparedModel,
  collection: MatchedCollection | undefined,
  { analyse, keepsRows, isListed = false }: Pick<Extras, "analyse" | "keepsRows"> & { isListed?: boolean },
  { runtime, phases, warnings }: Context,
): Promise<{ tags?: Tags; answers: Answers<Topic> }> {
  const { model } = prepared;
  if (!collection) return { answers: { topics, ...await analyse?.({ model }) } };
  if (isListed) checkShares(collection.length, topics.length, runtime.limits);
  const keepsShares = isListed || analyse !== undefined || keepsRows === true;
  const tags = await follow(tag(prepared, collection, runtime, keepsShares), phases.start("documents"));
  warnings.push(...tags.warnings);
  const answers = {
    topics: topics.map((topic, id) => ({ ...topic, documents: tags.counts[id] })),
    ...isListed && { documents: await follow(list(await tags.rowsWithTags()), phases.checkpoint) },
    noTopic: tags.noTopic,
    ...await analyse?.({ model, collection, tags }, phases.checkpoint),
  };
  if (!keepsRows) tags[Symbol.dispose]();
  return { tags, answers };
}

function* list(tagged: Iterable<DocumentTopics>): Pausable<DocumentTopics[]> {
  const rows: DocumentTopics[] = [];
  for (const row of tagged) if (rows.push(row) % ROWS_PER_PAUSE === 0) yield 0;
  return rows;
}

/** Adds what takes the documents to a draft, and all that `include` asks for. */
export async function finishResult(
  draft: Draft,
  request: MineRequest,
  context: Context,
  { source, modelBytes, keepsRows, keepsModel = true, analyse }: Extras,
): Promise<Finished> {
  const { runtime, phases, warnings } = context;
  const { topics, skipsRows, wordTopic, score, isCounted, conclude, diagnostics } = draft;
  const collection = skipsRows ? await draft.prepared.read(request, { ...context, warnings: [] }) : draft.collection;
  const include = new Set(request.include);
  const [isListed, isKept] = [include.has("documents"), keepsModel || include.has("model")];
  const isTagged = collection &&
    (isListed || analyse || isCounted || keepsRows || isCheapToCount(collection, topics.length));
  if (collection) phases.start("documents");
  const scores = score && (isTagged || isKept) && await follow(score(), phases.checkpoint);
  const prepared = scores ? draft.prepared.withScores(scores) : draft.prepared;
  const { tags, answers } = await tagAndAsk(
    collection ? await describeByDocuments(draft, collection, context) : topics,
    prepared,
    isTagged ? collection : undefined,
    { analyse, keepsRows, isListed },
    context,
  );
  const ofLearned = skipsRows && tags && draft.collection
    ? await follow(tag(prepared, draft.collection, runtime, false), phases.checkpoint)
    : tags;
  const { history, fields } = conclude(ofLearned && tallyOf(ofLearned), isKept);
  const model = { ...prepared.model, history: { ...prepared.model.history, ...history } };
  const file = include.has("model") && (await import("./model/model_file.ts")).modelInBase64(model, modelBytes);
  const result: MineResult = {
    ...answers,
    ...include.has("matrix") && matrixOf(wordTopic, model),
    ...file && { model: file },
    ...fields,
    diagnostics: {
      ...provenanceOf(request),
      ...diagnostics,
      ...tags?.warnings.length && { converged: false },
      ...model.meaning &&
        { meaning: { encoder: model.meaning.encoder?.name ?? null, dimensions: model.meaning.mean.length } },
      ...source && { input: source },
      timingsMs: phases.timingsMs(),
    },
    warnings,
  };
  return { result, model, collection, tags };
}

function matrixOf(
  all: DenseMatrix,
  { vocabulary, prevalence }: TopicModel,
): Pick<MineResult, "vocabulary" | "topicWord"> {
  const { wordTopic } = withoutLandmarks({ wordTopic: all, prevalence: Float64Array.from(prevalence) }, vocabulary);
  const isWord = (_: unknown, word: number): boolean => !isLandmark(vocabulary[word]);
  return {
    vocabulary: vocabulary.filter(isWord),
    topicWord: prevalence.map((_, topic) => Array.from(columnOf(wordTopic, topic).filter(isWord))),
  };
}
