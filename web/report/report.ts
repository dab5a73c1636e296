// A report is one HTML file: the viewer, its documents in blocks of JSON, and then the result.
import type { InputRow } from "../../corpus/input_rows.ts";
import { loadModel, modelInBase64 } from "../../topics/model/model_file.ts";
import { toCell } from "../../topics/rows/cells.ts";
import { SHARE_UNITS } from "../../topics/rows/csv.ts";
import type { Accuracy, Diagnostics, DocumentTopics, Interval, MineResult, Topic } from "../../topics/result.ts";

/** A result with its model. That of `infer` has no fit to tell of. */
export type ShownResult = Omit<MineResult, "diagnostics" | "topics" | "lessons"> & {
  topics: (Topic & { estimate?: Interval })[];
  accuracy?: Accuracy;
  lessons?: { rows: number };
  diagnostics: Partial<Diagnostics>;
};

/** What a person has said of all the rows that have one text. */
export interface Label {
  /** That text's `textKey`. */
  key: number;
  /** −1 for none. Absent where the topic has since been split or deleted, and the row is to be checked again. */
  topic?: number;
  /** Whether the row was picked at random, and so measures the tags. */
  isRandom?: boolean;
  /** The filter under which it was picked. It says nothing of the rows beyond that. */
  where?: string;
}

export interface Row extends DocumentTopics {
  text?: string;
  /** The row as its file has it. */
  input?: InputRow;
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
  /** Those of the random rows. The model gives these rows their labels, and has not learned from them. */
  labels?: Label[];
  /** Those of the page's form, so that the work can go on. */
  options?: Record<string, string>;
  /** The number of documents, and how much of them the file holds. */
  contents?: Contents;
}

export interface Contents {
  documents: number;
  holds: "text" | "topics" | "nothing";
  /** Whether the ids are the documents' own, and not their positions. */
  hasIds?: boolean;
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
function withoutTraces({ labels: _labels, ...report }: Report): Report {
  const model = loadModel(report.result.model!);
  const { rows: _rows, taught: _taught, sketch: _sketch, ...history } = model.history;
  const meaning = model.meaning && { ...model.meaning, mean: [0], levels: model.meaning.levels.map(() => "") };
  return { ...report, result: { ...report.result, model: modelInBase64({ ...model, history, meaning }) } };
}

/**
 * Each row would repeat the names of its columns, which in a survey can be fifty times its answers. So its metadata is the
 * position of its list of `names`, and then its values. Its `input` has the positions of its names and of a list of where each cell
 * is among its `ownCells`, and then the cells that are not there. Its evidence is where that stands in its text.
 */
interface Block {
  names: (string[] | number[])[];
  documents: (Omit<Row, "metadata" | "input" | "tags"> & {
    metadata?: [number, ...unknown[]];
    input?: [names: number, places: number, ...cells: ([unknown] | { time: number })[]];
    quotes?: [topic: number, evidence: string | null | [start: number, end: number]][];
  })[];
}

const ownCells = ({ id, text, metadata = {} }: Row): unknown[] => [id, text, ...Object.values(metadata)];

/** Never half way between two of an export's shorter figures, which could then be rounded the other way. */
function toUnits(share: number): number {
  const units = Math.round(share * SHARE_UNITS);
  return units % 100 === 50 ? units + (share * SHARE_UNITS < units ? -1 : 1) : units;
}

function blockOf(rows: Row[]): string {
  const positions = new Map<string, number>();
  const place = (names: readonly unknown[]): number => {
    const key = JSON.stringify(names);
    return positions.get(key) ?? positions.set(key, positions.size).size - 1;
  };
  const documents = rows.map(({ input, tags, ...row }): Block["documents"][number] => {
    const [own, keys, cells] = [ownCells(row), Object.keys(row.metadata ?? {}), input?.cells.map(toCell) ?? []];
    // By name first, so that most rows have the same places.
    const places = cells.map((cell, at) => {
      const named = 2 + keys.indexOf(input!.names[at]);
      return cell instanceof Date ? -1 : own[named] === cell ? named : own.indexOf(cell);
    });
    const others = cells.filter((_, at) => places[at] < 0)
      .map((cell): [unknown] | { time: number } => cell instanceof Date ? { time: +cell } : [cell]);
    return {
      ...row,
      topics: row.topics?.map(toUnits) ?? null,
      metadata: row.metadata && [place(Object.keys(row.metadata)), ...Object.values(row.metadata)],
      input: input && [place(input.names), place(places), ...others],
      quotes: tags?.map(({ topic, evidence }) => {
        const start = evidence ? row.text!.indexOf(evidence) : -1;
        return [topic, start < 0 ? evidence : [start, start + evidence!.length]];
      }),
    };
  });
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
  return documents.map(({ metadata, topics, input, quotes, ...rest }) => {
    const row: Row = { ...rest, topics: topics && topics.map((units) => units / SHARE_UNITS) };
    if (metadata) row.metadata = Object.fromEntries(names[metadata[0]].map((name, at) => [name, metadata[at + 1]]));
    if (input) {
      const [own, [header, places, ...cells]] = [ownCells(row), input];
      const others = cells.map((cell) => "time" in cell ? new Date(cell.time) : cell[0]);
      row.input = {
        names: names[header] as string[],
        cells: (names[places] as number[]).map((place) => place < 0 ? others.shift() : own[place]),
      };
    }
    // The viewer has the names, which can change.
    row.tags = quotes?.map(([topic, at]) => ({
      topic,
      name: "",
      evidence: Array.isArray(at) ? row.text!.slice(...at) : at,
    }));
    return row;
  });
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
