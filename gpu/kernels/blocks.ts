// Kernels on a block of a sparse matrix and on rows of `quads` vec4s. A row of the block is summed in two steps,
// segment by segment and then over its segments, so that a long row keeps many threads busy and the order is still
// fixed.
import { defineKernel } from "../device/kernel.ts";
import { FLOATS, INDICES, INDICES_OUT, WIDE } from "./common.ts";

export const QUADS = ["read", "array<vec4f>"] as const;
export const QUADS_OUT = ["read_write", "array<vec4f>"] as const;

/** Gives every cell the number of its row, which each segment finds by bisection. */
export const markRows = defineKernel({
  name: "markRows",
  params: { segments: "u32", rows: "u32" },
  buffers: { rowStarts: INDICES, segmentStarts: INDICES, cellRows: INDICES_OUT },
  lanes: WIDE,
  body: `
    if (thread >= params.segments) { return; }
    var row = 0u;
    for (var end = params.rows; row + 1u < end;) {
      let middle = (row + end) / 2u;
      if (rowStarts[middle] <= thread) { row = middle; } else { end = middle; }
    }
    for (var i = segmentStarts[thread]; i < segmentStarts[thread + 1u]; i++) { cellRows[i] = row; }`,
});

/** parts[segment] = Σ value · other[col] */
export const multiplySegments = defineKernel({
  name: "multiplySegments",
  params: { segments: "u32", quads: "u32" },
  buffers: { segmentStarts: INDICES, cellCols: INDICES, values: FLOATS, other: QUADS, parts: QUADS_OUT },
  lanes: WIDE,
  body: `
    let segment = thread / params.quads;
    if (segment >= params.segments) { return; }
    var total = vec4f();
    for (var i = segmentStarts[segment]; i < segmentStarts[segment + 1u]; i++) {
      total += values[i] * other[cellCols[i] * params.quads + thread % params.quads];
    }
    parts[thread] = total;`,
});

/** out[row] += the parts of its segments, times scales[row] if it `isScaled`. */
export const addSegments = defineKernel({
  name: "addSegments",
  params: { rows: "u32", quads: "u32", isScaled: "u32" },
  buffers: { rowStarts: INDICES, scales: FLOATS, parts: QUADS, out: QUADS_OUT },
  lanes: WIDE,
  body: `
    let row = thread / params.quads;
    if (row >= params.rows) { return; }
    var total = vec4f();
    for (var segment = rowStarts[row]; segment < rowStarts[row + 1u]; segment++) {
      total += parts[segment * params.quads + thread % params.quads];
    }
    if (params.isScaled == 1u) { total *= scales[row]; }
    out[thread] += total;`,
});

/** out[row] = sign · (factors[firstRow + row] + shift) · source[row]. With `sign` 0 it zeroes `out`, and reads nothing. */
export const scaleQuads = defineKernel({
  name: "scaleQuads",
  params: { rows: "u32", quads: "u32", firstRow: "u32", sign: "f32", shift: "f32" },
  buffers: { factors: FLOATS, source: QUADS, out: QUADS_OUT },
  lanes: WIDE,
  body: `
    if (thread >= params.rows * params.quads) { return; }
    var value = vec4f();
    if (params.sign != 0.0) {
      value = params.sign * (factors[params.firstRow + thread / params.quads] + params.shift) * source[thread];
    }
    out[thread] = value;`,
});
