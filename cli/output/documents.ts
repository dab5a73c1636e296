import type { OnProgress } from "../../core/progress.ts";
import { printable } from "../../topics/describe/summary.ts";
import { formatDocumentsCsv } from "../../topics/model/documents_csv.ts";
import type { MatchedCollection } from "../../topics/model/matched_collection.ts";
import type { DocumentTopics } from "../../topics/result.ts";

/** `listed` saves working the shares out again, where that has been done. */
export function formatCollectionCsv(
  collection: MatchedCollection,
  listed?: DocumentTopics[],
  onProgress?: OnProgress,
): Generator<string> {
  const metadata = Array.from({ length: collection.length }, (_, document) => collection.metadata(document));
  function* documents(): Generator<DocumentTopics> {
    let done = 0;
    for (const document of listed ?? collection.entries()) {
      yield document;
      onProgress?.(++done / collection.length);
    }
  }
  return formatDocumentsCsv(collection.model, documents(), metadata);
}

/** For a terminal: each document's id, and up to three topics that have a tenth of it. */
export function* formatDocumentsTable(collection: MatchedCollection): Generator<string> {
  const { labels, names = labels } = collection.model;
  let width = 0;
  for (let document = 0; document < collection.length; document++) {
    width = Math.max(width, collection.id(document).length);
  }
  for (const { id, topics, skipped } of collection.entries()) {
    const largest = [...topics?.entries() ?? []].sort(([, a], [, b]) => b - a).filter(([, share], rank) =>
      rank === 0 || share >= 0.1
    );
    const cells = largest.slice(0, 3)
      .map(([topic, share]) => `${(100 * share).toFixed(0).padStart(3)}% ${names[topic]} (${topic})`);
    yield `${printable(`${id.padEnd(Math.min(width, 40))}  ${skipped ?? cells.join("  ")}`)}\n`;
  }
}
