// The passes that `solvers/refinement/pass.ts` defines. Rows of topics are `quads` vec4s long, padded with zeros.
import { defineKernel } from "../device/kernel.ts";
import { QUADS, QUADS_OUT } from "./blocks.ts";
import { FLOATS, FLOATS_OUT, INDICES, WIDE } from "./common.ts";

/** A thread sums this many rows, and `addBands` adds up the threads. */
export const BAND_ROWS = 64;

/** The rows of `priors`. */
export const PRIORS = { col: 0, row: 1, bonus: 2 };
/**
 * The rows of `sides`. Each side of the matrix has a floor, which is its prior, and then a step, which is what one
 * count weighs there. The rows' side is divided by the topics' totals.
 */
export const SIDES = { cols: 0, rows: 2 };

const EACH_BAND = `
    let quad = thread % params.quads;
    let band = thread / params.quads;
    let first = band * ${BAND_ROWS}u;
    if (first >= params.rows) { return; }
    let last = min(first + ${BAND_ROWS}u, params.rows);`;

/** Shares each row's length evenly among the topics, in M. */
export const startRows = defineKernel({
  name: "startRows",
  params: { rows: "u32", width: "u32", topics: "u32" },
  buffers: { lengths: FLOATS, sums: FLOATS_OUT },
  lanes: WIDE,
  body: `
    let row = thread / params.topics;
    if (row < params.rows) { sums[row * params.width + thread % params.topics] = lengths[row] / f32(params.topics); }`,
});

/**
 * Sets `inputs` to N′ + prior, copies N from `sums` to `before`, and sets `sums` to `base` or to `keep` · N.
 * A band sums `inputs`, and the change.
 */
export const prepareColumns = defineKernel({
  name: "prepareColumns",
  params: { rows: "u32", quads: "u32", momentum: "f32", keep: "f32", withBase: "u32" },
  buffers: { priors: QUADS, base: QUADS, sums: QUADS_OUT, before: QUADS_OUT, inputs: QUADS_OUT, bands: QUADS_OUT },
  lanes: 64,
  body: `${EACH_BAND}
    var total = vec4f();
    var moved = vec4f();
    for (var row = first; row < last; row++) {
      let at = row * params.quads + quad;
      let count = sums[at];
      let change = count - before[at];
      let input = max(count + params.momentum * change, vec4f()) + priors[${PRIORS.col}u * params.quads + quad];
      inputs[at] = input;
      before[at] = count;
      if (params.withBase == 1u) { sums[at] = base[at]; } else { sums[at] = params.keep * count; }
      total += input;
      moved += abs(change);
    }
    bands[2u * band * params.quads + quad] = total;
    bands[(2u * band + 1u) * params.quads + quad] = moved;`,
});

export const addSeedCredits = defineKernel({
  name: "addSeedCredits",
  params: { count: "u32" },
  buffers: { places: INDICES, values: FLOATS, inputs: FLOATS_OUT },
  lanes: 64,
  body: "if (thread < params.count) { inputs[places[thread]] += values[thread]; }",
});

/** A band sums the totals and the reach. */
export const tallyRows = defineKernel({
  name: "tallyRows",
  params: { rows: "u32", quads: "u32", topics: "f32" },
  buffers: { lengths: FLOATS, sums: QUADS, bands: QUADS_OUT },
  lanes: 64,
  body: `${EACH_BAND}
    var total = vec4f();
    var reach = vec4f();
    for (var row = first; row < last; row++) {
      let n = lengths[row];
      if (n == 0.0) { continue; }
      let count = sums[row * params.quads + quad];
      total += count;
      reach += n * (count / (count + n / params.topics));
    }
    bands[2u * band * params.quads + quad] = total;
    bands[(2u * band + 1u) * params.quads + quad] = reach;`,
});

/** out = keep · out + the sum of `count` bands, each `length` vec4s long. */
export const addBands = defineKernel({
  name: "addBands",
  params: { count: "u32", length: "u32", keep: "u32" },
  buffers: { bands: QUADS, out: QUADS_OUT },
  lanes: 64,
  body: `
    if (thread >= params.length) { return; }
    var total = select(vec4f(), out[thread], params.keep == 1u);
    for (var band = 0u; band < params.count; band++) { total += bands[band * params.length + thread]; }
    out[thread] = total;`,
});

export const prepareSides = defineKernel({
  name: "prepareSides",
  params: { quads: "u32" },
  buffers: { priors: QUADS, totals: QUADS, sides: QUADS_OUT },
  lanes: 64,
  body: `
    if (thread >= params.quads) { return; }
    let scale = select(vec4f(), 1.0 / max(totals[thread], vec4f(1e-30)), totals[thread] > vec4f());
    sides[${SIDES.cols}u * params.quads + thread] = priors[${PRIORS.col}u * params.quads + thread];
    sides[${SIDES.cols + 1}u * params.quads + thread] = vec4f(1.0);
    sides[${SIDES.rows}u * params.quads + thread] = priors[${PRIORS.row}u * params.quads + thread] * scale;
    sides[${SIDES.rows + 1}u * params.quads + thread] = scale;`,
});

/** Sets `inputs` to (M′ + prior) / totals, or to 0 for a topic that is only a trace, and zeroes M in `sums`. */
export const prepareRows = defineKernel({
  name: "prepareRows",
  params: { rows: "u32", quads: "u32", discount: "f32", trace: "f32" },
  buffers: { priors: QUADS, sides: QUADS, lengths: FLOATS, sums: QUADS_OUT, inputs: QUADS_OUT },
  lanes: WIDE,
  body: `
    if (thread >= params.rows * params.quads) { return; }
    let quad = thread % params.quads;
    let bonus = lengths[thread / params.quads] * priors[${PRIORS.bonus}u * params.quads + quad];
    let count = max(sums[thread] - params.discount, vec4f()) + bonus + priors[${PRIORS.row}u * params.quads + quad];
    let isKept = sums[thread] + bonus >= vec4f(params.trace * lengths[thread / params.quads]);
    inputs[thread] = select(vec4f(), count * sides[${SIDES.rows + 1}u * params.quads + quad], isKept);
    sums[thread] = vec4f();`,
});

/** An entry's weights for four topics, with `factor` times its first weights taken out of both sides. A 0 stays 0. */
const WEIGH = `
    fn weigh(mine: vec4f, theirs: vec4f, quad: u32, factor: f32) -> vec4f {
      let vote = factor * (mine * theirs);
      let here = params.ownSide * params.quads + quad;
      let there = (2u - params.ownSide) * params.quads + quad;
      return max(mine - vote * sides[here + params.quads], min(mine, sides[here])) *
        max(theirs - vote * sides[there + params.quads], min(theirs, sides[there]));
    }`;

/** Eight vec4s fill a line of a card's cache. */
const LARGEST_TEAM = 8;

/** How many lanes weigh one entry: a power of two, so that no team straddles two groups. */
export function teamFor(quads: number): number {
  return Math.min(2 ** Math.floor(Math.log2(quads)), LARGEST_TEAM);
}

/**
 * For each entry, the factor for `weigh`, and the one that turns those weights into shares of its value. A team's lanes
 * take neighbouring quads, so that their loads coalesce, and add up in a fixed order.
 */
export const weighCells = defineKernel({
  name: "weighCells",
  params: { count: "u32", quads: "u32", team: "u32", ownSide: "u32", leaveOut: "f32" },
  buffers: {
    cellRows: INDICES,
    cellCols: INDICES,
    values: FLOATS,
    own: QUADS,
    other: QUADS,
    sides: QUADS,
    factors: ["read_write", "array<vec2f>"],
  },
  lanes: WIDE,
  declarations: `${WEIGH}
    var<workgroup> sums: array<f32, ${2 * WIDE}>;
    // Each round has its own half of the sums, so that one barrier is enough.
    fn sumTeam(round: u32, lane: u32, value: vec4f) -> f32 {
      sums[round * ${WIDE}u + lane] = dot(value, vec4f(1.0));
      workgroupBarrier();
      let first = round * ${WIDE}u + lane - lane % params.team;
      var total = 0.0;
      for (var i = first; i < first + params.team; i++) { total += sums[i]; }
      return total;
    }`,
  body: `
    // Lanes past the end repeat the last entry, since every lane must reach the barriers.
    let cell = min(thread / params.team, params.count - 1u);
    let member = lane % params.team;
    let mine = cellRows[cell] * params.quads;
    let theirs = cellCols[cell] * params.quads;
    var part = vec4f();
    for (var quad = member; quad < params.quads; quad += params.team) { part += own[mine + quad] * other[theirs + quad]; }
    var total = sumTeam(0u, lane, part);
    let factor = params.leaveOut / total;
    if (params.leaveOut > 0.0) {
      part = vec4f();
      for (var quad = member; quad < params.quads; quad += params.team) {
        part += weigh(own[mine + quad], other[theirs + quad], quad, factor);
      }
      total = sumTeam(1u, lane, part);
    }
    if (thread == cell * params.team) { factors[cell] = vec2f(factor, values[cell] / total); }`,
});

/** parts[segment] = the shares of its entries. */
export const shareSegments = defineKernel({
  name: "shareSegments",
  params: { segments: "u32", quads: "u32", ownSide: "u32" },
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
  declarations: WEIGH,
  body: `
    let segment = thread / params.quads;
    if (segment >= params.segments) { return; }
    let quad = thread % params.quads;
    let mine = own[cellRows[segmentStarts[segment]] * params.quads + quad];
    var total = vec4f();
    for (var i = segmentStarts[segment]; i < segmentStarts[segment + 1u]; i++) {
      let factor = factors[i];
      total += factor.y * weigh(mine, other[cellCols[i] * params.quads + quad], quad, factor.x);
    }
    parts[thread] = total;`,
});
