// A word that is often negated makes a term of its own, so that "not clean" is not counted as "clean".
import { spellPair } from "../folding.ts";
import { countRuns, FLAG_BITS, FLAGS, FOLLOWS, OPENS_LINE } from "../scanning/tokens.ts";
import type { Phrase, TextRules } from "../settings.ts";
import { EVERY_LANGUAGE } from "./lexicon.ts";
import type { Worded } from "./words.ts";

/** So many stop words may come between, as in "not at all clean". */
const MOST_BETWEEN = 2;
/** The negation must be this share of the word's uses, or be in this share of the documents. */
const FREQUENT = { ofUses: 0.15, ofDocuments: 0.01, andOfUses: 0.05 };

type Negators = TextRules["negators"];

/** Calls `visit` with the place of each negated word, and how its negator is spelt. */
function eachNegated(
  { scanned: { tokens, ends, runs }, lexicon: { stoppedIn }, languages }: Worded,
  negators: Negators,
  visit: (at: number, negator: string, document: number) => void,
): void {
  const spellings = new Map(negators);
  const isNegator = new Uint8Array(runs.length).map((_, run) =>
    Number(stoppedIn[run] !== 0 && spellings.has(runs[run]))
  );
  for (let document = 0, at = 0; document < ends.length; document++) {
    for (const end = ends[document]; at < end; at++) {
      if (!isNegator[tokens[at] >> FLAG_BITS]) continue;
      const negator = tokens[at] >> FLAG_BITS;
      if ((stoppedIn[negator] & languages[document]) === 0) continue;
      for (let next = at + 1; next < end && next <= at + 1 + MOST_BETWEEN; next++) {
        const run = tokens[next] >> FLAG_BITS;
        if ((tokens[next] & (FOLLOWS | OPENS_LINE)) !== FOLLOWS || isNegator[run]) break;
        if (stoppedIn[run] & languages[document]) continue;
        visit(next, spellings.get(runs[negator])!, document);
        break;
      }
    }
  }
}

export function findNegations(worded: Worded, negators: Negators, fewestDocuments: number): Phrase[] {
  const { scanned, lexicon, keyOf } = worded;
  const found = new Map<string, { pair: Phrase; uses: number; documents: number; last: number }>();
  eachNegated(worded, negators, (at, negator, document) => {
    const word = lexicon.words[scanned.tokens[at] >> FLAG_BITS];
    const key = `${negator} ${keyOf(word)}`;
    const negation = found.get(key) ?? { pair: [negator, word], uses: 0, documents: 0, last: -1 };
    negation.uses++;
    if (negation.last !== document) negation.documents++;
    negation.last = document;
    found.set(key, negation);
  });
  const common = [...found.values()].filter(({ documents }) => documents >= fewestDocuments);
  if (common.length === 0) return [];
  const allUses = new Map(common.map(({ pair }) => [keyOf(pair[1]), 0]));
  countRuns(scanned).forEach((count, run) => {
    if (lexicon.stoppedIn[run] === EVERY_LANGUAGE || scanned.isGiven(run)) return;
    const key = keyOf(lexicon.words[run]);
    if (allUses.has(key)) allUses.set(key, allUses.get(key)! + count);
  });
  return common.filter(({ pair, uses, documents }) => {
    const isWidespread = documents >= FREQUENT.ofDocuments * scanned.ends.length;
    return uses >= (isWidespread ? FREQUENT.andOfUses : FREQUENT.ofUses) * allUses.get(keyOf(pair[1]))!;
  }).map(({ pair }) => pair);
}

export function joinNegations(worded: Worded, { negators, negations }: TextRules): void {
  if (negations.length === 0) return;
  const { scanned: { tokens }, lexicon, keyOf } = worded;
  const known = new Set(negations.map(([negator, word]) => `${negator} ${keyOf(word)}`));
  const runs = new Map<string, number>();
  eachNegated(worded, negators, (at, negator) => {
    const word = lexicon.words[tokens[at] >> FLAG_BITS];
    if (!known.has(`${negator} ${keyOf(word)}`)) return;
    const spelling = spellPair(negator, word);
    runs.set(spelling, runs.get(spelling) ?? lexicon.add(spelling));
    tokens[at] = runs.get(spelling)! << FLAG_BITS | tokens[at] & FLAGS;
  });
}
