import { defineKernel } from "../device/kernel.ts";
import { FLOATS, FLOATS_OUT, INDICES, INDICES_OUT, SUM_LANES, WIDE } from "./common.ts";

/** A group of `matrixProduct` computes a square block of this many rows and columns. */
export const BLOCK = 64;

/**
 * out = keep · out + alpha · A · B, for strided A and B. Slabs of both pass through workgroup memory, and each lane
 * keeps a 4 × 4 patch of the block in registers. A block of columns whose `liveUntil` is under `round` is skipped.
 */
export const matrixProduct = defineKernel({
  name: "matrixProduct",
  params: {
    rows: "u32",
    cols: "u32",
    depth: "u32",
    aStart: "u32",
    aRowStep: "u32",
    aColStep: "u32",
    bStart: "u32",
    bRowStep: "u32",
    bColStep: "u32",
    outStart: "u32",
    outRowStep: "u32",
    alpha: "f32",
    keep: "u32",
    round: "u32",
  },
  buffers: { a: FLOATS, b: FLOATS, liveUntil: INDICES, out: FLOATS_OUT },
  lanes: 256,
  declarations: `
    // Sixteen steps of depth, by 64 rows of A or columns of B.
    var<workgroup> slabA: array<vec4f, 256>;
    var<workgroup> slabB: array<vec4f, 256>;
    fn fromA(row: u32, step: u32) -> f32 {
      if (row >= params.rows || step >= params.depth) { return 0.0; }
      return a[params.aStart + row * params.aRowStep + step * params.aColStep];
    }
    fn fromB(step: u32, col: u32) -> f32 {
      if (col >= params.cols || step >= params.depth) { return 0.0; }
      return b[params.bStart + step * params.bRowStep + col * params.bColStep];
    }
    fn storeRow(row: u32, col: u32, totals: vec4f) {
      for (var i = 0u; i < 4u; i++) {
        if (row < params.rows && col + 16u * i < params.cols) {
          let slot = params.outStart + row * params.outRowStep + col + 16u * i;
          out[slot] = select(0.0, out[slot], params.keep == 1u) + params.alpha * totals[i];
        }
      }
    }`,
  body: `
    let blocksDown = (params.rows + ${BLOCK - 1}u) / ${BLOCK}u;
    let blockCol = group / blocksDown;
    if (blockCol * ${BLOCK}u >= params.cols) { return; }
    if (params.round > 0u && liveUntil[blockCol] < params.round) { return; }
    let across = lane % 16u;
    let down = lane / 16u;
    let top = group % blocksDown * ${BLOCK}u;
    // A lane's columns are 16 apart, so that neighbouring lanes touch neighbouring memory.
    let col = blockCol * ${BLOCK}u + across;
    var sum0 = vec4f();
    var sum1 = vec4f();
    var sum2 = vec4f();
    var sum3 = vec4f();
    for (var first = 0u; first < params.depth; first += 16u) {
      let row = top + 4u * across;
      let step = first + down;
      slabA[lane] = vec4f(fromA(row, step), fromA(row + 1u, step), fromA(row + 2u, step), fromA(row + 3u, step));
      slabB[lane] = vec4f(fromB(step, col), fromB(step, col + 16u), fromB(step, col + 32u), fromB(step, col + 48u));
      workgroupBarrier();
      for (var i = 0u; i < 16u; i++) {
        let left = slabA[16u * i + down];
        let right = slabB[16u * i + across];
        sum0 += left.x * right;
        sum1 += left.y * right;
        sum2 += left.z * right;
        sum3 += left.w * right;
      }
      workgroupBarrier();
    }
    storeRow(top + 4u * down, col, sum0);
    storeRow(top + 4u * down + 1u, col, sum1);
    storeRow(top + 4u * down + 2u, col, sum2);
    storeRow(top + 4u * down + 3u, col, sum3);`,
});

/** out[outStart + row] = matrix[row] · vector, or with `squared` matrix[row] · matrix[row]. A group to a row. */
export const rowProducts = defineKernel({
  name: "rowProducts",
  params: { rows: "u32", cols: "u32", outStart: "u32", squared: "u32" },
  buffers: { matrix: FLOATS, vector: FLOATS, out: FLOATS_OUT },
  lanes: WIDE,
  declarations: SUM_LANES,
  body: `
    if (group >= params.rows) { return; }
    var share = 0.0;
    for (var col = lane; col < params.cols; col += ${WIDE}u) {
      let entry = matrix[group * params.cols + col];
      share += entry * select(vector[col], entry, params.squared == 1u);
    }
    let total = sumLanes(lane, share);
    if (lane == 0u) { out[params.outStart + group] = total; }`,
});

/** vector −= matrixᵀ · factors[factorsStart…]. A thread to a column. */
export const subtractRows = defineKernel({
  name: "subtractRows",
  params: { rows: "u32", cols: "u32", factorsStart: "u32" },
  buffers: { matrix: FLOATS, factors: FLOATS, vector: FLOATS_OUT },
  lanes: 64,
  body: `
    if (thread >= params.cols) { return; }
    var total = 0.0;
    for (var row = 0u; row < params.rows; row++) {
      total += factors[params.factorsStart + row] * matrix[row * params.cols + thread];
    }
    vector[thread] -= total;`,
});

/** out = the first `count` columns of a tile. */
export const keepLeadingColumns = defineKernel({
  name: "keepLeadingColumns",
  params: { rows: "u32", cols: "u32", count: "u32" },
  buffers: { tile: FLOATS, out: FLOATS_OUT },
  lanes: WIDE,
  body: `
    if (thread >= params.rows * params.count) { return; }
    out[thread] = tile[thread / params.count * params.cols + thread % params.count];`,
});

/**
 * block[i] = row `list[listStart + i]` of a tiled matrix, for the listed rows that this tile holds. It copies bits, so
 * it serves floats and indices alike.
 */
export const gatherRows = defineKernel({
  name: "gatherRows",
  params: { count: "u32", listStart: "u32", firstRow: "u32", rows: "u32", cols: "u32" },
  buffers: { list: INDICES, tile: INDICES, block: INDICES_OUT },
  lanes: WIDE,
  body: `
    if (thread >= params.count * params.cols) { return; }
    let row = list[params.listStart + thread / params.cols];
    if (row >= params.firstRow && row < params.firstRow + params.rows) {
      block[thread] = tile[(row - params.firstRow) * params.cols + thread % params.cols];
    }`,
});

/** out[i] = column `list[i]` of a tiled matrix with `height` rows, for the part of it that this tile holds. */
export const gatherColumns = defineKernel({
  name: "gatherColumns",
  params: { count: "u32", firstRow: "u32", rows: "u32", cols: "u32", height: "u32" },
  buffers: { list: INDICES, tile: FLOATS, out: FLOATS_OUT },
  lanes: WIDE,
  body: `
    if (thread >= params.count * params.rows) { return; }
    let position = thread / params.rows;
    let row = thread % params.rows;
    out[position * params.height + params.firstRow + row] = tile[row * params.cols + list[position]];`,
});
