export type MachineText = "markup" | "mail-headers" | "quoted-replies" | "signatures" | "encoded" | "logs" | "handles";
export type Note = ((kind: MachineText, passage: string) => void) | undefined;

// Chinese, Japanese and Thai put no spaces between words, so two of their letters count as one.
const TWO_WORDS = /\p{L}\P{L}{1,40}\p{L}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{4}/u;

/** Whether `text` says enough to stand without its quotes, logs or code: two words. */
export function hasProse(text: string): boolean {
  return TWO_WORDS.test(text);
}

/** Replaces each match of the global `pattern` with a space. */
export function without(text: string, pattern: RegExp, kind: MachineText, note: Note): string {
  return text.replace(pattern, (passage) => {
    note?.(kind, passage);
    return " ";
  });
}

/** Whether the sticky `pattern` matches at a line's start. Far quicker than splitting, or than the `m` flag. */
export function someLineStarts(text: string, pattern: RegExp): boolean {
  let start = 0;
  do {
    pattern.lastIndex = start;
    if (pattern.test(text)) return true;
    start = text.indexOf("\n", start) + 1;
  } while (start > 0);
  return false;
}

/** Drops the marked lines, unless no prose would be left. */
export function withoutLines(lines: string[], marks: boolean[], kind: MachineText, note: Note): string {
  const rest = lines.filter((_, index) => !marks[index]).join("\n");
  if (!marks.includes(true) || !hasProse(rest)) return lines.join("\n");
  note?.(kind, lines.filter((_, index) => marks[index]).join("\n"));
  return rest;
}
