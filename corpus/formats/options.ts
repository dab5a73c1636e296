/** How to read a file in a given format, where Kedge's own guess is wrong or it cannot tell. */
export interface FormatOptions {
  /** What a table of numbers or a Matrix Market file holds. */
  matrix?: "counts" | "cooccurrence";
  /** A name, or a number from 1. Several, with commas between them, are joined. */
  textColumn?: string;
  /** A name, or a number from 1. */
  idColumn?: string;
  /** A workbook's sheet: a name, or a number from 1. Several have commas between them. */
  sheet?: string;
  delimiter?: string;
  /** One character, or "none". */
  quote?: string;
  noHeader?: boolean;
  /** A label that `TextDecoder` knows. Default utf-8. A byte-order mark goes before it. */
  encoding?: string;
}
