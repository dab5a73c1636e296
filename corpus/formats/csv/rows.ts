import Papa from "papaparse";
import { errorAt } from "../../../core/errors.ts";
import { countLines } from "../../bytes/decoding.ts";
import type { Reading } from "../reading.ts";
import type { Row } from "../table/rows.ts";

export interface Dialect {
  delimiter: string;
  /** Empty where nothing is quoted. */
  quote: string;
}

/** An empty line has no cells. */
export interface CsvRow extends Row {
  /** What is wrong with its quotes. */
  flaw?: "unclosed" | "stray";
  /** Whether a cell has a line break. */
  isTall: boolean;
}

/** Text never holds this, so as a delimiter or a quote it stands for none. */
export const NEVER = "\0";

interface Step {
  data: string[];
  errors: { code: string }[];
  meta: { cursor: number };
}

/** Hands over each row of `text`, and where it ends, until `onRow` returns false. */
export function parseRows(
  text: string,
  { delimiter, quote }: Dialect,
  onRow: (row: CsvRow, end: number) => boolean,
): void {
  let start = 0;
  let line = 1;
  Papa.parse(text, {
    delimiter,
    quoteChar: quote || NEVER,
    newline: "\n",
    // The fast mode splits the whole text before it gives a row.
    fastMode: false,
    step({ data: cells, errors, meta: { cursor } }: Step, parser: { abort(): void }) {
      const flaw = errors.length === 0 ? undefined : errors[0].code === "MissingQuotes" ? "unclosed" : "stray";
      const breaks = countLines(text, start, cursor);
      const isTall = breaks > Number(text[cursor - 1] === "\n");
      if (!onRow({ cells: text[start] === "\n" ? [] : cells, line, flaw, isTall }, cursor)) return parser.abort();
      line += breaks;
      start = cursor;
    },
  });
}

/** Splits pieces of text into rows. */
export class CsvRows {
  readonly #name: string;
  readonly #longest: number;
  readonly #dialect: Dialect;
  readonly #onRow: (row: CsvRow) => void;
  #line: number;
  #held = "";
  /** An unfinished row is parsed again only once it has doubled, which keeps the time linear. */
  #nextTry = 0;

  constructor(
    { name, limits }: Pick<Reading, "name" | "limits">,
    dialect: Dialect,
    firstLine: number,
    onRow: (row: CsvRow) => void,
  ) {
    this.#name = name;
    this.#longest = limits.lineLength;
    this.#dialect = dialect;
    this.#line = firstLine;
    this.#onRow = onRow;
  }

  push(text: string): void {
    this.#held += text;
    if (this.#held.length >= this.#nextTry) this.#parse(false);
    if (this.#held.length <= this.#longest) return;
    const problem = `found a row of more than the limit of ${this.#longest} characters; is a quote left open?`;
    throw errorAt("too-large", this.#name, this.#line, problem);
  }

  pause(): void {
    this.#parse(false);
  }

  end(): void {
    this.#parse(true);
  }

  #parse(isLast: boolean): void {
    const text = this.#held;
    const linesBefore = this.#line - 1;
    let done = 0;
    parseRows(text, this.#dialect, (row, end) => {
      this.#line = row.line += linesBefore;
      // The row that reaches the end may go on in the next piece. At the very end, it may be nothing at all.
      const isEnded = isLast || (text.endsWith("\n") && !row.flaw);
      if (end === text.length && (!isEnded || done === end)) return false;
      this.#onRow(row);
      done = end;
      return true;
    });
    this.#held = text.slice(done);
    this.#nextTry = Math.min(2 * this.#held.length, this.#longest + 1);
  }
}
