// A row of the input is put together again from its document, so keeping it costs only the cells that reading changed.
import type { Metadata } from "./corpus.ts";
import { DAY_MS } from "./metadata/calendar.ts";
import { detach } from "./text/folding.ts";

/** What stands between the cells of several text columns. No phrase spans it. */
export const TEXT_JOINT = "\n. ";

/** A Parquet column's type. */
export interface StoredType {
  /** hyparquet's `SchemaTree`, which the library's published types may not name. */
  tree: object;
  /** Whether its cells are timestamps, as text in ISO 8601. */
  isMoment: boolean;
  /** What the file's writer noted of its columns, such as their time zones, and this one's place among them. */
  notes: Record<string, string | undefined>;
  at: number;
}

/** A cell that is no text. Only an export has it. */
export class Bytes extends Uint8Array {
  toJSON(): null {
    return null;
  }
}

/** A row as its file has it. */
export interface InputRow {
  names: readonly string[];
  cells: readonly unknown[];
  types?: readonly (StoredType | undefined)[];
}

/** What is kept of a row. */
export interface Kept {
  id?: string;
  text?: string;
  metadata?: Metadata;
}

/** Where a column's cells go: to the id, to a part of the text, or under a key of the metadata, perhaps in a list. */
export type Place = { id: true } | { part: number } | { key: string; item?: number };

/** A cell as text. A date has no zone, and no time if that is midnight. */
export function spellCell(cell: unknown): string {
  if (typeof cell === "string") return cell;
  if (cell instanceof Date) return spellDate(cell);
  return typeof cell === "object" && cell !== null ? JSON.stringify(cell) : String(cell ?? "");
}

/** As `toISOString`, which is much slower. */
function spellDate(date: Date): string {
  const two = (part: number): string => part < 10 ? `0${part}` : String(part);
  const year = date.getUTCFullYear();
  if (!(year >= 1000 && year <= 9999) || date.getUTCMilliseconds() > 0) return date.toJSON()?.slice(0, -1) ?? "";
  const parts = [year, "-", two(date.getUTCMonth() + 1), "-", two(date.getUTCDate())];
  if (date.getTime() % DAY_MS === 0) return parts.join("");
  return [...parts, "T", two(date.getUTCHours()), ":", two(date.getUTCMinutes()), ":", two(date.getUTCSeconds())].join(
    "",
  );
}

/** The way back from `spellCell`, for cells like this one. */
function reviverFor(cell: unknown): (text: string) => unknown {
  if (cell instanceof Date) return (text) => new Date(text.includes("T") ? `${text}Z` : text);
  return typeof cell === "number" ? Number : typeof cell === "boolean" ? (text) => text === "true" : String;
}

/** The columns of one table or one list of records. */
export class RowLayout {
  readonly names: string[] = [];
  readonly types: InputRow["types"];
  readonly #places: Place[] = [];
  /** By each column's first cell that holds anything. */
  readonly #revivers: ((text: string) => unknown)[] = [];
  readonly #empty: "" | null;
  #parts = 0;

  /** `empty` is what the format has in an empty cell. */
  constructor(empty: "" | null, types?: InputRow["types"]) {
    this.types = types;
    this.#empty = empty;
  }

  addColumn(name: string, place: Place): void {
    this.names.push(name);
    this.#places.push(place);
    if ("part" in place) this.#parts++;
  }

  /** Those of a row's cells that `rebuild` would get wrong, by their columns. */
  changedCells(cells: readonly unknown[], kept: Kept): Map<number, unknown> | undefined {
    let changed: Map<number, unknown> | undefined;
    const parts = this.#partsOf(kept);
    for (let column = 0; column < Math.min(cells.length, this.#places.length); column++) {
      const cell = cells[column] ?? this.#empty;
      if (cell !== this.#empty) this.#revivers[column] ??= reviverFor(cell);
      const rebuilt = this.#cell(column, kept, parts);
      if (Object.is(rebuilt, cell) || (rebuilt instanceof Date && cell instanceof Date && +rebuilt === +cell)) continue;
      (changed ??= new Map()).set(column, typeof cell === "string" ? detach(cell) : cell);
    }
    return changed;
  }

  rebuild(kept: Kept, changed?: Map<number, unknown>): unknown[] {
    const parts = this.#partsOf(kept);
    return this.#places.map((_, column) =>
      changed?.has(column) ? changed.get(column) : this.#cell(column, kept, parts)
    );
  }

  #partsOf({ text = "" }: Kept): string[] {
    return this.#parts > 1 ? text.split(TEXT_JOINT) : [text];
  }

  #cell(column: number, { id, metadata = {} }: Kept, parts: string[]): unknown {
    const place = this.#places[column];
    const isField = "key" in place && Object.hasOwn(metadata, place.key);
    const own = isField
      ? (place.item === undefined ? metadata[place.key] : (metadata[place.key] as unknown[])[place.item])
      : undefined;
    const value = isField ? own : "part" in place ? parts[place.part] : "id" in place ? id : undefined;
    if (value === undefined || value === "") return this.#empty;
    return typeof value === "string" ? this.#revivers[column]?.(value) ?? value : value;
  }
}
