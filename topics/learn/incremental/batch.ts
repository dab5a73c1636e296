import type { DenseMatrix } from "../../../solvers/matrix/dense.ts";
import type { Shards } from "../../../solvers/matrix/shards.ts";
import type { Sketch } from "./sketch.ts";

/** New documents, with a column for each word of the updated model. */
export interface Batch {
  counts: Shards;
  vocabulary: string[];
  /** By word: how often it is used, and in how many rows. */
  tf: Float64Array;
  df: Float64Array;
}

/** What a model has learned so far, with a row for each word of the updated model. */
export interface Past {
  /** Words by topics. */
  counts: DenseMatrix;
  /** By word: how many documents had it, or may have had it where it was not counted. */
  spread: Float64Array;
  sketch?: Sketch;
}
