// Sheets as the bytes of a workbook. The library makes the workbook with empty sheets, and their rows are streamed into
// it: given the rows, it would hold every cell in memory, and drop characters that XML discourages.
import { strFromU8, strToU8, unzipSync, Zip, ZipDeflate } from "fflate";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every first run would download it.
import writeXlsxFile from "npm:write-excel-file@4.1.1/universal";
import { WORKBOOK_TIME } from "../../corpus/formats/own_files.ts";
import { type Sheet, sheetData, STYLES } from "./sheet_xml.ts";

const MAX_SHEET_NAME = 31;
/** Characters of XML that are packed at a time. */
const BATCH = 2 ** 18;
const SHEET_DATA = /<sheetData(?:\/>|>.*<\/sheetData>)/s;

/** Each sheet has a frozen header with filters, and a frozen first column. Its rows are read in turn, as they are packed. */
export async function writeXlsx(sheets: Sheet[]): Promise<Iterable<Uint8Array>> {
  const names = sheetNames(sheets);
  const empty = sheets.map(({ columns }, at) => ({
    sheet: names[at],
    // One cell of each style, for the library to number.
    data: Object.values(STYLES).map((style) => [{ value: 0, ...style }]),
    columns: columns.map(({ width }) => ({ width })),
    stickyRowsCount: 1,
    stickyColumnsCount: 1,
  }));
  const parts = unzipSync(new Uint8Array(await (await writeXlsxFile(empty).toBlob()).arrayBuffer()));
  const sheetPaths = sheets.map((_, at) => `xl/worksheets/sheet${at + 1}.xml`);

  function* contentOf(path: string): Generator<string> {
    const [xml, sheet] = [strFromU8(parts[path]), sheets[sheetPaths.indexOf(path)]];
    if (path === "xl/workbook.xml") {
      let at = 0;
      return yield xml.replaceAll("<sheet ", (start) => sheets[at++].isHidden ? `${start}state="hidden" ` : start);
    }
    if (!sheet) return yield path === "xl/styles.xml" ? withNormalStyle(xml) : xml;
    const numbers = Array.from(xml.matchAll(/<c [^>]*s="(\d+)"/g), ([, number]) => number);
    const [before, after] = xml.split(SHEET_DATA);
    yield before;
    yield* sheetData(sheet, new Map(Object.keys(STYLES).map((style, at) => [style, numbers[at]])));
    yield after;
  }
  return pack([...Object.keys(parts).filter((path) => !sheetPaths.includes(path)), ...sheetPaths], contentOf);
}

function* pack(paths: string[], contentOf: (path: string) => Iterable<string>): Generator<Uint8Array> {
  const packed: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    packed.push(bytes);
  });
  for (const path of paths) {
    // With a fixed time, the same rows give the same bytes.
    const file = Object.assign(new ZipDeflate(path, { level: 3 }), { mtime: WORKBOOK_TIME });
    zip.add(file);
    let held = "";
    for (const text of contentOf(path)) {
      if ((held += text).length < BATCH) continue;
      file.push(strToU8(held));
      held = "";
      yield* packed.splice(0);
    }
    file.push(strToU8(held), true);
  }
  zip.end();
  yield* packed;
}

/** Names that Excel takes: short, without some marks, and different in any letter case. */
function sheetNames(sheets: Sheet[]): string[] {
  const taken = new Set<string>();
  return sheets.map(({ name: wanted }) => {
    const plain = wanted.replace(/[[\]/\\:*?'\p{C}]+/gu, " ");
    const cut = (end: string): string =>
      plain.slice(0, MAX_SHEET_NAME - end.length).replace(/[\ud800-\udbff]$/, "").trimEnd() + end;
    let name = cut("");
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = cut(` (${number})`);
    taken.add(name.toLowerCase());
    return name;
  });
}

/** The library names no font, though widths are counted in its characters, and no default style, which pandas warns of. */
function withNormalStyle(xml: string): string {
  return xml.replaceAll("<font>", '$&<sz val="11"/><name val="Calibri"/>')
    .replace(
      "<cellXfs",
      '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>$&',
    )
    .replace("</cellXfs>", '$&<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>');
}
