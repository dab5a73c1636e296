// The `orthonormalizer` of solvers/eigen/, as Gaussian elimination on a Gram matrix. `work` starts as a copy of that.
// Its upper triangle then holds what is left to eliminate, and its lower one the inverse of the unit triangular factor.
import { DEPENDENT } from "../../solvers/eigen/orthonormalizer.ts";
import { defineKernel } from "../device/kernel.ts";
import { FLOATS, FLOATS_OUT, WIDE } from "./common.ts";

/** The squared length of what is new in a column. */
const PIVOT = `
    fn pivot(col: u32) -> f32 {
      let at = col * params.width + col;
      return max(work[at], 0.0) + ${DEPENDENT.keep} * gram[at];
    }`;

/** Takes `length` columns, from `first` on, out of the later ones. Only a single group can take more than one. */
export const eliminateColumns = defineKernel({
  name: "eliminateColumns",
  params: { width: "u32", first: "u32", length: "u32", threads: "u32" },
  buffers: { gram: FLOATS, work: FLOATS_OUT },
  lanes: WIDE,
  declarations: PIVOT,
  body: `
    let width = params.width;
    for (var step = params.first; step < params.first + params.length; step++) {
      let square = pivot(step);
      for (var at = (step + 1u) * width + thread; at < width * width; at += params.threads) {
        let row = at / width;
        let col = at % width;
        let factor = select(0.0, work[step * width + row] / square, square > 1e-36);
        work[at] = select(work[at] - factor * work[step * width + col], -factor, col == step);
      }
      storageBarrier();
    }`,
});

/** Gives `mixes` a column for each unit vector, and sets `lengths`. */
export const finishMixes = defineKernel({
  name: "finishMixes",
  params: { width: "u32" },
  buffers: { gram: FLOATS, work: FLOATS, mixes: FLOATS_OUT, lengths: FLOATS_OUT },
  lanes: WIDE,
  declarations: PIVOT,
  body: `
    let row = thread / params.width;
    let col = thread % params.width;
    if (row >= params.width) { return; }
    let square = pivot(col);
    let part = select(work[col * params.width + row], 1.0, row == col);
    mixes[thread] = select(0.0, part / sqrt(square), row <= col && square > 1e-36);
    if (row == 0u) { lengths[col] = select(0.0, sqrt(square), square > 1e-36); }`,
});
