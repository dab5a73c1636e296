import type { Basis, Columns } from "../../solvers/backend.ts";
import { leadingColumns, mirrorUpper } from "../../solvers/matrix/dense.ts";
import type { SymmetricMatrix } from "../../solvers/matrix/row_matrix.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Host } from "../host.ts";
import { asSingles, type CachedShard } from "../memory/shard_cache.ts";
import { sumBands } from "../threads/tasks.ts";

const PANEL_WIDTH = 16;
/** A Gram matrix is summed in at most this many bands of rows, whatever the number of threads. */
const GRAM_BANDS = 16;
/** Single precision does about this many multiply-adds in the time that the pool counts as one. */
const SINGLE_SPEED = 4;

const BY_ROW = ["offsets", "indices", "values"] as const;
const BY_COL = ["colOffsets", "colIndices", "colValues"] as const;
type Factor = CachedShard<typeof BY_ROW[number] | typeof BY_COL[number]>;

export function pooledBasis(host: Host, matrix: SymmetricMatrix, { width, fill }: Columns): Basis {
  const { arena, pool } = host;
  const { cols: size } = matrix.factor;
  const quads = Math.ceil(size / 4);
  const factors = loadFactors(host, matrix);
  const negatedDiagonal = arena.copySingles(matrix.diagonal.map((value) => -value));
  const tallest = factors.reduce((most, { arrays }) => Math.max(most, arrays.offsets.length - 1), 0);
  const middle = arena.float32(matrix.isGram ? tallest * width : 0);
  const square = arena.float32(width * width);
  const scratch = host.scratchForThreads("float32", 4 * width);
  const bandRows = Math.max(Math.ceil(size / GRAM_BANDS), 256);
  const bands = arena.float32(Math.ceil(size / bandRows) * width * width);
  let current = arena.float32(4 * quads * width);
  let previous = arena.float32(current.length);
  const panels = width / PANEL_WIDTH;
  const panelBytes = current.byteLength / panels;
  const denseCost = size * width * width / (2 * SINGLE_SPEED);
  fill(previous.subarray(0, size * width));
  pool.runKernel("copyPanels", [previous, current, panelBytes, width, 1], size, 0);

  /** out = factor · block + `own`, which is a diagonal, a shift and a third block. */
  function multiplyBlock(
    factor: Factor,
    names: typeof BY_ROW | typeof BY_COL,
    block: Float32Array,
    own: (Float32Array | number)[],
    out: Float32Array,
  ): void {
    factor.load(...names);
    const [offsets, indices, values] = names.map((name) => factor.arrays[name]);
    const rows = offsets.length - 1;
    const operands = [
      offsets,
      indices,
      values,
      rows,
      panels,
      block,
      block.byteLength / panels,
      ...own,
      out,
      out.byteLength / panels,
    ];
    pool.runKernel(
      "multiplyBlock",
      operands,
      rows * Math.ceil(panels / 2),
      (indices.length + rows) * width / SINGLE_SPEED,
    );
  }

  return {
    multiply(shift) {
      [previous, current] = [current, previous];
      const own = [negatedDiagonal, -shift, previous];
      if (!matrix.isGram) return multiplyBlock(factors[0], BY_ROW, previous, own, current);
      factors.forEach((factor, shard) => {
        multiplyBlock(factor, BY_ROW, previous, [0, 0, 0], middle);
        multiplyBlock(factor, BY_COL, middle, shard === 0 ? own : [0, 1, current], current);
      });
    },
    gram(block) {
      const sides = [block === "current" ? current : previous, block === "previous" ? previous : current];
      pool.runInBands("gramOfRows", [...sides, panelBytes, width], size, bandRows, bands, denseCost);
      return Promise.resolve(mirrorUpper({ rows: width, cols: width, values: sumBands(bands, width * width) }));
    },
    combine({ values }) {
      [previous, current] = [current, previous];
      square.set(values);
      const operands = [previous, panelBytes, square, Number(isUpper(values, width)), width, current];
      pool.runKernel("combineRows", operands, quads, denseCost, scratch);
    },
    read(count) {
      pool.runKernel("copyPanels", [previous, current, panelBytes, width, 0], size, 0);
      return Promise.resolve(leadingColumns(previous.subarray(0, size * width), width, count));
    },
    [Symbol.dispose]: () => host[Symbol.dispose](),
  };
}

function isUpper(values: Float64Array, width: number): boolean {
  for (let row = 1; row < width; row++) if (values.subarray(row * width, row * width + row).some(Boolean)) return false;
  return true;
}

/** Each shard in single precision, with its transpose where the product needs that. */
function loadFactors(host: Host, { factor, isGram }: SymmetricMatrix): Factor[] {
  const cache = host.openShardCache(16 * factor.nonZeros);
  const next = host.arena.uint32(factor.cols + 1);
  return Array.from(factor, ({ rows, cols, offsets, indices, values }: SparseMatrix) => {
    const transposed = isGram ? indices.length : 0;
    const cached = cache.add({
      offsets: rows + 1,
      indices: indices.length,
      values: indices.length,
      colOffsets: cols + 1,
      colIndices: transposed,
      colValues: transposed,
    }, rows === factor.rows);
    const { arrays } = cached;
    arrays.offsets.set(offsets);
    arrays.indices.set(indices);
    asSingles(arrays.values).set(values);
    if (isGram) {
      host.pool.call("startsByKey", [arrays.indices, indices.length, cols, arrays.colOffsets]);
      next.set(arrays.colOffsets);
      const operands = [arrays.offsets, arrays.indices, arrays.values, next, arrays.colIndices, arrays.colValues];
      // In short runs, since V8 swaps in its optimised code only between calls.
      for (let row = 0; row < rows; row += 64) {
        host.pool.call("transposeRows", [...operands, row, Math.min(row + 64, rows)]);
      }
    }
    cached.save(...BY_ROW, ...BY_COL);
    return cached;
  });
}
