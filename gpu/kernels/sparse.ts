import { defineKernel } from "../device/kernel.ts";
import { FLOATS, FLOATS_OUT, INDICES, INDICES_OUT, WIDE } from "./common.ts";

const ENTRIES = ["read", "array<Entry>"] as const;
const ENTRY = "struct Entry { index: u32, value: f32 }";

export const LANES_PER_SPARSE_ROW = 32;
export const LANES_PER_SLICE = 64;
const STRETCH = 32 * LANES_PER_SPARSE_ROW;

/** out = keep · out + matrix · vector, for compressed sparse rows. A row's lanes add up through workgroup memory. */
export const sparseProduct = defineKernel({
  name: "sparseProduct",
  params: { rows: "u32", keep: "u32" },
  buffers: { offsets: INDICES, entries: ENTRIES, vector: FLOATS, out: FLOATS_OUT },
  lanes: WIDE,
  declarations: `${ENTRY}
    var<workgroup> shares: array<f32, ${WIDE}>;`,
  body: `
    let row = thread / ${LANES_PER_SPARSE_ROW}u;
    let place = lane % ${LANES_PER_SPARSE_ROW}u;
    var share = 0.0;
    if (row < params.rows) {
      let end = offsets[row + 1u];
      // Summed in stretches, since rounding errors pile up along one long sum.
      for (var first = offsets[row] + place; first < end; first += ${STRETCH}u) {
        var part = 0.0;
        for (var i = first; i < min(first + ${STRETCH}u, end); i += ${LANES_PER_SPARSE_ROW}u) {
          let entry = entries[i];
          part += entry.value * vector[entry.index];
        }
        share += part;
      }
    }
    shares[lane] = share;
    workgroupBarrier();
    if (row < params.rows && place == 0u) {
      var total = vec4f();
      for (var i = lane; i < lane + ${LANES_PER_SPARSE_ROW}u; i += 4u) {
        total += vec4f(shares[i], shares[i + 1u], shares[i + 2u], shares[i + 3u]);
      }
      out[row] = select(0.0, out[row], params.keep == 1u) + ((total.x + total.y) + (total.z + total.w));
    }`,
});

/** out = −diagonal ∘ vector */
export const negatedDiagonalProduct = defineKernel({
  name: "negatedDiagonalProduct",
  params: { rows: "u32" },
  buffers: { diagonal: FLOATS, vector: FLOATS, out: FLOATS_OUT },
  lanes: WIDE,
  body: `if (thread < params.rows) { out[thread] = -diagonal[thread] * vector[thread]; }`,
});

/**
 * sums[i] += row `list[listStart + i]` of left · right, in fixed point at that row's scale. WGSL has no atomics on
 * floats, and integers add up to the same bits in any order. `slices` groups share a row.
 */
export const scatterRows = defineKernel({
  name: "scatterRows",
  params: { count: "u32", listStart: "u32", cols: "u32", slices: "u32" },
  buffers: {
    list: INDICES,
    scales: FLOATS,
    leftOffsets: INDICES,
    leftEntries: ENTRIES,
    rightOffsets: INDICES,
    rightEntries: ENTRIES,
    sums: ["read_write", "array<atomic<u32>>"],
  },
  lanes: LANES_PER_SLICE,
  declarations: ENTRY,
  body: `
    let position = group / params.slices;
    if (position >= params.count) { return; }
    let row = list[params.listStart + position];
    let last = leftOffsets[row + 1u];
    for (var outer = leftOffsets[row] + group % params.slices; outer < last; outer += params.slices) {
      let middle = leftEntries[outer];
      let factor = middle.value * scales[row];
      // Many equal terms would all round the same way. Offsets that step by the golden ratio cancel that bias.
      let dither = f32((outer * 2654435769u) >> 8u) / 16777216.0;
      let end = rightOffsets[middle.index + 1u];
      for (var inner = rightOffsets[middle.index] + lane; inner < end; inner += ${LANES_PER_SLICE}u) {
        let entry = rightEntries[inner];
        atomicAdd(&sums[position * params.cols + entry.index], u32(factor * entry.value + dither));
      }
    }`,
});

/** Turns the sums of `scatterRows` into rows of left · right − diag(diagonal), and zeroes them for the next use. */
export const finishRows = defineKernel({
  name: "finishRows",
  params: { count: "u32", listStart: "u32", cols: "u32" },
  buffers: { list: INDICES, scales: FLOATS, diagonal: FLOATS, sums: INDICES_OUT, block: FLOATS_OUT },
  lanes: WIDE,
  body: `
    if (thread >= params.count * params.cols) { return; }
    let row = list[params.listStart + thread / params.cols];
    block[thread] = f32(sums[thread]) / scales[row] - select(0.0, diagonal[row], thread % params.cols == row);
    sums[thread] = 0u;`,
});
