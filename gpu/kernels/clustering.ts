// The cluster pass that `solvers/refinement/pass.ts` defines. A row's entries are spread over many threads, so their
// terms are summed as logarithms. The rows' `inputs` hold first M / length, and then the new chances.
import { defineKernel } from "../device/kernel.ts";
import { QUADS, QUADS_OUT } from "./blocks.ts";
import { FLOATS, FLOATS_OUT, INDICES, WIDE } from "./common.ts";
import { PRIORS } from "./refinement.ts";

/** `totals` has each row's sum. */
export const sumRows = defineKernel({
  name: "sumRows",
  params: { rows: "u32", quads: "u32" },
  buffers: { inputs: QUADS, totals: FLOATS_OUT },
  lanes: WIDE,
  body: `
    if (thread >= params.rows) { return; }
    var total = vec4f();
    for (var quad = 0u; quad < params.quads; quad++) { total += inputs[thread * params.quads + quad]; }
    totals[thread] = dot(total, vec4f(1.0));`,
});

/** Sets `inputs` to M / length, and zeroes `sums`. */
export const startLogs = defineKernel({
  name: "startLogs",
  params: { rows: "u32", quads: "u32" },
  buffers: { lengths: FLOATS, sums: QUADS_OUT, inputs: QUADS_OUT },
  lanes: WIDE,
  body: `
    if (thread >= params.rows * params.quads) { return; }
    inputs[thread] = sums[thread] / max(lengths[thread / params.quads], 1e-30);
    sums[thread] = vec4f();`,
});

/** 1 / P for each topic, then the column prior, and then the sum of that. */
export const prepareLifts = defineKernel({
  name: "prepareLifts",
  params: { quads: "u32" },
  buffers: { priors: QUADS, totals: QUADS, sides: QUADS_OUT },
  lanes: 64,
  body: `
    if (thread >= params.quads) { return; }
    var all = 0.0;
    var least = 0.0;
    for (var quad = 0u; quad < params.quads; quad++) {
      all += dot(totals[quad], vec4f(1.0));
      least += dot(priors[${PRIORS.col}u * params.quads + quad], vec4f(1.0));
    }
    sides[2u * params.quads + thread] = vec4f(least);
    sides[thread] = select(vec4f(), all / max(totals[thread], vec4f(1e-20)), totals[thread] > vec4f());
    sides[params.quads + thread] = priors[${PRIORS.col}u * params.quads + thread];`,
});

/** For each entry: what is left out, and its trust over its column's total. */
export const weighLifts = defineKernel({
  name: "weighLifts",
  params: { count: "u32", quads: "u32", leaveOut: "f32", trust: "f32" },
  buffers: { cellCols: INDICES, values: FLOATS, totals: FLOATS, sides: QUADS, factors: ["read_write", "array<vec2f>"] },
  lanes: WIDE,
  body: `
    if (thread >= params.count) { return; }
    let own = params.leaveOut * values[thread];
    let part = min(values[thread], 1.0);
    let least = sides[2u * params.quads].x;
    factors[thread] = vec2f(own, params.trust * part * part / max(totals[cellCols[thread]] - own, least));`,
});

const EACH_SEGMENT = `
    let segment = thread / params.quads;
    if (segment >= params.segments) { return; }
    let quad = thread % params.quads;
    var total = vec4f();`;

/** parts[segment] = Σ log(1 + trust · lift) over its entries. */
export const sumLogLifts = defineKernel({
  name: "sumLogLifts",
  params: { segments: "u32", quads: "u32" },
  buffers: {
    segmentStarts: INDICES,
    cellRows: INDICES,
    cellCols: INDICES,
    own: QUADS,
    other: QUADS,
    sides: QUADS,
    factors: ["read", "array<vec2f>"],
    parts: QUADS_OUT,
  },
  lanes: WIDE,
  body: `${EACH_SEGMENT}
    let vote = own[cellRows[segmentStarts[segment]] * params.quads + quad];
    for (var i = segmentStarts[segment]; i < segmentStarts[segment + 1u]; i++) {
      let others = max(other[cellCols[i] * params.quads + quad] - factors[i].x * vote, sides[params.quads + quad]);
      total += log(1.0 + factors[i].y * others * sides[quad]);
    }
    parts[thread] = total;`,
});

/** Turns the logarithms in `sums` into chances, in `inputs`, and into M. */
export const finishLogs = defineKernel({
  name: "finishLogs",
  params: { rows: "u32", quads: "u32" },
  buffers: { priors: QUADS, lengths: FLOATS, sums: QUADS_OUT, inputs: QUADS_OUT },
  lanes: WIDE,
  body: `
    if (thread >= params.rows) { return; }
    let first = thread * params.quads;
    var lanes = vec4f();
    for (var quad = 0u; quad < params.quads; quad++) { lanes = max(lanes, sums[first + quad]); }
    let highest = max(max(lanes.x, lanes.y), max(lanes.z, lanes.w));
    var total = 0.0;
    for (var quad = 0u; quad < params.quads; quad++) {
      let weight = priors[${PRIORS.row}u * params.quads + quad] * exp(max(sums[first + quad] - highest, vec4f(-60.0)));
      inputs[first + quad] = weight;
      total += dot(weight, vec4f(1.0));
    }
    for (var at = first; at < first + params.quads; at++) {
      inputs[at] /= total;
      sums[at] = lengths[thread] * inputs[at];
    }`,
});

/** parts[segment] = its entries, each divided by the chances of the row that it is in. Here the cells are by column. */
export const spreadChances = defineKernel({
  name: "spreadChances",
  params: { segments: "u32", quads: "u32" },
  buffers: { segmentStarts: INDICES, cellCols: INDICES, values: FLOATS, chances: QUADS, parts: QUADS_OUT },
  lanes: WIDE,
  body: `${EACH_SEGMENT}
    for (var i = segmentStarts[segment]; i < segmentStarts[segment + 1u]; i++) {
      total += values[i] * chances[cellCols[i] * params.quads + quad];
    }
    parts[thread] = total;`,
});
