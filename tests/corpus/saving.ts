// Ways to write the files that the tests read.
import { zipSync } from "fflate";
import { bytesOf, fileOf } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";

export const zipOf = (files, level = 6) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, bytesOf(content)])), {
    level,
    mtime: 1e12,
  });

export const folderOf = (name, files) => ({
  name,
  files: Object.entries(files).map(([path, content]) => fileOf(path, content)),
});

/** As RFC 4180 says. A lone empty cell has quotes, which tell it from an empty line. */
export function writeCsv(rows, quotesAll = false) {
  const write = (cell, _, row) =>
    quotesAll || /[",\n]/.test(cell) || row.join() === "" ? `"${cell.replaceAll('"', '""')}"` : cell;
  return rows.map((row) => `${row.map(write).join(",")}\r\n`).join("");
}

/** The header, and every row as it was. */
export function rowsOf(documents) {
  const rows = range(documents.length, (at) => documents.row(at));
  return rows.length > 0 ? [rows[0].names, ...rows.map(({ cells }) => cells)] : [];
}
