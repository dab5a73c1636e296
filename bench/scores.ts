import { statistics } from "../corpus/statistics.ts";
import { type DenseMatrix, normalize, rowOf, sum, transposeDense } from "../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../solvers/matrix/leaders.ts";
import { oneShard } from "../solvers/matrix/shards.ts";
import type { SparseMatrix } from "../solvers/matrix/sparse.ts";
import { coherences } from "../topics/describe/coherence.ts";

/** Every document of a corpus, and the class that its makers gave each, if they did. */
export interface Judged {
  counts: SparseMatrix;
  labels?: string[];
}

export interface Scores {
  npmi: number;
  diversity: number;
  perplexity: number;
  agreement?: number;
}

export const HELD_OUT_TENTH = 9;
const isHeldOut = (document: number): boolean => document % 10 === HELD_OUT_TENTH;

/** Keeps a word that a model finds impossible from making its perplexity infinite. */
const BACKGROUND_SHARE = 0.01;
const FOLD_IN = { steps: 50, prior: 0.1 };

export function mean(values: number[]): number {
  return values.reduce((a, b) => a + b, 0) / values.length;
}

/** The mean NPMI of the first ten words of each list. */
export function meanCoherence({ counts }: Judged, lists: number[][]): number {
  return mean(coherences(oneShard(counts), counts.rows, lists.map((words) => words.slice(0, 10))));
}

/** Scores topics, given as rows at any scale, by the protocol in `docs/benchmarks.md`. */
export function score(corpus: Judged, topicWord: DenseMatrix): Scores {
  const { counts, labels } = corpus;
  const background = statistics(counts).tf;
  normalize(background);
  const smoothed = { ...topicWord, values: topicWord.values.slice() };
  const lists = Array.from({ length: topicWord.rows }, (_, topic) => {
    const weights = rowOf(smoothed, topic);
    normalize(weights);
    const likeliest = positionsOfLargest(weights, 25);
    weights.forEach((weight, word) => weights[word] += BACKGROUND_SHARE * (background[word] - weight));
    return likeliest;
  });
  const byWord = transposeDense(smoothed);

  const documents = Array.from({ length: counts.rows }, (_, document) => tokensOf(counts, document));
  const surprises = documents.filter((_, document) => isHeldOut(document)).flatMap((tokens) => {
    const shares = foldIn(byWord, tokens.filter((_, position) => position % 2 === 0));
    return tokens.filter((_, position) => position % 2 === 1).map((word) => -Math.log(chance(byWord, word, shares)));
  });
  const mainTopic = (tokens: number[]): string => String(positionsOfLargest(foldIn(byWord, tokens), 1));
  return {
    npmi: meanCoherence(corpus, lists),
    diversity: new Set(lists.flat()).size / lists.flat().length,
    perplexity: Math.exp(mean(surprises)),
    agreement: labels && mutualInformation(labels, documents.map(mainTopic)),
  };
}

function tokensOf({ offsets, indices, values }: SparseMatrix, document: number): number[] {
  const tokens: number[] = [];
  for (let entry = offsets[document]; entry < offsets[document + 1]; entry++) {
    for (let left = values[entry]; left > 0; left--) tokens.push(indices[entry]);
  }
  return tokens;
}

function chance({ cols, values }: DenseMatrix, word: number, shares: Float64Array): number {
  let total = 0;
  for (let topic = 0; topic < cols; topic++) total += values[word * cols + topic] * shares[topic];
  return total;
}

/** A document's topic shares, by EM with the topics held. */
function foldIn(byWord: DenseMatrix, tokens: number[]): Float64Array {
  const { cols, values } = byWord;
  const shares = new Float64Array(cols).fill(1 / cols);
  const pull = new Float64Array(cols);
  for (let step = 0; step < FOLD_IN.steps; step++) {
    pull.fill(0);
    for (const word of tokens) {
      const weight = 1 / chance(byWord, word, shares);
      for (let topic = 0; topic < cols; topic++) pull[topic] += weight * values[word * cols + topic];
    }
    for (let topic = 0; topic < cols; topic++) shares[topic] = shares[topic] * pull[topic] + FOLD_IN.prior;
    normalize(shares);
  }
  return shares;
}

/** Divided by the mean of the two entropies. */
export function mutualInformation(first: string[], second: string[]): number {
  const entropy = (classes: string[]): number => {
    const shares = Float64Array.from(Map.groupBy(classes, String).values(), ({ length }) => length / classes.length);
    return -sum(shares.map((share) => share * Math.log(share)));
  };
  const joint = entropy(first.map((label, document) => JSON.stringify([label, second[document]])));
  return 2 - 2 * joint / (entropy(first) + entropy(second));
}

export const SCORE_NAMES = ["NPMI", "diversity", "perplexity", "agreement"];

/** The mean of each score over some runs, as a table's cells. */
export function formatScores(runs: Scores[]): string[] {
  const cell = (name: keyof Scores, digits: number): string =>
    runs[0][name] === undefined ? "" : mean(runs.map((scores) => scores[name]!)).toFixed(digits);
  return [cell("npmi", 3), cell("diversity", 2), cell("perplexity", 0), cell("agreement", 3)];
}

/** The chance that a right item has a higher score than a wrong one. A tie counts as half. */
export function auroc(scores: number[], isRight: boolean[]): number {
  const ties = [...Map.groupBy(scores.keys(), (at) => scores[at])].sort(([a], [b]) => a - b);
  let [wins, right, wrong] = [0, 0, 0];
  for (const [, items] of ties) {
    const rightHere = items.filter((at) => isRight[at]).length;
    wins += rightHere * (wrong + (items.length - rightHere) / 2);
    [right, wrong] = [right + rightHere, wrong + items.length - rightHere];
  }
  return wins / (right * wrong);
}
