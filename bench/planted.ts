// Corpora of any size that are drawn from known topics, and written straight to a file.
import { join } from "node:path";
import { writeAll } from "../cli/io/files.ts";
import { type DenseMatrix, normalize, rowOf, zeros } from "../solvers/matrix/dense.ts";
import type { UciFile } from "./corpora.ts";

export interface Shape {
  documents: number;
  words: number;
  topics: number;
  /** The mean number of tokens in a document. Lengths run from half of it to one and a half times it. */
  length: number;
  seed?: number;
}

/** A word's weight in a topic is its frequency by Zipf's law times a gamma variable of this shape. */
const SPECIFICITY = 0.1;
/** A document draws this many topics, with repeats, and gives them shares from an even Dirichlet distribution. */
const TOPICS_PER_DOCUMENT = 4;
const HEADER_BYTES = 64;

type Random = () => number;

/** Uniform numbers in (0, 1): a counter, scrambled. */
function uniform(seed: number): Random {
  const state = Int32Array.of(Math.imul(seed, 0x6a09e667));
  return () => {
    const step = state[0] += 0x9e3779b9;
    const once = Math.imul(step ^ step >>> 16, 0x21f0aaad);
    const twice = Math.imul(once ^ once >>> 15, 0x735a2d97);
    return (((twice ^ twice >>> 15) >>> 0) + 0.5) / 2 ** 32;
  };
}

/** Jöhnk's method, for a shape under 1. */
function gamma(random: Random, shape: number): number {
  while (true) {
    const [x, y] = [random() ** (1 / shape), random() ** (1 / (1 - shape))];
    if (x + y <= 1) return -Math.log(random()) * x / (x + y);
  }
}

/** Topics by words. They share their commonest words, and no word is made an anchor. */
export function plantTopics({ words, topics, seed = 1 }: Shape): DenseMatrix {
  const random = uniform(seed);
  const planted = zeros(topics, words);
  for (let topic = 0; topic < topics; topic++) {
    const weights = rowOf(planted, topic);
    for (let word = 0; word < words; word++) weights[word] = gamma(random, SPECIFICITY) / (word + words / 5000);
    normalize(weights);
  }
  return planted;
}

/** Returns a function that draws a word by its weight, by inverting their running sum from a table of starts. */
function drawer(random: Random, weights: Float64Array): () => number {
  let total = 0;
  const bounds = weights.map((weight) => total += weight);
  const starts = new Uint32Array(2 ** 14);
  for (let cell = 0, word = 0; cell < starts.length; starts[cell++] = word) {
    while (bounds[word] < total * cell / starts.length) word++;
  }
  return () => {
    const place = random();
    let word = starts[Math.floor(place * starts.length)];
    while (bounds[word] < total * place) word++;
    return word;
  };
}

/** Each document's words, which the next is written over. `sizes` says how often each topic is drawn, if not evenly. */
export function* drawDocuments(
  { documents, topics, length, seed = 1 }: Shape,
  planted: DenseMatrix,
  sizes?: Float64Array,
): Generator<{ words: Uint32Array; mainTopic: number }> {
  const random = uniform(-seed);
  const drawers = Array.from({ length: topics }, (_, topic) => drawer(random, rowOf(planted, topic)));
  const drawTopic = sizes ? drawer(random, sizes) : (): number => Math.floor(topics * random());
  const room = new Uint32Array(2 * length);
  for (let document = 0; document < documents; document++) {
    const words = room.subarray(0, Math.round(length * (0.5 + random())));
    const ends = Float64Array.from({ length: TOPICS_PER_DOCUMENT }, (_, part) => part === 0 ? 1 : random()).sort();
    let [mainTopic, most] = [0, 0];
    for (let part = 0, at = 0; part < ends.length; part++) {
      const [topic, first] = [drawTopic(), at];
      for (const draw = drawers[topic]; at < ends[part] * words.length; at++) words[at] = draw();
      if (at - first > most) [mainTopic, most] = [topic, at - first];
    }
    yield { words, mainTopic };
  }
}

/** Writes documents that are drawn from `planted`, in UCI's format. */
export function writePlanted(folder: string, shape: Shape, planted: DenseMatrix): UciFile & { tokens: number } {
  const { documents, words } = shape;
  const path = join(folder, "docword.planted.txt");
  using file = Deno.openSync(path, { write: true, create: true, truncate: true });
  file.seekSync(HEADER_BYTES, Deno.SeekMode.Start);
  let [document, tokens, entries, held] = [0, 0, 0, ""];

  for (const { words: own } of drawDocuments(shape, planted)) {
    document++;
    own.sort();
    for (let at = 0, first = 0; at < own.length; at++) {
      if (at + 1 < own.length && own[at + 1] === own[at]) continue;
      held += `${document} ${own[at] + 1} ${at + 1 - first}\n`;
      first = at + 1;
      entries++;
    }
    tokens += own.length;
    if (held.length < 2 ** 16 && document < documents) continue;
    writeAll(file, held);
    held = "";
  }
  file.seekSync(0, Deno.SeekMode.Start);
  writeAll(file, `${`${documents}\n${words}\n${entries}`.padEnd(HEADER_BYTES - 1)}\n`);
  return { name: "planted", path, tokens };
}

/** For each planted topic, half its L1 distance from the found topic that it is matched with, the closest pairs first. */
export function topicErrors(found: DenseMatrix, planted: DenseMatrix): number[] {
  const pairs = Array.from({ length: found.rows * planted.rows }, (_, pair) => {
    const [own, truth] = [Math.floor(pair / planted.rows), pair % planted.rows];
    const [a, b] = [rowOf(found, own), rowOf(planted, truth)];
    let distance = 0;
    for (let word = 0; word < a.length; word++) distance += Math.abs(a[word] - b[word]);
    return { own, truth, error: distance / 2 };
  });
  const errors = new Map<number, number>();
  const taken = new Set<number>();
  for (const { own, truth, error } of pairs.sort((a, b) => a.error - b.error)) {
    if (taken.has(own) || errors.has(truth)) continue;
    taken.add(own);
    errors.set(truth, error);
  }
  return Array.from({ length: planted.rows }, (_, truth) => errors.get(truth) ?? 1);
}
