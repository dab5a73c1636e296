import { withoutCode, withoutFences } from "./code.ts";
import { decodeMailText, hasLongRun, withoutArmour, withoutBlobs } from "./encoded.ts";
import { withoutJson, withoutLogs } from "./logs.ts";
import { withoutInlineReply, withoutMail } from "./mail.ts";
import { type MachineText, type Note, without } from "./removal.ts";

export type { MachineText };

/** Returns a document's prose, and tells `note` of each passage that it set aside. */
export type ProseReader = (text: string, note?: Note) => string;

// Every step needs one of these characters, or a long run. On a short row one search beats a search for each.
const SIGN = /[\n=<&{[@:]/;
const SHORT_ROW = 200;
const TAG = /<(?:\/?[a-z][\w:-]{0,80}[\s/>]|[!?][-[a-z])/i;
const ENTITY = /&#?\w{1,32};/;
// A name starts with a letter, unlike "@5pm", and follows nothing that could be part of an address.
const HANDLE =
  /(?:\bRT |(?<!\S)\.)?@(?<![\p{L}\p{N}_/=+-]\.?@)[A-Za-z_][\wÀ-ž]{0,63}(?:[.-]\w{1,32}){0,3}(?![\wÀ-ž@]):?|\[~[\w.:-]{1,80}\]/gu;
/** What an export puts before a text that a spreadsheet would run. */
const FORMULA_GUARD = /^'(?=\s*[=+\-@＝＋－＠])/;
const BROKEN_WORD = /-(?<=\p{L}-)\r?\n[ \t]*(?=\p{Ll})/gu;

/** Whether `text` has something like a tag or an entity. If not, both readers give the same result. */
export function mayHoldMarkup(text: string): boolean {
  return (text.includes("<") && TAG.test(text)) || (text.includes("&") && ENTITY.test(text));
}

/** The HTML library is loaded only `withMarkup`; otherwise tags and entities stay as they are. */
export async function loadProseReader(withMarkup: boolean): Promise<ProseReader> {
  const withoutHtml = withMarkup ? (await import("./markup.ts")).withoutHtml : undefined;
  return (text, note) => {
    if (text.length < SHORT_ROW && !SIGN.test(text) && !hasLongRun(text)) return text;
    const wrapped = text.includes("\n");
    let prose = decodeMailText(text.startsWith("'") ? text.replace(FORMULA_GUARD, "") : text, note);
    // These two come first because their contents can look like tags or quotes.
    if (wrapped) prose = withoutFences(withoutArmour(prose, note), note);
    if (withoutHtml && mayHoldMarkup(text)) {
      // Exports escape markup once or twice over.
      for (let round = 0; round < 3 && mayHoldMarkup(prose); round++) prose = withoutHtml(prose, note);
    }
    if (wrapped || prose !== text) prose = withoutLogs(withoutMail(prose, note), note);
    prose = withoutInlineReply(prose, note);
    if (prose.includes("{")) prose = withoutJson(prose, note);
    prose = withoutBlobs(withoutCode(prose, note), note);
    if (prose.includes("@") || prose.includes("[~")) prose = without(prose, HANDLE, "handles", note);
    if (prose !== text) prose = tidy(prose);
    return wrapped && (prose.includes("-\n") || prose.includes("-\r")) ? prose.replace(BROKEN_WORD, "") : prose;
  };
}

/** A reader that puts back what `kept` matches in any passage that it has set aside. */
export function keeping(read: ProseReader, kept?: RegExp): ProseReader {
  if (!kept) return read;
  return (text, note) => {
    const found: string[] = [];
    const prose = read(text, (kind, passage) => {
      const rest = passage.replace(kept, (phrase) => (found.push(phrase), " "));
      if (rest === passage || /\p{L}/u.test(rest)) note?.(kind, rest);
    });
    return [prose, ...found].join("\n");
  };
}

/** Closes the gaps that removal leaves. */
function tidy(text: string): string {
  return text.replace(/[ \t\r\u00a0]{2,}|[\t\r\u00a0]/g, " ").replace(/ \n ?|\n /g, "\n").replace(/\n{3,}/g, "\n\n")
    .trim();
}
