import { describe, KedgeError, listSome, plural } from "../../../core/errors.ts";
import { groupBy } from "../../../core/portable.ts";
import { plainName, SAMPLE } from "../columns.ts";
import type { Content, Reader, Reading } from "../reading.ts";
import { isBlank } from "../table/header.ts";
import { rateGrid } from "../table/rating.ts";
import type { Row } from "../table/rows.ts";
import { openTable } from "../table/table.ts";
import { readSharedStrings, readStyles } from "./cells.ts";
import { type OfficePackage, prefixed, readPackage } from "./package.ts";
import { findMerges, readSheet, type Workbook } from "./sheet.ts";

/** A sheet's words count for this much, by its header. Notes on a cover sheet have none. */
const HEADER_WEIGHTS = { asked: 1e9, text: 4, plain: 1, none: 0.1 };
/** Sheets are taken for the data if they weigh this many times as much as any others. */
const LEAD = 3;

interface Sheet {
  name: string;
  path: string;
  isHidden: boolean;
}

/** An Excel workbook. Its sheets stream, so that memory follows what is kept of them. */
export const read: Reader = (bytes, reading) =>
  readPackage(bytes, reading, "workbook", async (office, main) => {
    const { book, sheets } = await openWorkbook(office, main, reading);
    const { sheet } = reading.options;
    const chosen = sheet === undefined ? await chooseSheets(book, sheets) : findSheets(sheets, sheet, reading.name);
    const found: Content[] = [];
    for (const one of chosen) found.push(await readTable(book, one, sheets.length > 1, chosen.length > 1));
    if (chosen.length > 1 && found.some(({ request }) => request)) {
      const message = `${reading.name} has a matrix on one of the sheets ${listSome(chosen.map(({ name }) => name))}`;
      throw new KedgeError("ambiguous-input", `${message}; set \`sheet\` to one`);
    }
    const first = found.find((content) => Object.keys(content).length > 0);
    if (!first) throw new KedgeError("no-text", `${reading.name} has nothing in its cells; wanted a table`);
    return { ...first, sheets: chosen.map(({ name }) => name) };
  });

async function openWorkbook(
  office: OfficePackage,
  main: string,
  reading: Reading,
): Promise<{ book: Workbook; sheets: Sheet[] }> {
  const relations = await office.relations(main);
  // A chart can be a sheet too.
  const paths = new Map(relations.filter(({ type }) => type === "worksheet").map(({ id, path }) => [id, path]));
  if (paths.size === 0 || main.endsWith(".bin")) {
    throw new KedgeError("unknown-format", `${reading.name} is an office file with no sheets in XML; save it as .xlsx`);
  }
  const sheets = new Map<string, Sheet>();
  let is1904 = false;
  await office.parse(main, {
    open(element, attributes) {
      const { name = "", state = "visible", date1904 } = attributes;
      if (element === "workbookPr") is1904 ||= date1904 === "1" || date1904 === "true";
      const path = element === "sheet" && paths.get(prefixed(attributes, "id") ?? "");
      if (path) sheets.set(path.toLowerCase(), { name, path, isHidden: state !== "visible" });
    },
  });
  const [ofStrings, ofStyles] = ["sharedStrings", "styles"].map((wanted) =>
    relations.find(({ type }) => type === wanted)
  );
  const strings = ofStrings ? await readSharedStrings(office, ofStrings.path, reading) : [];
  const styles = ofStyles ? await readStyles(office, ofStyles.path, is1904) : [];
  return { book: { office, strings, styles, reading }, sheets: [...sheets.values()] };
}

function findSheets(sheets: Sheet[], wanted: string, source: string): Sheet[] {
  const find = (asked: string): Sheet | undefined =>
    sheets.find(({ name }) => name === asked) ?? sheets.find(({ name }) => plainName(name) === plainName(asked)) ??
      (/^\s*\d+\s*$/.test(asked) ? sheets.filter(({ isHidden }) => !isHidden)[Number(asked) - 1] : undefined);
  const found = (find(wanted) ? [wanted] : wanted.split(",")).map(find);
  if (found.every((sheet) => sheet !== undefined)) return [...new Set(found)];
  const known = listSome(sheets.map(({ name }) => name), 20);
  const message = `\`sheet\` is ${
    describe(wanted)
  }, but ${source} has the sheets ${known}; wanted one of those, or its number`;
  throw new KedgeError("invalid-option", message);
}

/** The sheet with most of the text, and all that have the same header, as the months of a year do. */
async function chooseSheets(book: Workbook, all: Sheet[]): Promise<Sheet[]> {
  const { name, warnings } = book.reading;
  const visible = all.filter(({ isHidden }) => !isHidden);
  if (visible.length <= 1) return visible;
  const rated: { sheet: Sheet; header: string; weight: number }[] = [];
  for (const sheet of visible) {
    const rating = await rateSheet(book, sheet);
    if (rating) rated.push({ sheet, ...rating });
  }
  const [best, rival] = [...groupBy(rated, ({ header }) => header).values()]
    .map((group) => ({
      sheets: group.map(({ sheet }) => sheet),
      weight: group.reduce((sum, { weight }) => sum + weight, 0),
    }))
    .sort((a, b) => b.weight - a.weight);
  if (!rival) return best?.sheets ?? [];
  const namesOf = (sheets: Sheet[]): string => listSome(sheets.map(({ name }) => name));
  if (best.weight < LEAD * rival.weight) {
    const message = `${name} could have its documents in any of the sheets ${
      namesOf([...best.sheets, ...rival.sheets])
    }`;
    throw new KedgeError("ambiguous-input", `${message}; set \`sheet\` to one, or to several with commas between them`);
  }
  const passed = rated.map(({ sheet }) => sheet).filter((sheet) => !best.sheets.includes(sheet));
  const message = `${name}: passed over ${plural(passed.length, "sheet")} (${
    namesOf(passed)
  }); \`sheet\` chooses others`;
  warnings.push({ code: "other-sheets", message });
  return best.sheets;
}

async function rateSheet(book: Workbook, { path }: Sheet): Promise<{ header: string; weight: number } | undefined> {
  const rows: Row[] = [];
  let [count, share] = [0, 1];
  await readSheet(book, path, [], {
    onRow: (row) => void (!isBlank(row.cells) && count++ < SAMPLE.rows && rows.push(row)),
    hasEnough: (sofar) => count >= SAMPLE.rows && (share = sofar) > 0,
  });
  if (rows.length === 0) return undefined;
  const rating = rateGrid(rows, book.reading);
  // Among sheets with no prose, the longer one wins.
  const weight = HEADER_WEIGHTS[rating.header] * (rating.words + rating.rows / 100) * count / rows.length / share;
  const header = rating.header === "none" ? path : rating.names.map(plainName).sort().join("\n").trim();
  return { header, weight };
}

async function readTable(book: Workbook, sheet: Sheet, hasOthers: boolean, isOneOfSeveral: boolean): Promise<Content> {
  const name = hasOthers ? `${book.reading.name} (sheet ${describe(sheet.name)})` : book.reading.name;
  const table = openTable({ ...book.reading, name }, { fields: isOneOfSeveral ? [["sheet", sheet.name]] : [] });
  const bare = { count: 0, first: "" };
  const hidden = { count: 0, first: 0 };
  let line = 0;
  await readSheet(book, sheet.path, await findMerges(book, sheet.path), {
    onRow(row) {
      while (line > 0 && ++line < row.line) table.add({ cells: [], line });
      line = row.line;
      table.add(row);
    },
    onBareFormula: (address) => void (bare.count++ === 0 && (bare.first = address)),
    onHiddenRow: (line) => void (hidden.count++ === 0 && (hidden.first = line)),
  });
  if (hidden.count > 0) {
    const message =
      `${name} has ${plural(hidden.count, "hidden row")}, from row ${hidden.first}, and hidden rows are read too; ` +
      "to leave out what a filter hides, copy the visible rows to a new sheet";
    book.reading.warnings.push({ code: "hidden-rows", message });
  }
  if (bare.count > 0) {
    const message = `${name} has ${plural(bare.count, "formula")} with no saved value, the first in ${bare.first}; ` +
      "they were taken as empty. Open the workbook in a spreadsheet and save it again";
    book.reading.warnings.push({ code: "unsaved-formulas", message });
  }
  return table.end();
}
