import { printable } from "../../core/errors.ts";
import { follow, type OnProgress } from "../../core/progress.ts";
import { briefCsv, formatCsv, formatDocumentsCsv } from "../../topics/rows/documents_csv.ts";
import type { MatchedCollection } from "../../topics/tag/matched_collection.ts";
import type { DocumentTopics } from "../../topics/result.ts";

/** With more shares than this, each output works them out again, and none are held. */
const FEW_SHARES = 2e6;

/** The documents' topics, if they are few enough for several outputs to share. */
export async function listIfFew(
  collection?: MatchedCollection,
  listed?: DocumentTopics[],
  onProgress?: OnProgress,
): Promise<DocumentTopics[] | undefined> {
  if (!collection || collection.length * collection.model.names.length > FEW_SHARES) return undefined;
  return listed ?? await follow(collection.list(), onProgress);
}

/** `listed` saves working the shares out again, where that has been done. */
export function formatCollectionCsv(
  collection: MatchedCollection,
  listed?: DocumentTopics[],
  onProgress?: OnProgress,
  isBrief = false,
): Generator<string> {
  const { model, documents } = collection;
  const entries = eachEntry(collection, listed, onProgress);
  return isBrief ? formatCsv(briefCsv(model), entries) : formatDocumentsCsv(model, entries, documents?.metadata ?? []);
}

export function* eachEntry(
  collection: MatchedCollection,
  listed?: DocumentTopics[],
  onProgress?: OnProgress,
): Generator<DocumentTopics> {
  let done = 0;
  for (const document of listed ?? collection.entries()) {
    yield document;
    onProgress?.(++done / collection.length);
  }
}

/** For a terminal: each document's id, its fit, and up to three topics that have a tenth of it. */
export function* formatDocumentsTable(collection: MatchedCollection): Generator<string> {
  const { names } = collection.model;
  let width = "id".length;
  for (let document = 0; document < collection.length; document++) {
    width = Math.min(Math.max(width, collection.id(document).length), 40);
  }
  const percent = (share: number): string => `${(100 * share).toFixed(0).padStart(3)}%`;
  yield `${"id".padEnd(width)}   fit  topics\n`;
  for (const { id, topics, topic: main, fit, skipped } of collection.entries()) {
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
