import { FARTHEST, type Nearest, type UnitRows } from "../../solvers/nearest.ts";
import type { Workspace } from "../device/workspace.ts";
import { offerTargets } from "../kernels/nearest.ts";
import { runs } from "../matrices/tiles.ts";

/** Within the loop iterations that a lane may run in one dispatch. */
const STEPS = 60_000;

export async function deviceNearest(
  workspace: Workspace,
  points: UnitRows,
  targets: UnitRows,
  count: number,
): Promise<Nearest> {
  using _ = workspace;
  const [{ rows }, octets] = [points, points.cols / 8];
  const upload = ({ values }: UnitRows): GPUBuffer =>
    workspace.upload(new Uint32Array(values.buffer, values.byteOffset, values.length / 2));
  const lists = {
    products: workspace.upload(new Uint32Array(rows * count).fill(FARTHEST)),
    numbers: workspace.allocate(rows * count),
  };
  const fixed = { rows, octets, count, points: upload(points), targets: upload(targets), ...lists };
  for (const { first, length } of runs(targets.rows, Math.floor(STEPS / (octets / 4 + count + 4)))) {
    workspace.run(offerTargets, rows, { ...fixed, first, end: first + length });
  }
  const [products, numbers] = (await workspace.read(lists.products, lists.numbers)).map((bytes) => {
    const byRank = new Int32Array(bytes);
    return new Int32Array(rows * count).map((_, at) => byRank[at % count * rows + Math.floor(at / count)]);
  });
  return { targets: new Uint32Array(numbers.buffer), products };
}
