// Which of a corpus's languages each document is in, told by its stop words.
import { scriptOfLanguage } from "../languages.ts";
import { countRuns, FLAG_BITS, type Scanned, startOf } from "../scanning/tokens.ts";
import { MOST_LANGUAGES, type TextSettings } from "../settings.ts";
import { EVERY_LANGUAGE, type Lexicon } from "./lexicon.ts";

/** A document is in each language that has at least a part in this many of the stop words of the best in its script. */
const MIXED = 3;
/** A stop word tells nothing if more than this share of its uses are in the documents of other languages. */
const ELSEWHERE = 0.2;

/** For each document, the set of its languages. */
export function languagesOfDocuments(
  scanned: Scanned,
  lexicon: Lexicon,
  { languages, rules }: TextSettings,
  mixed = MIXED,
): Int32Array {
  const { tokens, ends } = scanned;
  const sets = new Int32Array(ends.length).fill(EVERY_LANGUAGE);
  if (!rules?.ownStopwords.length) return sets;
  const falseFriends = new Set(rules.falseFriends);
  // Only a word of one language alone speaks for it. The others are counted past the end.
  const speaksFor = Uint8Array.from(
    lexicon.stoppedIn,
    (set, run) =>
      set !== 0 && (set & set - 1) === 0 && !falseFriends.has(lexicon.words[run])
        ? 31 - Math.clz32(set)
        : MOST_LANGUAGES,
  );
  const scripts = languages.map(scriptOfLanguage);
  const rivals = scripts.map((script) => [...scripts.keys()].filter((other) => scripts[other] === script));
  const hits = new Uint32Array(MOST_LANGUAGES + 1);
  return sets.map((_, document) => {
    hits.fill(0);
    for (let at = startOf(ends, document); at < ends[document]; at++) hits[speaksFor[tokens[at] >> FLAG_BITS]]++;
    let set = 0;
    for (let language = 0; language < languages.length; language++) {
      const best = rivals[language].reduce((best, rival) => hits[rival] > hits[best] ? rival : best);
      if (language === best || (hits[language] > 0 && mixed * hits[language] >= hits[best])) set |= 1 << language;
    }
    return set;
  });
}

/** The stop words of one language that are common in the documents of another, as "war" is in English. */
export function findFalseFriends(scanned: Scanned, lexicon: Lexicon, settings: TextSettings): string[] {
  if (!settings.rules?.ownStopwords.length) return [];
  const { tokens, ends } = scanned;
  const { words, stoppedIn } = lexicon;
  const sets = languagesOfDocuments(scanned, lexicon, settings, 0);
  const uses = countRuns(scanned);
  const elsewhere = new Float64Array(words.length);
  let found = 0;
  sets.forEach((set, document) => {
    found |= set;
    for (let at = startOf(ends, document); at < ends[document]; at++) {
      if ((stoppedIn[tokens[at] >> FLAG_BITS] & set) === 0) elsewhere[tokens[at] >> FLAG_BITS]++;
    }
  });
  // A language with no documents of its own is mixed into the others'.
  return [...new Set(words.filter((_, run) => stoppedIn[run] & found && elsewhere[run] > ELSEWHERE * uses[run]))];
}

/** For each language that is not the first in its script: the words that are mostly in its documents, and in several. */
export function findForeignWords(
  scanned: Scanned,
  { words, stoppedIn }: Lexicon,
  sets: Int32Array,
  { languages, rules }: TextSettings,
): string[][] {
  if (!rules?.stem || rules.ownStopwords.length === 0) return [];
  const { tokens, ends } = scanned;
  const scripts = languages.map(scriptOfLanguage);
  const uses = countRuns(scanned);
  return scripts.map((script, language) => {
    const first = scripts.indexOf(script);
    if (first === language) return [];
    const [own, documents, last] = [0, 1, 2].map(() => new Int32Array(words.length));
    sets.forEach((set, document) => {
      if ((set >> language & 1) === 0 || set >> first & 1) return;
      for (let at = startOf(ends, document); at < ends[document]; at++) {
        const run = tokens[at] >> FLAG_BITS;
        own[run]++;
        if (last[run] !== document + 1) documents[run]++;
        last[run] = document + 1;
      }
    });
    return words.filter((_, run) =>
      documents[run] > 1 && 2 * own[run] > uses[run] && (stoppedIn[run] >> language & 1) === 0
    );
  });
}
