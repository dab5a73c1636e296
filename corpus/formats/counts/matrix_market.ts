import { describe, errorAt, KedgeError, plural } from "../../../core/errors.ts";
import { CountList } from "../../count_list.ts";
import { COOCCURRENCE, COUNTS, type Kind } from "../../matrix_input.ts";
import { nameColumns, upToLastUsed } from "../../vocabulary.ts";
import type { Parser, Reading } from "../reading.ts";
import { chooseKind } from "./matrix_kind.ts";
import { NumberLines } from "./number_lines.ts";

const BANNER =
  /^%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(real|double|(?:unsigned-)?integer|pattern)\s+(general|symmetric)\b/i;
const WANTED_BANNER =
  '"%%MatrixMarket matrix", then coordinate or array, real, integer or pattern, and general or symmetric';

interface Storage {
  /** Every value, column after column, with no indices. */
  isArray: boolean;
  /** No values: each entry is 1. */
  isPattern: boolean;
  /** One triangle only. */
  isSymmetric: boolean;
}

/** Matrix Market: counts as documents by words, or a co-occurrence matrix, which symmetric storage implies. */
export function matrixMarketParser(reading: Reading): Parser {
  const { name, options, limits } = reading;
  let { words } = reading;
  let entries = new CountList({ ...reading, scratch: undefined });
  let storage: Storage | undefined;
  let size: { rows: number; cols: number; promised: number; line: number; kind: Kind } | undefined;
  let found = 0;
  let side = 0;
  const place = { row: 0, col: 0 };
  const lines = new NumberLines(
    name,
    "invalid-mm",
    (fieldCount) => size ? readEntry(fieldCount) : readSize(fieldCount),
  );
  const { fields } = lines;

  lines.onComment = (text) => {
    if (storage || !/^%+MatrixMarket/i.test(text)) return;
    const [, layout, field, symmetry] = BANNER.exec(text.replace(/[,;]/g, " ").toLowerCase()) ?? [];
    if (!layout) throw lines.error(`found ${describe(text)}, wanted ${WANTED_BANNER}`);
    storage = { isArray: layout === "array", isPattern: field === "pattern", isSymmetric: symmetry === "symmetric" };
  };

  function readSize(fieldCount: number): void {
    if (!storage) throw lines.error(`found numbers, wanted a first line with ${WANTED_BANNER}`);
    const { isArray, isSymmetric } = storage;
    const [rows, cols] = fields;
    if (fieldCount !== (isArray ? 2 : 3) || !fields.subarray(0, fieldCount).every(COUNTS.accepts)) {
      const wanted = `the whole numbers of ${isArray ? "rows and columns" : "rows, columns and entries"}`;
      throw lines.error(`found ${fields.subarray(0, fieldCount).join(" ")}, wanted ${wanted}`);
    }
    if (isSymmetric && rows !== cols) {
      throw lines.error(`found a symmetric matrix of ${rows} by ${cols}, wanted it square`);
    }
    const promised = !isArray ? fields[2] : isSymmetric ? rows * (rows + 1) / 2 : rows * cols;
    lines.checkLimit(rows, limits.documents, "rows");
    lines.checkLimit(cols, limits.words, "words");
    const kind = chooseKind(name, [rows, cols], options.matrix ?? (isSymmetric ? COOCCURRENCE.name : undefined));
    if (kind === COUNTS) entries = new CountList(reading);
    lines.checkLimit(promised, entries.limit, "entries");
    if (lines.isPadded && words?.words.length !== rows) words = upToLastUsed(words, cols);
    size = { rows, cols, promised, line: lines.line, kind };
  }

  function readEntry(fieldCount: number): void {
    const { isArray, isPattern, isSymmetric } = storage!;
    const { rows, cols, promised, line, kind } = size!;
    const wanted = isArray ? 1 : isPattern ? 2 : 3;
    if (fieldCount !== wanted) throw lines.error(`found ${plural(fieldCount, "number")}, wanted ${wanted}`);
    if (found++ === promised) throw lines.error(`found more entries than the ${promised} that line ${line} gives`);
    const value = wanted === 2 ? 1 : fields[wanted - 1];
    if (!kind.accepts(value)) throw lines.error(`found the ${kind.entry} ${value}, wanted ${kind.wanted}`, kind.code);
    const row = isArray ? place.row : lines.index(0, rows, "row");
    const col = isArray ? place.col : lines.index(1, cols, "column");
    if (isArray && ++place.row === rows) place.row = isSymmetric ? ++place.col : (place.col++, 0);
    if (value === 0) return;
    entries.push(row, col, value);
    if (!isSymmetric || row === col) return;
    if (side === Math.sign(col - row)) {
      throw lines.error("found entries on both sides of the diagonal, wanted one triangle, as the first line says");
    }
    side = Math.sign(row - col);
    entries.push(col, row, value);
  }

  return {
    push: (text) => lines.push(text),
    end() {
      lines.end();
      if (!size) {
        throw new KedgeError("invalid-mm", `${name} ends before the line with its numbers of rows and columns`);
      }
      if (found < size.promised) {
        const problem = `the header gives ${size.promised} entries, but the file ends after ${found}; is it cut off?`;
        throw errorAt("invalid-mm", name, size.line, problem);
      }
      const shape = [size.rows, size.cols];
      return {
        request: { [size.kind.name]: entries.finish(shape), vocabulary: nameColumns(shape, words, 1) },
      };
    },
  };
}
