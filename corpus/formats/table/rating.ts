import { isTextName, PROSE_WORDS, wordiness } from "../columns.ts";
import type { Reading } from "../reading.ts";
import { hasAskedName, isNamingRow, resemblesData, usedWidth } from "./header.ts";
import type { Row } from "./rows.ts";
import { headerIn } from "./table.ts";

/** What the first rows of a grid say of it, where it is one of several things in a file. */
export interface Rating {
  names: string[];
  /** A header with a column that the user has `asked` for, one of `text`, a `plain` one, or `none`. */
  header: "asked" | "text" | "plain" | "none";
  /** Below the header. */
  rows: number;
  /** In its wordiest column of prose. */
  words: number;
}

/** For rows that are not blank. */
export function rateGrid(rows: Row[], reading: Reading): Rating {
  const header = headerIn(rows, reading);
  const names = header.cells.slice(0, usedWidth(header.cells)).map((cell) => cell.trim());
  const body = rows.filter(({ line }) => line > header.line).map(({ cells }) => cells);
  const isNaming = isNamingRow(names, reading.options);
  const isOfText = isNaming && names.some(isTextName);
  const columns = Array.from({ length: Math.max(0, ...body.map(usedWidth)) }, (_, column) => wordiness(body, column));
  const words = columns.reduce(
    (most, { overAll, whereFilled }) => whereFilled >= PROSE_WORDS ? Math.max(most, overAll) : most,
    0,
  );
  return {
    names,
    header: hasAskedName(names, reading.options)
      ? "asked"
      : isOfText
      ? "text"
      : isNaming || !resemblesData(names, body)
      ? "plain"
      : "none",
    rows: body.length,
    words: words * body.length,
  };
}
