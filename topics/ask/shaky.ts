import type { Topic } from "../result.ts";

/** A topic whose stability is below this is marked wherever topics are shown. */
export const SHAKY = 0.5;

export const SHAKY_MEANING =
  `A shaky topic (stability under ${SHAKY}) often comes back changed, or not at all, when the ` +
  "topics are found again in another sample of the same documents. Do not lean on it alone.";

export function isShaky({ stability = 1 }: Pick<Topic, "stability">): boolean {
  return stability < SHAKY;
}

/** Rounded down, so that no shaky topic shows the bound itself. */
export function formatStability(stability: number): string {
  return (Math.floor(100 * stability + 1e-9) / 100).toFixed(2);
}
