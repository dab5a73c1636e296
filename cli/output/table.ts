import { widthOf } from "./terminal_text.ts";

/** Pads each column to its widest cell. `sides` has an l or an r for each, and its last goes for the rest. */
export function align(rows: string[][], sides: string): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((cells) => widthOf(cells[column] ?? ""))));
  return rows.map((cells) =>
    cells.map((cell, column) => {
      const padding = " ".repeat(widths[column] - widthOf(cell));
      return (sides[column] ?? sides.at(-1)) === "r" ? padding + cell : cell + padding;
    }).join("  ").trimEnd()
  );
}
