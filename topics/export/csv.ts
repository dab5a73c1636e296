// CSV that a spreadsheet opens with every cell as it was.
import { type Cell, cellText, isPlainNumber } from "./cells.ts";
import type { Table } from "./table.ts";

/** Without it, Excel reads the file in the system's old code page. */
const BYTE_ORDER_MARK = "\ufeff";
const FORMULA_START = /^\s*[=+\-@＝＋－＠]/;
/** What a spreadsheet would turn into a number, a truth value or a date in this year. */
const CONVERTED = /^(?:[\s$€£(]*[\d.,][\d\s.,/:-]*(?:e[+-]?\d+)?[\s%)€]*|true|false)$/i;
/** A day or a month with no year, such as Mar-1 or the gene SEPT2, and a time of day in words. */
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?";
const PART_OF_DATE = new RegExp(`^\\s*(?:${MONTH}[ /-]?\\d{1,4}|\\d{1,2}[ ./-]*${MONTH}|[\\d:]+ ?[ap]m)\\s*$`, "i");
/** A whole date loses nothing by being read as one. */
const WHOLE_DATE = /^(?:\d{4}([-/])\d\d?\1\d\d?|\d\d?([./])\d\d?\2\d{4}|\d\d?\/\d\d?\/\d\d)(?: [\d:]+)?$/;
/** Excel's limits, on a string in a formula and on the whole. */
const MOST = { literal: 255, formula: 8192 };
const LITERAL = new RegExp(`[\\r\\n]|[^\\r\\n]{1,${Math.floor(MOST.literal / 2)}}`, "gu");

export function* writeCsv({ columns, rows }: Table): Generator<string> {
  yield `${BYTE_ORDER_MARK}${columns.map(({ name }) => quoted(keptAsText(name))).join(",")}\r\n`;
  const spell = (cell: Cell, at: number): string => {
    const text = cellText(cell);
    return columns[at].isNumeric || cell instanceof Date || typeof cell === "boolean" ? text : quoted(keptAsText(text));
  };
  for (const { cells } of rows) yield `${cells.map(spell).join(",")}\r\n`;
}

/**
 * Quotes do not stop a spreadsheet from running =1+1 or rounding a long id, and a leading apostrophe shows in the cell.
 * A formula that is only a string, ="=1+1", gives the text itself.
 */
function keptAsText(text: string): string {
  const isConverted = text.length < 400 && (CONVERTED.test(text) || PART_OF_DATE.test(text)) && !WHOLE_DATE.test(text);
  const isWhole = isPlainNumber(text) && !text.includes(".");
  if (isWhole || !(isConverted || FORMULA_START.test(text))) return text;
  const parts = text.match(LITERAL)!.map((part) =>
    /^[\r\n]/.test(part) ? `CHAR(${part.charCodeAt(0)})` : `"${part.replaceAll('"', '""')}"`
  );
  const formula = `=${parts.join("&")}`;
  return formula.length <= MOST.formula ? formula : `'${text}`;
}

/** A cell with a semicolon or a tab is quoted too, or a spreadsheet that splits on those would find a formula in it. */
function quoted(text: string): string {
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
