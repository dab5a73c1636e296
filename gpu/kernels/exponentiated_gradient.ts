// The iteration of solvers/exponentiated_gradient.ts, which explains it, for a batch of points. A thread owns a point.
// Every matrix has a column for each point, so neighbouring threads touch neighbouring memory, and the two products with
// G are whole matrix products between these kernels.
import { EG } from "../../solvers/simplex/exponentiated_gradient.ts";
import { defineKernel } from "../device/kernel.ts";
import { FLOATS, FLOATS_OUT } from "./common.ts";
import { BLOCK } from "./dense.ts";

export const Status = { running: 0, converged: 1, gaveUp: 2 } as const;

/** The floats of `Outcome`. */
export const OutcomeField = { status: 0, iterations: 1, gap: 2, count: 5 } as const;

const OUTCOMES = ["read_write", "array<Outcome>"] as const;
const DECLARATIONS = `
  struct Outcome { status: f32, iterations: f32, gap: f32, scale: f32, energy: f32 }
  struct Motion { gradient: f32, direction: f32 }`;

/** Loops over one point's coordinates: `at.x` is the place in the matrices, and `at.y` the vertex. */
const EACH_COORDINATE = "for (var at = vec2u(thread, 0u); at.y < params.vertices; at += vec2u(params.points, 1u))";

/** Finishes the linear terms, and starts from uniform weights. G's mean diagonal is 1. */
export const startDescent = defineKernel({
  name: "startDescent",
  params: { points: "u32", vertices: "u32" },
  buffers: { centerTerms: FLOATS, targets: FLOATS_OUT, weights: FLOATS_OUT, outcomes: OUTCOMES },
  lanes: BLOCK,
  declarations: DECLARATIONS,
  body: `
    if (thread >= params.points) { return; }
    var scale = 1.0;
    ${EACH_COORDINATE} {
      let term = targets[at.x] - centerTerms[at.y];
      targets[at.x] = term;
      scale = max(scale, abs(term));
      weights[at.x] = 1.0 / f32(params.vertices);
    }
    outcomes[thread].scale = scale;`,
});

/** From `product` = Gx, tests for convergence, or else sets the direction and marks the point's block as live. */
export const aimDescent = defineKernel({
  name: "aimDescent",
  params: { points: "u32", vertices: "u32", iteration: "u32", maxIterations: "u32" },
  buffers: {
    diagonal: FLOATS,
    targets: FLOATS,
    weights: FLOATS,
    product: FLOATS,
    motions: ["read_write", "array<Motion>"],
    tangents: FLOATS_OUT,
    outcomes: OUTCOMES,
    liveUntil: ["read_write", "array<atomic<u32>>"],
  },
  lanes: BLOCK,
  declarations: `${DECLARATIONS}
    fn rate(weight: f32, curvature: f32, slope: f32, scale: f32) -> f32 {
      return 1.0 / (weight * curvature + ${EG.damping} * abs(slope) + ${EG.doubleTolerance} * scale);
    }`,
  body: `
    if (thread >= params.points || outcomes[thread].status != ${Status.running}) { return; }
    let scale = outcomes[thread].scale;
    var mean = 0.0;
    var lowest = 1e30;
    ${EACH_COORDINATE} {
      let slope = product[at.x] - targets[at.x];
      mean += weights[at.x] * slope;
      lowest = min(lowest, slope);
    }

    var unsettled = 0.0;
    var mobility = 0.0;
    var level = 0.0;
    var carried = 0.0;
    ${EACH_COORDINATE} {
      let slope = product[at.x] - targets[at.x] - mean;
      let weight = weights[at.x];
      let share = weight * rate(weight, diagonal[at.y], slope, scale);
      unsettled = max(unsettled, min(weight, abs(slope) / scale));
      mobility += share;
      level += share * slope;
      carried += weight * motions[at.x].direction;
    }
    level /= mobility;
    carried /= mobility;

    let gap = max(2.0 * (mean - lowest), 0.0);
    let converged = gap <= ${EG.singleTolerance} * scale && unsettled <= ${EG.singleTolerance};
    if (converged || params.iteration == params.maxIterations) {
      let status = select(f32(${Status.gaveUp}), f32(${Status.converged}), converged);
      outcomes[thread] = Outcome(status, f32(params.iteration), gap, scale, 0.0);
      return;
    }
    atomicMax(&liveUntil[group], params.iteration + 1u);

    var energy = 0.0;
    var overlap = 0.0;
    var climb = 0.0;
    ${EACH_COORDINATE} {
      let centered = product[at.x] - targets[at.x] - mean;
      let weight = weights[at.x];
      let speed = rate(weight, diagonal[at.y], centered, scale);
      let slope = centered - level;
      energy += weight * speed * slope * slope;
      overlap += weight * speed * slope * motions[at.x].gradient;
      climb += weight * (motions[at.x].direction - speed * carried) * slope;
    }
    let lastEnergy = outcomes[thread].energy;
    outcomes[thread].energy = energy;
    var momentum = 0.0;
    if (lastEnergy > 1e-30) { momentum = max((energy - overlap) / lastEnergy, 0.0); }
    if (momentum * climb >= energy) { momentum = 0.0; }

    ${EACH_COORDINATE} {
      let centered = product[at.x] - targets[at.x] - mean;
      let weight = weights[at.x];
      let speed = rate(weight, diagonal[at.y], centered, scale);
      let direction = momentum * (motions[at.x].direction - speed * carried) - speed * (centered - level);
      motions[at.x] = Motion(centered - level, direction);
      tangents[at.x] = weight * direction;
    }`,
});

/** From `product` = G · tangent, finds the step's length and takes it. */
export const stepDescent = defineKernel({
  name: "stepDescent",
  params: { points: "u32", vertices: "u32" },
  buffers: {
    diagonal: FLOATS,
    product: FLOATS,
    motions: ["read", "array<Motion>"],
    tangents: FLOATS,
    outcomes: ["read", "array<Outcome>"],
    weights: FLOATS_OUT,
  },
  lanes: BLOCK,
  declarations: DECLARATIONS,
  body: `
    if (thread >= params.points || outcomes[thread].status != ${Status.running}) { return; }
    var descent = 0.0;
    var curvature = 0.0;
    ${EACH_COORDINATE} {
      descent -= tangents[at.x] * motions[at.x].gradient;
      curvature += tangents[at.x] * product[at.x];
    }
    var stride = 0.0;
    if (descent > 1e-25) { stride = descent / max(curvature, ${EG.doubleTolerance} * descent); }

    var total = 0.0;
    ${EACH_COORDINATE} {
      let motion = motions[at.x];
      let exponent = clamp(stride * motion.direction, f32(${-EG.maxDecay}), f32(${EG.maxGrowth}));
      var lifted = ${EG.smallestWeight};
      if (motion.gradient < 0.0) {
        lifted = max(lifted, ${EG.revival} * motion.gradient / (motion.gradient - diagonal[at.y]));
      }
      let weight = max(weights[at.x] * exp(exponent), lifted);
      weights[at.x] = weight;
      total += weight;
    }
    ${EACH_COORDINATE} { weights[at.x] /= total; }`,
});
