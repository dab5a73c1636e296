import type { Runtime } from "../../core/runtime.ts";
import type { Found, RoughTopics, SummedRows } from "../../solvers/shares/topic_shares.ts";
import { eachWithShares } from "../backends.ts";
import { sumByTopic } from "../model/topic_model.ts";
import type { MatchedCollection } from "./matched_collection.ts";
import type { PreparedModel } from "./prepared_model.ts";
import type { SizedBag } from "./trust/scoring.ts";

/** Working out this many documents' shares takes a few milliseconds. */
export const DOCUMENTS_PER_REPORT = 32;

/** The shares of the `chosen` documents, or of all; none for one with no known words. Rising documents are quickest. */
export function* findShares(
  { model, parts }: PreparedModel,
  collection: MatchedCollection,
  runtime: Runtime,
  { chosen, ...more }: { chosen?: readonly number[]; rough?: RoughTopics; summed?: SummedRows } = {},
): Generator<{ document: number; bag: SizedBag; found?: Found }> {
  const bags = chosen?.map((document) => collection.bag(document));
  const entries = bags?.reduce((total, { words }) => total + words.length, 0) ?? collection.nonZeros;
  let done = 0;
  for (const [bag, found] of eachWithShares(bags ?? collection.bags(), parts, { entries, ...more }, runtime)) {
    if (found && model.parts) found.shares = sumByTopic(parts.topics, found.shares);
    yield { document: chosen ? chosen[done++] : done++, bag, found };
  }
}
