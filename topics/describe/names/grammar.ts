// What the function words around a word say of it. This stands in for a tagger of parts of speech, in any language.
import { FLAG_BITS, FOLLOWS, OPENS_SENTENCE } from "../../../corpus/text/scanning/tokens.ts";
import type { TextSettings } from "../../../corpus/text/settings.ts";
import { functionWordsOfClass } from "../../../corpus/text/stop_lists/lists.ts";
import type { CleanText } from "../../../corpus/text/recounting.ts";

// The classes of token. A name may have those up to `LINK`, so none has a code or one of the user's own stop words.
export const [CONTENT, NEGATOR, DETERMINER, PREPOSITION, AUXILIARY, LINK, PRONOUN, OTHER] = [0, 1, 2, 3, 4, 5, 6, 7];
/** What parts two tokens: a comma or a number, or the end of a sentence. */
export const [PAUSE, STOP] = [8, 9];

/** By the stop lists' names for them. The last that has a word decides. */
const CLASSES: [wordClass: number, names: string[]][] = [
  [PRONOUN, ["pronouns"]],
  [AUXILIARY, ["auxiliaries", "modals", "contractions"]],
  [LINK, ["particles", "conjunctions", "postpositions"]],
  [PREPOSITION, ["prepositions"]],
  [DETERMINER, ["determiners", "possessives"]],
  [PAUSE, ["numerals"]],
];

export interface Grammar {
  /** By run. */
  classes: Uint8Array;
  /** By token: the class of what comes before it, and after it. */
  before: Uint8Array;
  after: Uint8Array;
  /** From 0 to 1: how much a run is used as a noun is, and so can end a heading. */
  nounness(run: number): number;
}

export function findGrammar(
  { scanned: { tokens, runs }, lexicon: { stoppedIn } }: CleanText,
  { languages, rules }: TextSettings,
): Grammar {
  const listed = new Map<string, number>();
  for (const [wordClass, names] of CLASSES) {
    for (const word of languages.flatMap((code) => functionWordsOfClass(code, names))) listed.set(word, wordClass);
  }
  for (const [word] of rules?.negators ?? []) listed.set(word, NEGATOR);
  const classes = new Uint8Array(runs.length)
    .map((_, run) => stoppedIn[run] ? listed.get(runs[run]) ?? (/^\d/.test(runs[run]) ? PAUSE : OTHER) : CONTENT);

  // A noun follows "the" or comes before "is". A verb follows "we" or "not", or comes before "the" or "me".
  const [before, after] = [0, 1].map(() => new Uint8Array(tokens.length).fill(STOP));
  const [uses, asNoun, asVerb, closing] = [0, 1, 2, 3].map(() => new Uint32Array(runs.length));
  let [allUses, allClosing] = [1, 1];
  for (let at = 0; at < tokens.length; at++) {
    const run = tokens[at] >> FLAG_BITS;
    if (at + 1 < tokens.length) {
      const gap = tokens[at + 1] & OPENS_SENTENCE ? STOP : tokens[at + 1] & FOLLOWS ? 0 : PAUSE;
      before[at + 1] = gap || classes[run];
      after[at] = gap || classes[tokens[at + 1] >> FLAG_BITS];
    }
    if (classes[run] !== CONTENT) continue;
    const left = before[at], right = after[at];
    uses[run]++, allUses++;
    if (right !== CONTENT) closing[run]++, allClosing++;
    if (left === DETERMINER || right === AUXILIARY) asNoun[run]++;
    else if (left === PRONOUN || left === AUXILIARY || left === NEGATOR || right === DETERMINER || right === PRONOUN) {
      asVerb[run]++;
    }
  }
  const nounness = (run: number): number => {
    // Uses that show neither count a little for both, so that headlines and languages with no articles lose nothing.
    const doubt = 1 + uses[run] / 20;
    const share = (asNoun[run] + doubt) / (asNoun[run] + asVerb[run] + 2 * doubt);
    // An adjective leads on to another word more often than most words do.
    const closes = (closing[run] + 2) / (uses[run] * allClosing / allUses + 2);
    return Math.min(1.5 * share, 1) * Math.min(Math.sqrt(closes), 1);
  };
  return { classes, before, after, nounness };
}
