// A signature is known by its form: it follows the line "-- " (RFC 3676), or it is a closing and lines of names.
import { lazy } from "../../../core/lazy.ts";
import { hasProse, type Note, someLineStarts, withoutLines } from "./removal.ts";

const CLOSINGS = `--|(?:(?:with )?(?:best|kind|kindest|warm|warmest|many) )?(?:regards|wishes|thanks)|thank you|cheers
  |(?:all the )?best|(?:yours )?(?:sincerely|faithfully|truly)|thanks (?:and|&) regards|mfg
  |(?:mit freundlichen|freundliche|viele|beste|liebe) gr(?:ü|ue)(?:ß|ss)en?|(?:bien )?cordialement|saludos(?: cordiales)?
  |un saludo|atentamente|atenciosamente|(?:cordiali|distinti) saluti|met vriendelijke groet(?:en)?
  |med v[äe]nn?lig h(?:älsning|ilsen)|pozdrawiam|с уважением`.replace(/\n */g, "").replaceAll(" ", "[ \\u00a0]");
const CLOSING = new RegExp(`(?:${CLOSINGS})[,.! \\u00a0\\t\\r]{0,4}(?:\\n|$)`, "iy");
const DELIMITER = /^--[ \u00a0]\r?$/;
const POSTSCRIPT = /^\s*p\.? ?s\b/i;
const MOST = { lines: 8, wordsInName: 10 };

/** A name, a title or an address: every word has a capital, or is a particle, a label or no word at all. */
const namePart = lazy(() =>
  /^(?:\P{L}*(?:\p{Lu}.*)?|.*[@/\d].*|www\..*|of|and|for|at|d[aeiu]|der|la|v[ao]n|(?:tel|phone|fax|mobile|e-?mail)\W?)$/u
);

function isName(line: string): boolean {
  const words = line.trim().split(/\s+/);
  const isShout = words.length > 1 && line === line.toUpperCase() && hasProse(line);
  return words.length <= MOST.wordsInName && !isShout && !/[!?]/.test(line) &&
    words.every((word) => word.length < 100 && namePart().test(word));
}

/** Drops the signatures of one message, unless no prose would be left. */
export function withoutSignature(text: string, note: Note): string {
  if (!maySign(text)) return text;
  const lines = text.split("\n");
  const marks = lines.map(() => false);
  // Several of them divide a text into parts.
  const hasOneDelimiter = lines.filter((line) => DELIMITER.test(line)).length === 1;
  for (let start = 1; start < lines.length; start++) {
    if (marks[start] || !someLineStarts(lines[start], CLOSING)) continue;
    const isPart = hasOneDelimiter && DELIMITER.test(lines[start]) ? (line: string) => !POSTSCRIPT.test(line) : isName;
    const first = start + (lines[start + 1]?.trim() ? 1 : 2);
    let end = first;
    while (end - first <= MOST.lines && lines[end]?.trim() && isPart(lines[end])) end++;
    if (end > first && end - first <= MOST.lines) marks.fill(true, start, end);
  }
  return withoutLines(lines, marks, "signatures", note);
}

export function maySign(text: string): boolean {
  return someLineStarts(text, CLOSING);
}
