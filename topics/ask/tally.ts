import type { MatchedCollection } from "../tag/matched_collection.ts";
import type { TopicModel } from "../model/topic_model.ts";
import type { Analyses, DocumentTopics } from "../result.ts";

/** Topics, and the documents that they are applied to. */
export interface Subject {
  model: TopicModel;
  /** Absent for a co-occurrence matrix. */
  collection?: MatchedCollection;
  /** The documents' topics, where those have been worked out already. */
  listed?: Iterable<DocumentTopics>;
}

/** A document that has known words. */
export interface Tagged {
  /** Its position. */
  document: number;
  shares: readonly number[];
  /** Null where none fits. */
  topic: number | null;
}

/** Is shown every document once, in order, and keeps only sums. */
export interface Tally {
  add(tagged: Tagged): void;
  finish(): Analyses;
}
