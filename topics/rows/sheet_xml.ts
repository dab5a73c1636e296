// A sheet's rows, as ECMA-376 part 1 has them.
import { type Cell, cellText, widthOf } from "./cells.ts";

/** With this many decimals. */
export const decimalFormat = (decimals: number): string => decimals > 0 ? `0.${"0".repeat(decimals)}` : "0";
export const FORMATS = { percent: "0%", finePercent: "0.0%", difference: "+0.0#%;-0.0#%" };
const [DAY, TIME] = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"];
/** With it, a text stays text when someone edits it. Old versions of Excel show a longer one as ####. */
const TEXT = { format: "@", longest: 255 };

const TOP = { alignVertical: "top" } as const;
/** Every style that a cell can have. Most go by their format. */
export const STYLES: Readonly<Record<string, object>> = {
  header: { fontWeight: "bold", backgroundColor: "#E9ECEF", wrap: true, alignVertical: "center" },
  wrapped: { wrap: true, ...TOP },
  plain: TOP,
  ...Object.fromEntries(
    [TEXT.format, DAY, TIME, ...Object.values(FORMATS), ...Array.from({ length: 16 }, (_, at) => decimalFormat(at))]
      .map((format) => [format, { format, ...TOP }]),
  ),
};

export interface SheetColumn {
  name: string;
  /** In characters. */
  width: number;
  /** For its numbers: one of `FORMATS`, or a `decimalFormat`. */
  format?: string;
  wraps?: boolean;
  /** The range of cells with what a person may pick for it. Other values can still be typed. */
  choices?: string;
}

/** A number can have a format of its own. */
export type SheetCell = Cell | { value: number; format: string };

export interface Sheet {
  name: string;
  columns: SheetColumn[];
  rows: Iterable<SheetCell[]>;
  isHidden?: boolean;
}

/** In points. Not every program fits a row to its wrapped text when it opens a file. */
const LINE = { height: 15, most: 8 };
/** Days are counted from the last of 1899. Excel shows none before March 1900 rightly, since it has a 29 February then. */
const DATES = { zero: Date.UTC(1899, 11, 30), first: Date.UTC(1900, 2, 1), end: Date.UTC(10_000, 0, 1), dayMs: 864e5 };

/** What XML would misread, and a text that looks like the escape that follows. */
const UNWRITABLE = /[&<>\r]|(?![\t\n\x7f-\x9f])[\p{Cc}\p{Cs}\ufffe\uffff]|_(?=x(?:[\da-f]{4}|[\da-f]{1,3}_))/giu;
const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;" };

/** What XML cannot hold at all gets the workbook's own escape, such as _x001B_. */
function escape(character: string): string {
  return ENTITIES[character] ?? `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
}

function columnLetters(number: number): string {
  return number === 0 ? "" : columnLetters(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + (number - 1) % 26);
}

/** A cell's style, its type and its content. */
function spell(cell: NonNullable<SheetCell>, { format = "plain", wraps }: SheetColumn): [string, string, string] {
  if (typeof cell === "number") return [format, "n", `<v>${cell}</v>`];
  if (typeof cell === "boolean") return ["plain", "b", `<v>${Number(cell)}</v>`];
  if (typeof cell === "object" && "format" in cell) return [cell.format, "n", `<v>${cell.value}</v>`];
  if (cell instanceof Date && cell.getTime() >= DATES.first && cell.getTime() < DATES.end) {
    const days = (cell.getTime() - DATES.zero) / DATES.dayMs;
    return [Number.isInteger(days) ? DAY : TIME, "n", `<v>${days}</v>`];
  }
  const text = cellText(cell);
  const style = wraps ? "wrapped" : text.length <= TEXT.longest ? TEXT.format : "plain";
  return [style, "inlineStr", `<is><t xml:space="preserve">${text.replace(UNWRITABLE, escape)}</t></is>`];
}

/** The header, the rows, and the filter over them. `styles` has the number of each of `STYLES`. */
export function* sheetData({ columns, rows }: Sheet, styles: ReadonlyMap<string, string>): Generator<string> {
  const letters = columns.map((_, at) => columnLetters(at + 1));
  let row = 0;
  const spellRow = (cells: SheetCell[]): string => {
    const isHeader = ++row === 1;
    let [xml, lines] = ["", 1];
    cells.forEach((cell, at) => {
      if (cell === null || cell === "") return;
      const [style, type, content] = spell(cell, columns[at]);
      xml += `<c r="${letters[at]}${row}" s="${styles.get(isHeader ? "header" : style)}" t="${type}">${content}</c>`;
      if (isHeader || style === "wrapped") {
        lines = Math.max(lines, Math.ceil(widthOf(String(cell)) / (columns[at].width - 2)));
      }
    });
    const height = lines > 1 ? ` ht="${LINE.height * Math.min(lines, LINE.most)}" customHeight="1"` : "";
    return `<row r="${row}"${height}>${xml}</row>`;
  };
  yield `<sheetData>${spellRow(columns.map(({ name }) => name))}`;
  for (const cells of rows) yield spellRow(cells);
  yield `</sheetData><autoFilter ref="A1:${letters.at(-1)}${row}"/>`;
  const at = columns.findIndex(({ choices }) => choices);
  if (at < 0 || row < 2) return;
  yield `<dataValidations count="1"><dataValidation type="list" allowBlank="1" sqref="${letters[at]}2:${
    letters[at]
  }${row}">`;
  yield `<formula1>${columns[at].choices}</formula1></dataValidation></dataValidations>`;
}
