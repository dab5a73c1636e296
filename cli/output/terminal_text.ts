import { styleText } from "node:util";
import { eastAsianWidth } from "get-east-asian-width";

/** What joins the character before it. The mark that makes a symbol an emoji widens it, and so is not among these. */
const JOINED = /\u200d\p{Extended_Pictographic}|(?!\ufe0f)[\p{Mn}\p{Me}\p{Cf}\p{Emoji_Modifier}]/gu;

/** Each of these is one column and one character, whatever is beside it. Unicode's tables take long to set up. */
const SIMPLE = /^[ -~¡-¬®-ɏА-я‐-…]*$/;

export function style(format: "bold" | "dim", text: string): string {
  return Deno.noColor ? text : styleText(format, text);
}

/** In a terminal, East Asian characters and emoji take two columns, and combining marks none. Libraries for all of that slow the start. */
export function widthOf(text: string): number {
  if (SIMPLE.test(text)) return text.length;
  return [...text.replace(JOINED, "")].reduce((width, letter) => width + eastAsianWidth(letter.codePointAt(0)!), 0);
}

/** Cuts between whole characters, as a reader sees them. */
export function shorten(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  if (width > 0 && SIMPLE.test(text.slice(0, width))) return `${text.slice(0, width - 1)}…`;
  let used = 0;
  const cut = Iterator.from(new Intl.Segmenter().segment(text)).find(({ segment }) =>
    (used += widthOf(segment)) >= width
  );
  return `${text.slice(0, cut?.index)}…`;
}

/** As many items on each line as fit, with spaces between them. */
export function fillLines(items: string[], width: number): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.length - 1;
    if (last >= 0 && widthOf(lines[last]) + 1 + widthOf(item) <= width) lines[last] += ` ${item}`;
    else lines.push(item);
  }
  return lines;
}

export function wrapText(text: string, width: number): string[] {
  return fillLines(text.split(" "), width);
}
