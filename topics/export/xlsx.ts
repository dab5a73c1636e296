// Sheets as the bytes of a workbook.
// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every first run would download it.
import writeXlsxFile from "npm:write-excel-file@4.1.1/universal";
import type { Cell as WrittenCell, CellObject, Feature } from "npm:write-excel-file@4.1.1/universal";
import { type Cell, cellText, widthOf } from "./cells.ts";

export interface SheetColumn {
  name: string;
  /** In characters. */
  width: number;
  /** For its numbers, such as `0.0%`. */
  format?: string;
  wraps?: boolean;
}

/** A number can have a format of its own. */
export type SheetCell = Cell | { value: number; format: string };

export interface Sheet {
  name: string;
  columns: SheetColumn[];
  rows: Iterable<SheetCell[]>;
}

const HEADER = { fontWeight: "bold", backgroundColor: "#E9ECEF", wrap: true, alignVertical: "center" } as const;
const LINE = { height: 15, most: 8 };
const MAX_SHEET_NAME = 31;
/** Excel shows no earlier date rightly, since it takes 1900 for a leap year. */
const DATES = { first: Date.UTC(1900, 2, 1), end: Date.UTC(10_000, 0, 1) };

/** Characters that XML forbids or discourages, which the writer drops; and what looks like a workbook's own escape. */
const AWKWARD = /(?![\t\n])[\p{Cc}\p{Cs}\p{NChar}\ufffd]|_(?=x(?:[\da-f]{4}|[\da-f]{1,3}_))/iu;
const MARKUP_OR_AWKWARD = new RegExp(`[&<>]|${AWKWARD.source}`, "giu");
const ALLOWED_IN_XML = /(?![_\p{Cs}\ufffe\uffff])[\r -\u{10ffff}]/u;

/**
 * Texts that the writer would get wrong. Each goes to it as a formula that is only a number, and is then put into the
 * sheet's XML in that formula's place.
 */
class AwkwardTexts {
  readonly #texts: string[] = [];

  cellOf(text: string): CellObject {
    // The writer looks each text up in a plain object, where it would find "constructor" there already.
    const isAwkward = text in {} || AWKWARD.test(text);
    return isAwkward ? { type: "Formula", value: String(this.#texts.push(text) - 1) } : { value: text };
  }

  putInto(xml: string): string {
    // What XML cannot hold gets the workbook's own escape, such as _x001B_ (ECMA-376 part 1, ST_Xstring).
    const escape = (character: string): string => {
      const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
      return ALLOWED_IN_XML.test(character) ? `&#x${code};` : `_x${code}_`;
    };
    return xml.replace(/><f>(\d+)<\/f>/g, (_, number) => {
      const text = this.#texts[number].replace(MARKUP_OR_AWKWARD, escape);
      return ` t="inlineStr"><is><t xml:space="preserve">${text}</t></is>`;
    });
  }
}

/** In points. Not every program fits a row to its wrapped text when it opens a file. */
function heightOf(text: string, width: number): number {
  return LINE.height * Math.min(Math.max(Math.ceil(widthOf(text) / width), 1), LINE.most) + 2;
}

function toWritten(
  cell: SheetCell,
  { width, format, wraps }: SheetColumn,
  isTall: boolean,
  texts: AwkwardTexts,
): WrittenCell {
  if (cell === null || cell === "") return null;
  const style = isTall ? { wrap: wraps, alignVertical: "top" as const } : undefined;
  if (cell instanceof Date && cell.getTime() >= DATES.first && cell.getTime() < DATES.end) {
    return { value: cell, format: cellText(cell).includes(" ") ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd" };
  }
  if (typeof cell === "string" || cell instanceof Date) {
    const text = cellText(cell);
    // With the format for text, it stays text when someone edits it. Old versions of Excel show a long one as ####.
    return {
      ...texts.cellOf(text),
      ...text.length < 255 && { format: "@" },
      ...style,
      ...wraps && { height: heightOf(text, width) },
    };
  }
  return typeof cell === "object"
    ? { ...cell, ...style }
    : { value: cell, ...typeof cell === "number" && { format }, ...style };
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

function columnLetters(number: number): string {
  return number === 0 ? "" : columnLetters(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + (number - 1) % 26);
}

/** The writer names no font, though widths are counted in its characters, and no default style, which pandas warns of. */
function withNormalStyle(xml: string): string {
  return xml.replaceAll("<font>", '$&<sz val="11"/><name val="Calibri"/>')
    .replace(
      "<cellXfs",
      '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>$&',
    )
    .replace("</cellXfs>", '$&<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>');
}

/** Each sheet has a frozen header with filters, and a frozen first column. */
export async function writeXlsx(sheets: Sheet[]): Promise<Uint8Array> {
  const [names, texts] = [sheetNames(sheets), new AwkwardTexts()];
  const written = sheets.map(({ columns, rows }, at) => {
    const isTall = columns.some(({ wraps }) => wraps);
    const header = columns.map(({ name, width }) => ({
      ...texts.cellOf(name),
      ...HEADER,
      height: heightOf(name, width - 2),
    }));
    const data: WrittenCell[][] = [header];
    for (const cells of rows) data.push(cells.map((cell, at) => toWritten(cell, columns[at], isTall, texts)));
    const widths = columns.map(({ width }) => ({ width }));
    return { sheet: names[at], data, columns: widths, stickyRowsCount: 1, stickyColumnsCount: 1 };
  });
  const finishSheet = (xml: string, _: unknown, { sheetIndex }: { sheetIndex: number }): string => {
    const { columns, data } = written[sheetIndex];
    return texts.putInto(xml).replace(
      "</sheetData>",
      `$&<autoFilter ref="A1:${columnLetters(columns.length)}${data.length}"/>`,
    );
  };
  const feature: Feature<Blob> = {
    files: {
      transform: {
        "xl/worksheets/sheet{id}.xml": { transform: finishSheet },
        "xl/styles.xml": { transform: withNormalStyle },
      },
    },
  };
  const blob = await writeXlsxFile(written, { features: [feature] }).toBlob();
  return new Uint8Array(await blob.arrayBuffer());
}
