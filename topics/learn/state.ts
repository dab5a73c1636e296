import type { DenseMatrix } from "../../solvers/matrix/dense.ts";
import type { Recipe } from "../recipe.ts";
import type { SolverReport } from "./weights.ts";

/** A topic that is built around some words of the vocabulary. */
export interface SeededTopic {
  name?: string;
  words: number[];
}

/** What turns a co-occurrence matrix into rows of counts. */
export interface MatrixScaling {
  /** An entry is damped above this times the sums of its row and its column. */
  burstBar: number;
  /** The counts that an entry of 1 stands for. */
  unit: number;
  /** The diagonal that the subspace predicts. */
  diagonal: Float64Array;
}

/**
 * Counts that are divided among topics. It is plain data, with nothing of the backend that made it, so it can be cloned or
 * posted. A stage writes over the `counts` that it is given, which can take most of the memory.
 */
export interface Division {
  /** Words by topics: how much of each word belongs to each topic. */
  counts: DenseMatrix;
  /** What to add in every topic to each word that has any counts. */
  smoothing?: number;
  /** These are the first topics. */
  seeded: SeededTopic[];
  /** What refinement goes on from. Absent where there is nothing to refine on. */
  refinement?: { recipe: Recipe; misfit: number; scaling?: MatrixScaling };
  /** For the refined method: how many times it has gone over the counts. */
  passes?: number;
  /** False where refinement was stopped by its cap on rounds. */
  isSettled: boolean;
}

/** A fit, between any two stages. */
export interface FitState extends Division {
  method: "refined" | "classic";
  anchors: number[];
  anchorScores: number[];
  solver: SolverReport;
  /** By topic, where it was asked for. */
  stability?: number[];
}

/** `order` has the column that each topic comes from. It writes over the state's counts, and leaves `seeded` alone. */
export function reorderTopics(state: FitState, order: number[]): FitState {
  const { counts: { rows, cols, values }, anchors, anchorScores } = state;
  const row = new Float64Array(cols);
  for (let start = 0; start < rows * cols; start += cols) {
    for (let topic = 0; topic < cols; topic++) row[topic] = values[start + order[topic]];
    values.set(row, start);
  }
  const pick = (items: ArrayLike<number>): number[] => order.map((topic) => items[topic]);
  return { ...state, anchors: pick(anchors), anchorScores: pick(anchorScores) };
}
