// Documents' shares of fixed topics, on SIMD and on threads.
import { Disposables } from "../core/portable.ts";
import type { Runtime } from "../core/runtime.ts";
import { normalize, sum } from "../solvers/matrix/dense.ts";
import {
  type Bag,
  type FixedTopics,
  type Found,
  type RoughTopics,
  type SummedRows,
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

/** A column's offset, and four numbers. */
const LISTED_SIZE = 5;

/** How much there is to do, at most. */
export interface Workload {
  entries: number;
  /** For a caller that can do with less exact shares. It gets those of a document that has not settled as they are. */
  inexact?: { tolerance: number; steps: number };
  /** For a caller that wants each bag's moments too. */
  rough?: RoughTopics;
  /** For one that wants its sums. */
  summed?: SummedRows;
}

/**
 * Each bag with its shares, in order; an empty one has none. Workers find one block's while the caller works on the last
 * one's and makes the next one's bags. A bag gets the same bits on any machine, on any thread and in any company.
 * Its moments and sums last only until the next bag is asked for.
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

type Block =
  & Record<"offsets" | "rows" | "lists", Uint32Array>
  & Record<"values" | "priorScales" | "counts" | "damped", Float32Array>;

class ShareFinder implements Disposable {
  readonly #owned = new Disposables();
  readonly #topics: FixedTopics;
  readonly #workload: Workload;
  readonly #pool: ThreadPool;
  readonly #width: number;
  /** The block in hand has the first, and the caller still reads the last one's results in the second. */
  readonly #ofBlocks: Arena[];
  /** The weights of the words that have turned up so far, and by word, the address of its row there. */
  readonly #table: Float32Array;
  readonly #addresses: Uint32Array;
  readonly #roughTable: Float32Array;
  /** The same words' summed rows, how much of that array they fill, and by word, the address of its row. */
  readonly #listed: { values: Float32Array; cols: Int32Array; used: number; addresses: Uint32Array };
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
    const { entries, rough, summed } = this.#workload = workload;
    this.#ofBlocks = [0, 1].map(() => this.#owned.use(new Arena(heap)));
    this.#pool = this.#owned.use(new ThreadPool(heap, runtime));
    this.#pool.expect(COST * entries * width);
    this.#addresses = new Uint32Array(weights.length / prior.length);
    const words = Math.min(entries, this.#addresses.length);
    this.#table = arena.float32(words * width);
    const values = arena.float32(summed ? LISTED_SIZE * Math.min(summed.entries, words * summed.cols) + words : 0);
    const cols = new Int32Array(values.buffer, values.byteOffset, values.length);
    this.#listed = { values, cols, used: 0, addresses: new Uint32Array(summed ? this.#addresses.length : 0) };
    this.#roughTable = arena.float32(rough ? this.#table.length : 0);
    this.#vectors = [prior, rough?.start ?? []].map((values) =>
      arena.copySingles(Float64Array.from({ length: width }, (_, at) => values[at] ?? 0))
    );
    this.#scratch = Array.from({ length: this.#pool.threads }, () => arena.float32(6 * width));
  }

  /** Sets the Workers going on a block. The function that it returns joins in, and gives the shares. */
  begin(bags: Bag[]): () => (Found | undefined)[] {
    const [arena, width, { inexact, rough, summed }] = [this.#ofBlocks.reverse()[0], this.#width, this.#workload];
    const [prior, start] = this.#vectors;
    arena[Symbol.dispose]();
    const { offsets, rows, values, priorScales, lists, counts, damped } = this.#lay(bags);
    const post = (name: KernelName, operands: (ArrayBufferView | number)[], scratch?: Float32Array[]): void => {
      const task = rowsTask(name, [offsets, ...operands], scratch);
      this.#running.push(this.#pool.begin(task, bags.length, COST * rows.length * width));
    };
    const { tolerance = TOLERANCE, steps = MOST_STEPS } = inexact ?? {};
    const [shares, settled] = [arena.float32(bags.length * width), arena.uint32(bags.length)];
    post("findShares", [rows, values, priorScales, prior, width, tolerance, steps, shares, settled], this.#scratch);
    const [means, squares] = [0, 1].map(() => arena.float32(rough ? rows.length : 0));
    const shift = this.#roughTable.byteOffset - this.#table.byteOffset;
    if (rough) post("findMoments", [rows, values, shift, start, width, rough.steps, means, squares], this.#scratch);
    const size = summed ? 4 * (summed.cols + 1) : 0, sums = arena.float32(bags.length * size);
    if (summed) post("sumRows", [lists, counts, damped, summed.cols, sums]);

    return () => {
      while (this.#running.length > 0) this.#running.shift()!.finish();
      const { length } = this.#topics.prior, doubles = new Float64Array(shares);
      return bags.map((bag, at) => {
        if (bag.words.length === 0) return undefined;
        const own = doubles.subarray(at * width, at * width + length);
        const slow = settled[at] || inexact ? undefined : topicShares(this.#topics, bag);
        normalize(own);
        return {
          shares: slow?.shares ?? own,
          isSettled: slow?.isSettled ?? settled[at] === 1,
          moments: rough && { means: means.subarray(offsets[at]), squares: squares.subarray(offsets[at]) },
          sums: summed && sums.subarray(at * size, (at + 1) * size),
        };
      });
    };
  }

  [Symbol.dispose](): void {
    for (const task of this.#running.splice(0)) task.abandon();
    this.#owned[Symbol.dispose]();
  }

  /** Writes the bags as the kernels take them. */
  #lay(bags: Bag[]): Block {
    const [arena] = this.#ofBlocks;
    const offsets = arena.uint32(bags.length + 1);
    bags.forEach(({ words }, at) => offsets[at + 1] = offsets[at] + 4 * Math.ceil(words.length / 4));
    const entries = offsets[bags.length], summed = this.#workload.summed ? entries : 0;
    const [rows, values, priorScales] = [arena.uint32(entries), arena.float32(entries), arena.float32(bags.length)];
    const [lists, counts, damped] = [arena.uint32(summed), arena.float32(summed), arena.float32(summed)];
    const block = { offsets, rows, values, priorScales, lists, counts, damped };
    const [prior, firstNew] = [this.#topics.prior.reduce((a, b) => a + b, 0), this.#tableRows];
    bags.forEach((bag, document) => this.#layBag(bag, prior, block, document));
    this.#pool.call("levelWeights", [this.#table, this.#width, firstNew, this.#tableRows]);
    return block;
  }

  #layBag({ words, counts }: Bag, prior: number, block: Block, document: number): void {
    const { offsets, rows, values, lists, damped } = block, addresses = this.#addresses, first = offsets[document];
    const scale = 1 / (sum(counts) + prior);
    for (let at = 0; at < words.length; at++) {
      if (addresses[words[at]] === 0) this.#addWord(words[at]);
      rows[first + at] = addresses[words[at]];
      values[first + at] = counts[at] * scale;
    }
    // What fills up the last four has no count.
    for (let entry = first + words.length; entry < offsets[document + 1]; entry++) rows[entry] = rows[entry - 1];
    block.priorScales[document] = scale;
    if (lists.length === 0) return;
    block.counts.set(counts, first);
    for (let at = 0, listed = this.#listed.addresses; at < words.length; at++) {
      lists[first + at] = listed[words[at]];
      damped[first + at] = counts[at] > 1 ? 1 + Math.log(counts[at]) : counts[at];
    }
  }

  #addWord(word: number): void {
    const [{ weights, prior: { length } }, { rough, summed }] = [this.#topics, this.#workload];
    const start = this.#tableRows++ * this.#width, listed = this.#listed;
    this.#table.set(weights.subarray(word * length, (word + 1) * length), start);
    this.#addresses[word] = this.#table.byteOffset + 4 * start;
    rough?.fillRow(word, this.#roughTable.subarray(start, start + length));
    if (!summed) return;
    listed.addresses[word] = listed.values.byteOffset + 4 * listed.used;
    summed.listRow(word, this.#list);
    listed.cols[listed.used++] = -1;
  }

  readonly #list = (col: number, a: number, b: number, c: number, d: number): void => {
    const { cols, values, used } = this.#listed;
    cols[used] = 16 * col;
    values[used + 1] = a;
    values[used + 2] = b;
    values[used + 3] = c;
    values[used + 4] = d;
    this.#listed.used += LISTED_SIZE;
  };
}
