import { spellPair } from "../../../corpus/text/folding.ts";
import { commonestFirst } from "../../../corpus/text/words/words.ts";
import type { Heading } from "./scores.ts";
import type { Use } from "./uses.ts";

const AND: Record<string, string> = { en: " and ", de: " und ", es: " y ", fr: " et ", ru: " и ", zh: "与", ja: "と" };
/** So many texts are enough to tell how a phrase is written. */
const WITNESSES = 25;
const IN_WORD = /[\p{Ll}\p{Lu}]/u;

/** With the capitals and hyphens that `texts` mostly give it, or without them in small letters. */
export function spellHeading({ parts }: Heading, language: string, texts?: string[]): string {
  return parts.map((part) => texts ? spell(part, texts) : part.typed.reduce(spellPair)).join(AND[language] ?? " & ");
}

function spell({ typed, texts: own }: Use, texts: string[]): string {
  const escaped = typed.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("'", "['’]"));
  const pattern = new RegExp(escaped.join("[ -]?"), "gi");
  const counts = new Map([[typed.reduce(spellPair), 0.5]]);
  for (const text of own.map((at) => texts[at]).sort().slice(0, WITNESSES)) {
    for (const { 0: found, index } of text.matchAll(pattern)) {
      // A capital says nothing at the start of a sentence.
      const isFirst = /(?:^|[.!?:\n])[\s"“„«]*$/.test(text.slice(Math.max(index - 4, 0), index));
      if (isFirst || IN_WORD.test(text.charAt(index - 1) + text.charAt(index + found.length))) continue;
      counts.set(found, (counts.get(found) ?? 0) + 1);
    }
  }
  return commonestFirst(Array.from(counts, ([spelling, count]) => ({ spelling, count })))[0];
}
