import type { TextSettings } from "../../corpus/text/settings.ts";
import type { Meaning } from "../dataset/meaning.ts";
import type { WordMatrix } from "../learn/recovery.ts";
import type { FitOptions } from "../request/options.ts";

/** Some topics as numbers. */
export interface Mixture {
  prevalence: number[];
  /** What each topic is given in every document, in counts. */
  prior: number[];
  /** P(word | topic), word after word: for k topics, word w's weight in topic t is at w · k + t. */
  weights: Float32Array;
}

/** The topics as they were before any were merged. Documents are divided among these, so a merge moves no other share. */
export interface Parts extends Mixture {
  /** For each part, the topic that it belongs to. */
  topics: number[];
}

/** How well the topics explain a document of some length. */
export type Scored = [length: number, score: number];

/** How many of some `rows` had each topic. */
export interface Tally {
  topics: number[];
  rows: number;
}

/** What a model knows of the documents that it has learned from. */
export interface History {
  /** A weight, times its topic's prevalence, times this, is how often the topic has had the word. */
  tokens: number;
  /** How much of each such count was only added so that no word is impossible. */
  smoothing: number;
  /** By word: how many of the documents had it. */
  spread: number[];
  /** For a sample of the documents, each scored as if the model had not seen it. Absent where none were scored. */
  scores?: Scored[];
  /** Absent where the documents were never tagged. */
  tally?: Tally;
  /** The rows' hashes, as `known_rows.ts` packs them. */
  rows?: string;
  /** The rows that a person has labelled, as `taught.ts` packs them. */
  taught?: string;
  /** Once enough rows are labelled: the line that maps the logit of the tagger's own confidence to the true one. */
  confidence?: [intercept: number, slope: number];
  /** Only while the anchors may yet be picked again. They were `picked` from so many tokens. */
  sketch?: { picked: number; pools: string };
  /** The words that trimming dropped for being in too many documents. Absent where the history is an estimate. */
  common?: string[];
  /** The user's own choice of words, which an update follows too. */
  options?: WordOptions;
}

/** The options of a fit that say which words a model takes in. */
export const WORD_OPTIONS = ["minDf", "maxDf", "maxVocab", "noPhrases"] as const;
export type WordOptions = Pick<FitOptions, typeof WORD_OPTIONS[number]>;

export function wordOptionsOf(options: FitOptions): WordOptions {
  return Object.fromEntries(WORD_OPTIONS.flatMap((name) => options[name] === undefined ? [] : [[name, options[name]]]));
}

/** A name that Kedge made, and the model's words that are in it. */
export interface Naming {
  name: string;
  words: string[];
}

/** What was said of a topic when it was found. */
export interface Origin {
  anchor: string;
  anchorScore: number;
  coherence: number | null;
  seeds?: string[];
  /** Any other name that the topic has is the user's. */
  naming?: Naming;
}

/** Topics that can be kept, and applied to new documents. */
export interface TopicModel extends Mixture {
  method: string;
  /** By topic number. */
  names: string[];
  origins: Origin[];
  vocabulary: string[];
  /** Null for a model that was fitted to no text. */
  text: TextSettings | null;
  /** For topics by meaning. The vocabulary then has the landmarks too. */
  meaning?: Meaning;
  history: History;
  /** Only where topics have been merged. The model's own weights, prevalence and prior then follow from these. */
  parts?: Parts;
}

export function partsOf({ parts, prior, prevalence, weights }: TopicModel): Parts {
  return parts ?? { topics: [...prior.keys()], prevalence, prior, weights };
}

export function wordMatrixOf({ weights, prevalence, vocabulary }: TopicModel): WordMatrix {
  return {
    wordTopic: { rows: vocabulary.length, cols: prevalence.length, values: Float64Array.from(weights) },
    prevalence: Float64Array.from(prevalence),
  };
}

/** By topic, the sum of its parts' values. A topic of one part keeps its bits. */
export function sumByTopic(topics: readonly number[], values: ArrayLike<number>): Float64Array {
  const sums = new Float64Array(Math.max(...topics) + 1);
  topics.forEach((topic, part) => sums[topic] += values[part]);
  return sums;
}

/** The topics that some parts make, with the parts themselves if any are merged. */
export function joinParts(parts: Parts): Mixture & { parts?: Parts } {
  const { topics: owners, ...mixture } = parts;
  if (owners.every((topic, part) => topic === part)) return mixture;
  const prevalence = sumByTopic(owners, parts.prevalence);
  const sizes = sumByTopic(owners, owners.map(() => 1));
  const shares = owners.map((topic, part) =>
    prevalence[topic] > 0 ? parts.prevalence[part] / prevalence[topic] : 1 / sizes[topic]
  );
  const words = parts.weights.length / owners.length;
  const weights = new Float32Array(words * prevalence.length);
  const row = new Float64Array(prevalence.length);
  for (let word = 0, at = 0; word < words; word++) {
    row.fill(0);
    for (let part = 0; part < owners.length; part++) row[owners[part]] += shares[part] * parts.weights[at++];
    weights.set(row, word * row.length);
  }
  return {
    // Rounding can take the sum of all just past 1.
    prevalence: Array.from(prevalence, (share) => Math.min(share, 1)),
    prior: [...sumByTopic(owners, parts.prior)],
    weights,
    parts,
  };
}

/** The position of the largest share, the first among equals. */
export function mainTopic(shares: ArrayLike<number>): number {
  let best = 0;
  for (let topic = 1; topic < shares.length; topic++) if (shares[topic] > shares[best]) best = topic;
  return best;
}
