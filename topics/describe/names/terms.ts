// A topic's leading words, from which every name is made, and the names that are only lists of them.
import { UNSPACED } from "../../../corpus/text/folding.ts";
import { DESCRIPTION, NAMES } from "../constants.ts";
import type { Candidate } from "./choose.ts";

export interface Term {
  spelling: string;
  /** It rises with how often the topic has the word, and how seldom the others do. */
  merit: number;
  isVague?: boolean;
  forms?: string[];
}

/** Words that are too common to name a subject by, although they help to tell subjects apart. */
const VAGUE = new Set(
  `able back better big case day days feel find found good great guys help know little long look looks lot man men month
  months need needs new not old people please point pretty put right see set thank thanks thing things think time times
  today tonight tried try trying use used using want way week weeks year years`.split(/\s+/),
);

export function toTerm(spelling: string, merit: number, forms?: string[]): Term {
  const isVague = spelling.split(" ").every((word) => VAGUE.has(word));
  return { spelling, merit: merit * (isVague ? NAMES.vagueness : 1), isVague, forms };
}

/** The best few terms that do not repeat each other; and in case that name is taken, the same without one of them. */
export function listsOf(terms: Term[]): Candidate[] {
  const ranked = terms.toSorted((a, b) => b.merit - a.merit).map(({ spelling }) => spelling);
  return [-1, 2, 1, 0].map((skipped) => {
    const words: string[] = [];
    for (const word of ranked.filter((_, rank) => rank !== skipped)) {
      const isWanted = words.length < 2 || (words.length === 2 && [...words, word].join(", ").length <= NAMES.length);
      if (isWanted && !words.some((other) => overlap(other, word))) words.push(word);
    }
    return { name: words.join(", "), words, score: NAMES.leastScore };
  }).filter(({ name }) => name);
}

/** Whether one term would only repeat the other, as "site" does "website", and "economic" does "economy". */
export function overlap(a: string, b: string): boolean {
  if (
    [a, b].some((one, at) => (one.length >= DESCRIPTION.stemLength || UNSPACED.test(one)) && [b, a][at].includes(one))
  ) {
    return true;
  }
  return a.split(" ").some((word) => b.split(" ").some((other) => word === other || areKin(word, other)));
}

/** Whether two words differ only in their endings. */
function areKin(a: string, b: string): boolean {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return shared >= DESCRIPTION.stemLength && Math.min(a.length, b.length) - shared <= 1 &&
    Math.max(a.length, b.length) - shared <= DESCRIPTION.stemLength;
}
