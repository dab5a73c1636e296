import { describe, errorAt, type ErrorCode, plural } from "../../../core/errors.ts";
import { checkLimit } from "../../../core/limits.ts";
import { CountList } from "../../count_list.ts";
import { COUNTS } from "../../matrix_input.ts";
import { nameColumns } from "../../vocabulary.ts";
import { lineParser } from "../lines.ts";
import type { Parser, Reading } from "../reading.ts";
import { DECIMAL } from "./number_lines.ts";

/** LDA-C: a line for each document, with its number of distinct words and then `id:count` for each. Ids start at 0. */
export function ldacParser(reading: Reading): Parser {
  const { name, words, limits } = reading;
  const entries = new CountList(reading);
  let rows = 0;
  let cols = words?.words.length ?? 0;

  function readLine(text: string, line: number): void {
    const refuse = (problem: string, code: ErrorCode = "invalid-ldac"): Error => errorAt(code, name, line, problem);
    const [promised, ...pairs] = text.trim().split(/\s+/, limits.words + 2);
    if (promised === "" || promised.startsWith("#")) return;
    if (!/^\d+$/.test(promised)) throw refuse(`found ${describe(promised)}, wanted the document's number of words`);
    checkLimit(rows + 1, limits.documents, "documents or more");
    checkLimit(entries.length + pairs.length, entries.limit, "entries or more");
    for (const pair of pairs) {
      const [, id, number] = /^(\d+):(.+)$/.exec(pair) ?? [];
      if (!id) throw refuse(`found ${describe(pair)}, wanted id:count`);
      const count = DECIMAL.test(number) ? Number(number) : NaN;
      if (!COUNTS.accepts(count)) {
        throw refuse(`found the count ${describe(number)}, wanted ${COUNTS.wanted}`, COUNTS.code);
      }
      const word = Number(id);
      if (words && word >= cols) {
        throw refuse(`found the word id ${word}; ids start at 0, and ${words.name} has ${plural(cols, "word")}`);
      }
      if (word >= limits.words) {
        throw refuse(`found the word id ${word}, and the limit is ${limits.words} words`, "too-large");
      }
      cols = Math.max(cols, word + 1);
      entries.push(rows, word, count);
    }
    if (pairs.length !== Number(promised)) {
      throw refuse(
        `found ${plural(pairs.length, "word")}, but the line starts with ${Number(promised)}; is it cut off?`,
      );
    }
    rows++;
  }

  return lineParser(reading, readLine, () => {
    const shape = [rows, cols];
    return { request: { counts: entries.finish(shape), vocabulary: nameColumns(shape, words, 0) } };
  });
}
