import { styleText } from "node:util";
import stringWidth from "string-width";

export function style(format: "bold" | "dim", text: string): string {
  return Deno.noColor ? text : styleText(format, text);
}

/** In a terminal, East Asian characters and emoji take two columns, and combining marks none. */
export function widthOf(text: string): number {
  return stringWidth(text);
}

/** Cuts between whole characters, as a reader sees them. */
export function shorten(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let used = 0;
  const cut = Iterator.from(new Intl.Segmenter().segment(text)).find(({ segment }) =>
    (used += widthOf(segment)) >= width
  );
  return `${text.slice(0, cut?.index)}…`;
}
