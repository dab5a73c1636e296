// The table for people: each input row, whole, between its topic and its shares.
import { isIdName, plainName } from "../../corpus/formats/columns.ts";
import { EXPORT_LEAD } from "../../corpus/formats/own_files.ts";
import type { InputRow, StoredType } from "../../corpus/input_rows.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import type { Accounted } from "../describe/method_text.ts";
import type { DocumentTopics, Topic } from "../result.ts";
import { ColumnSurvey, toCell, widthOf } from "./cells.ts";
import { type Column, MAX_INPUT_COLUMNS, nameCell, type Table, toTable } from "./table.ts";

const OTHER_FIELDS = "other fields";
const EVIDENCE_WIDTH = 40;
export const EXPORT_DECIMALS = 6;
const NUMBERS = { type: "number", isNumeric: true, longest: 0, characters: 0, width: 0 } as const;

/** `infer` tells no more of a topic than its name, and has no method. */
export interface ExportedResult extends Accounted {
  topics: (Pick<Topic, "id" | "name"> & Partial<Topic>)[];
}

export interface ExportSource {
  result: ExportedResult;
  length: number;
  rows: Iterable<DocumentTopics>;
  /** Absent for counts, whose rows are only their ids. */
  documents?: Documents;
}

/** No other column has its name, in any letter case. */
export interface TypedColumn
  extends Column, Pick<ColumnSurvey, "type" | "isNumeric" | "longest" | "characters" | "width"> {
  /** Where every file that has the column stores it in one way. */
  stored?: StoredType;
}

export function exportTable({ result: { topics }, length, rows, documents }: ExportSource): Table<TypedColumn> {
  const layout = new Layout();
  const cellsOf = (document: number, id: string): unknown[] => layout.place(rowOf(documents, document, id));
  const surveys: ColumnSurvey[] = [];
  // Counts have only ids, which are text whatever they hold.
  for (let document = 0; document < (documents ? length : 1); document++) {
    cellsOf(document, String(document + 1)).forEach((cell, at) =>
      (surveys[at] ??= new ColumnSurvey()).add(toCell(cell))
    );
  }

  // The input's columns choose their names first.
  const taken = new Set<string>();
  const claim = (wanted: string, fallback = wanted): string => {
    let name = taken.has(wanted.toLowerCase()) ? fallback : wanted;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${fallback} (${number})`;
    taken.add(name.toLowerCase());
    return name;
  };
  const inputs = layout.names.map((name, at): TypedColumn => {
    const { type, isNumeric, longest, characters, width } = surveys[at] ?? new ColumnSurvey();
    const isCode = type === "text" && (isIdName(name) || /(?:version|\btext)$/.test(plainName(name)));
    return {
      name: claim(name || `column ${at + 1}`),
      role: "input",
      cell: (_, input) => input[at] ?? null,
      stored: layout.types[at] ?? undefined,
      type,
      isNumeric: isNumeric && !isCode,
      longest,
      characters,
      width,
    };
  });
  const figure = (
    name: string,
    role: Column["role"],
    of: (row: DocumentTopics) => number | undefined,
  ): TypedColumn => ({
    ...NUMBERS,
    name,
    role,
    cell(row) {
      const value = of(row);
      return value === undefined ? null : Math.round(value * 10 ** EXPORT_DECIMALS) / 10 ** EXPORT_DECIMALS;
    },
  });
  const names = topics.map(({ name }) => name);
  const [longest, width] = [Math.max(...names.map(({ length }) => length)), Math.max(...names.map(widthOf))];
  const words = (name: string, width: number, cell: Column["cell"]): TypedColumn => ({
    name,
    role: "tag",
    cell,
    type: "text",
    isNumeric: false,
    longest,
    characters: 0,
    width,
  });
  const isClash = EXPORT_LEAD.some((name) => taken.has(name));
  const [topic, share, confidence, fit, others, evidence] = EXPORT_LEAD.map((name) =>
    claim(isClash ? `kedge_${name}` : name)
  );
  const columns: TypedColumn[] = [
    words(topic, width, nameCell(names)),
    figure(share, "tag", (row) => row.topics?.[row.topic ?? -1]),
    figure(confidence, "tag", (row) => row.confidence ?? undefined),
    figure(fit, "tag", (row) => row.fit),
    words(others, width, ({ tags = [] }) => tags.slice(1).map(({ topic }) => names[topic]).join("; ") || null),
    words(evidence, EVIDENCE_WIDTH, ({ tags = [] }) => tags.map(({ evidence }) => evidence).join(" | ") || null),
    ...inputs,
    ...names.map((name, id) => figure(claim(name, `${name} (topic ${id})`), "share", (row) => row.topics?.[id])),
  ];
  return toTable(columns, rows, (document, { id }) => cellsOf(document, id));
}

/** The input's own row; or for a document that had none, its id, its text and its metadata. */
function rowOf(documents: Documents | undefined, document: number, position: string): InputRow {
  if (!documents) return { names: ["id"], cells: [position] };
  const metadata = documents.metadata[document] ?? {};
  return documents.row(document) ?? {
    names: ["id", "text", ...Object.keys(metadata)],
    cells: [documents.id(document), documents.text(document), ...Object.values(metadata)],
  };
}

/** Gives the columns of all files their places, by name, in the order in which they first appear. */
class Layout {
  readonly names: string[] = [];
  /** By place. Null where the files have no type for it, or differ. */
  readonly types: (StoredType | null)[] = [];
  #lastTypes: InputRow["types"];
  /** For each name: the places of its first use in a header, its second, and so on. */
  readonly #places = new Map<string, number[]>();
  #last: { names: readonly string[]; places: number[] } = { names: [], places: [] };

  place({ names, cells, types }: InputRow): unknown[] {
    const last = this.#last.names;
    if (names !== last && (names.length !== last.length || names.some((name, at) => name !== last[at]))) {
      this.#last = { names, places: this.#placesOf(names) };
    }
    if (types !== this.#lastTypes || last !== this.#last.names) {
      this.#last.places.forEach((place, at) => this.#noteType(place, types?.[at]));
      this.#lastTypes = types;
    }
    const placed: unknown[] = [];
    const others: [string, unknown][] = [];
    this.#last.places.forEach((place, at) => {
      if (place < MAX_INPUT_COLUMNS) placed[place] = cells[at];
      else others.push([names[at], cells[at]]);
    });
    if (others.length > 0) placed[MAX_INPUT_COLUMNS] = toCell(Object.fromEntries(others));
    return placed;
  }

  #noteType(place: number, type?: StoredType): void {
    const known = this.types[place];
    const isSame = known === undefined || JSON.stringify(known?.tree) === JSON.stringify(type?.tree);
    this.types[place] = isSame && place < MAX_INPUT_COLUMNS ? known ?? type ?? null : null;
  }

  #placesOf(names: readonly string[]): number[] {
    const uses = new Map<string, number>();
    return names.map((name) => {
      const [places, use] = [this.#places.get(name) ?? [], uses.get(name) ?? 0];
      uses.set(name, use + 1);
      if (use < places.length) return places[use];
      if (this.names.length < MAX_INPUT_COLUMNS) {
        this.#places.set(name, [...places, this.names.length]);
        return this.names.push(name) - 1;
      }
      this.names[MAX_INPUT_COLUMNS] = OTHER_FIELDS;
      return MAX_INPUT_COLUMNS;
    });
  }
}
