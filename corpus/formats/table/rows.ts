import { type ErrorCode, KedgeError } from "../../../core/errors.ts";
import type { StoredType } from "../../input_rows.ts";
import type { Content } from "../reading.ts";

export interface Row {
  cells: string[];
  /** Where it starts, from 1. */
  line: number;
  /** The same cells as numbers, dates and so on, where the format has types. */
  typed?: unknown[];
  /** Whether a merged cell starts in it. */
  hasMerge?: boolean;
}

/** Takes rows in order. */
export interface Table {
  add(row: Row): void;
  /** No more rows have come for a while, so those so far must show what the table is. */
  pause?(): void;
  end(): Content;
}

/** What a format knows about its table. */
export interface TableTraits {
  /** For a table in a text file. In any other, every cell has its place, and no row is too short or too long. */
  dialect?: {
    /** Empty for a single column. */
    delimiter: string;
    /** As in "It was read with …". */
    description: string;
  };
  /** The header, where the format keeps it apart from the rows. */
  names?: string[];
  /** From this column on come the fields inside the others. They can be the text, and are no metadata. */
  firstNested?: number;
  /** By column, where the format has a schema. */
  types?: (StoredType | undefined)[];
  /** More columns, each with one value for all rows. */
  fields?: [name: string, value: string][];
}

/** "line 3" or "row 3". */
export function placeOf(line: number, { dialect }: TableTraits): string {
  return `${dialect ? "line" : "row"} ${line}`;
}

export function rowError(
  code: ErrorCode,
  name: string,
  line: number,
  traits: TableTraits,
  problem: string,
): KedgeError {
  return new KedgeError(code, `${name}, ${placeOf(line, traits)}: ${problem}`);
}
