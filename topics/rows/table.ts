// The one table of rows. It is made from the tags, and a writer only encodes its cells.
import type { Metadata } from "../../corpus/corpus.ts";
import type { DocumentTopics } from "../result.ts";

/** Records can each have fields of their own, and a column for every one would make the file quadratic. */
export const MAX_INPUT_COLUMNS = 1000;

export interface Column {
  name: string;
  /** `share` is for the share of each topic. Those columns stand side by side. */
  role: "tag" | "input" | "share";
  /** An input's cell is as its reader gave it, and `toCell` makes a plain one of it. */
  cell(row: DocumentTopics, input: unknown[]): unknown;
}

export interface Table<Kind extends Column = Column> {
  columns: Kind[];
  /** It can be gone over once. */
  rows: Iterable<unknown[]>;
}

export function toTable<Kind extends Column>(
  columns: Kind[],
  tagged: Iterable<DocumentTopics>,
  inputOf: (document: number, row: DocumentTopics) => unknown[] = () => [],
): Table<Kind> {
  function* rows(): Generator<unknown[]> {
    let document = 0;
    for (const row of tagged) {
      const input = inputOf(document++, row);
      yield columns.map(({ cell }) => cell(row, input));
    }
  }
  return { columns, rows: rows() };
}

/** The names are given, since a person may have changed them since the rows were tagged. */
export function nameCell(names: readonly string[]): Column["cell"] {
  return ({ topic }) => topic === null ? null : names[topic];
}

/** The columns of metadata that some documents have. Undefined where they are too many. */
export function metadataKeys(allMetadata: Iterable<Metadata | undefined> = []): string[] | undefined {
  const found = new Set<string>();
  for (const metadata of allMetadata) for (const key in metadata) found.add(key);
  return found.size > MAX_INPUT_COLUMNS ? undefined : [...found];
}

/** The columns for programs. Without `keys`, all the metadata is one column. `brief` has only the id and the tags. */
export function programColumns(names: readonly string[], keys: string[] | "brief" | undefined): Column[] {
  const tag = (name: string, cell: Column["cell"]): Column => ({ name, role: "tag", cell });
  const id = tag("id", (row) => row.id);
  const tags = [
    tag("topic", (row) => row.topic),
    tag("name", nameCell(names)),
    tag("confidence", (row) => row.confidence),
    tag("fit", (row) => row.fit),
  ];
  if (keys === "brief") return [id, ...tags];
  const shares = names.map((_, id): Column => ({
    name: `topic_${id}`,
    role: "share",
    cell: (row) => row.topics?.[id],
  }));
  const skipped = tag("skipped", (row) => row.skipped);
  const taken = new Set([id, ...shares, skipped].map(({ name }) => name));
  const inputs = keys?.map((key): Column => ({
    name: taken.has(key) ? `metadata.${key}` : key,
    role: "input",
    cell: ({ metadata = {} }) => Object.hasOwn(metadata, key) ? metadata[key] : null,
  })) ?? [{ name: "metadata", role: "input", cell: ({ metadata = {} }) => metadata }];
  for (const column of tags) while (keys?.includes(column.name)) column.name = `kedge_${column.name}`;
  return [id, ...shares, ...tags, skipped, ...inputs];
}
