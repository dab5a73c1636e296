// A quote that opens a cell by mistake is valid CSV if another, such as an inch mark, happens to close it rows later.
import { errorAt, type KedgeError } from "../../../core/errors.ts";
import { countLines } from "../../bytes/decoding.ts";
import { type CsvRow, type Dialect, NEVER } from "./rows.ts";

/** Of a cell's first lines, this share must look like rows. */
const ROW_LIKE = { lines: 50, share: 0.7 };
/** With this many cells, a line does not have the right shape by chance. */
const SURE_WIDTH = 4;
/** In a narrow table of words alone, a list can have the shape of a few rows. */
const FEWEST_OF_WORDS = 5;
/** A single column has no shape to go by, but a cell of so many lines stands out among as many cells of one. */
const LONE_LINES = 20;

const shapeOf = (cell: string): string => cell.slice(0, 40).replace(/\p{L}[\p{L} ]*/gu, "a").replace(/\d+/g, "0");

export class StrayQuotes {
  readonly #source: string;
  readonly #dialect: Dialect;
  readonly #tall: { line: number; breaks: number }[] = [];
  #rows = 0;

  constructor(source: string, dialect: Dialect) {
    this.#source = source;
    this.#dialect = dialect;
  }

  check({ cells, line, isTall }: CsvRow): void {
    this.#rows++;
    for (let column = 0; isTall && column < cells.length; column++) {
      if (!cells[column].includes("\n")) continue;
      const breaks = countLines(cells[column]);
      if (this.#dialect.delimiter !== NEVER) {
        if (this.#holdsRows(cells, column)) throw this.#error(line, breaks);
      } else if (this.#tall.length < 2) this.#tall.push({ line, breaks: cells[0].includes("\n\n") ? 0 : breaks });
    }
  }

  end(): void {
    const [only, other] = this.#tall;
    if (only && !other && Math.min(only.breaks, this.#rows) >= LONE_LINES) throw this.#error(only.line, only.breaks);
  }

  /** Swallowed rows start as this one does or, where the cell is the first, end as it does. */
  #holdsRows(cells: string[], column: number): boolean {
    const all = cells[column].split("\n", ROW_LIKE.lines).filter(Boolean);
    const lines = column > 0 ? all.slice(1) : all.slice(0, -1);
    const [edge, inner] = column > 0 ? [0, 1] : [-1, -1];
    const [shape, isWide] = [shapeOf(cells.at(edge)!), cells.length >= SURE_WIDTH];
    const alike = lines.filter((line, at) => {
      const parts = line.split(this.#dialect.delimiter);
      // The last line lacks the cells that follow the closing quote. Prose has a space after a comma, or a line's end.
      const isSplit = parts.length > 1 && (isWide ? /^(?! )/ : /^\S/).test(parts.at(inner)!);
      return isSplit && parts.length >= (column > 0 && at === lines.length - 1 ? column + 1 : cells.length) &&
        shapeOf(parts.at(edge)!) === shape;
    }).length;
    const fewest = column + 1 >= SURE_WIDTH ? 1 : isWide || shape.includes("0") ? 2 : FEWEST_OF_WORDS;
    return alike >= fewest && alike >= ROW_LIKE.share * lines.length;
  }

  #error(line: number, breaks: number): KedgeError {
    const { quote } = this.#dialect;
    const problem =
      `found a ${quote} that opens a cell and is closed only on line ${line + breaks}, around what look ` +
      `like rows; wanted it removed. If the file quotes nothing, set \`quote\` to none; if this is one cell, to ${quote}`;
    return errorAt("invalid-csv", this.#source, line, problem);
  }
}
