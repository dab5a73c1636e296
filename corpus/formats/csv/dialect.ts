import { isTagHeader, plainName } from "../columns.ts";
import type { FormatOptions } from "../options.ts";
import { isBlank, isNamingRow, isPlainHeader, mostCommon, TITLE_ROWS } from "../table/header.ts";
import { type CsvRow, type Dialect, NEVER, parseRows } from "./rows.ts";

/** The rarer in text, the earlier: a tie goes to the first, unless RFC 4180 settles it. */
const DELIMITERS = ["\t", ";", "|", ","];
const ROWS = 100;
/** If no delimiter gives this share of the rows one width, they may be a single column. */
const REGULAR = 0.6;

export interface Trial extends Dialect {
  /** The first rows that are not blank. */
  rows: CsvRow[];
  /** The share of the rows that have the usual number of cells, which is at least two. */
  regularity: number;
}

/**
 * RFC 4180's dialect where the first rows follow it, and else the delimiter and the quote that give them one width. Papa
 * Parse has a guess of its own, but that is thrown by a title, by single quotes, and by commas in a single column.
 */
export function chooseDialect(start: string, isWhole: boolean, options: FormatOptions): Trial {
  const given = options.delimiter?.replace(/^(?:\\t|tab)$/i, "\t");
  const run = (delimiter: string, quote: string): Trial => attempt(start, isWhole, { delimiter, quote });
  const bestWith = (quote: string): Trial =>
    (given ? [given] : DELIMITERS)
      .flatMap((delimiter) =>
        !given && quote && start.includes(`${delimiter} ${quote}`) ? [`${delimiter} `, delimiter] : [delimiter]
      )
      .map((delimiter) => run(delimiter, quote))
      .reduce((best, trial) => trial.regularity > best.regularity ? trial : best);
  const isSingle = (trial: Trial): boolean => !given && isSingleColumn(trial, options);
  const settle = (trial: Trial): Trial => isSingle(trial) ? run(NEVER, trial.quote) : trial;

  if (options.quote !== undefined) return settle(bestWith(options.quote === "none" ? "" : options.quote));
  const double = bestWith('"');
  if (hasSingleQuotedHeader(double, options)) return settle(bestWith("'"));
  const bare = (given ?? "\t") === "\t" && start.includes("\t") ? run("\t", "") : undefined;
  if (bare && isUnquoted(bare, run("\t", '"'))) return bare;
  if (!given) {
    const standard = run(",", '"');
    const isValid = isUniform(standard);
    if (isValid && standard.regularity === 1 && !outranks(double, standard, options)) return standard;
    if (isValid && isSingle(double)) return run(NEVER, '"');
  }
  const single = !isUniform(double) && start.includes("'") ? bestWith("'") : double;
  const fitsBetter = single.regularity > Math.max(double.regularity, REGULAR) && !single.rows.some(({ flaw }) => flaw);
  const best = fitsBetter ? single : double;
  return isSingle(best) ? run(NEVER, '"') : best;
}

function attempt(start: string, isWhole: boolean, dialect: Dialect): Trial {
  const rows: CsvRow[] = [];
  parseRows(start, dialect, (row, end) => {
    const isCut = !isWhole && end === start.length && rows.length > 0;
    if (!isCut && !isBlank(row.cells)) rows.push(row);
    return rows.length < ROWS;
  });
  // Some programs end every row but the header with a delimiter.
  const widthOf = ({ cells }: CsvRow): number =>
    cells.length - Number(cells.length > 2 && cells.length === rows[0].cells.length + 1 && cells.at(-1) === "");
  const widths = rows.filter(({ cells, flaw }) => cells.length > 1 && !flaw).map(widthOf);
  const usual = mostCommon(widths);
  return { ...dialect, rows, regularity: widths.filter((width) => width === usual).length / (rows.length || 1) };
}

/** Whether all rows have one width, even if that is a single cell, and no fault in their quotes. */
function isUniform({ rows }: Trial): boolean {
  return rows.every(({ cells, flaw }) => !flaw && cells.length === rows[0].cells.length);
}

/** Whether a dialect that fits the rows as well as RFC 4180's has more to show for itself. */
function outranks(other: Trial, standard: Trial, options: FormatOptions): boolean {
  const hasHeader = ({ rows }: Trial): boolean => isPlainHeader(rows[0].cells, options);
  if (other.delimiter === ",") return false;
  // The RFC allows neither tabs, nor quotes in a cell that does not start with one.
  if (other.delimiter === ", ") {
    return other.regularity === 1 && standard.rows.some(({ cells }) => cells.some((cell) => /^ ".*"$/s.test(cell)));
  }
  return other.delimiter === "\t" || (hasHeader(other) && !hasHeader(standard));
}

function hasSingleQuotedHeader({ rows }: Trial, options: FormatOptions): boolean {
  const isQuoted = (cells: string[]): boolean => cells.every((cell) => /^\s*'[^']*'$/.test(cell));
  return !options.noHeader && rows.length > 0 && isQuoted(rows[0].cells) && isNamingRow(rows[0].cells, options);
}

/** Tab-separated values, as IANA defines them, quote nothing. Spreadsheets do quote, and never wrongly. */
function isUnquoted(bare: Trial, quoted: Trial): boolean {
  return bare.regularity === 1 && (isTagHeader(bare.rows[0].cells) || quoted.rows.some(({ flaw }) => flaw === "stray"));
}

function isSingleColumn({ rows, regularity }: Trial, options: FormatOptions): boolean {
  const top = rows.slice(0, TITLE_ROWS).map(({ cells }) => cells);
  if (top.length === 0) return true;
  const isNamed = top[0].length === 1 && isNamingRow(top[0], options);
  if (isNamed && plainName(top[0][0]) === plainName(options.textColumn ?? "text")) return true;
  if (top.some((cells) => isPlainHeader(cells, options))) return false;
  return isNamed || (regularity < REGULAR && (top[0].length === 1 || options.noHeader === true));
}
