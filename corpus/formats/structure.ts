// Logs, transcripts and records in a format that Kedge does not know are not prose, though each line would pass for some.
import { describe, errorAt } from "../../core/errors.ts";
import { groupBy } from "../../core/portable.ts";

/** A file is judged by its first lines that hold anything, and not at all if it has very few. */
const LINES = { most: 300, fewest: 10 };
/** A transcript has its words on the lines between its times, so under half of its lines have one. */
const SHARES = { time: 0.3, tag: 0.5, oneTag: 0.85 };
/** A tag is one if it comes this often. */
const RECURRENCES = 3;
const DATE = String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|[A-Z][a-z]{2} [ \d]?\d(?= \d\d:)`;
const CLOCK = String.raw`\d\d?:\d\d(?!\d)`;
/** At the start of a line, in brackets near it, or alone with a name. */
const TIME = new RegExp(
  String
    .raw`^[[(]?(?:${DATE}|${CLOCK})|^[^[(]{1,40}[[(][^\])]{0,24}${CLOCK}|^(?:\p{Lu}\S* +|\d+ +){1,4}(?:[-—] )?(?:(?:${DATE}),? )?${CLOCK}(?::\d\d)?(?: ?[AP]M)?$`,
  "u",
);
/** As in EndNote, Web of Science, fastText, XML, BibTeX, and `Name: value`. */
const TAG =
  /^(?:%\S |[A-Z][A-Z\d] |@\w+\{|__label__\S+|<\/?[\w:-]+|[\w-]{1,30} *= *[{"]|\p{L}[\p{L}\d/_-]{0,29}(?: [\p{Lu}\d][\p{L}\d]{0,20}){0,2}:(?= |$))/u;

/** Looks at a file's lines, and throws once it has seen that most have a time or a tag. */
export class StructureCheck {
  readonly #source: string;
  #lines: { text: string; line: number }[] | undefined = [];

  constructor(source: string) {
    this.#source = source;
  }

  add(text: string, line: number): void {
    if (this.#lines?.push({ text: text.slice(0, 120).trimEnd(), line }) === LINES.most) this.end();
  }

  end(): void {
    // An indented line goes on from the one above it, unless it has a tag of its own.
    const lines = (this.#lines ?? []).map(({ text, line }) => ({ text, line, tag: TAG.exec(text.trimStart())?.[0] }))
      .filter(({ text, tag }) => tag || !/^\s{2}/.test(text));
    this.#lines = undefined;
    if (lines.length < LINES.fewest) return;
    const groups = [...groupBy(lines, ({ tag }) => tag)].flatMap(([tag, same]) =>
      tag && same.length >= RECURRENCES ? [same] : []
    );
    const tagged = groups.flat();
    const timed = lines.filter(({ text }) => TIME.test(text));
    // One tag on nearly every line, as `Re:`, `RT` or `<p>`, divides nothing.
    const isTagged = tagged.length > SHARES.tag * lines.length &&
      groups.every(({ length }) => length < SHARES.oneTag * tagged.length);
    const [what, found] = timed.length > SHARES.time * lines.length ? ["time", timed] : ["tag", isTagged ? tagged : []];
    if (found.length === 0) return;
    const problem = `found ${describe(found[0].text)}, and a ${what} on ${found.length} of the first ${lines.length} ` +
      "lines, in a layout that Kedge does not know; wanted prose or a table. To read it anyway, set `inputFormat` to " +
      "lines, or to text for one document";
    throw errorAt("ambiguous-input", this.#source, found[0].line, problem);
  }
}
