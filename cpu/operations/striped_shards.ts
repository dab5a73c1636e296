// Shards of counts, laid out for `assembly/refinement.ts`.
import type { Sharded } from "../../solvers/matrix/shards.ts";
import type { DampedShard } from "../../solvers/refinement/pass.ts";
import type { Host } from "../host.ts";
import { asSingles, type CachedShard } from "../memory/shard_cache.ts";

/** A stripe of columns has about this many entries × topics, times the number of stripes. */
const STRIPE_WORK = 2e6;
/** More stripes of columns would feed more threads, but cut a row into runs too short for the kernel's quick path. */
const MAX_STRIPES = 16;
/** Each thread starts one block after the last, so the blocks of a stripe must be many. */
const BLOCKS_PER_STRIPE = 32;
/**
 * A large corpus's rare words miss the caches, and a stripe of them alone would hold up the next. So there a stripe has
 * this many runs of columns, from all over.
 */
const RUNS_PER_STRIPE = 16;

const NAMES = ["starts", "rows", "cols", "counts", "damped", "lengths", "rowSums"] as const;

/**
 * A shard's entries, block by block, and its rows' state. `rows` and `cols` hold byte offsets into rows of topics.
 * `starts` has where each block starts, and then where the last one ends.
 */
export type StripedShard = CachedShard<typeof NAMES[number]> & { stripes: number };

export function loadStriped(host: Host, shards: Sharded<DampedShard>, topics: number, width: number): StripedShard[] {
  const { arena, pool } = host;
  const cache = host.openShardCache(16 * shards.nonZeros + 4 * shards.rows * width);
  const [colStarts, stripeOfCol] = [arena.uint32(shards.cols + 1), arena.uint32(shards.cols)];
  const rowCuts = arena.uint32(BLOCKS_PER_STRIPE + 1);
  let given: Uint32Array = new Uint32Array();

  return Array.from(shards, (matrix) => {
    const { rows, cols, damped, lengths, indices: { length } } = matrix;
    const isOnly = rows === shards.rows;
    const needed = 3 * length + rows + 1;
    if (given.length < needed) {
      given = arena.uint32(isOnly ? needed : Math.ceil(Math.max(1.1 * needed, 2 * given.length)));
    }
    const sources = [0, 1, 2].map((part) => given.subarray(part * length, (part + 1) * length));
    const offsets = given.subarray(3 * length, needed);
    offsets.set(matrix.offsets);
    sources[0].set(matrix.indices);
    asSingles(sources[1]).set(matrix.values);
    asSingles(sources[2]).set(damped);

    // A power of two divides evenly among the usual numbers of threads.
    const stripes = Math.min(2 ** Math.ceil(Math.log2(1 + length * width / STRIPE_WORK) / 2), MAX_STRIPES);
    rowCuts.set(evenCuts(offsets, BLOCKS_PER_STRIPE));
    pool.call("startsByKey", [sources[0], length, cols, colStarts]);
    evenCuts(colStarts, stripes * (isOnly ? 1 : RUNS_PER_STRIPE))
      .forEach((cut, run, cuts) => stripeOfCol.fill(run % stripes, cut, cuts[run + 1] ?? cut));

    const sizes = {
      starts: BLOCKS_PER_STRIPE * stripes + 1,
      rows: length,
      cols: length,
      counts: length,
      damped: length,
    };
    const shard = cache.add({ ...sizes, lengths: rows, rowSums: rows * width }, isOnly);
    const { arrays } = shard;
    arrays.starts[0] = 0;
    const outputs = [arrays.starts.subarray(1), arrays.rows, arrays.cols, arrays.counts, arrays.damped];
    const operands = [offsets, ...sources, rowCuts, stripeOfCol, stripes, 4 * width, ...outputs];
    pool.runKernel("cutStripes", operands, BLOCKS_PER_STRIPE, 8 * length);
    asSingles(arrays.lengths).set(lengths);
    const rowSums = asSingles(arrays.rowSums).fill(0);
    for (let row = 0; row < rows; row++) rowSums.fill(lengths[row] / topics, row * width, row * width + topics);
    shard.save(...NAMES);
    return { ...shard, stripes };
  });
}

/** Cuts that give each stripe about as many entries. */
function evenCuts(offsets: Uint32Array, stripes: number): number[] {
  const last = offsets.length - 1;
  const cuts = [0];
  for (let at = 0; cuts.length < stripes; cuts.push(at)) {
    while (offsets[at] < offsets[last] * cuts.length / stripes) at++;
  }
  return [...cuts, last];
}
