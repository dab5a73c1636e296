import { styleText } from "node:util";

export function style(format: "bold" | "dim", text: string): string {
  return Deno.noColor ? text : styleText(format, text);
}

/** In a terminal, East Asian characters take two columns, and combining marks none. */
export function widthOf(text: string): number {
  return [...text.replace(/\p{Mn}/gu, "").replace(/[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}！-｠]/gu, "  ")]
    .length;
}

export function shorten(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let used = 0;
  return `${[...text].filter((character) => (used += widthOf(character)) < width).join("")}…`;
}
