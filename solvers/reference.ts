import { plainAlgebra } from "./algebra.ts";
import type { Backend, Points } from "./backend.ts";
import { type DenseMatrix, selectRows } from "./dense.ts";
import { describeSimplex, emptyMixtures, pointMixer } from "./mixtures.ts";
import { partialPivotedQr } from "./partial_qr.ts";
import { referenceBasis } from "./reference_basis.ts";
import { referenceSharing } from "./reference_sharing.ts";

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
    loadSharing: referenceSharing,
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
