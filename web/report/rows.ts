// The documents, as the viewer lists them.
import { findGroupings } from "../../topics/ask/groups/grouping.ts";
import type { MatchedCollection } from "../../topics/tag/matched_collection.ts";
import type { FitOptions } from "../../topics/request/options.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import type { Row } from "./report.ts";

/** Each document with its groups, and with its text and its other columns if `hasText`. */
export function* rowsOf(
  collection: MatchedCollection,
  entries: Iterable<DocumentTopics>,
  { by = [], hasText }: { by?: FitOptions["by"]; hasText: boolean },
): Generator<Row> {
  const columns = [by].flat();
  const groupings = columns.length > 0 ? findGroupings(collection.documents!, columns, []) : undefined;
  let document = 0;
  for (const entry of entries) {
    yield {
      ...entry,
      // The viewer has the names, which can change.
      name: undefined,
      metadata: hasText ? entry.metadata : undefined,
      text: hasText ? collection.text(document) : undefined,
      groups: groupings?.map(({ groups, groupsOf }) => groupsOf(document).map((group) => groups[group].value)),
    };
    document++;
  }
}
