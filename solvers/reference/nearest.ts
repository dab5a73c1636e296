import { positionsOfLargest } from "../matrix/leaders.ts";
import { innerProduct, type Nearest, unitRow, type UnitRows } from "../nearest.ts";

export function referenceNearest(points: UnitRows, targets: UnitRows, count: number): Nearest {
  const nearest = { targets: new Uint32Array(points.rows * count), products: new Int32Array(points.rows * count) };
  for (let point = 0; point < points.rows; point++) {
    const all = new Float64Array(targets.rows).map((_, at) =>
      innerProduct(unitRow(points, point), unitRow(targets, at))
    );
    const best = positionsOfLargest(all, count);
    nearest.targets.set(best, point * count);
    nearest.products.set(best.map((target) => all[target]), point * count);
  }
  return nearest;
}
