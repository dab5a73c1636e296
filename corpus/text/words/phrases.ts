import { spellPair } from "../folding.ts";
import type { KeyOf } from "../forms/keys.ts";
import { dropRemoved, eachPlace, REMOVED, startOf } from "../scanning/tokens.ts";
import type { Phrase } from "../settings.ts";
import { countForms, type FormStream } from "./words.ts";

/** How much more often than by chance a phrase's words must meet, as NPMI. */
const MIN_ASSOCIATION = 0.6;
/** Words of one topic meet often too, but in either order. */
const MAX_REVERSED_SHARE = 0.2;
/** A phrase turns up between many different words. The words of a sentence that is only repeated do not. */
const MIN_CONTEXTS = 4;

/** By first word, and then by second. */
type PairTable<Value> = Map<number, Map<number, Value>>;

interface Candidate {
  count: number;
  reversed: number;
  documents: number;
  lastDocument: number;
  contexts: Set<number>;
}

/** The pairs that are phrases in at least `fewestDocuments`. */
export function findPhrases(stream: FormStream, fewestDocuments: number): Phrase[] {
  const { tokens, ends, forms: { words, firstForms, spellings } } = stream;
  const candidates = associatedPairs(stream, fewestDocuments), none = firstForms.length;
  eachPlace(findPairs(stream, candidates, true), ends, (at, document) => {
    const start = startOf(ends, document);
    if (at === start) return;
    const first = words[tokens[at - 1] >> 1], second = words[tokens[at] >> 1];
    const mirror = candidates.get(second)?.get(first);
    if (mirror) mirror.reversed++;
    const candidate = candidates.get(first)?.get(second);
    if (!candidate) return;
    if (candidate.lastDocument !== document) candidate.documents++;
    candidate.lastDocument = document;
    if (candidate.contexts.size === MIN_CONTEXTS) return;
    const before = at - 2 >= start ? words[tokens[at - 2] >> 1] : none;
    const after = at + 1 < ends[document] ? words[tokens[at + 1] >> 1] : none;
    candidate.contexts.add(before * (none + 1) + after);
  });
  const isPhrase = ({ count, reversed, documents, contexts }: Candidate): boolean =>
    documents >= fewestDocuments && reversed <= MAX_REVERSED_SHARE * count && contexts.size === MIN_CONTEXTS;
  const phrases: Phrase[] = [];
  candidates.forEach((seconds, first) =>
    seconds.forEach((candidate, second) => {
      if (isPhrase(candidate)) phrases.push([spellings[firstForms[first]], spellings[firstForms[second]]]);
    })
  );
  return phrases;
}

function setPair<Value>(table: PairTable<Value>, first: number, second: number, value: Value): void {
  table.get(first)?.set(second, value) ?? table.set(first, new Map([[second, value]]));
}

/** The places of the second words of some pairs, and of a few other words. */
function findPairs({ tokens, heap, forms }: FormStream, pairs: PairTable<unknown>, inEitherOrder = false): Int32Array {
  const mates = new Int32Array(2 * forms.firstForms.length);
  const mark = (first: number, second: number): void => {
    mates[2 * first] |= 1 << second;
    mates[2 * second + 1] |= 1 << first;
  };
  pairs.forEach((seconds, first) =>
    seconds.forEach((_, second) => {
      mark(first, second);
      if (inEitherOrder) mark(second, first);
    })
  );
  return heap.find("findPairs", tokens, tokens.length, new Int32Array(forms.words), mates);
}

function associatedPairs(stream: FormStream, fewest: number): PairTable<Candidate> {
  const { tokens, heap, forms: { words, firstForms: { length: count } } } = stream, { length } = tokens;
  const frequencies = new Int32Array(count);
  countForms(stream).forEach((uses, form) => frequencies[words[form]] += uses);
  using arena = heap.open();
  const room = [length, count, count].map((size) => arena.int32(size));
  const pairs = heap
    .find("countPairs", tokens, length, new Int32Array(words), frequencies, count, Math.ceil(fewest), ...room);
  const found: PairTable<Candidate> = new Map();
  for (let at = 0; at < pairs.length; at += 3) {
    const first = pairs[at], second = pairs[at + 1], count = pairs[at + 2];
    const lift = count * length / frequencies[first] / frequencies[second];
    if (Math.log(lift) < MIN_ASSOCIATION * Math.log(length / count)) continue;
    setPair(found, first, second, { count, reversed: 0, documents: 0, lastDocument: -1, contexts: new Set() });
  }
  return found;
}

/** By the key of a first word, the keys of those that make a phrase with it. */
export type PhraseIndex = ReadonlyMap<string, string[]>;

export function indexPhrases(phrases: readonly Phrase[], keyOf: KeyOf): PhraseIndex {
  const index = new Map<string, string[]>();
  for (const [first, second] of phrases) {
    index.get(keyOf(first))?.push(keyOf(second)) ?? index.set(keyOf(first), [keyOf(second)]);
  }
  return index;
}

/** Joins the phrases in place, from left to right. Each keeps the forms that its words have there. */
export function joinPhrases(stream: FormStream, phrases: PhraseIndex): void {
  const { tokens, ends, forms } = stream, { words, wordsByKey, spellings } = forms;
  /** By the pair of words, and then by the pair of forms: the form of the phrase. */
  const joined: PairTable<Map<number, number>> = new Map();
  for (const key of (phrases.size < wordsByKey.size ? phrases : wordsByKey).keys()) {
    for (const secondKey of wordsByKey.has(key) && phrases.get(key) || []) {
      if (wordsByKey.has(secondKey)) setPair(joined, wordsByKey.get(key)!, wordsByKey.get(secondKey)!, new Map());
    }
  }
  if (joined.size === 0) return;
  const count = words.length;
  eachPlace(findPairs(stream, joined), ends, (at, document) => {
    if (at === startOf(ends, document) || tokens[at - 1] === REMOVED) return;
    const first = tokens[at - 1] >> 1, second = tokens[at] >> 1, pair = first * count + second;
    const known = joined.get(words[first])?.get(words[second]);
    if (!known) return;
    if (!known.has(pair)) known.set(pair, forms.numberOf(spellPair(spellings[first], spellings[second])));
    tokens[at - 1] = 2 * known.get(pair)! + (tokens[at - 1] & 1);
    tokens[at] = REMOVED;
  });
  dropRemoved(stream, false);
}
