import { leadingColumns, padRows } from "../solvers/dense.ts";
import { cutIntoGrid } from "../solvers/grid.ts";
import type { Pass, Sharing, SharingProblem } from "../solvers/sharing.ts";
import type { SparseMatrix } from "../solvers/sparse.ts";
import type { Arena } from "./arena.ts";
import type { Pool } from "./pool.ts";
import { sumBands } from "./tasks.ts";

/** Sums over rows are made in bands of this many, which keeps single precision accurate and fixes their order. */
const BAND_ROWS = 256;
/** A block of the grid has about this many entries × topics: enough that claiming it costs little. */
const BLOCK_WORK = 5e5;
/** More stripes would feed more threads, but cut a row into runs too short for the kernel's quick path. */
const MAX_STRIPES = 16;
/** Where the kernels find each of `vectors`, within a group of sixteen numbers for four topics. */
const [COL_PRIOR, SCALE, ROW_FLOOR, ROW_BONUS] = [0, 4, 8, 12];

export function pooledSharing(arena: Arena, pool: Pool, problem: SharingProblem): Sharing {
  const { counts, start } = problem;
  const topics = start.cols;
  const width = 4 * Math.ceil(topics / 4);
  const cost = counts.values.length * width;
  const stripes = Math.min(Math.ceil(Math.sqrt(cost / BLOCK_WORK)), MAX_STRIPES);
  const entries = loadEntries(arena, problem, stripes, width);
  const lengths = arena.copySingles(problem.lengths);
  const [rowSums, rowInputs] = [0, 1].map(() => arena.float32(counts.rows * width));
  const [colSums, colInputs, before] = [0, 1, 2].map(() => arena.float32(counts.cols * width));
  const colBands = arena.float32(Math.ceil(counts.cols / BAND_ROWS) * 2 * width);
  const rowBands = arena.float32(Math.ceil(counts.rows / BAND_ROWS) * 3 * width);
  const vectors = arena.float32(4 * width);
  const scratch = Array.from({ length: pool.threads }, () => arena.float32(4 * width));
  before.set(padRows(start, width, colSums));
  lengths.forEach((length, row) => rowSums.fill(length / topics, row * width, row * width + topics));
  let moved: Float64Array = new Float64Array(topics);

  function setVector(slot: number, values: Float64Array): void {
    values.forEach((value, topic) => vectors[16 * (topic >> 2) + slot + (topic & 3)] = value);
  }

  function run({ values, holdsColumns, momentum, leaveOut, rowPrior, rowBonus, rowDiscount, colPrior }: Pass): void {
    setVector(COL_PRIOR, colPrior);
    const columns = [colSums, before, colInputs, vectors, momentum, Number(holdsColumns), width];
    pool.runInBands("prepareColumns", columns, counts.cols, BAND_ROWS, colBands, colSums.length);
    for (const { col, topic, value } of problem.pins) colInputs[col * width + topic] += value;
    const sums = sumBands(colBands, 2 * width);
    moved = sums.subarray(width, width + topics);
    setVector(SCALE, sums.subarray(0, topics).map((total) => 1 / total));
    setVector(ROW_FLOOR, rowPrior.map((prior, topic) => prior / sums[topic]));
    setVector(ROW_BONUS, rowBonus.map((bonus, topic) => bonus / sums[topic]));
    pool.runKernel(
      "prepareRows",
      [rowSums, lengths, rowInputs, vectors, rowDiscount, width],
      counts.rows,
      rowSums.length,
    );

    const { rows, cols, starts } = entries;
    const outputs = [rowSums, holdsColumns ? 0 : colSums];
    const operands = [rows, cols, entries[values], rowInputs, colInputs, ...outputs, vectors, leaveOut, width];
    pool.runOnGrid("shareEntries", operands, starts, scratch, cost);
  }

  return {
    run,
    tally() {
      pool.runInBands("tallyRows", [rowSums, lengths, topics, width], counts.rows, BAND_ROWS, rowBands, rowSums.length);
      const sums = sumBands(rowBands, 3 * width);
      const [totals, reach, purity] = [0, 1, 2].map((part) => sums.subarray(part * width, part * width + topics));
      return Promise.resolve({ totals, reach, purity, moved });
    },
    read: () => Promise.resolve(leadingColumns(colSums, width, topics)),
  };
}

/** The entries, block by block. `rows` and `cols` hold byte offsets into rows of topics. */
type Entries = Record<"starts" | "rows" | "cols", Uint32Array> & Record<Pass["values"], Float32Array>;

function loadEntries(arena: Arena, { counts, damped }: SharingProblem, stripes: number, width: number): Entries {
  const grid = cutIntoGrid(counts, evenCuts(counts.offsets, stripes), evenCuts(columnOffsets(counts), stripes));
  const { length } = grid.sources;
  const entries = {
    starts: arena.copyIndices(grid.starts),
    rows: arena.uint32(length),
    cols: arena.uint32(length),
    counts: arena.float32(length),
    damped: arena.float32(length),
  };
  for (let entry = 0; entry < length; entry++) {
    const source = grid.sources[entry];
    entries.rows[entry] = 4 * width * grid.rows[entry];
    entries.cols[entry] = 4 * width * counts.indices[source];
    entries.counts[entry] = counts.values[source];
    entries.damped[entry] = damped[source];
  }
  return entries;
}

function columnOffsets({ cols, indices }: SparseMatrix): Uint32Array {
  const offsets = new Uint32Array(cols + 1);
  for (let entry = 0; entry < indices.length; entry++) offsets[indices[entry] + 1]++;
  for (let col = 0; col < cols; col++) offsets[col + 1] += offsets[col];
  return offsets;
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
