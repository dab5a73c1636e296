import { Tokenizer } from "htmlparser2";
import type { Note } from "./removal.ts";

const names = (list: string) => new Set(list.split(" "));
export const BLOCKS = names(
  "address article aside blockquote body br caption center dd details div dl dt figcaption figure footer form " +
    "h1 h2 h3 h4 h5 h6 header hr html li main nav ol option p pre section summary table title tr ul",
);
const CELLS = names("td th img button");
const INLINE = names("a b big code em font head i input link meta s small span strong sub sup tbody thead tt u wbr");
const HIDDEN = names("script style head xml svg template noscript");
const OPENING =
  /<(?:(\/?)([a-z][\w-]{0,40}(?::[a-z][\w-]{0,40})?)(?=(\s[^<>]{0,400}>?|\/?>))|(!--|!\[CDATA\[|!doctype|!\[(?:end)?if|\?xml))?/gi;
const CLOSING = /<\/([a-z][\w:-]{0,80})\s*>/gi;
const MAIL_QUOTE = /type=["']?cite|class=["']?\w{0,20}_quote/i;

function lastClosings(html: string): Map<string, number> {
  return new Map(Array.from(html.matchAll(CLOSING), (match) => [match[1].toLowerCase(), match.index]));
}

/** Escapes each `<` that a browser would take for a tag but a reader would not, as in `cats <dogs and mice> rats`. */
function shieldProse(html: string): string {
  const lastClosed = lastClosings(html);
  const lastEnd: Record<string, number> = { "!--": html.lastIndexOf("-->"), "![CDATA[": html.lastIndexOf("]]>") };
  const isTag = (name: string, rest: string, at: number): boolean => {
    const closed = (lastClosed.get(name) ?? -1) > at;
    if (HIDDEN.has(name) && !closed && !rest.includes("=")) return name === "head";
    if (/^\s+[\w:-]+\s*=(?:\s*["']|[^]*>)|=["'][^]*>/.test(rest)) return true;
    const known = closed || BLOCKS.has(name) || CELLS.has(name) || INLINE.has(name);
    if (/^\s*\/?>/.test(rest)) return known || rest.includes("/") || /^\w:/.test(name);
    return (closed || name === "hr") && /^\s+[\w-]+\s*>/.test(rest); // One attribute without a value.
  };
  let rawEnd = 0;
  return html.replace(OPENING, (opening, slash, name, rest, declaration, at) => {
    name = name?.toLowerCase();
    const real = declaration
      ? (lastEnd[declaration] ?? Infinity) > at
      : name && (slash ? /^\s*>/.test(rest) : isTag(name, rest, at));
    if (!real || at < rawEnd) return `&lt;${opening.slice(1)}`;
    // Nothing inside a script or a style sheet is a tag.
    if (
      !slash && (name === "script" || name === "style") && (lastClosed.get(name) ?? -1) > at && !rest.endsWith("/>")
    ) {
      const closing = new RegExp(`</${name}\\s*>`, "gi");
      closing.lastIndex = at;
      rawEnd = closing.exec(html)!.index;
    }
    return opening;
  });
}

/**
 * Removes one layer of HTML. A mail client's blockquote becomes lines that start with `>`.
 * Uses the library's tokenizer alone: its parser takes quadratic time on deep nesting.
 */
export function withoutHtml(text: string, note: Note): string {
  const html = shieldProse(text);
  const parts: string[] = [];
  const lastClosed = lastClosings(html);
  let [name, previous, hidden, tagStart, read, quoteDepth, breaks] = ["", "", "", 0, 0, 0, 0];
  const write = (passage: string) => {
    if (hidden && !(hidden === "head" && name === "title")) return note?.("markup", passage);
    if (breaks > 0) {
      // White space beside a block is the source's layout.
      if (!(passage = passage.trimStart())) return;
      // The space after "--" is what marks a signature.
      const endsInDelimiter = /(?:^|\n)--[ \u00a0]$/.test(parts.slice(-2).map((part) => part.slice(-4)).join(""));
      while (!endsInDelimiter && parts.at(-1)?.trim() === "") parts.pop();
      passage = "\n".repeat(Math.min(breaks, 2)) + passage;
      if (parts.length > 0 && !endsInDelimiter) parts.push(parts.pop()!.trimEnd());
      breaks = 0;
    }
    parts.push(quoteDepth > 0 ? passage.replaceAll("\n", "\n> ") : passage);
  };
  const separate = (element: string) => {
    if (element === "br") breaks++;
    else if (BLOCKS.has(element)) breaks ||= 1;
    else if (CELLS.has(element)) write(" ");
  };
  const open = (end: number) => {
    const tag = html.slice(tagStart, read = end + 1);
    note?.("markup", tag);
    if (name === "blockquote" && (quoteDepth > 0 || MAIL_QUOTE.test(tag))) quoteDepth++;
    const hides = HIDDEN.has(name) || (name === "code" && previous === "pre");
    if (!hidden && hides && !tag.endsWith("/>") && (lastClosed.get(name) ?? -1) > end) hidden = name;
    separate(name);
  };
  const skip = (start: number, end: number) => {
    note?.("markup", html.slice(html.lastIndexOf("<", start - 1), end + 1));
    read = end + 1;
  };
  const ignore = () => {};
  const tokenizer = new Tokenizer({}, {
    ontext: (start, end) => write(html.slice(start, read = end)),
    ontextentity(codePoint, end) {
      // Browsers also decode "&copy" without its semicolon, which would spoil "x&copy=1".
      if (html[end - 1] !== ";") write(html.slice(html.lastIndexOf("&", end - 1), end));
      else if (codePoint !== 0xad) write(String.fromCodePoint(codePoint));
      read = end;
    },
    onopentagname(start, end) {
      [previous, name, tagStart] = [name, html.slice(start, end).toLowerCase(), start - 1];
    },
    onopentagend: open,
    onselfclosingtag: open,
    onclosetag(start, end) {
      const closed = html.slice(start, end).toLowerCase();
      skip(start, html.indexOf(">", end));
      if (closed === hidden) hidden = "";
      if (closed === "blockquote" && quoteDepth > 0) quoteDepth--;
      name = "";
      separate(closed);
    },
    oncdata(start, end, offset) {
      write(html.slice(start, end - offset));
      read = end + 1;
    },
    oncomment: skip,
    ondeclaration: skip,
    onprocessinginstruction: skip,
    onattribdata: ignore,
    onattribentity: ignore,
    onattribend: ignore,
    onattribname: ignore,
    onend: ignore,
    // No element holds raw text, so that an unclosed one cannot swallow the rest.
    isInForeignContext: () => true,
  });
  tokenizer.write(html);
  tokenizer.end();
  // What follows a tag that never ends is still the writer's.
  write(html.slice(read).replaceAll("&lt;", "<"));
  return parts.join("");
}
