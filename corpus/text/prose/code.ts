import { type Note, without, withoutLines } from "./removal.ts";

// Markdown's fences and Jira's.
const FENCE = /^ {0,8}(```|~~~|\{code|\{noformat)[`~]{0,8}[^`~\n]{0,60}$/;
// Only known names, since "[sic]" and "[laughter]" are prose.
const BBCODE =
  /\[(img|code)\][^[]{0,4000}\[\/\1\]|\[\/?(?:[bius*]|url|img|quote|code|color|size|font|list|center|spoiler)(?:[=:][^[\]\n]{0,400})?\]/gi;
const JIRA_MACRO = /\{(?:color|quote|panel)(?::[^{}\n]{0,200})?\}/g;
const MEDIA_QUERY = /@media (?:only |screen|print|all|\()[^{}\n]{0,200}\{/g;
const CSS_BODY = /\{\s*(?:[a-z-]{3,40} ?:[^{};:\n]{1,200}(?:;\s*|(?=[\r\n}])\s*)){1,60}\}(?:\s{0,9}\})?/g;
const CSS_SIGN =
  /[{;\s](?:font|margin|padding|border|background|color|display|width|height|text|mso)[a-z-]{0,30} ?:|\d(?:px|pt|em)\b/;
// Prose may run up to a rule, so a bare word belongs to the selector only if it names an element.
const SELECTOR_PART =
  /^(?:[\w-]*(?:[.#:][a-z][\w-]*)+|@[\w-]+|[*>+]|html|body|div|span|img|table|t[dhr]|[uo]l|li|h\d|[ap]),?$/i;

/** Drops fenced code. A fence that never closes is left alone. */
export function withoutFences(text: string, note: Note): string {
  if (!text.includes("```") && !text.includes("~~~") && !text.includes("{code") && !text.includes("{nof")) return text;
  const lines = text.split("\n");
  const marks = lines.map(() => false);
  let open: { start: number; fence: string } | undefined;
  for (const [index, line] of lines.entries()) {
    const fence = FENCE.exec(line)?.[1];
    // A row of tildes alone is more often a divider.
    if (!open && fence && !/^\s*~+\s*$/.test(line)) open = { start: index, fence };
    else if (open && fence === open.fence) {
      marks.fill(true, open.start, index + 1);
      open = undefined;
    }
  }
  return withoutLines(lines, marks, "markup", note);
}

/** Drops BBCode, Jira's macros and bare CSS rules. */
export function withoutCode(text: string, note: Note): string {
  if (text.includes("[") && text.includes("[/")) text = without(text, BBCODE, "markup", note);
  if (!text.includes("{")) return text;
  // Without its closing macro, "{color:red}" is CSS.
  if (/\{(?:color|quote|panel)\}/.test(text)) text = without(text, JIRA_MACRO, "markup", note);
  text = without(text, MEDIA_QUERY, "markup", note);
  let prose = "";
  let copied = 0;
  for (const { 0: body, index } of text.matchAll(CSS_BODY)) {
    if (!CSS_SIGN.test(body)) continue;
    let start = index;
    for (const part of text.slice(Math.max(copied, index - 300), index).split(/(\s+)/).reverse()) {
      if (part.trim() && !SELECTOR_PART.test(part)) break;
      start -= part.length;
    }
    note?.("markup", text.slice(start, index) + body);
    prose += text.slice(copied, start) + (text.slice(start, index).includes("\n") ? "\n" : " ");
    copied = index + body.length;
  }
  return prose + text.slice(copied);
}
