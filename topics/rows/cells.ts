// What a cell can hold, and what a column of them turns out to be.
import { fromUint8Array } from "js-base64";
import { UNSPACED } from "../../corpus/text/folding.ts";

/** A date's UTC fields are the time on the wall. */
export type Cell = string | number | boolean | Date | null;

/** A number that a spreadsheet shows as it is written: no zeros ahead of it, and too short to get an exponent. */
const PLAIN_NUMBER = /^(?=(?:\D*\d){1,15}$)(?!-0(?:\.0*)?$)-?(?:0|[1-9]\d{0,10})(?:\.\d+)?$/;

const SAMPLED_CELLS = 100;

/** In Latin letters. East Asian characters are twice as wide. */
export function widthOf(text: string): number {
  return text.length * (UNSPACED.test(text) ? 2 : 1);
}

export function isPlainNumber(text: string): boolean {
  return text.length < 20 && PLAIN_NUMBER.test(text);
}

/** Lists and objects become JSON, and bytes base64. */
export function toCell(value: unknown): Cell {
  if (value === undefined || value === null) return null;
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : value;
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isNaN(value) ? null : Number.isFinite(value) ? value : String(value);
  if (typeof value !== "object") return String(value);
  if (value instanceof Uint8Array) return fromUint8Array(value);
  return JSON.stringify(value, function (key, inner) {
    return typeof inner === "bigint" || this[key] instanceof Uint8Array ? toCell(this[key]) : inner;
  });
}

export function cellText(cell: Cell): string {
  if (!(cell instanceof Date)) return String(cell ?? "");
  return cell.toISOString().replace(/(?:T00:00:00)?\.000Z$|Z$/, "").replace("T", " ");
}

/** Learns what a column holds from all its cells. */
export class ColumnSurvey {
  /** In characters of text. */
  longest = 0;
  characters = 0;
  #type?: ColumnSurvey["type"];
  #hasOtherText = false;
  #cells = 0;
  #letterWidth = 1;

  /** How many Latin letters wide it wants to be. One long cell among short ones does not widen them all. */
  get width(): number {
    return Math.min(this.longest, Math.max(3 * this.characters / this.#cells || 0, 24)) * this.#letterWidth;
  }

  /** `text` for a column of several types too. */
  get type(): "text" | "integer" | "number" | "boolean" | "date" {
    return this.#type ?? "text";
  }

  /** Whether every cell is empty or a number, though perhaps written as text. */
  get isNumeric(): boolean {
    return !this.#hasOtherText;
  }

  add(cell: Cell): void {
    if (cell === null) return;
    const text = cellText(cell);
    this.longest = Math.max(this.longest, text.length);
    this.characters += text.length;
    if (text === "") return;
    if (this.#cells++ < SAMPLED_CELLS) this.#letterWidth = Math.max(this.#letterWidth, widthOf(text) / text.length);
    this.#hasOtherText ||= !isPlainNumber(text) && (typeof cell !== "number" || Number.isInteger(cell));
    const type = typeof cell === "number"
      ? Number.isSafeInteger(cell) ? "integer" : "number"
      : typeof cell === "string"
      ? "text"
      : typeof cell === "boolean"
      ? "boolean"
      : "date";
    const both = [type, this.#type ?? type];
    this.#type = both[0] === both[1] ? type : both.includes("integer") && both.includes("number") ? "number" : "text";
  }
}
