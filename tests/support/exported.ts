// Reads exported files as their formats' specifications say, with none of the writers' code.
import { strFromU8, unzipSync } from "fflate";
import { DomUtils, parseDocument } from "htmlparser2";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { parquetReadObjects } from "npm:hyparquet@1.35.0";
import Papa from "papaparse";

const all = (name, node) => DomUtils.getElementsByTagName(name, node);
const textOf = (node) =>
  DomUtils.textContent(node).replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(parseInt(code, 16)));

/** By name, each sheet's XML and rows. An empty cell is "". */
export function readWorkbook(bytes) {
  const files = unzipSync(bytes);
  const parse = (path) => {
    const xml = strFromU8(files[path]);
    if (/(?![\t\n\x7f-\x9f])[\p{Cc}\ufffe\uffff]/u.test(xml)) throw new Error(`${path} has a character that XML loses`);
    return parseDocument(xml, { xmlMode: true });
  };
  const shared = all("si", parse("xl/sharedStrings.xml")).map(textOf);
  return Object.fromEntries(
    all("sheet", parse("xl/workbook.xml")).map(({ attribs: { name, sheetId } }) => {
      const path = `xl/worksheets/sheet${sheetId}.xml`;
      const rows = all("row", parse(path)).map((row) => {
        const cells = [];
        for (const cell of all("c", row)) {
          const { r, t } = cell.attribs, text = textOf(cell);
          const column = [...r.replace(/\d+/, "")].reduce(
            (number, letter) => 26 * number + parseInt(letter, 36) - 9,
            0,
          );
          cells[column - 1] = t === "s"
            ? shared[text]
            : t === "inlineStr"
            ? text
            : t === "b"
            ? text === "1"
            : Number(text);
        }
        return cells;
      });
      return [name, {
        xml: strFromU8(files[path]),
        rows: rows.map((cells) => Array.from(rows[0], (_, at) => cells[at] ?? "")),
      }];
    }),
  );
}

/** The cells without their guards. It throws on one that a spreadsheet would run. */
export function readSpreadsheetCsv(bytes) {
  const unguarded = (cell) => {
    if (/^\s*[=+@-]/.test(cell) && Number.isNaN(Number(cell.replace(",", ".")))) {
      throw new Error(`${cell} would be run`);
    }
    return cell.replace(/^'(?=[\t\r\n]|\s*[=+@-])/, "");
  };
  return Papa.parse(new TextDecoder().decode(bytes), { delimiter: ",", newline: "\r\n", skipEmptyLines: true }).data
    .map((row) => row.map(unguarded));
}

export function readParquet(bytes) {
  return parquetReadObjects({ file: bytes.slice().buffer });
}
