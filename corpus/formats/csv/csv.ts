import { describe, errorAt, type KedgeError } from "../../../core/errors.ts";
import { type Parser, type Reading, START_LENGTH } from "../reading.ts";
import type { Table } from "../table/rows.ts";
import { openTable } from "../table/table.ts";
import { chooseDialect } from "./dialect.ts";
import { type CsvRow, CsvRows, type Dialect, NEVER } from "./rows.ts";
import { StrayQuotes } from "./stray_quotes.ts";

/** A line by which Excel is told the delimiter. */
const SEPARATOR_LINE = /^"?sep=([^\n"])"?\n/i;

/** CSV and TSV. */
export function csvParser(reading: Reading): Parser {
  const { name, options } = reading;
  let start = "";
  let begun: { splitter: CsvRows; table: Table; delimiter: string; strays?: StrayQuotes } | undefined;

  function begin(isWhole: boolean): NonNullable<typeof begun> {
    const [line = "", stated] = SEPARATOR_LINE.exec(start) ?? [];
    const text = start.slice(line.length);
    const dialect = chooseDialect(text.slice(0, START_LENGTH), isWhole, {
      ...options,
      delimiter: options.delimiter ?? stated,
    });
    const delimiter = dialect.delimiter === NEVER ? "" : dialect.delimiter;
    const table = openTable(reading, { dialect: { delimiter, description: describeDialect(dialect) } });
    const strays = options.quote === undefined ? new StrayQuotes(name, dialect) : undefined;
    const splitter = new CsvRows(reading, dialect, line ? 2 : 1, (row) => {
      if (row.flaw) throw quoteError(name, row, dialect);
      strays?.check(row);
      table.add(row);
    });
    splitter.push(text);
    return { splitter, table, delimiter, strays };
  }

  return {
    push(text) {
      if (begun) begun.splitter.push(text);
      else if ((start += text).length >= START_LENGTH) begun = begin(false);
    },
    pause() {
      if (!begun && /\n[^]*\S[^]*\n/.test(start)) begun = begin(start.endsWith("\n"));
      begun?.splitter.pause();
      begun?.table.pause?.();
    },
    end() {
      const { splitter, table, delimiter, strays } = begun ?? begin(true);
      splitter.end();
      strays?.end();
      return { ...table.end(), ...delimiter && { delimiter } };
    },
  };
}

function describeDialect({ delimiter, quote }: Dialect): string {
  const splitting = delimiter === NEVER ? "no delimiter" : `\`delimiter\` ${describe(delimiter)}`;
  return `${splitting} and \`quote\` ${quote === '"' ? `'"'` : quote ? describe(quote) : "none"}`;
}

function quoteError(name: string, { line, flaw }: CsvRow, { quote }: Dialect): KedgeError {
  const found = flaw === "unclosed" ? `a ${quote} that is never closed` : `text after a cell's closing ${quote}`;
  const wanted = `wanted each ${quote} inside a quoted cell doubled. If the file quotes nothing, set \`quote\` to none`;
  return errorAt(
    "invalid-csv",
    name,
    line,
    `found ${found}; ${flaw === "unclosed" ? "is the file cut off? Else " : ""}${wanted}`,
  );
}
