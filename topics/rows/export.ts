// Every input row, whole, after its topic: as a workbook, as CSV, or as Parquet.
import type { Warning } from "../../core/errors.ts";
import { checkExportRows, type ExportFormat } from "./formats.ts";
import { EXPORT_DECIMALS, type ExportSource, exportTable } from "./export_table.ts";
import { writeCsv } from "./csv.ts";

/** Without a byte order mark, Excel reads the file in the system's old code page. */
export const FOR_SPREADSHEETS = { start: "\ufeff", lineEnd: "\r\n", decimals: EXPORT_DECIMALS };

/** The file, in pieces. They are made as they are asked for. Each writer is loaded on first use. */
export async function exportFile(
  source: ExportSource,
  format: ExportFormat,
  warnings: Warning[],
): Promise<Iterable<string | Uint8Array>> {
  checkExportRows(format, source.length);
  const table = exportTable(source);
  if (format === "csv") return writeCsv(table, FOR_SPREADSHEETS);
  if (format === "parquet") {
    const hasNotes = table.columns.some(({ stored }) => stored?.notes["ARROW:schema"]);
    const notes = hasNotes ? (await import("./arrow_schema.ts")).arrowNotes(table.columns) : undefined;
    return (await import("./parquet.ts")).writeParquet(table, notes);
  }
  return await (await import("./workbook.ts")).writeWorkbook(table, source, warnings);
}
