import { FARTHEST, type Nearest, type UnitRows } from "../../solvers/nearest.ts";
import { nearestCost } from "../costs.ts";
import type { Host } from "../host.ts";

export function pooledNearest(host: Host, points: UnitRows, targets: UnitRows, count: number): Nearest {
  using _ = host;
  const [{ arena, pool }, { rows, cols }] = [host, points];
  const groups = Math.ceil(rows / 4);
  const copy = ({ values }: UnitRows, room: number): Uint32Array => {
    const pairs = arena.uint32(room * cols / 2);
    new Int16Array(pairs.buffer, pairs.byteOffset).set(values);
    return pairs;
  };
  const [products, numbers] = [arena.uint32(4 * groups * count).fill(FARTHEST), arena.uint32(4 * groups * count)];
  const operands = [copy(points, 4 * groups), copy(targets, targets.rows + 1), targets.rows, 2 * cols, 4 * count];
  pool.runKernel("findNearest", [...operands, products, numbers], groups, nearestCost(rows, targets.rows, cols));
  return { targets: numbers.slice(0, rows * count), products: new Int32Array(products.subarray(0, rows * count)) };
}
