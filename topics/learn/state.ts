import type { DenseMatrix } from "../../solvers/matrix/dense.ts";
import type { Recipe } from "../recipe.ts";
import type { SolverReport } from "./weights.ts";

/** A topic that is built around some words of the vocabulary. */
export interface SeededTopic {
  name?: string;
  words: number[];
}

/** Pseudo-counts, by topic. */
export interface Priors {
  /** What each document is given. */
  document: Float64Array;
  /** What each word is given. */
  word: Float64Array;
}

/** What turns a co-occurrence matrix into rows of counts. */
export interface MatrixScaling {
  /** An entry is damped above this times the sums of its row and its column. */
  burstBar: number;
  /** The counts that an entry of 1 stands for. */
  unit: number;
  /** The diagonal that the embedding predicts. */
  diagonal: Float64Array;
}

export interface Convergence {
  solver: SolverReport;
  /** For the refined method: how many times it has gone over the counts. */
  passes?: number;
  /** False where refinement was stopped by its cap on rounds. */
  isSettled: boolean;
}

/**
 * A fit, between any two stages. It is plain data, with nothing of the backend that made it, so it can be cloned or
 * posted. A stage writes over the `counts` that it is given, which can take most of the memory: clone a state to keep it.
 */
export interface FitState {
  method: "refined" | "classic";
  /** Words by topics: how much of each word belongs to each topic. */
  counts: DenseMatrix;
  /** What to add to each word in every topic. */
  smoothing?: Float64Array;
  anchors: number[];
  anchorScores: number[];
  /** These are the first topics. */
  seeded: SeededTopic[];
  /** What refinement goes on from. Absent where there is nothing to refine on. */
  refinement?: { recipe: Recipe; priors: Priors; misfit: number; scaling?: MatrixScaling };
  convergence: Convergence;
  /** By topic, where it was asked for. */
  stability?: number[];
}

/** `order` has the column that each topic comes from. It writes over the state's counts, and leaves `seeded` alone. */
export function reorderTopics(state: FitState, order: number[]): FitState {
  const { counts: { rows, cols, values }, anchors, anchorScores, refinement } = state;
  const row = new Float64Array(cols);
  for (let start = 0; start < rows * cols; start += cols) {
    for (let topic = 0; topic < cols; topic++) row[topic] = values[start + order[topic]];
    values.set(row, start);
  }
  const pick = (items: ArrayLike<number>): number[] => order.map((topic) => items[topic]);
  const priors = refinement &&
    {
      document: new Float64Array(pick(refinement.priors.document)),
      word: new Float64Array(pick(refinement.priors.word)),
    };
  return {
    ...state,
    anchors: pick(anchors),
    anchorScores: pick(anchorScores),
    refinement: refinement && { ...refinement, priors: priors! },
  };
}
