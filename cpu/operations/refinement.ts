import { lazy } from "../../core/lazy.ts";
import { leadingColumns, normalize, padRows, sum } from "../../solvers/matrix/dense.ts";
import type { ClusterPass, Pass, Passes, RefinementProblem } from "../../solvers/refinement/pass.ts";
import type { Host } from "../host.ts";
import type { KernelName } from "../kernels/kernels.ts";
import { sumBands } from "../threads/tasks.ts";
import { loadStriped } from "./striped_shards.ts";

/** Sums over rows are made in bands of this many, which keeps single precision accurate and fixes their order. */
const BAND_ROWS = 256;
/** Where the kernels find each of `vectors`, within a group of sixteen numbers for four topics. */
const [COL_PRIOR, SCALE, ROW_FLOOR, ROW_BONUS] = [0, 4, 8, 12];

export function pooledRefinement(host: Host, { shards, earlier, start, seedCredits }: RefinementProblem): Passes {
  const { arena, pool } = host;
  const { rows: words, cols: topics } = start;
  const width = 4 * Math.ceil(topics / 4);
  const striped = loadStriped(host, shards, topics, width);
  const tallest = striped.reduce((most, { arrays }) => Math.max(most, arrays.lengths.length), 0);
  const rowInputs = arena.float32(tallest * width);
  const lists = lazy(() => arena.uint32(tallest * width));
  const [colSums, colInputs, before] = [0, 1, 2].map(() => arena.float32(words * width));
  const colBands = arena.float32(Math.ceil(words / BAND_ROWS) * 2 * width);
  const rowBands = arena.float32(Math.ceil(tallest / BAND_ROWS) * 2 * width);
  const vectors = arena.float32(4 * width);
  const [starting, scales, floors] = [0, 1, 2].map(() => arena.float32(width));
  const colSizes = arena.float32(words);
  const scratch = host.scratchForThreads("float32", 4 * width);
  before.set(padRows(start, width, colSums));
  const base = earlier && padRows(earlier, width, arena.float32(words * width));
  let moved: Float64Array = new Float64Array(topics);

  function setVector(slot: number, values: Float64Array): void {
    values.forEach((value, topic) => vectors[16 * (topic >> 2) + slot + (topic & 3)] = value);
  }

  /** Sets the columns' inputs, and returns the topics' totals. */
  function prepareColumns({ momentum, colPrior }: Pass | ClusterPass, holdsColumns: boolean): Float64Array {
    setVector(COL_PRIOR, colPrior);
    const columns = [colSums, before, colInputs, vectors, momentum, Number(holdsColumns), width];
    pool.runInBands("prepareColumns", columns, words, BAND_ROWS, colBands, colSums.length);
    if (base && !holdsColumns) colSums.set(base);
    for (const { col, topic, value } of seedCredits) colInputs[col * width + topic] += value;
    const sums = sumBands(colBands, 2 * width);
    moved = sums.subarray(width, width + topics);
    return sums.subarray(0, topics);
  }

  function run(pass: Pass): void {
    const { values, holdsColumns, leaveOut, rowPrior, rowBonus, rowDiscount, trace } = pass;
    const sums = prepareColumns(pass, holdsColumns);
    setVector(SCALE, sums.map((total) => 1 / total));
    setVector(ROW_FLOOR, rowPrior.map((prior, topic) => prior / sums[topic]));
    setVector(ROW_BONUS, rowBonus.map((bonus, topic) => bonus / sums[topic]));

    for (const shard of striped) {
      shard.load("starts", "rows", "cols", values, "lengths", "rowSums");
      const { starts, rows, cols, [values]: shared, lengths, rowSums } = shard.arrays;
      const inputs = trace ? [rowInputs, lists()] : [rowInputs];
      const preparation = [rowSums, lengths, ...inputs, vectors, rowDiscount, ...trace ? [trace, topics] : [], width];
      pool.runKernel(trace ? "listTopics" : "prepareRows", preparation, lengths.length, rowSums.length);
      const outputs = [rowSums, holdsColumns ? 0 : colSums];
      const operands = [
        rows,
        cols,
        shared,
        ...inputs,
        colInputs,
        ...outputs,
        vectors,
        leaveOut,
        ...trace ? [] : [width],
      ];
      const grid = { starts, stripes: shard.stripes };
      pool.runOnGrid(trace ? "shareAmongListed" : "shareEntries", operands, grid, scratch, rows.length * width);
      shard.save("rowSums");
    }
  }

  function cluster(pass: ClusterPass): void {
    const { colPrior, leaveOut, trust } = pass;
    const totals = prepareColumns(pass, false);
    normalize(totals);
    starting.set(pass.rowPrior);
    scales.set(totals.map((size) => 1 / size));
    floors.set(colPrior.map((prior, topic) => prior / totals[topic]));
    pool.runKernel("liftColumns", [colInputs, colSizes, scales, width], words, colInputs.length);

    for (const shard of striped) {
      shard.load("starts", "rows", "cols", "damped", "lengths", "rowSums");
      const { starts, rows, cols, damped, lengths, rowSums } = shard.arrays;
      const onRows = (name: KernelName, ...operands: Float32Array[]): void =>
        pool.runKernel(name, [rowSums, lengths, rowInputs, ...operands, width], lengths.length, rowSums.length);
      const onEntries = (name: KernelName, ...operands: (ArrayBufferView | number)[]): void => {
        const all = [rows, cols, damped, rowInputs, ...operands, width];
        pool.runOnGrid(name, all, { starts, stripes: shard.stripes }, scratch, rows.length * width);
      };
      onRows("startProducts", starting, scales);
      onEntries("multiplyLifts", colInputs, colSizes, rowSums, floors, sum(colPrior), leaveOut, trust);
      onRows("finishProducts");
      onEntries("spreadChances", colSums);
      shard.save("rowSums");
    }
  }

  return {
    run,
    cluster,
    tally() {
      const sums = new Float64Array(2 * width);
      for (const shard of striped) {
        shard.load("lengths", "rowSums");
        const { lengths, rowSums } = shard.arrays;
        const bands = rowBands.subarray(0, Math.ceil(lengths.length / BAND_ROWS) * 2 * width);
        pool.runInBands(
          "tallyRows",
          [rowSums, lengths, topics, width],
          lengths.length,
          BAND_ROWS,
          bands,
          rowSums.length,
        );
        sumBands(bands, 2 * width, sums);
      }
      const [totals, reach] = [0, 1].map((part) => sums.subarray(part * width, part * width + topics));
      return Promise.resolve({ totals, reach, moved });
    },
    read: () => Promise.resolve(leadingColumns(colSums, width, topics, start.values)),
    [Symbol.dispose]: () => host[Symbol.dispose](),
  };
}
