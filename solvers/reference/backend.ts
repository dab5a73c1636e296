import type { Backend, Points } from "../backend.ts";
import { plainAlgebra } from "../matrix/algebra.ts";
import { type DenseMatrix, selectRows } from "../matrix/dense.ts";
import { partialPivotedQr } from "../qr/partial_qr.ts";
import { describeSimplex, emptyMixtures, pointMixer } from "../simplex/mixtures.ts";
import { referenceBasis } from "./basis.ts";
import { referenceRefinement } from "./refinement.ts";

/** The backend to read first: plain TypeScript, in double precision, on one thread. */
export function openReferenceBackend(): Backend {
  return {
    name: "reference",
    pivotRows(matrix, count, onProgress) {
      const pivoting = partialPivotedQr(matrix, count, plainAlgebra, onProgress);
      return Promise.resolve({ ...pivoting, coordinates: loadPoints(pivoting.coordinates) });
    },
    loadPoints,
    loadBasis: referenceBasis,
    loadRefinement: referenceRefinement,
    release() {},
    [Symbol.dispose]() {},
  };
}

function loadPoints(points: DenseMatrix): Points {
  return {
    mix(vertices, settings, onProgress) {
      const mixtures = emptyMixtures(points.rows, vertices.length);
      const simplex = describeSimplex(selectRows(points, vertices));
      pointMixer(points, simplex, settings, plainAlgebra, mixtures)(0, points.rows);
      onProgress?.(1);
      return Promise.resolve(mixtures);
    },
    read: () => Promise.resolve(points),
  };
}
