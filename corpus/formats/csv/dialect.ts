import type { ReadOptions } from "../parser.ts";
import { isBlank, isNamingRow, isPlainHeader, mostCommon, TITLE_ROWS } from "./header.ts";
import { type Dialect, NEVER, parseRows, type Row } from "./rows.ts";

/** The rarer in text, the earlier: a tie goes to the first. */
const DELIMITERS = ["\t", ";", "|", ","];
const ROWS = 100;
/** If no delimiter gives this share of the rows one width, they may be a single column. */
const REGULAR = 0.6;

export interface Trial extends Dialect {
  /** The first rows that are not blank. */
  rows: Row[];
  /** The share of the rows that have the usual number of cells, which is at least two. */
  regularity: number;
}

/**
 * The delimiter and the quote that give the first rows one width. Papa Parse has a guess of its own, but that is thrown
 * by a title, by single quotes, and by commas in a single column of text.
 */
export function chooseDialect(start: string, isWhole: boolean, options: ReadOptions): Trial {
  const given = options.delimiter?.replace(/^(?:\\t|tab)$/i, "\t");
  const quotes = options.quote === undefined ? ['"', "'"] : [options.quote === "none" ? "" : options.quote];
  const best = quotes.map((quote) =>
    (given ? [given] : DELIMITERS)
      .flatMap((delimiter) =>
        !given && start.includes(`${delimiter} ${quote}`) && quote ? [`${delimiter} `, delimiter] : [delimiter]
      )
      .map((delimiter) => attempt(start, isWhole, { delimiter, quote }))
      .reduce((best, trial) => trial.regularity > best.regularity ? trial : best)
  );
  const { delimiter, quote, rows, regularity } = best[1] && usesSingleQuotes(best[0], best[1]) ? best[1] : best[0];
  const isSingle = !given && isSingleColumn(rows, regularity, options);
  return isSingle ? attempt(start, isWhole, { delimiter: NEVER, quote }) : { delimiter, quote, rows, regularity };
}

function attempt(start: string, isWhole: boolean, dialect: Dialect): Trial {
  const rows: Row[] = [];
  parseRows(start, dialect, (row, end) => {
    const isCut = !isWhole && end === start.length && rows.length > 0;
    if (!isCut && !isBlank(row.cells)) rows.push(row);
    return rows.length < ROWS;
  });
  const widths = rows.filter(({ cells, flaw }) => cells.length > 1 && !flaw).map(({ cells }) => cells.length);
  const usual = mostCommon(widths);
  return { ...dialect, rows, regularity: widths.filter((width) => width === usual).length / (rows.length || 1) };
}

/** Apostrophes are common in text, so single quotes must explain the file better, or wrap a cell in most rows. */
function usesSingleQuotes(double: Trial, single: Trial): boolean {
  if (single.rows.some(({ flaw }) => flaw) || single.regularity < double.regularity) return false;
  const wrapped = double.rows.filter(({ cells }) => cells.some((cell) => /^'[^]*'$/.test(cell))).length;
  const startsAny = double.rows.some(({ cells }) => cells.some((cell) => cell.startsWith("'")));
  return 2 * wrapped >= double.rows.length || (startsAny && single.regularity > double.regularity);
}

function isSingleColumn(rows: Row[], regularity: number, options: ReadOptions): boolean {
  const top = rows.slice(0, TITLE_ROWS).map(({ cells }) => cells);
  if (top.length === 0) return true;
  if (top.some((cells) => isPlainHeader(cells, options))) return false;
  if (top[0].length === 1 && isNamingRow(top[0], options)) return true;
  return regularity < REGULAR && (top[0].length === 1 || options.noHeader === true);
}
