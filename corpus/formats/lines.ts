import { describe, errorAt } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { detach } from "../text/folding.ts";
import type { Content, Parser, Reading } from "./reading.ts";
import { StructureCheck } from "./structure.ts";

/** A parser that hands over each line, with its number from 1. */
export function lineParser(
  { name, limits }: Pick<Reading, "name" | "limits">,
  onLine: (text: string, line: number) => void,
  onEnd: () => Content,
): Parser {
  let unfinished = "";
  let line = 1;
  const extend = (text: string): void => {
    unfinished += text;
    if (unfinished.length <= limits.lineLength) return;
    throw errorAt("too-large", name, line, `found more than the limit of ${limits.lineLength} characters on a line`);
  };
  return {
    push(text) {
      let start = 0;
      for (let end = text.indexOf("\n"); end >= 0; start = end + 1, end = text.indexOf("\n", start)) {
        extend(text.slice(start, end));
        onLine(unfinished, line++);
        unfinished = "";
      }
      extend(text.slice(start));
    },
    end() {
      if (unfinished !== "") onLine(unfinished, line);
      return onEnd();
    },
  };
}

/** For a format with stamps or tags, which a copy from a web page or a terminal would hide. */
export function taggedLineParser(...[reading, onLine, onEnd]: Parameters<typeof lineParser>): Parser {
  // deno-lint-ignore no-control-regex -- a terminal's colours start so.
  const plain = (text: string): string => text.replaceAll("\u00a0", " ").replace(/\x1b\[[\d;]{0,20}m/g, "");
  return lineParser(reading, (text, line) => onLine(plain(text), line), onEnd);
}

/** A document a line. An empty line is one too, unless it is at the end, so that a position is a line's number. */
export function plainLinesParser(reading: Reading): Parser {
  const { name, documents, isFormatGiven, warnings, limits } = reading;
  let [added, filled, pageWide] = [0, 0, 0];
  const structure = isFormatGiven ? undefined : new StructureCheck(name);
  return lineParser(reading, (text, line) => {
    if (!/\S/.test(text)) return;
    checkLimit(line, limits.documents, `lines or more in ${name}`);
    structure?.add(text, line);
    while (++added < line) documents.add("");
    documents.add(text);
    filled++;
    if (text.length >= 60 && text.length <= 80) pageWide++;
  }, () => {
    structure?.end();
    if (
      !isFormatGiven && filled >= 100 && pageWide > 0.6 * filled &&
      added > 1.02 * filled
    ) {
      const message =
        `${name} looks like one wrapped text, but each line is a document; if so, set \`inputFormat\` to text`;
      warnings.push({ code: "wrapped-text", message });
    }
    return {};
  });
}

/** MALLET's `id label text`. As in MALLET, commas part the fields too. With tabs, an id or a label may hold spaces. */
export function malletParser(reading: Reading): Parser {
  const { name, documents } = reading;
  return lineParser(reading, (text, line) => {
    if (!/\S/.test(text)) return;
    const fields = /^([^\t]+)\t([^\t]*)\t/.exec(text) ?? /^\s*([^\s,]+)[\s,]+([^\s,]+)[\s,]*/.exec(text);
    if (!fields) throw errorAt("invalid-mallet", name, line, `found ${describe(text)}, wanted an id, a label and text`);
    const metadata = { label: detach(fields[2].trim()) };
    documents.add({ id: fields[1].trim(), text: text.slice(fields[0].length), metadata });
  }, () => ({}));
}
