// A report is one HTML file: the viewer, its documents in blocks of JSON, and then the result.
import type { Metadata } from "../../corpus/corpus.ts";
import { loadModel, modelInBase64 } from "../../topics/model/model_file.ts";
import { SHARE_UNITS } from "../../topics/rows/csv.ts";
import type { Diagnostics, DocumentTopics, MineResult } from "../../topics/result.ts";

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

const BLOCK = { rows: 1000, characters: 2 ** 21 };
const OPENING = '<script type="application/json" ';

export function* reportPieces([start, end]: Shell, rows: Iterable<Row>, report: Report): Generator<string> {
  yield start;
  let [block, characters]: [Row[], number] = [[], 0];
  for (const row of rows) {
    characters += row.text?.length ?? 0;
    if (block.push(row) < BLOCK.rows && characters < BLOCK.characters) continue;
    yield blockOf(block);
    [block, characters] = [[], 0];
  }
  if (block.length > 0) yield blockOf(block);
  yield element('id="report"', report.contents?.holds === "text" ? report : withoutTraces(report));
  yield end;
}

/** The sketch, the hashes of rows and the landmarks are the nearest that a model comes to single documents. */
function withoutTraces(report: Report): Report {
  const model = loadModel(report.result.model!);
  const { rows: _rows, taught: _taught, sketch: _sketch, ...history } = model.history;
  const meaning = model.meaning && { ...model.meaning, mean: [0], levels: model.meaning.levels.map(() => "") };
  return { ...report, result: { ...report.result, model: modelInBase64({ ...model, history, meaning }) } };
}

/**
 * Each row would repeat the names of its metadata, which in a survey can be fifty times its answers. So its metadata is the
 * position of its list of `names`, and then its values.
 */
interface Block {
  names: string[][];
  documents: (Omit<Row, "metadata"> & { metadata?: [number, ...unknown[]] })[];
}

function blockOf(rows: Row[]): string {
  const positions = new Map<string, number>();
  const pack = (metadata: Metadata): [number, ...unknown[]] => {
    const key = JSON.stringify(Object.keys(metadata));
    if (!positions.has(key)) positions.set(key, positions.size);
    return [positions.get(key)!, ...Object.values(metadata)];
  };
  const documents = rows.map((row) => ({
    ...row,
    topics: row.topics?.map((share) => Math.round(share * SHARE_UNITS)) ?? null,
    metadata: row.metadata && pack(row.metadata),
  }));
  return element(
    'class="rows"',
    { names: [...positions.keys()].map((key) => JSON.parse(key)), documents } satisfies Block,
  );
}

/** With no < in it, no text of the user's can end the element. */
function element(attribute: string, data: object): string {
  return `${OPENING}${attribute}>${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>\n`;
}

/** The rows in the JSON of one block. */
export function parseBlock(json: string): Row[] {
  const { names, documents }: Block = JSON.parse(json);
  return documents.map(({ metadata, topics, ...row }) => ({
    ...row,
    topics: topics && topics.map((units) => units / SHARE_UNITS),
    ...metadata && { metadata: Object.fromEntries(names[metadata[0]].map((name, at) => [name, metadata[at + 1]])) },
  }));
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
