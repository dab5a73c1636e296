// The one tagger. What it says of a row depends only on the model and that row.
import { describe, plural, type Warning } from "../../core/errors.ts";
import type { OnProgress, Pausable } from "../../core/progress.ts";
import type { Runtime } from "../../core/runtime.ts";
import type { Found } from "../../solvers/shares/topic_shares.ts";
import { findTaught } from "../model/taught.ts";
import { mainTopic, type Tally, type TopicModel } from "../model/topic_model.ts";
import type { DocumentTopics, NoTopic } from "../result.ts";
import type { MatchedCollection } from "./matched_collection.ts";
import type { PreparedModel } from "./prepared_model.ts";
import { ShareStore } from "./share_store.ts";
import { DOCUMENTS_PER_REPORT, findShares } from "./shares.ts";
import type { SizedBag } from "./trust/scoring.ts";
import { isPlain, isStrange } from "./trust/strangeness.ts";

const FIT_STEPS = 1000;
const CONFIDENCE_STEPS = 10_000;
const NO_TOPIC = -1;
/** Any two words may each be some topic's, so a second subject takes more. */
const SECOND_WORDS = 2.5;

/** Every row's tags, and their sums. Disposing of it frees the shares, and leaves the sums. */
export interface Tags extends Disposable {
  /** By topic: how many documents have it as their `topic`. */
  readonly counts: readonly number[];
  /** By topic: its mean share of the documents that have shares. */
  readonly meanShares: readonly number[];
  readonly noTopic: NoTopic;
  readonly warnings: readonly Warning[];
  /** In the input's order. Each call makes them anew. */
  rows(onProgress?: OnProgress): Generator<DocumentTopics>;
  /** The same with their `tags`, for which the texts are read again. */
  rowsWithTags(onProgress?: OnProgress): Promise<Generator<DocumentTopics>>;
}

/** A model, and the documents that it has been applied to. */
export interface Applied {
  model: TopicModel;
  /** Absent for a co-occurrence matrix. */
  collection?: MatchedCollection;
  /** Absent where nothing needed them. */
  tags?: Tags;
}

/** A caller that wants only the sums saves the room for the shares with `keepsShares` false. `rows` then finds them again. */
export function* tag(
  model: PreparedModel,
  documents: MatchedCollection,
  runtime: Runtime,
  keepsShares = true,
): Pausable<Tags> {
  const [{ length }, { names }] = [documents, model.model];
  const [topics, confidences, fits] = [new Int16Array(length), new Uint16Array(length), new Float64Array(length)];
  const [counts, sums] = [names.map(() => 0), new Float64Array(names.length)];
  const hasRoom = runtime.scratch || length * names.length <= runtime.limits.documentShares;
  const store = keepsShares && hasRoom ? new ShareStore(length, names.length, runtime.scratch) : undefined;
  const unsettled: number[] = [];
  let [withShares, withText] = [0, 0];
  const signs = { rough: model.scorer().rough, summed: model.confidence() };
  for (const { document, bag, found } of findShares(model, documents, runtime, signs)) {
    if (document % DOCUMENTS_PER_REPORT === 0) yield document / length;
    store?.add(found?.shares);
    const judged = tagOne(model, bag, found, documents.nearness?.[document]);
    const { topic, confidence } = asTaught(model, documents, document) ?? judged;
    topics[document] = topic;
    fits[document] = judged.fit;
    confidences[document] = Math.round(CONFIDENCE_STEPS * confidence);
    if (topic !== NO_TOPIC) counts[topic]++;
    if (bag.length > 0 || topic !== NO_TOPIC || documents.text(document)?.trim()) withText++;
    if (!found) continue;
    withShares++;
    for (let topic = 0; topic < sums.length; topic++) sums[topic] += found.shares[topic];
    if (!found.isSettled) unsettled.push(document);
  }

  function* sharesAgain(): Generator<number[] | undefined> {
    for (const { found } of findShares(model, documents, runtime)) yield found && Array.from(found.shares);
  }
  const without = withText - counts.reduce((a, b) => a + b);
  return {
    counts,
    meanShares: Array.from(sums, (sum) => sum && sum / withShares),
    noTopic: { documents: without, share: without && without / withText },
    warnings: unsettled.length > 0 ? [unsettledWarning(unsettled.length, documents.id(unsettled[0]))] : [],
    *rows(onProgress) {
      let document = 0;
      for (const shares of store ?? sharesAgain()) {
        const topic = topics[document] === NO_TOPIC ? null : topics[document];
        const [id, name] = [documents.id(document), topic === null ? null : names[topic]];
        const confidence = topic === null ? null : confidences[document] / CONFIDENCE_STEPS;
        const row: DocumentTopics = { id, topics: shares ?? null, topic, name, confidence, fit: fits[document] };
        if (!shares) row.skipped = documents.text(document)?.trim() === "" ? "no text" : "no known words";
        if (documents.metadata(document)) row.metadata = documents.metadata(document);
        yield row;
        document++;
        onProgress?.(document / length);
      }
    },
    async rowsWithTags(onProgress) {
      const { withTags } = await import("./evidence.ts");
      const lookup = documents.documents && await model.lookupFor(documents.documents);
      return withTags(this.rows(onProgress), model, documents, lookup, runtime);
    },
    [Symbol.dispose]: () => store?.[Symbol.dispose](),
  };
}

export function tallyOf({ counts, noTopic }: Tags): Tally {
  return { topics: [...counts], rows: counts.reduce((a, b) => a + b, noTopic.documents) || 1 };
}

/** All that is decided of one row, from its words and its shares. */
function tagOne(
  model: PreparedModel,
  bag: SizedBag,
  found?: Found,
  cosine?: number,
): { topic: number; confidence: number; fit: number } {
  if (!found) return { topic: NO_TOPIC, confidence: 0, fit: 0 };
  const calibration = model.calibration();
  const score = model.scorer().scoreBy(found.moments!, bag, calibration.longest);
  const rank = calibration.rank(bag.length, score);
  const fit = Math.round(FIT_STEPS * rank) / FIT_STEPS;
  // A label says that a row is of one topic, and the largest share of a few words is a poorer guess at that one.
  const [confidence, sums] = [model.confidence(), found.sums!];
  const topic = model.model.history.taught === undefined ? mainTopic(found.shares) : confidence.likeliest(sums);
  const logOdds = confidence.logOdds(sums, topic), plain = confidence.plainness(sums, bag.length, topic);
  const [intercept, slope] = model.model.history.confidence ?? [0, 1];
  const reach = model.model.meaning?.reach;
  const nearness = reach && cosine !== undefined ? { cosine, reach } : undefined;
  // A row of two subjects is unlike the model's own, if those have one each. Its words can still leave no doubt of both.
  const hasTopic = !isStrange(rank, plain, nearness) ||
    isPlain(plain + plainOfSecond(model, bag, found, topic));
  return { topic: hasTopic ? topic : NO_TOPIC, confidence: 1 / (1 + Math.exp(-intercept - slope * logOdds)), fit };
}

function plainOfSecond(model: PreparedModel, bag: SizedBag, { shares, sums }: Found, first: number): number {
  const second = mainTopic(shares.map((share, topic) => topic === first ? 0 : share));
  return shares[second] * bag.words.length >= SECOND_WORDS && second !== first
    ? model.confidence().plainness(sums!, bag.length, second)
    : 0;
}

/** A row that a person has labelled keeps that label. */
function asTaught(
  model: PreparedModel,
  documents: MatchedCollection,
  row: number,
): { topic: number; confidence: number } | undefined {
  const text = model.taught().size > 0 ? documents.text(row) : undefined;
  const topic = text === undefined ? undefined : findTaught(model.taught(), text, documents.id(row));
  return topic === undefined ? undefined : { topic, confidence: 1 };
}

function unsettledWarning(count: number, firstId: string): Warning {
  const found = `The shares of ${plural(count, "document")}, such as ${describe(firstId)},`;
  return {
    code: "not-converged",
    message: `${found} were still changing at the cap on rounds, so they are less exact`,
  };
}
