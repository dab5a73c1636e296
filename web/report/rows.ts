// Tagged documents as the viewer lists them, and as a report holds them.
import type { OnProgress } from "../../core/progress.ts";
import { findGroupings } from "../../topics/ask/groups/grouping.ts";
import type { FitOptions } from "../../topics/request/options.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import type { Applied } from "../../topics/tag/tag.ts";
import type { Contents, Row } from "./report.ts";

/** With more characters than this, a browser would be slow to open a report. */
const MOST_CHARACTERS = 2 ** 28;
const CHARACTERS = { ofRow: 60, ofShare: 6 };

/** How much of the documents a report has room for. */
export function contentsOf({ model, collection }: Applied, wantsText = true): Contents | undefined {
  if (!collection) return undefined;
  const { length: documents, documents: texts } = collection;
  const ofTopics = documents * (CHARACTERS.ofRow + CHARACTERS.ofShare * model.names.length);
  if (ofTopics > MOST_CHARACTERS) return { documents, holds: "nothing", isCut: true };
  if (!texts || !wantsText) return { documents, holds: "topics" };
  const ofColumns = texts.metadata.reduce(
    (total, fields) => total + JSON.stringify(Object.values(fields ?? {})).length,
    0,
  );
  return ofTopics + texts.characters + ofColumns > MOST_CHARACTERS
    ? { documents, holds: "topics", isCut: true }
    : { documents, holds: "text", hasIds: texts.ids.some((id) => id !== undefined) };
}

/** Each document with its groups, and with its text and its other columns if it `holds` text. Only `tagged` rows have evidence. */
export function* rowsOf(
  { collection, tags }: Applied,
  by: FitOptions["by"] = [],
  holds: Contents["holds"] = "nothing",
  onProgress?: OnProgress,
  tagged?: Iterable<DocumentTopics>,
): Generator<Row> {
  if (holds === "nothing") return;
  const columns = [by].flat();
  const groupings = columns.length > 0 ? findGroupings(collection!.documents!, columns, []) : undefined;
  let document = 0;
  // The viewer has the names, which can change.
  for (const { name: _, metadata, ...row } of tagged ?? tags!.rows(onProgress)) {
    yield {
      ...row,
      ...holds === "text" &&
        { metadata, text: collection!.text(document), input: collection!.documents!.row(document) },
      groups: groupings?.map(({ groups, groupsOf }) => groupsOf(document).map((group) => groups[group].value)),
    };
    document++;
  }
}
