import type { Backend } from "../../solvers/backend.ts";
import type { RowMatrix } from "../../solvers/matrix/row_matrix.ts";
import type { Diagnostics, Size } from "../result.ts";
import type { WordMatrix } from "./recovery.ts";
import type { SeededTopic } from "./seeds/matching.ts";
import type { SolverReport } from "./weights.ts";

/** A fitted model. It holds nothing of the backend that made it. */
export interface Model extends WordMatrix {
  anchors: number[];
  anchorScores: number[];
  /** By topic, where any is guided. */
  seeded?: (SeededTopic | undefined)[];
  report: SolverReport & Pick<Diagnostics, "passes">;
}

/** What a fit's time follows. */
export type Workload = { method: "classic"; matrix: RowMatrix } | { method: "refined"; size: Size };

/** A fit that is ready for a backend. It can start again on another. */
export type Plan = Workload & { fit(backend: Backend): Promise<Model> };
