// The rules of solvers/pivoting.ts, on the device, so that many steps run without a round trip.
import { SINGLE_ROUNDING, STALE_SHARE } from "../../solvers/qr/pivoting.ts";
import { defineKernel } from "../device/kernel.ts";
import { FLOATS, FLOATS_OUT, MAX_LANES, SUM_LANES, WIDE } from "./common.ts";

/** Why the device stopped taking steps. Once halted, the steps still queued change nothing. */
export const Halt = { running: 0, onlyNoiseLeft: 1, staleNorms: 2, pivotWasNoise: 3 } as const;

/** The 32-bit words of `State`. The pivot comes first, so that the buffer also serves as a list of that one row. */
export const StateWord = { pivot: 0, halt: 1, steps: 2, noise: 3, taken: 4 } as const;

const STATE = ["read_write", "State"] as const;
const STATE_STRUCT = `
  struct Taken { pivot: u32, score: f32 }
  struct State { pivot: u32, halt: u32, steps: u32, noise: f32, taken: array<Taken> }`;

/** Sets the noise level, and each row's length and last computed norm, from the squared lengths. One group. */
export const startResiduals = defineKernel({
  name: "startResiduals",
  params: { rows: "u32" },
  buffers: { squares: FLOATS, lengths: FLOATS_OUT, computed: FLOATS_OUT, state: STATE },
  lanes: WIDE,
  declarations: STATE_STRUCT + MAX_LANES,
  body: `
    var largest = 0.0;
    for (var row = lane; row < params.rows; row += ${WIDE}u) { largest = max(largest, squares[row]); }
    let noise = ${SINGLE_ROUNDING.noise} * sqrt(maxLanes(lane, largest));
    for (var row = lane; row < params.rows; row += ${WIDE}u) {
      let norm = select(0.0, sqrt(squares[row]), squares[row] > 0.0);
      lengths[row] = norm;
      computed[row] = select(0.0, norm, norm > noise);
    }
    if (lane == 0u) { state.noise = noise; }`,
});

/** Sets the pivot to the first row whose norm is the largest to within rounding, or halts. One group. */
export const choosePivot = defineKernel({
  name: "choosePivot",
  params: { rows: "u32" },
  buffers: { squares: FLOATS, lengths: FLOATS, computed: FLOATS, state: STATE },
  lanes: WIDE,
  declarations: `${STATE_STRUCT}${MAX_LANES}
    var<workgroup> contenders: atomic<u32>;
    var<workgroup> staleContenders: atomic<u32>;
    // Counted from the end, since workgroup memory starts at zero.
    var<workgroup> firstFromEnd: atomic<u32>;
    fn slack(row: u32) -> f32 { return ${SINGLE_ROUNDING.slack} * lengths[row] * computed[row]; }`,
  body: `
    var atLeast = -1e30;
    for (var row = lane; row < params.rows; row += ${WIDE}u) {
      atLeast = max(atLeast, select(-1e30, squares[row] - slack(row), computed[row] > 0.0));
    }
    let bar = maxLanes(lane, atLeast);
    for (var row = lane; row < params.rows; row += ${WIDE}u) {
      if ((squares[row] + slack(row) >= bar) & (computed[row] > 0.0)) {
        atomicAdd(&contenders, 1u);
        atomicMax(&firstFromEnd, params.rows - row);
        if (squares[row] < ${STALE_SHARE} * computed[row] * computed[row]) { atomicAdd(&staleContenders, 1u); }
      }
    }
    workgroupBarrier();
    if (lane > 0u || state.halt != ${Halt.running}u) { return; }
    if (atomicLoad(&contenders) == 0u) {
      state.halt = ${Halt.onlyNoiseLeft}u;
    } else if (atomicLoad(&contenders) > 1u && atomicLoad(&staleContenders) > 0u) {
      state.halt = ${Halt.staleNorms}u;
    } else {
      state.pivot = params.rows - atomicLoad(&firstFromEnd);
    }`,
});

/** Scales the pivot's residual, `direction`, to unit length and stores it in the basis, unless it is noise. One group. */
export const acceptPivot = defineKernel({
  name: "acceptPivot",
  params: { cols: "u32", basisStart: "u32" },
  buffers: { direction: FLOATS_OUT, basis: FLOATS_OUT, computed: FLOATS_OUT, state: STATE },
  lanes: WIDE,
  declarations: STATE_STRUCT + SUM_LANES,
  body: `
    let isHalted = state.halt != ${Halt.running}u;
    var share = 0.0;
    for (var col = lane; col < params.cols; col += ${WIDE}u) { share += direction[col] * direction[col]; }
    let square = sumLanes(lane, share);
    storageBarrier();
    if (isHalted) { return; }
    if (lane == 0u) { computed[state.pivot] = 0.0; }
    if (square <= state.noise * state.noise) {
      if (lane == 0u) { state.halt = ${Halt.pivotWasNoise}u; }
      return;
    }
    let score = sqrt(square);
    for (var col = lane; col < params.cols; col += ${WIDE}u) {
      let entry = direction[col] / score;
      direction[col] = entry;
      basis[params.basisStart + col] = entry;
    }
    if (lane == 0u) {
      state.taken[state.steps] = Taken(state.pivot, score);
      state.steps++;
    }`,
});

/** Stores every row's component along the new direction, and takes it out of the row's squared norm. */
export const downdateNorms = defineKernel({
  name: "downdateNorms",
  params: { rows: "u32", coordinatesStart: "u32" },
  buffers: { state: ["read", "State"], components: FLOATS, coordinates: FLOATS_OUT, squares: FLOATS_OUT },
  lanes: WIDE,
  declarations: STATE_STRUCT,
  body: `
    if (thread >= params.rows || state.halt != ${Halt.running}u) { return; }
    coordinates[params.coordinatesStart + thread] = components[thread];
    squares[thread] -= components[thread] * components[thread];`,
});
