// Lines that start with `>`. People also use that sign for "more than", as a bullet, and to show what they were told.
import { ADDRESS, namesSource } from "./headers.ts";
import { type Note, someLineStarts, withoutLines } from "./removal.ts";

// ">5 days", ">= 3" and ">_<" quote nobody.
export const QUOTE = /[ \t]{0,8}(?:(?:[|:] ?)?(?:>|&gt;)(?![=_.:]|[$€£]?\d)|[A-Z]{2,3}>[ >])/y;
const WROTE = /wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał|писал|пишет|写道/i;
const DATED = /\d:\d\d.*\d{4}|\d{4}.*\d:\d\d/;
const AMOUNT = /^\s*(?:>|&gt;) ?[$€£]?\d/;
/** A quotation is wrapped prose, whose lines are longer than a list's. */
const WRAPPED_LINE = 60;

export function isAttribution(line = ""): boolean {
  return line.length < 200 && /[:：]\s*$/.test(line) && [WROTE, ADDRESS, DATED].some((sign) => sign.test(line));
}

/** The place of the line that comes before `at`, past one that is blank. */
export function lineAbove(lines: string[], at: number): number {
  return at > 1 && !lines[at - 1].trim() ? at - 2 : at - 1;
}

/** Drops quoted lines with their attributions, unless no prose would be left. */
export function withoutQuotes(lines: string[], note: Note): string {
  // Some news readers quote with a colon, which counts from two lines on.
  const colon = lines.map((line) => /^:(?:\s|$)/.test(line));
  const hasSign = lines.map((line, at) =>
    someLineStarts(line, QUOTE) || (colon[at] && (colon[at - 1] || colon[at + 1]))
  );
  const marks = lines.map(() => false);
  let isReply = false;
  for (let start = hasSign.indexOf(true), end; start >= 0; start = hasSign.indexOf(true, end)) {
    for (end = start; hasSign[end];) end++;
    let first = lineAbove(lines, start);
    const block = lines.slice(start, end);
    if (isAttribution(lines[first])) {
      isReply = true;
      // Long attributions wrap.
      const above = lines[first - 1];
      if (namesSource(above) && (above.includes("<") || DATED.test(above)) && !/[.!?]\s*$/.test(above)) first--;
    } else {
      const isOwn = /[:：]\s*$/.test(lines[first] ?? "") || block.every((line) => AMOUNT.test(line));
      const isWrapped = block.length > 1 && block.some((line) => line.length >= WRAPPED_LINE || /^> ?>/.test(line));
      if (isOwn || !(isReply || isWrapped)) continue;
      first = start;
    }
    marks.fill(true, first, end);
  }
  return withoutLines(lines, marks, "quoted-replies", note);
}
