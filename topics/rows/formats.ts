import { describe, KedgeError } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";

export const EXPORT_FORMATS = ["xlsx", "csv", "parquet"] as const;
export type ExportFormat = typeof EXPORT_FORMATS[number];

export function parseExportFormat(given: unknown): ExportFormat {
  const format = EXPORT_FORMATS.find((format) => format === given);
  if (format) return format;
  throw new KedgeError(
    "invalid-option",
    `\`export\` is ${describe(given)}, wanted one of ${EXPORT_FORMATS.join(", ")}`,
  );
}

export const WORKBOOK = {
  /** Excel's own limits. One row is the header. */
  rows: 2 ** 20 - 1,
  columns: 2 ** 14,
  cellLength: 2 ** 15 - 1,
  /** A spreadsheet takes minutes to open more, and a sheet's XML must stay under a zip's 4 GiB. */
  cells: 25_000_000,
  characters: 350_000_000,
  advice: " for a workbook; export .csv or .parquet",
};

/** Refuses what is known before a fit to be too much. */
export function checkExportRows(format: ExportFormat, rows: number): void {
  if (format === "xlsx") checkLimit(rows, WORKBOOK.rows, "rows", WORKBOOK.advice);
}
