// What a workbook's cells mean: their shared strings, and the number formats that alone tell a date from a number.
import { checkLimit } from "../../../core/limits.ts";
import { detach } from "../../text/folding.ts";
import type { Reading } from "../reading.ts";
import type { OfficePackage, XmlHandler } from "./package.ts";

const DAY_SECONDS = 86_400;
/** From each system's day 0 to 1970. The usual one counts a 29 February 1900, so it is a day out before that. */
const EPOCH_DAYS = { usual: 25_569, of1904: 24_107 };
/** The formats that ECMA-376 (part 1, 18.8.30) numbers without spelling them in the file. */
const BUILT_IN = { date: [[14, 17], [22, 22], [27, 31], [34, 36], [50, 58]], time: [[18, 21], [32, 33], [45, 47]] };

export type Cell = string | number | boolean | Date | null;
export type NumberReader = (value: number) => Cell;

/** Gathers a string that may be in several runs. */
export class RichText {
  #text = "";
  #isTaking = false;
  /** The readings of Japanese words are not part of the text. */
  #isReading = false;
  readonly #reading: Reading;

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  open(name: string): void {
    // An inline string comes after any value that is saved with it, and takes its place.
    if (name === "is") this.#text = "";
    this.#isReading ||= name === "rPh";
    this.#isTaking = (name === "t" || name === "v") && !this.#isReading;
  }

  readonly text = (piece: string): void => {
    if (!this.#isTaking) return;
    this.#text += piece;
    checkLimit(this.#text.length, this.#reading.limits.lineLength, "characters or more in a cell");
  };

  close(name: string): void {
    this.#isTaking = false;
    if (name === "rPh") this.#isReading = false;
  }

  take(): string {
    const text = this.#text;
    this.#text = "";
    if (!text.includes("_x") && !text.includes("\r")) return text;
    // Characters that XML cannot hold are written as _x000D_.
    return text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(parseInt(code, 16))).replace(
      /\r\n?/g,
      "\n",
    );
  }
}

export async function readSharedStrings(office: OfficePackage, path: string, reading: Reading): Promise<string[]> {
  const strings: string[] = [];
  const rich = new RichText(reading);
  await office.parse(path, {
    open: (name) => rich.open(name),
    text: rich.text,
    close(name) {
      rich.close(name);
      if (name !== "si") return;
      reading.values.add(1, reading.name);
      strings.push(detach(rich.take()));
    },
  });
  return strings;
}

/** For each style of cell, how to read a number, where it is not to be taken as it is. */
export async function readStyles(
  office: OfficePackage,
  path: string,
  is1904: boolean,
): Promise<(NumberReader | undefined)[]> {
  const codes = new Map<number, string>();
  const ids: number[] = [];
  let list = "";
  const handler: XmlHandler = {
    open(name, { numFmtId, formatCode = "" }) {
      if (/^(?:numFmts|cellStyleXfs|cellXfs|dxfs)$/.test(name)) list = name;
      if (name === "numFmt" && list === "numFmts") codes.set(Number(numFmtId), formatCode);
      if (name === "xf" && list === "cellXfs") ids.push(Number(numFmtId));
    },
  };
  await office.parse(path, handler);
  const readers = new Map([...new Set(ids)].map((id) => [id, readerOf(codes.get(id) ?? builtIn(id), is1904)]));
  return ids.map((id) => readers.get(id));
}

function builtIn(id: number): string {
  const isIn = (ranges: number[][]): boolean => ranges.some(([first, last]) => id >= first && id <= last);
  return isIn(BUILT_IN.date) ? "d" : isIn(BUILT_IN.time) ? "h" : "";
}

function readerOf(code: string, is1904: boolean): NumberReader | undefined {
  // Without what stands for itself, colours and locales. [h] is a number of hours.
  const marks = code.slice(0, 255).replace(/"[^"]*"|[\\_*].|\[(?!h+\]|m+\]|s+\])[^\]]*\]|general/gi, "");
  if (/[dy]/i.test(marks) || (/m/i.test(marks) && !/[hs[]/i.test(marks))) return (days) => dateOf(days, is1904);
  if (/[hms]/i.test(marks)) return timeOf;
  // Postcodes and other numbers with zeros in front.
  const isPadded = /^00+$/.test(code);
  return isPadded
    ? (value) => Number.isInteger(value) && value >= 0 ? String(value).padStart(code.length, "0") : value
    : undefined;
}

function dateOf(days: number, is1904: boolean): Cell {
  const since1970 = is1904 ? days - EPOCH_DAYS.of1904 : days - EPOCH_DAYS.usual + Number(days > 0 && days < 60);
  const date = new Date(1000 * Math.round(since1970 * DAY_SECONDS));
  return date.getUTCFullYear() >= 1000 && date.getUTCFullYear() <= 9999 ? date : days;
}

function timeOf(days: number): Cell {
  const seconds = Math.round(days * DAY_SECONDS);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return days < 0 ? days : parts.map((part) => String(part).padStart(2, "0")).join(":");
}
