// Documents' shares of fixed topics, on SIMD and on threads.
import { Disposables } from "../core/portable.ts";
import type { Runtime } from "../core/runtime.ts";
import {
  type Bag,
  type FixedTopics,
  type Found,
  type RoughTopics,
  TOLERANCE,
  topicShares,
} from "../solvers/shares/topic_shares.ts";
import type { KernelName } from "./kernels/kernels.ts";
import { Arena } from "./memory/arena.ts";
import { Heap } from "./memory/heap.ts";
import { rowsTask, ThreadPool } from "./threads/pool.ts";

/** Most documents settle in about ten steps. The few that have not after this many get the slow and certain method. */
const MOST_STEPS = 300;
/** A document costs the pool about this much for each of its words and topics. */
const COST = 4;
/** A block ends at either size, which takes some milliseconds. */
const BLOCK = { entriesTimesTopics: 2e6, documents: 1024 };

/** How much there is to do, at most. */
export interface Workload {
  entries: number;
  /** For a caller that can do with less exact shares. It gets those of a document that has not settled as they are. */
  inexact?: { tolerance: number; steps: number };
  /** For a caller that wants each bag's moments too. */
  rough?: RoughTopics;
}

/**
 * Each bag with its shares, in order; an empty one has none. Workers find one block's while the caller works on the last
 * one's and makes the next one's bags. A bag gets the same bits on any machine, on any thread and in any company.
 */
export function* eachWithShares<Item extends Bag>(
  bags: Iterable<Item>,
  topics: FixedTopics,
  workload: Workload,
  runtime: Runtime,
): Generator<[Item, Found | undefined]> {
  using finder = new ShareFinder(topics, workload, runtime);
  let finish = (): [Item, Found | undefined][] => [];
  for (const block of inBlocks(bags, topics.prior.length)) {
    const found = finish();
    const sharesOf = finder.begin(block);
    finish = () => sharesOf().map((shares, at) => [block[at], shares]);
    yield* found;
  }
  yield* finish();
}

function* inBlocks<Item extends Bag>(bags: Iterable<Item>, topics: number): Generator<Item[]> {
  let [block, entries]: [Item[], number] = [[], 0];
  for (const bag of bags) {
    entries += bag.words.length;
    if (block.push(bag) < BLOCK.documents && entries * topics < BLOCK.entriesTimesTopics) continue;
    yield block;
    [block, entries] = [[], 0];
  }
  if (block.length > 0) yield block;
}

class ShareFinder implements Disposable {
  readonly #owned = new Disposables();
  readonly #topics: FixedTopics;
  readonly #workload: Workload;
  readonly #pool: ThreadPool;
  readonly #width: number;
  readonly #ofBlock: Arena;
  /** The weights of the words that have turned up so far, and by word, the address of its row there. */
  readonly #table: Float32Array;
  readonly #addresses: Uint32Array;
  readonly #roughTable: Float32Array;
  /** The prior and the rough shares' start. */
  readonly #vectors: Float32Array[];
  readonly #scratch: Float32Array[];
  #tableRows = 0;
  /** The tasks of the block in hand that are still open. */
  readonly #running: ReturnType<ThreadPool["begin"]>[] = [];

  constructor(topics: FixedTopics, workload: Workload, runtime: Runtime) {
    const { weights, prior } = this.#topics = topics;
    const heap = this.#owned.use(new Heap(runtime.spares));
    const arena = this.#owned.use(new Arena(heap));
    const width = this.#width = 4 * Math.ceil(prior.length / 4);
    const { entries, rough } = this.#workload = workload;
    this.#ofBlock = this.#owned.use(new Arena(heap));
    this.#pool = this.#owned.use(new ThreadPool(heap, runtime));
    this.#pool.expect(COST * entries * width);
    this.#addresses = new Uint32Array(weights.length / prior.length);
    this.#table = arena.float32(Math.min(entries, this.#addresses.length) * width);
    this.#roughTable = arena.float32(rough ? this.#table.length : 0);
    this.#vectors = [prior, rough?.start ?? []].map((values) =>
      arena.copySingles(Float64Array.from({ length: width }, (_, at) => values[at] ?? 0))
    );
    this.#scratch = Array.from({ length: this.#pool.threads }, () => arena.float32(6 * width));
  }

  /** Sets the Workers going on a block. The function that it returns joins in, and gives the shares. */
  begin(bags: Bag[]): () => (Found | undefined)[] {
    const [arena, width, { inexact, rough }] = [this.#ofBlock, this.#width, this.#workload];
    const [prior, start] = this.#vectors;
    arena[Symbol.dispose]();
    const { offsets, rows, values, priorScales } = this.#lay(bags);
    const post = (name: KernelName, ...operands: (ArrayBufferView | number)[]): void => {
      const task = rowsTask(name, [offsets, rows, values, ...operands], this.#scratch);
      this.#running.push(this.#pool.begin(task, bags.length, COST * rows.length * width));
    };
    const { tolerance = TOLERANCE, steps = MOST_STEPS } = inexact ?? {};
    const [shares, settled] = [arena.float32(bags.length * width), arena.uint32(bags.length)];
    post("findShares", priorScales, prior, width, tolerance, steps, shares, settled);
    const outputs = [0, 1].map(() => arena.float32(rough ? rows.length : 0));
    if (rough) {
      post("findMoments", this.#roughTable.byteOffset - this.#table.byteOffset, start, width, rough.steps, ...outputs);
    }

    return () => {
      while (this.#running.length > 0) this.#running.shift()!.finish();
      const [means, squares] = outputs.map((output) => output.slice());
      return bags.map((bag, at) => {
        if (bag.words.length === 0) return undefined;
        const found: Found = settled[at] || inexact
          ? { shares: toDistribution(shares, at * width, this.#topics.prior.length), isSettled: settled[at] === 1 }
          : topicShares(this.#topics, bag);
        if (rough) found.moments = { means: means.subarray(offsets[at]), squares: squares.subarray(offsets[at]) };
        return found;
      });
    };
  }

  [Symbol.dispose](): void {
    for (const task of this.#running.splice(0)) task.abandon();
    this.#owned[Symbol.dispose]();
  }

  /** Writes the bags as the kernel takes them. */
  #lay(bags: Bag[]): Record<"offsets" | "rows", Uint32Array> & Record<"values" | "priorScales", Float32Array> {
    const arena = this.#ofBlock;
    const offsets = arena.uint32(bags.length + 1);
    bags.forEach(({ words }, at) => offsets[at + 1] = offsets[at] + 4 * Math.ceil(words.length / 4));
    const entries = offsets[bags.length];
    const [rows, values, priorScales] = [arena.uint32(entries), arena.float32(entries), arena.float32(bags.length)];
    const prior = this.#topics.prior.reduce((a, b) => a + b, 0);
    const [addresses, firstNew] = [this.#addresses, this.#tableRows];
    bags.forEach(({ words, counts }, document) => {
      let length = 0;
      for (let at = 0; at < counts.length; at++) length += counts[at];
      const scale = 1 / (length + prior);
      let entry = offsets[document];
      for (let at = 0; at < words.length; at++, entry++) {
        rows[entry] = addresses[words[at]] || this.#addWord(words[at]);
        values[entry] = counts[at] * scale;
      }
      // What fills up the last four has no count.
      for (; entry < offsets[document + 1]; entry++) rows[entry] = rows[entry - 1];
      priorScales[document] = scale;
    });
    this.#pool.call("levelWeights", [this.#table, this.#width, firstNew, this.#tableRows]);
    return { offsets, rows, values, priorScales };
  }

  #addWord(word: number): number {
    const { weights, prior: { length } } = this.#topics;
    const start = this.#tableRows++ * this.#width;
    this.#table.set(weights.subarray(word * length, (word + 1) * length), start);
    this.#workload.rough?.fillRow(word, this.#roughTable.subarray(start, start + length));
    return this.#addresses[word] = this.#table.byteOffset + 4 * start;
  }
}

/** Some singles as doubles that sum to 1. */
function toDistribution(singles: Float32Array, start: number, length: number): number[] {
  let total = 0;
  for (let at = start; at < start + length; at++) total += singles[at];
  const shares = new Array<number>(length);
  for (let at = 0; at < length; at++) shares[at] = singles[start + at] / total;
  return shares;
}
