import { describe, type ErrorCode, KedgeError } from "../core/errors.ts";
import { checkLimit, type Limits } from "../core/limits.ts";
import { type DenseMatrix, zeros } from "../solvers/matrix/dense.ts";
import { fromEntries, type SparseMatrix } from "../solvers/matrix/sparse.ts";
import type { BagsOfWords, MatrixInput, Numbers, SparseInput } from "./corpus.ts";
import { EntryList } from "./entry_list.ts";
import { givenVocabulary } from "./vocabulary.ts";

/** What a matrix's entries must be. */
export interface Kind {
  name: string;
  entry: string;
  code: ErrorCode;
  wanted: string;
  accepts(value: number): boolean;
}

export const COUNTS: Kind = {
  name: "counts",
  entry: "count",
  code: "invalid-counts",
  wanted: "a whole number, 0 or more",
  accepts: (value) => Number.isSafeInteger(value) && value >= 0,
};

export const COOCCURRENCE: Kind = {
  name: "cooccurrence",
  entry: "value",
  code: "invalid-matrix",
  wanted: "a finite number that is not negative",
  accepts: (value) => Number.isFinite(value) && value >= 0,
};

/** Checks and compresses a documents-by-words matrix. Without `vocabulary`, a word is its index. */
export function toBags(counts: MatrixInput, vocabulary: readonly string[] | undefined, limits: Limits): BagsOfWords {
  const [documents, words] = shapeOf(counts, COUNTS);
  checkLimit(documents, limits.documents, "documents");
  checkLimit(words, limits.words, "words");
  if ("shape" in counts) {
    return { counts: compress(counts, COUNTS, limits), vocabulary: givenVocabulary(vocabulary, [documents, words]) };
  }
  const entries = new EntryList(limits.nonZeros);
  counts.forEach((row, document) => {
    checkValues(row, COUNTS, `counts[${document}]`);
    row.forEach((count, word) => count > 0 && entries.push(document, word, count));
  });
  return {
    counts: fromEntries(documents, words, entries.entries()),
    vocabulary: givenVocabulary(vocabulary, [documents, words]),
  };
}

/** Checks that a matrix is square, finite and non-negative, and copies it, dense or sparse as it came. */
export function toSquareMatrix(input: MatrixInput, limits: Limits): DenseMatrix | SparseMatrix {
  const [rows, cols] = shapeOf(input, COOCCURRENCE);
  if (rows !== cols) {
    throw new KedgeError("invalid-matrix", `cooccurrence is ${rows} by ${cols}, wanted a square matrix`);
  }
  checkLimit(rows, limits.words, "words");
  if ("shape" in input) return compress(input, COOCCURRENCE, limits);
  checkLimit(rows * cols, limits.nonZeros, "entries");
  const matrix = zeros(rows, cols);
  input.forEach((row, index) => {
    checkValues(row, COOCCURRENCE, `cooccurrence[${index}]`);
    matrix.values.set(row, index * cols);
  });
  return matrix;
}

function shapeOf(input: MatrixInput, { name, code }: Kind): readonly number[] {
  if ("shape" in input) return input.shape;
  const cols = input[0]?.length ?? 0;
  const ragged = input.findIndex((row) => row.length !== cols);
  if (ragged >= 0) {
    const found = `row ${ragged} has length ${input[ragged].length}, and row 0 has length ${cols}`;
    throw new KedgeError(code, `${name} is ragged: ${found}; wanted rows of one length`);
  }
  return [input.length, cols];
}

function compress(input: SparseInput, kind: Kind, limits: Limits): SparseMatrix {
  const { name, code } = kind;
  const { shape, rows, cols, values } = input;
  if (rows.length !== values.length || cols.length !== values.length) {
    const found = `${rows.length} rows, ${cols.length} cols and ${values.length} values`;
    throw new KedgeError(code, `${name} has ${found}; wanted three lists of one length`);
  }
  checkLimit(values.length, limits.nonZeros, "entries");
  (["rows", "cols"] as const).forEach((axis, position) => {
    const size = shape[position];
    const wanted = `a whole number under ${size}, the size in the shape: indices start at 0`;
    const accepts = (index: number): boolean => Number.isInteger(index) && index >= 0 && index < size;
    checkValues(input[axis], { ...kind, wanted, accepts }, `${name}.${axis}`);
  });
  checkValues(values, kind, `${name}.values`);
  return fromEntries(shape[0], shape[1], input);
}

function checkValues(values: Numbers, { code, wanted, accepts }: Kind, path: string): void {
  for (let index = 0; index < values.length; index++) {
    if (accepts(values[index])) continue;
    throw new KedgeError(code, `${path}[${index}] is ${describe(values[index])}, wanted ${wanted}`);
  }
}
