// Names topics by phrases from their own documents.
import { follow } from "../../../core/progress.ts";
import { excerptOf, textsOf } from "../../../corpus/text/documents.ts";
import { cleaner } from "../../../corpus/text/recounting.ts";
import { TextHeap } from "../../../corpus/text/scanning/text_heap.ts";
import type { Context } from "../../context.ts";
import { loadTools, PLAIN_TOOLS } from "../../dataset/lookup.ts";
import type { TopicModel } from "../../model/topic_model.ts";
import type { Topic } from "../../result.ts";
import type { MatchedCollection } from "../../tag/matched_collection.ts";
import { NAMES } from "../constants.ts";
import type { Draft } from "../describe.ts";
import { withTypicalDocuments } from "../typical.ts";
import { type Candidate, chooseNames } from "./choose.ts";
import { type Drawn, startSample } from "./sample.ts";
import { scoreUses, withPairs } from "./scores.ts";
import { spellHeading } from "./spelling.ts";
import { listsOf, type Term } from "./terms.ts";
import { findUses } from "./uses.ts";

/** A draft's topics with their typical documents. Those that have `terms` get their last names here, in its model too. */
export async function describeByDocuments(
  { prepared, topics, terms = [], meanLength }: Draft,
  collection: MatchedCollection,
  context: Context,
): Promise<Topic[]> {
  const { model } = prepared;
  const isWanted = model.text && collection.documents?.hasText && terms.some(({ length }) => length > 0);
  const sample = isWanted ? startSample(model, collection) : undefined;
  const described = await withTypicalDocuments(topics, prepared, collection, context, meanLength, sample?.onVotes);
  const lists = sample ? await findCandidates(model, terms, sample.finish(), collection, context) : [];
  chooseNames(lists, model.names.filter((_, id) => !terms[id]?.length)).forEach((naming, id) => {
    if (naming) described[id].name = model.names[id] = (model.origins[id].naming = naming).name;
  });
  return described;
}

/** Where no phrase is good, a list of terms has the best score. */
async function findCandidates(
  model: TopicModel,
  terms: Term[][],
  sample: Drawn[],
  collection: MatchedCollection,
  { runtime, phases }: Context,
): Promise<Candidate[][]> {
  const { readProse } = await loadTools(model.text, collection.documents);
  const texts: string[] = [];
  for (const { document } of sample) {
    texts.push(excerptOf(readProse(collection.text(document)!), NAMES.sample.opening));
    if (texts.length % 64 === 0) await phases.checkpoint();
  }
  using heap = new TextHeap(runtime);
  const text = await follow(cleaner(model.text!, PLAIN_TOOLS.readProse)(heap)(textsOf(texts)), phases.checkpoint);
  const meanLength = sample.reduce((total, { length }) => total + length, 0) / sample.length;
  let ranked = findUses(model, terms, sample, text).map((uses, topic) => scoreUses(uses, terms[topic], meanLength));
  const { vectors, encoder } = collection;
  if (encoder) ranked = await (await import("./nearness.ts")).weighByMeaning(ranked, sample, vectors!, encoder);
  const [language] = model.text!.languages;
  return ranked.map((own, topic) => [
    ...withPairs(own).slice(0, NAMES.candidates).map((heading) => ({
      name: spellHeading(heading, language),
      words: heading.parts.flatMap(({ terms }) => terms.map(({ spelling }) => spelling)),
      score: heading.score,
      spell: () => spellHeading(heading, language, texts),
    })),
    ...listsOf(terms[topic]),
  ]);
}
