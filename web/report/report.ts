// A report is one HTML file: the viewer, its documents in blocks of JSON, and then the result.
import { SHARE_UNITS } from "../../topics/rows/documents_csv.ts";
import type { Diagnostics, DocumentTopics, MineResult } from "../../topics/result.ts";
import { packDocuments, type Packed, unpackDocuments } from "./shared_names.ts";

/** A result with its model. That of `infer` has no fit to tell of. */
export type ShownResult = Omit<MineResult, "diagnostics"> & { diagnostics: Partial<Diagnostics> };

export interface Row extends DocumentTopics {
  text?: string;
  /** For each of the result's groupings, the values that the document has. */
  groups?: string[][];
}

/** What the viewer shows. */
export interface Report {
  title: string;
  result: ShownResult;
  /** All the spellings of each word that has several. */
  forms?: [word: string, forms: string[]][];
  /** By topic, the names that a person gave. */
  names?: Record<number, string>;
  /** Those of the page's form, so that the work can go on. */
  options?: Record<string, string>;
  /** The number of documents, and how much of them the file holds. */
  contents?: Contents;
}

export interface Contents {
  documents: number;
  holds: "text" | "topics" | "nothing";
  /** Whether it holds less than was wanted, for want of room. */
  isCut?: boolean;
}

/** What stands before the data and after it. */
export type Shell = [start: string, end: string];

/** With more characters than this, a browser would be slow to open the file. */
const MOST_CHARACTERS = 2 ** 28;
const CHARACTERS = { ofRow: 60, ofShare: 6 };
const BLOCK = { rows: 1000, characters: 2 ** 21 };
const OPENING = '<script type="application/json" ';

/** How much of some documents has room. `textLength` counts their other columns too. */
export function contentsFor(documents: number, topics: number, textLength: number | undefined): Contents {
  const ofTopics = documents * (CHARACTERS.ofRow + CHARACTERS.ofShare * topics);
  if (ofTopics > MOST_CHARACTERS) return { documents, holds: "nothing", isCut: true };
  if (textLength === undefined) return { documents, holds: "topics" };
  return ofTopics + textLength > MOST_CHARACTERS
    ? { documents, holds: "topics", isCut: true }
    : { documents, holds: "text" };
}

/** `report` is asked for last, so that it can tell what going over the rows has found. */
export function* reportPieces([start, end]: Shell, rows: Iterable<Row>, report: () => Report): Generator<string> {
  yield start;
  let [block, characters]: [Row[], number] = [[], 0];
  for (const row of rows) {
    characters += row.text?.length ?? 0;
    if (block.push(row) < BLOCK.rows && characters < BLOCK.characters) continue;
    yield blockOf(block);
    [block, characters] = [[], 0];
  }
  if (block.length > 0) yield blockOf(block);
  yield element('id="report"', report());
  yield end;
}

function blockOf(rows: Row[]): string {
  const inUnits = rows.map((row) => ({
    ...row,
    topics: row.topics?.map((share) => Math.round(share * SHARE_UNITS)) ?? null,
  }));
  return element('class="rows"', packDocuments(inUnits));
}

/** With no < in it, no text of the user's can end the element. */
function element(attribute: string, data: object): string {
  return `${OPENING}${attribute}>${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>\n`;
}

/** The rows in the JSON of one block. */
export function parseBlock(json: string): Row[] {
  const rows = unpackDocuments<Row>(JSON.parse(json) as Packed);
  for (const { topics } of rows) topics?.forEach((units, topic) => topics[topic] = units / SHARE_UNITS);
  return rows;
}

/** The JSON in a report's file. */
export function splitReport(html: string): { report?: string; blocks: string[] } {
  const elements = html.split(`\n${OPENING}`).slice(1);
  const having = (attribute: string): string[] =>
    elements.filter((text) => text.startsWith(attribute)).map((text) =>
      text.slice(attribute.length + 1, text.indexOf("</script>"))
    );
  return { report: having('id="report"')[0], blocks: having('class="rows"') };
}
