import { follow } from "../../core/progress.ts";
import type { Backend, Points } from "../backend.ts";
import { plainAlgebra } from "../matrix/algebra.ts";
import { type DenseMatrix, selectRows } from "../matrix/dense.ts";
import { partialPivotedQr } from "../qr/partial_qr.ts";
import { withRounds } from "../refinement/rounds.ts";
import { describeSimplex, emptyMixtures, pointMixer } from "../simplex/mixtures.ts";
import { referenceBasis } from "./basis.ts";
import { referenceNearest } from "./nearest.ts";
import { referenceRefinement } from "./refinement.ts";

/** The backend to read first: plain TypeScript, in double precision, on one thread. */
export function openReferenceBackend(): Backend {
  return {
    name: "reference",
    precision: "double",
    defaultSolver: "active-set",
    async pivotRows(matrix, count, onProgress) {
      const pivoting = await follow(partialPivotedQr(matrix, count), onProgress);
      return { ...pivoting, coordinates: loadPoints(pivoting.coordinates) };
    },
    loadPoints,
    loadBasis: referenceBasis,
    loadRefinement: (problem) => withRounds(referenceRefinement(problem), problem.earlier),
    findNearest: (...operands) => Promise.resolve(referenceNearest(...operands)),
    [Symbol.dispose]() {},
  };
}

function loadPoints(points: DenseMatrix): Points {
  return {
    async mix(vertices, settings, onProgress) {
      const mixtures = emptyMixtures(points.rows, vertices.length);
      const simplex = describeSimplex(selectRows(points, vertices));
      pointMixer(points, simplex, settings, plainAlgebra, mixtures)(0, points.rows);
      await onProgress?.(1);
      return mixtures;
    },
    read: () => Promise.resolve(points),
    [Symbol.dispose]() {},
  };
}
