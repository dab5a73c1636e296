// Which columns are the text, where the user has not said.
import { KedgeError, listSome } from "../../core/errors.ts";
import { detach } from "../text/folding.ts";
import {
  columnName,
  isCalledText,
  isTagHeader,
  isTextName,
  plainName,
  PROSE_WORDS,
  SAMPLE,
  type Sample,
  UnclearColumns,
} from "./columns.ts";
import { exportLead } from "./own_files.ts";
import { type Variety, varietyOf } from "./variety.ts";

/** A document's own title, unlike a job title or a product's. */
const TITLE_NAME =
  /^(?:(?:review|post|article|ticket|issue|document|submission|comment|e ?mail|message|case|paper|news|story|question) )?(?:title|subject|headline|heading|summary|short description|titel|betreff|titre|objet|t[ií]tulo|asunto|assunto|titolo|oggetto|заголовок|тема|标题|標題|タイトル|件名|제목)$/;
/** What stands beside a text: the answer to it, and who or what it is about. */
const ASIDE_NAME =
  /\b(?:repl(?:y|ies)\w*|html|(?:owner|developer|company|business|seller|management|agent)(?: public)? (?:response|answer)|response from|references|affiliations?|authors|address(?:es)?|names?$|keywords|funding|user (?:agent|description|bio)|(?:product|item|job) (?:title|description))\b/;
/** What a column's words count for, by its name. An aside counts for less still beside a column that is named as text. */
const WEIGHTS = { text: 2, plain: 1, aside: 0.5, outranked: 0.05 };
/** The text weighs this many times as much as any other column. */
const LEAD = 3;
/** Cells of so many times the words are of another kind, as comments are beside addresses. */
const LONGER = 2;
/** With a smaller share of distinct cells, a column holds categories, or the titles of threads and not of its rows. */
const DISTINCT = { prose: 0.1, title: 0.5 };
/** A rating or the like has under so many values, of up to so many words, in a table of enough rows to show it. */
const RATING = { values: 12, words: 5, rows: 50 };
const MAX_TITLE_WORDS = 30;
/** About so many rows stand for the rest of a long file. */
const LATER_ROWS = 4000;

interface Candidate extends Variety {
  column: number;
  kind: "text" | "plain" | "aside";
}

/** The column with most to say, after its title if it has one. Throws where that is not clear. */
export function guessText(sample: Sample, id?: number): number[] {
  const { source, names, rows, firstNested = names.length } = sample;
  if (isTagHeader(names)) {
    const filled = ["TI", "AB"].map((tag) => names.indexOf(tag)).filter((column) => rows.some((row) => row[column]));
    if (filled.length > 0) return filled;
  }
  // The names of topics in an export are no rivals to its text.
  const columns = [...names.keys()].slice(exportLead(names)).filter((column) => column !== id);
  if (columns.length === 1) return columns;
  const pathOf = (column: number): string[] => column < firstNested ? [names[column]] : names[column].split(".");
  const isTitleName = (column: number): boolean => TITLE_NAME.test(plainName(pathOf(column).at(-1)!));
  const called = columns.filter((column) => isCalledText(names[column]));
  // Categories and other single words are no rivals to prose.
  const all = (called.length === 1 ? columns.filter(isTitleName) : columns).map((column) => rate(sample, column))
    .filter(({ words }) => words >= PROSE_WORDS);
  const isSettledAbove = called.length === 1 || all.some(({ column, kind }) => column < firstNested && kind === "text");
  const prose = all.filter(({ column }) => column < firstNested || !isSettledAbove);
  const [title] = prose
    .filter(({ column, distinct, words }) =>
      isTitleName(column) && distinct > DISTINCT.title && words <= MAX_TITLE_WORDS
    )
    .sort((a, b) => a.words - b.words);
  if (called.length === 1) return title ? [title.column, ...called] : called;

  if (prose.length === 0) {
    const named = columns.filter((column) => isTextName(names[column]));
    if (named.length === 1) return named;
    const found = rows.length > 0 ? "has no prose in the first rows of its columns" : "has no rows below the names";
    const advice = "set `textColumn`. A table of numbers may have one other column, which names its rows";
    throw new KedgeError("ambiguous-input", `${source} ${found} ${listColumns(sample, columns)}; ${advice}`);
  }
  const bodies = prose.filter((other) =>
    title && other !== title && other.distinct > DISTINCT.prose &&
    (other.kind === "text" || (other.kind === "plain" && other.words > title.words))
  );
  // A tracker repeats a heading for each comment on an issue, whose own words are in its description.
  const described = bodies.filter(({ column }) => names.indexOf(names[column]) === names.lastIndexOf(names[column]));
  const isDescribed = described.some(({ kind }) => kind === "text");
  const lead = bodies.length > 0 ? [title.column] : [];
  const unsure = leaders(isDescribed ? described : bodies.length > 0 ? bodies : prose);
  const { kind, distinct, words } = prose.find(({ column }) => column === unsure[0])!;
  const isRating = rows.length >= RATING.rows && distinct * rows.length < RATING.values && distinct < DISTINCT.prose &&
    words <= RATING.words;
  const unfilled = kind === "aside" ? columns.filter((column) => kindOf(names[column]) === "text") : [];
  if (unsure.length === 1 && kind !== "text" && (isRating || unfilled.length > 0)) {
    throw unclear(sample, "has only replies, names or categories, and no other prose, in", [...unsure, ...unfilled]);
  }
  if (unsure.every((column) => column === unsure[0] || (names[column] && names[column] === names[unsure[0]]))) {
    return [...lead, ...unsure];
  }
  throw unclear(sample, "could have its text in any of the columns", [...lead, ...unsure]);
}

function rate({ names, rows }: Sample, column: number): Candidate {
  return { column, kind: kindOf(names[column]), ...varietyOf(rows, column) };
}

function kindOf(name: string): Candidate["kind"] {
  return ASIDE_NAME.test(plainName(name)) ? "aside" : isTextName(name) ? "text" : "plain";
}

/** The heaviest column and its rivals, in the table's order. */
function leaders(candidates: Candidate[]): number[] {
  const hasText = candidates.some(({ kind }) => kind === "text");
  const weigh = ({ mass, kind }: Candidate): number => mass * WEIGHTS[hasText && kind === "aside" ? "outranked" : kind];
  const best = candidates.reduce((a, b) => weigh(b) > weigh(a) ? b : a);
  // Unless its name vouches for it, no column is taken over prose that is named as text, or over a few long answers.
  const isLonger = ({ kind, ownWords, distinct }: Candidate): boolean =>
    kind === "plain" && ownWords > LONGER * best.words && distinct > DISTINCT.title;
  const isRival = (other: Candidate): boolean =>
    weigh(best) < LEAD * weigh(other) ||
    (best.kind !== "text" && (isLonger(other) || (other.kind === "text" && other.distinct > DISTINCT.prose)));
  return candidates.filter((other) => other === best || isRival(other)).map(({ column }) => column);
}

function listColumns(sample: Sample, columns: number[]): string {
  return listSome(columns.map((column) => columnName(sample, column)));
}

function unclear(sample: Sample, found: string, columns: number[]): UnclearColumns {
  const advice = "set `textColumn` to one, or to several with commas between them";
  return new UnclearColumns(`${sample.source} ${found} ${listColumns(sample, columns)}; ${advice}`, sample, columns);
}

/** A file streams, so its text is chosen by its start. This keeps a fair sample of the rest, to check that choice. */
export class ChoiceCheck {
  readonly #start: Sample;
  readonly #text: number[];
  #kept: { draw: number; cells: string[]; length: number }[] = [];
  #length = 0;
  #count = 0;
  #rate = 1;

  constructor(start: Sample, text: number[]) {
    this.#start = { ...start, rows: [] };
    this.#text = text;
    this.#count = -start.rows.length;
  }

  /** For every row, from the first. */
  add(cellsOf: () => string[]): void {
    // Multiples of the golden ratio fall evenly, and in step with no pattern of the rows.
    const draw = ++this.#count * 0.6180339887498949 % 1;
    if (this.#count <= 0 || draw >= this.#rate) return;
    const cells = cellsOf().map((cell) => detach(cell.slice(0, 1500)));
    const length = cells.reduce((total, cell) => total + cell.length + 1, 0);
    this.#length += length;
    if (this.#kept.push({ draw, cells, length }) <= LATER_ROWS && this.#length <= SAMPLE.length) return;
    this.#rate /= 2;
    this.#kept = this.#kept.filter(({ draw }) => draw < this.#rate);
    this.#length = this.#kept.reduce((total, { length }) => total + length, 0);
  }

  /** Throws if the later rows have their text in another column. */
  end(): void {
    const later = { ...this.#start, rows: this.#kept.map(({ cells }) => cells) };
    if (later.rows.length < SAMPLE.rows) return;
    const prose = later.names.slice(0, Math.max(later.firstNested ?? Infinity, ...this.#text.map((at) => at + 1)))
      .map((_, column) => rate(later, column)).filter(({ words }) => words >= PROSE_WORDS);
    const found = prose.length > 0 ? leaders(prose) : this.#text;
    if (found.some((column) => this.#text.includes(column))) return;
    throw unclear(later, "has its text first in one and later in another of the columns", [...this.#text, ...found]);
  }
}
