import { printable } from "../../core/errors.ts";
import type { Applied } from "../../topics/tag/tag.ts";

/** For a terminal: each document's id, its fit, and up to three topics that have a tenth of it. */
export function* formatDocumentsTable({ model: { names }, collection, tags }: Required<Applied>): Generator<string> {
  let width = "id".length;
  for (let document = 0; document < collection.length; document++) {
    width = Math.min(Math.max(width, collection.id(document).length), 40);
  }
  const percent = (share: number): string => `${(100 * share).toFixed(0).padStart(3)}%`;
  yield `${"id".padEnd(width)}   fit  topics\n`;
  for (const { id, topics, topic: main, fit, skipped } of tags.rows()) {
    const largest = [...topics?.entries() ?? []].sort(([, a], [, b]) => b - a)
      .filter(([, share], rank) => rank === 0 || share >= 0.1).slice(0, 3);
    const named = (topic: number): string => `${names[topic]} (${topic})`;
    // The shares of a document that fits no topic would only look like an answer.
    const told = skipped ??
      (main === null
        ? `no topic fits; the nearest is ${named(largest[0][0])}`
        : largest.map(([topic, share]) => `${percent(share)} ${named(topic)}`).join("  "));
    yield `${printable(`${id.padEnd(width)}  ${skipped ? "    " : fit.toFixed(2)}  ${told}`)}\n`;
  }
}
