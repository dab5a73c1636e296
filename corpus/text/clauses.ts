// Cuts text as it was typed into sentences and clauses, for a reader that quotes it.

/** A full stop after an initial or a title ends nothing, and nor does a line that was only wrapped. */
export const SENTENCE_END =
  /(?<!(?:^|[\s.])(?:\p{Lu}|Mrs?|Ms|Dr|St|vs|e\.g|i\.e))\.["'”’)]?\s+|[!?…؟۔।]["'”’)]?\s+|[。！？]\s*|\n(?!\p{Ll})\s*/gu;
/** A clause ends at a pause, or at "and" or "but" in one of the commoner languages. */
const CLAUSE_END =
  /[,;:]\s+(?:(?:and|but)\s)?|[，；\n]\s*|\s(?:[-–—&]|and|but|und|aber|et|mais|y|pero|e|mas|ma|maar|och|и|но|а)\s/giu;
/** Text with no full stops is quoted in pieces of at most this many characters. */
const LONGEST = 240;

export interface Clause {
  text: string;
  /** The sentence that it is in, and that sentence's place. */
  sentence: { text: string; at: number };
}

export function clausesOf(text: string): Clause[] {
  const clauses: Clause[] = [];
  let start = 0;
  const endSentence = (end: number): void => {
    while (start < end) {
      const next = end - start > 2 * LONGEST ? cutBefore(text, start + LONGEST) : end;
      const sentence = { text: text.slice(start, next).trim(), at: start };
      for (const clause of sentence.text.split(CLAUSE_END)) if (clause) clauses.push({ text: clause, sentence });
      start = next;
    }
  };
  for (const { index, 0: end } of text.matchAll(SENTENCE_END)) endSentence(index + end.length);
  endSentence(text.length);
  return clauses;
}

/** Between words if there is a space near, and never inside a character. */
function cutBefore(text: string, end: number): number {
  const space = text.slice(end - LONGEST / 2, end).lastIndexOf(" ");
  return space >= 0 ? end - LONGEST / 2 + space : end - Number(text.codePointAt(end - 1)! > 0xffff);
}
