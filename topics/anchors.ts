import { KedgeError, plural, type Warning } from "../corpus/errors.ts";
import { LIMITS } from "../corpus/limits.ts";
import type { Backend, OnProgress, Points } from "../solvers/backend.ts";
import { fullPivotedQr } from "../solvers/full_qr.ts";
import { type Pivoting, SINGLE_ROUNDING } from "../solvers/pivoting.ts";
import type { RowMatrix } from "../solvers/row_matrix.ts";
import { DEFAULT_TOPICS, type FitOptions } from "./options.ts";

/** How many pivots to look for. */
export function anchorsWanted({ topics = DEFAULT_TOPICS }: FitOptions, words: number): number {
  return Math.min(topics, words, LIMITS.topics);
}

/** Picks one word for each topic by pivoted QR, and refuses to give fewer topics than were asked for by number. */
export async function findAnchors(
  backend: Backend,
  conditionals: RowMatrix,
  options: FitOptions,
  onProgress?: OnProgress,
): Promise<Pivoting<Points>> {
  const count = anchorsWanted(options, Math.min(conditionals.rows, conditionals.cols));
  let pivoting: Pivoting<Points>;
  if (options.anchorQr === "full") {
    const full = fullPivotedQr(conditionals, count, onProgress);
    pivoting = { ...full, coordinates: backend.loadPoints(full.coordinates) };
  } else {
    pivoting = await backend.pivotRows(conditionals, count, onProgress);
  }
  const found = pivoting.pivots.length;
  if (options.topics !== undefined && found < options.topics) {
    const precision = backend.name === "gpu" && found < count ? " in the GPU's single precision" : "";
    const message = `\`topics\` is ${options.topics}, but the data supports ${plural(found, "topic")}${precision}; ` +
      `ask for ${found} or fewer`;
    throw new KedgeError("too-many-topics", message);
  }
  return pivoting;
}

/** What the user should know about the anchors, given their scores. */
export function anchorWarnings(scores: number[], { topics }: FitOptions): Warning[] {
  const warnings: Warning[] = [];
  if (topics === undefined && scores.length < DEFAULT_TOPICS) {
    const message = `The data supports ${plural(scores.length, "topic")}, fewer than the default ${DEFAULT_TOPICS}`;
    warnings.push({ code: "fewer-topics", message });
  }
  const strong = scores.filter((score) => score > SINGLE_ROUNDING.noise * Math.max(...scores)).length;
  if (strong < scores.length) {
    const message = `All but ${plural(strong, "anchor")} are so faint that they may be rounding in the input`;
    warnings.push({ code: "faint-topics", message });
  }
  return warnings;
}
