import { leadingColumns, padRows } from "../../solvers/matrix/dense.ts";
import type { Pass, Refinement, RefinementProblem } from "../../solvers/refinement/pass.ts";
import type { Host } from "../host.ts";
import { sumBands } from "../threads/tasks.ts";
import { loadStriped } from "./striped_shards.ts";

/** Sums over rows are made in bands of this many, which keeps single precision accurate and fixes their order. */
const BAND_ROWS = 256;
/** Where the kernels find each of `vectors`, within a group of sixteen numbers for four topics. */
const [COL_PRIOR, SCALE, ROW_FLOOR, ROW_BONUS] = [0, 4, 8, 12];

export function pooledRefinement(host: Host, { shards, start, seedCredits }: RefinementProblem): Refinement {
  const { arena, pool } = host;
  const { rows: words, cols: topics } = start;
  const width = 4 * Math.ceil(topics / 4);
  const striped = loadStriped(host, shards, topics, width);
  const tallest = striped.reduce((most, { arrays }) => Math.max(most, arrays.lengths.length), 0);
  const rowInputs = arena.float32(tallest * width);
  const [colSums, colInputs, before] = [0, 1, 2].map(() => arena.float32(words * width));
  const colBands = arena.float32(Math.ceil(words / BAND_ROWS) * 2 * width);
  const rowBands = arena.float32(Math.ceil(tallest / BAND_ROWS) * 3 * width);
  const vectors = arena.float32(4 * width);
  const scratch = host.scratchForThreads("float32", 4 * width);
  before.set(padRows(start, width, colSums));
  let moved: Float64Array = new Float64Array(topics);

  function setVector(slot: number, values: Float64Array): void {
    values.forEach((value, topic) => vectors[16 * (topic >> 2) + slot + (topic & 3)] = value);
  }

  function run({ values, holdsColumns, momentum, leaveOut, rowPrior, rowBonus, rowDiscount, colPrior }: Pass): void {
    setVector(COL_PRIOR, colPrior);
    const columns = [colSums, before, colInputs, vectors, momentum, Number(holdsColumns), width];
    pool.runInBands("prepareColumns", columns, words, BAND_ROWS, colBands, colSums.length);
    for (const { col, topic, value } of seedCredits) colInputs[col * width + topic] += value;
    const sums = sumBands(colBands, 2 * width);
    moved = sums.subarray(width, width + topics);
    setVector(SCALE, sums.subarray(0, topics).map((total) => 1 / total));
    setVector(ROW_FLOOR, rowPrior.map((prior, topic) => prior / sums[topic]));
    setVector(ROW_BONUS, rowBonus.map((bonus, topic) => bonus / sums[topic]));

    for (const shard of striped) {
      shard.load("starts", "rows", "cols", values, "lengths", "rowSums");
      const { starts, rows, cols, [values]: shared, lengths, rowSums } = shard.arrays;
      const preparation = [rowSums, lengths, rowInputs, vectors, rowDiscount, width];
      pool.runKernel("prepareRows", preparation, lengths.length, rowSums.length);
      const outputs = [rowSums, holdsColumns ? 0 : colSums];
      const operands = [rows, cols, shared, rowInputs, colInputs, ...outputs, vectors, leaveOut, width];
      pool.runOnGrid("shareEntries", operands, { starts, stripes: shard.stripes }, scratch, rows.length * width);
      shard.save("rowSums");
    }
  }

  return {
    run,
    tally() {
      const sums = new Float64Array(3 * width);
      for (const shard of striped) {
        shard.load("lengths", "rowSums");
        const { lengths, rowSums } = shard.arrays;
        const bands = rowBands.subarray(0, Math.ceil(lengths.length / BAND_ROWS) * 3 * width);
        pool.runInBands(
          "tallyRows",
          [rowSums, lengths, topics, width],
          lengths.length,
          BAND_ROWS,
          bands,
          rowSums.length,
        );
        sumBands(bands, 3 * width, sums);
      }
      const [totals, reach, purity] = [0, 1, 2].map((part) => sums.subarray(part * width, part * width + topics));
      return Promise.resolve({ totals, reach, purity, moved });
    },
    read: () => Promise.resolve(leadingColumns(colSums, width, topics, start.values)),
    [Symbol.dispose]: () => host[Symbol.dispose](),
  };
}
