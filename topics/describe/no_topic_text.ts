import { plural } from "../../core/errors.ts";
import type { NoTopic } from "../result.ts";

/** A line for the terminal and for the page. */
export function formatNoTopic({ documents, share }: NoTopic): string {
  const percent = (100 * share).toFixed(share > 0 && share < 0.095 ? 1 : 0);
  return `${plural(documents, "document")} (${percent}%) fit${documents === 1 ? "s" : ""} no topic`;
}
