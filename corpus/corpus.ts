import type { SparseMatrix } from "../solvers/matrix/sparse.ts";

/** Documents as bags of words. */
export interface BagsOfWords {
  /** Documents by words. */
  counts: SparseMatrix;
  vocabulary: string[];
}

/** Numbers as a caller hands them over. */
export type Numbers = readonly number[] | Float64Array | Float32Array | Uint32Array | Int32Array | Int16Array;

/** A matrix as a list of entries. Indices start at 0, and repeated entries add up. */
export interface SparseInput {
  /** Rows, then columns. */
  shape: readonly number[];
  rows: Numbers;
  cols: Numbers;
  values: Numbers;
}

/** A list of rows, or a list of entries. */
export type MatrixInput = readonly Numbers[] | SparseInput;

/** Facts about a document, which are handed back with it. */
export type Metadata = Record<string, unknown>;

/** Text to be split into words, or tokens to be taken exactly as given. */
export type DocumentInput =
  | string
  | {
    id?: string | number | null;
    text?: string | null;
    tokens?: readonly string[];
    vector?: Numbers | null;
    metadata?: Metadata | null;
  };
