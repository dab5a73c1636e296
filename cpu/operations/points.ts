import { follow } from "../../core/progress.ts";
import type { Points } from "../../solvers/backend.ts";
import { plainAlgebra } from "../../solvers/matrix/algebra.ts";
import { type DenseMatrix, selectRows, sum } from "../../solvers/matrix/dense.ts";
import { AffineMinimizer } from "../../solvers/simplex/faces.ts";
import { describeSimplex, emptyMixtures, mixerFootprint } from "../../solvers/simplex/mixtures.ts";
import { mixingCost } from "../costs.ts";
import type { Host } from "../host.ts";
import { rowsTask } from "../threads/pool.ts";
import type { Task } from "../threads/tasks.ts";

/** `points` must be in the host's arena. The solvers in TypeScript take whatever the compiled quick path leaves. */
export function pooledPoints(host: Host, points: DenseMatrix): Points {
  const { arena, pool } = host;
  return {
    async mix(vertices, settings, onProgress) {
      const size = vertices.length;
      const cost = mixingCost(points.rows, size, settings.solver);
      pool.expect(cost);
      const simplex = describeSimplex(selectRows(points, vertices));
      const scratch = host.scratchForThreads("float64", mixerFootprint(simplex));
      const out = emptyMixtures(points.rows, size, (length) => arena.float64(length));
      if (settings.solver === "active-set") {
        const { response, center } = new AffineMinimizer(simplex.gram, plainAlgebra);
        const shared = [simplex.center, simplex.spokes.values, simplex.gram.values, response.values, center];
        const problem = [
          points.values,
          points.cols,
          ...shared.map((values) => arena.copyValues(values)),
          size,
          simplex.unit,
        ];
        const results = [out.weights.values, out.gaps, out.iterations, out.converged];
        await follow(
          pool.start(rowsTask("mixPoints", [...problem, ...results], scratch), points.rows, cost),
          onProgress,
        );
      }
      const left = 1 - sum(out.converged) / points.rows;
      // The solvers count on zeros.
      for (const own of scratch) own.fill(0);
      if (left > 0) {
        const task: Task = { kind: "mix", points, simplex, settings, scratch, out };
        await follow(pool.start(task, points.rows, left * cost), onProgress);
      }
      return out;
    },
    read: () => Promise.resolve(points),
    [Symbol.dispose]: () => host[Symbol.dispose](),
  };
}
