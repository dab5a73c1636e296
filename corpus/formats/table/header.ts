import { groupBy } from "../../../core/portable.ts";
import { isIdName, isTagHeader, isTextName, plainName, wordiness, wordsIn } from "../columns.ts";
import type { FormatOptions } from "../options.ts";
import { exportLead } from "../own_files.ts";

/** A header is among this many first rows. */
export const TITLE_ROWS = 20;
const MAX_NAME_WORDS = 3;
/** This many cells show what a column holds. */
const SURE_ROWS = 10;
const ANSWER_KIND = /^(?:open-ended )?response$/i;
/** A number in any spelling, or what programs write for the lack of one. */
export const NUMBER_LIKE = /^(?:[+-]?[\d.,][\d.,\s]*(?:e[+-]?\d+)?|[+-]?inf(?:inity)?|nan?|n\/a|null|#[a-z/]+[0!?]*)$/i;
/** What spreadsheets, pandas and R call a row or a column of sums. */
export const TOTAL = /^(?:grand )?(?:totals?|totale|sum|summe|somme|gesamt(?:ergebnis)?|all):?$/i;

export function isBlank(cells: readonly string[]): boolean {
  return !cells.some((cell) => /\S/.test(cell));
}

/** How many cells a row has, up to its last one that holds anything. */
export function usedWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => /\S/.test(cell)) + 1;
}

/** The greatest of the values that occur most often, or 0. */
export function mostCommon(values: number[]): number {
  const groups = [...groupBy(values, Number)].sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || b - a);
  return groups[0]?.[0] ?? 0;
}

/**
 * Whether a row is surely a header: it names a column that was asked for, or has only short names, and a familiar one.
 */
export function isNamingRow(cells: readonly string[], options: FormatOptions): boolean {
  return hasAskedName(cells, options) || isTagHeader(cells) || exportLead(cells) > 0 ||
    (cells.some(isFamiliar) && cells.every(isName));
}

export function hasAskedName(cells: readonly string[], { textColumn = "", idColumn = "" }: FormatOptions): boolean {
  const asked = [textColumn, ...textColumn.split(","), idColumn].map(plainName).filter((name) => /\D/.test(name));
  return asked.length > 0 && cells.some((cell) => asked.includes(plainName(cell)));
}

function isName(cell: string): boolean {
  return wordsIn(cell) <= MAX_NAME_WORDS && (/\p{L}/u.test(cell) || !/\d/.test(cell));
}

function isFamiliar(cell: string): boolean {
  return isTextName(cell) || isIdName(cell);
}

/** A header that no line of prose with a comma could be taken for: one of its familiar names is a single word. */
export function isPlainHeader(cells: readonly string[], options: FormatOptions): boolean {
  return cells.length > 1 && cells.some((cell) => !/\s/.test(cell.trim()) && isFamiliar(cell)) &&
    isNamingRow(cells, options);
}

/** The position of the header among rows that are not blank. What is above it is a title. */
export function findHeader(rows: string[][], options: FormatOptions): number {
  const width = mostCommon(rows.map(usedWidth));
  const filled = (cells: string[]): number => cells.filter((cell) => /\S/.test(cell)).length;
  // pandas leaves the name of its index empty, so a header may fill half of its cells, but then it reaches the last.
  const isFull = (cells: string[]): boolean => 2 * filled(cells) > width || usedWidth(cells) >= width;
  const top = rows.slice(0, TITLE_ROWS);
  const ofSurvey = top.findIndex(isSurveySubheader);
  if (ofSurvey > 0) return ofSurvey - 1;
  const first = Math.max(top.findIndex(isFull), 0);
  const isSure = (cells: string[]): boolean => isFull(cells) && isNamingRow(cells, options);
  if (isSure(top[first])) return first;
  const named = top.findIndex(isSure);
  if (named < 0 || resemblesData(top[named], rows.slice(named + 1))) return first;
  // A row of data can hold a word such as "comment" too, so one familiar name does not unseat a likely header.
  const isLikely = top[first].every((cell) => isName(cell) && !/\d/.test(cell)) &&
    filled(top[first]) >= filled(top[named]);
  const isPlain = hasAskedName(top[named], options) || top[named].filter(isFamiliar).length >= Math.min(width, 2);
  return isLikely && !isPlain ? first : named;
}

/**
 * How many of the rows below a header still belong to it. Qualtrics writes the questions there, which repeat the names of
 * its own columns, and then an `ImportId` for each column. SurveyMonkey writes the kinds of
 * answers and the choices, and others the units of their numbers.
 */
export function countSubheaders(header: string[], rows: string[][]): number {
  const ofIds = rows.slice(0, 2).findIndex((cells) => cells.some((cell) => /^\{\s*["']ImportId["']\s*:/.test(cell)));
  if (ofIds >= 0) return ofIds + 1;
  const [first = []] = rows;
  const [below, isAnswer] = [rows.slice(1), (cell: string): boolean => ANSWER_KIND.test(cell.trim())];
  // In any language, choices stand under no heading, in a row that lacks the number that every respondent has.
  const hasChoices = first.some((cell, column) => cell && !header[column]) && header[0] && !first[0] &&
    below.length >= 3 && below.every(([cell]) => /\d/.test(cell));
  if (hasChoices || (first.some(isAnswer) && !below.some((cells) => cells.some(isAnswer)))) return 1;
  const restated = first.filter((cell, column) =>
    /\p{L}/u.test(cell) && plainName(cell) === plainName(header[column] ?? "")
  );
  return Number((restated.length >= 3 && restated.length < usedWidth(header)) || isUnitsRow(first, rows.slice(1)));
}

/** A survey's second row of headings, which is surely no data, and no header by itself. */
export function isSurveySubheader(cells: string[]): boolean {
  return cells.some((cell) => /^open-ended response$/i.test(cell.trim()));
}

/** A question with several columns stands above the first alone, so the others are named by it and their choice. */
export function nameChoices(header: string[], choices: string[]): string[] {
  let question = "";
  return Array.from({ length: Math.max(header.length, usedWidth(choices)) }, (_, column) => {
    const [heading = "", choice = ""] = [header[column], choices[column]];
    if (heading.trim()) question = heading.trim().slice(0, 200);
    return heading.trim() || !choice.trim() ? heading : `${question} ${choice}`.trim();
  });
}

/** It has no digits, and fills only some columns, which have nothing but numbers below. */
function isUnitsRow(cells: string[], rows: string[][]): boolean {
  const filled = [...cells.keys()].filter((column) => /\S/.test(cells[column]));
  const isUnit = (column: number): boolean =>
    !/\d/.test(cells[column]) && !NUMBER_LIKE.test(cells[column].trim()) &&
    rows.every((row) => /^[^\p{L}]*$/u.test(row[column] ?? "")) && rows.some((row) => /\d/.test(row[column] ?? ""));
  return rows.length >= 3 && filled.length < usedWidth(rows[0]) && filled.every(isUnit);
}

/** A label such as Total, and else only numbers. */
export function isTotalsRow(cells: string[]): boolean {
  const first = cells.findIndex((cell) => cell !== "");
  if (first < 0 || cells[first].length > 20 || !TOTAL.test(cells[first].trim())) return false;
  const others = cells.slice(first + 1);
  return others.some((cell) => /\d/.test(cell)) && !others.some((cell) => /\p{L}/u.test(cell));
}

/**
 * Whether a first row is like the rows below it: it has prose, a value of theirs, or a number or code of their shape.
 * Words above a column of numbers settle that it is not.
 */
export function resemblesData(first: string[], rows: string[][]): boolean {
  const shape = (cell: string): string => cell.replace(/\d+/g, "0");
  const others = rows.filter((cells) => String(cells) !== String(first));
  const filledIn = (column: number): string[] => others.map((cells) => cells[column]?.trim() ?? "").filter(Boolean);
  const namesNumbers = (cell: string, column: number): boolean =>
    /\p{L}/u.test(cell) && !NUMBER_LIKE.test(cell.trim()) && filledIn(column).length >= SURE_ROWS &&
    filledIn(column).every((below) => !/\p{L}/u.test(below));
  if (first.some(namesNumbers)) return false;
  return first.some((untrimmed, column) => {
    const cell = untrimmed.trim();
    if (cell === "") return false;
    const below = others.map((cells) => cells[column]?.trim() ?? "");
    const words = wordsIn(cell);
    // A survey's question stands above answers of a word or two.
    const isQuestion = /[?:]$/.test(cell) ||
      (filledIn(column).length >= SURE_ROWS &&
        filledIn(column).every((answer) => wordsIn(answer) <= MAX_NAME_WORDS && 2 * wordsIn(answer) < words));
    const isProse = words >= MAX_NAME_WORDS && !isQuestion && !isTextName(cell) &&
      (words > 30 || words >= 0.5 * wordiness(others, column).whereFilled);
    const alike = /\d/.test(cell) ? below.filter((other) => shape(other) === shape(cell)).length : 0;
    return isProse || below.includes(cell) || 2 * alike > below.length;
  });
}
