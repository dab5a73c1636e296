import { hasProse, type Note, someLineStarts, withoutLines } from "./removal.ts";

const LEVEL = "(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|FATAL|CRITICAL)";
const TIME = String.raw`\[?(?:[\d/.-]{5,11}[T ]|[A-Z][a-z]{2} [ \d]?\d )?\d\d:\d\d:\d\d[\d.,:+Z-]{0,16}(?: UTC)?\]?`;
const PYTHON_FRAME = /File "[^"\n]{1,300}", line \d/;
const LOG_LINE = new RegExp(
  String.raw`[ \t]{0,40}(?![ \t])(?:${
    [
      // Frames: Java, .NET in any language, JavaScript, Python, Ruby, Go, then PHP and gdb.
      /at [\w$/@<>`+[\]-]{1,200}\.[\w$./@<>`+[\],|-]{1,300}\(|(?<=[ \t])\S{1,3} [A-Z]\w{0,60}\.[A-Z][\w.<>`+]{1,300}\(/
        .source,
      /at (?:\S{1,200} ){0,4}\(?(?:\S{0,300}[/.:][a-z]\S{0,80}:\d+:\d+|\S{1,300}\.[jt]s:\d+|<anonymous>|native(?=\)))\)?\r?(?:\n|$)/
        .source,
      /\.\.\. \d+ (?:more|common frames omitted)\r?(?:\n|$)|Traceback \(most recent call last\)/.source,
      PYTHON_FRAME.source,
      /(?:from )?\S{1,300}\.rb:\d+:in /.source,
      /goroutine \d+ \[|\S{1,300}\.go:\d+(?: \+0x|\r?(?:\n|$))|(?:created by )?[\w/.-]{1,200}\.\S{1,200}[^\n]{0,200}\n\t\S{1,300}\.go:\d/
        .source,
      /#\d{1,3} {1,2}(?:0x[\da-f]{6}|\/\S{1,300}\(\d+\))/.source,
      // Milliseconds, and no speaker's name after them.
      /\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.,]\d{3}[\d:+Z-]{0,12}\]? (?![^:\n]{1,30}: |<)/.source,
      // A time alone could be a chat's; a level, a process or a field must follow.
      String
        .raw`${TIME}[ \t|-]{1,4}(?:(?:\[[^\]\n]{1,60}\]|\d{1,8}|[a-z_.]{1,60} -)[ |-]{1,4}){0,3}(?:\[?${LEVEL}\b|\[(?:${LEVEL.toLowerCase()})\]|[VDIWEF][ /]\w{1,40} ?:|\S{1,60} (?:\S{1,60}\[\d+\]|kernel):|\w{1,30}=\S)`,
      String
        .raw`\[${LEVEL} ?\]|${LEVEL}(?::\w{1,40}[.:]| {1,3}(?:\[|\d\d[\d:/-]{6}|[a-z]{1,40}\.[a-z]))|npm (?:ERR!|WARN)`,
      /(?:time|ts|level)=\S{1,40} \w{1,20}=|[\d.]{7,15} \S{1,40} \S{1,40} \[\d\d\//.source,
    ].join("|")
  })`,
  "y",
);
// Alone, such a line may be a warning to the reader, or the error that the writer is asking about.
const LEVELLED = /[ \t]{0,40}(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL):? [^\n]{0,40}[a-z]/y;
// Most lines of prose open with a plain word, and are spared the long list.
const PLAIN_START =
  /(?!at |from \S{1,300}:|created |goroutine |npm |Traceback |File "|... [ \d]?\d \d)[A-Z]?[^\0-`]{1,40}[ ,]/;
const LOG_SIGN = new RegExp(`(?!${PLAIN_START.source})(?:${LOG_LINE.source}|${LEVELLED.source})`, "y");

const indentOf = (line: string) => line.length - line.trimStart().length;

/** Drops stack frames and log lines. An exception's message is neither. */
export function withoutLogs(text: string, note: Note): string {
  if (!someLineStarts(text, LOG_SIGN)) return text;
  const lines = text.split("\n");
  const levelled = lines.map((line) => someLineStarts(line, LEVELLED));
  let [start, frameIndent] = [0, Infinity];
  const marks = lines.map((line, index) => {
    LOG_LINE.lastIndex = start;
    start += line.length + 1;
    // Python shows each frame's source under it.
    if (indentOf(line) > frameIndent) return true;
    const isLog = LOG_LINE.test(text);
    frameIndent = isLog && PYTHON_FRAME.test(line) ? indentOf(line) : Infinity;
    return isLog || (levelled[index] && (levelled[index - 1] || levelled[index + 1]));
  });
  return withoutLines(lines, marks, "logs", note);
}

/** Where the JSON at `start` ends, or where it stops being JSON. */
function scanJson(text: string, start: number): { end: number; whole: boolean } {
  let [at, depth] = [start, 0];
  for (; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      for (at++; at < text.length && text[at] !== '"' && text[at] !== "\n"; at++) if (text[at] === "\\") at++;
    } else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") {
      if (--depth === 0) return { end: at + 1, whole: true };
    } else if (!/[\s\d,:.+\-aeEflnrstu]/.test(character)) break; // The letters of true, false and null.
  }
  return { end: at, whole: false };
}

/** Drops JSON objects and arrays of them, unless no prose would be left. */
export function withoutJson(text: string, note: Note): string {
  let [prose, copied, scanned] = ["", 0, 0];
  const dropped: string[] = [];
  for (const { index } of text.matchAll(/(?:\[\s{0,40})?\{\s{0,80}"[^"\n]{1,80}" ?:/g)) {
    if (index < scanned) continue;
    const { end, whole } = scanJson(text, index);
    scanned = end;
    if (!whole) continue;
    dropped.push(text.slice(index, end));
    prose += `${text.slice(copied, index)} `;
    copied = end;
  }
  if (copied === 0 || !hasProse(prose += text.slice(copied))) return text;
  for (const json of dropped) note?.("logs", json);
  return prose;
}
