import { plural, type Warning } from "../../core/errors.ts";
import { follow, type OnProgress } from "../../core/progress.ts";
import type { Backend, Points } from "../../solvers/backend.ts";
import type { RowMatrix } from "../../solvers/matrix/row_matrix.ts";
import { fullPivotedQr } from "../../solvers/qr/full_qr.ts";
import { type Pivoting, SINGLE_ROUNDING } from "../../solvers/qr/pivoting.ts";
import { DEFAULT_TOPICS, type FitOptions } from "../request/options.ts";
import type { FitState } from "./state.ts";
import { TooManyTopics, type TopicCount } from "./topic_count.ts";

/** Up to `count` anchors among the rows of `points`, by pivoted QR. The caller disposes of the coordinates. */
export async function findAnchors(
  backend: Backend,
  points: RowMatrix,
  count: number,
  { anchorQr }: FitOptions,
  onProgress?: OnProgress,
): Promise<Pivoting<Points>> {
  if (anchorQr !== "full") return await backend.pivotRows(points, count, onProgress);
  const full = await follow(fullPivotedQr(points, count), onProgress);
  return { ...full, coordinates: backend.loadPoints(full.coordinates) };
}

/** Refuses to go on with fewer topics than are needed. `sought` is how many the QR could have found. */
export function checkEnoughTopics(
  found: number,
  sought: number,
  options: FitOptions & TopicCount,
  backend: Backend,
): void {
  if (found >= options.needed) return;
  throw new TooManyTopics(options, options.needed, found, backend.precision === "single" && found < sought);
}

/** What the user should know about the anchors. */
export function anchorWarnings({ anchorScores: scores, seeded }: FitState, { topics }: FitOptions): Warning[] {
  const warnings: Warning[] = [];
  if (topics === undefined && scores.length < DEFAULT_TOPICS) {
    const message = `The data supports ${plural(scores.length, "topic")}, fewer than the default ${DEFAULT_TOPICS}`;
    warnings.push({ code: "fewer-topics", message });
  }
  const strong =
    scores.filter((score, topic) => seeded[topic] || score > SINGLE_ROUNDING.noise * Math.max(...scores)).length;
  if (strong < scores.length) {
    const message = `All but ${plural(strong, "anchor")} are so faint that they may be rounding in the input`;
    warnings.push({ code: "faint-topics", message });
  }
  return warnings;
}
