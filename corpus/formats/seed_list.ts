import { describe, errorAt } from "../../core/errors.ts";
import { type Limits, ValueTally } from "../../core/limits.ts";
import { parseJson } from "./json_text.ts";

/**
 * Seeds as people type them: a topic a line, as `name: word, word` or `name: "a sentence"`. Text that starts with [ is the same list in JSON,
 * which is not yet checked.
 */
export function parseSeedList(text: string, source: string, limits: Limits): unknown {
  if (/^\s*\[/.test(text)) return parseJson(text, source, new ValueTally(limits));
  return text.split(/\r\n?|\n/).flatMap((typed, index): object[] => {
    // A spreadsheet quotes cells and pads rows, and a list may have bullets or numbers.
    const line = typed.replace(/["“”]/g, "").replace(/^[\s,;|]*(?:[-*•]\s|\d+[.)]\s)?/, "").trim();
    if (line === "" || /^(?:#|```)/.test(line)) return [];
    const [, name, list = ""] = /^([^:：]+)[:：](.*)$/s.exec(line) ?? [];
    // Fewer words in quotes are a phrase.
    const [, description] = /^[^:："“]+[:：]\s*["“]([^"“”]+)["”]\s*$/.exec(typed) ?? [];
    if (description && /[^\s,;|]+(?: [^\s,;|]+){2}|\p{sc=Han}{6}/u.test(description)) {
      return [{ name: name.trim(), description }];
    }
    const words = list.split(/[,;|\t，、；]/).map((word) => word.trim()).filter(Boolean);
    if (words.length > 0) return [{ name: name.trim(), words }];
    throw errorAt("invalid-request", source, index + 1, `found ${describe(line)}, wanted name: word, word`);
  });
}
