import { KedgeError, plural, type Warning } from "../../core/errors.ts";
import type { Backend, OnProgress, Points } from "../../solvers/backend.ts";
import { zeros } from "../../solvers/matrix/dense.ts";
import type { RowMatrix } from "../../solvers/matrix/row_matrix.ts";
import { fullPivotedQr } from "../../solvers/qr/full_qr.ts";
import { type Pivoting, SINGLE_ROUNDING } from "../../solvers/qr/pivoting.ts";
import { DEFAULT_TOPICS, type FitOptions } from "../request/options.ts";
import type { Model } from "./state.ts";
import type { TopicCount } from "./topic_count.ts";

/** Picks one word for each topic that is not `guided`, by pivoted QR, and refuses to give fewer than are needed. */
export async function findAnchors(
  backend: Backend,
  conditionals: RowMatrix,
  options: Pick<FitOptions, "anchorQr" | "topics"> & TopicCount & { guided?: number },
  onProgress?: OnProgress,
): Promise<Pivoting<Points>> {
  const { wanted, needed, guided = 0 } = options;
  const count = Math.min(wanted, conditionals.rows, conditionals.cols) - guided;
  let pivoting: Pivoting<Points>;
  if (count <= 0) {
    pivoting = { pivots: [], scores: [], coordinates: backend.loadPoints(zeros(1, 1)) };
  } else if (options.anchorQr === "full") {
    const full = fullPivotedQr(conditionals, count, onProgress);
    pivoting = { ...full, coordinates: backend.loadPoints(full.coordinates) };
  } else {
    pivoting = await backend.pivotRows(conditionals, count, onProgress);
  }
  const found = Math.min(pivoting.pivots.length + guided, conditionals.cols);
  if (found < needed) {
    const precision = backend.name === "gpu" && found < count + guided ? " in the GPU's single precision" : "";
    const asked = options.topics === needed ? `\`topics\` is ${needed}` : `\`seeds\` has ${plural(needed, "topic")}`;
    const message = `${asked}, but the data supports ${plural(found, "topic")}${precision}; ask for ${found} or fewer`;
    throw new KedgeError("too-many-topics", message);
  }
  return pivoting;
}

/** What the user should know about the anchors. */
export function anchorWarnings({ anchorScores: scores, seeded }: Model, { topics }: FitOptions): Warning[] {
  const warnings: Warning[] = [];
  if (topics === undefined && scores.length < DEFAULT_TOPICS) {
    const message = `The data supports ${plural(scores.length, "topic")}, fewer than the default ${DEFAULT_TOPICS}`;
    warnings.push({ code: "fewer-topics", message });
  }
  const strong =
    scores.filter((score, topic) => seeded?.[topic] || score > SINGLE_ROUNDING.noise * Math.max(...scores)).length;
  if (strong < scores.length) {
    const message = `All but ${plural(strong, "anchor")} are so faint that they may be rounding in the input`;
    warnings.push({ code: "faint-topics", message });
  }
  return warnings;
}
