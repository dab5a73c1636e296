import { discard } from "../../../solvers/matrix/dense.ts";
import { spellPair } from "../folding.ts";
import type { KeyOf } from "../forms/keys.ts";
import type { Phrase } from "../settings.ts";
import { type FormStream, tallyTokens, wordTokens } from "./words.ts";

/** How much more often than by chance a phrase's words must meet, as NPMI. */
const MIN_ASSOCIATION = 0.6;
/** Words of one topic meet often too, but in either order. */
const MAX_REVERSED_SHARE = 0.2;
/** A phrase turns up between many different words. The words of a sentence that is only repeated do not. */
const MIN_CONTEXTS = 4;

/** By first word, and then by second. */
type PairTable<Value> = (Map<number, Value> | undefined)[];

interface Candidate {
  count: number;
  reversed: number;
  documents: number;
  lastDocument: number;
  contexts: Set<number>;
}

/** The pairs that are phrases in at least `fewestDocuments`. */
export function findPhrases(stream: FormStream, fewestDocuments: number): Phrase[] {
  const { ends, forms } = stream;
  const tokens = wordTokens(stream);
  const spellings = forms.firstForms.map((form) => forms.spellings[form]);
  const candidates = associatedPairs(tokens, spellings.length, fewestDocuments);
  const isInPair = wordsIn(candidates);
  for (let document = 0, start = 0; document < ends.length; start = ends[document++]) {
    for (let at = start + 1, end = ends[document]; at < end; at++) {
      const first = tokens[at - 1] >> 1;
      const second = tokens[at] >> 1;
      if ((tokens[at] & isInPair[first] & isInPair[second]) === 0) continue;
      const mirror = candidates[second]?.get(first);
      if (mirror) mirror.reversed++;
      const candidate = candidates[first]?.get(second);
      if (!candidate) continue;
      if (candidate.lastDocument !== document) candidate.documents++;
      candidate.lastDocument = document;
      if (candidate.contexts.size === MIN_CONTEXTS) continue;
      const before = at - 2 >= start ? tokens[at - 2] >> 1 : spellings.length;
      const after = at + 1 < end ? tokens[at + 1] >> 1 : spellings.length;
      candidate.contexts.add(before * (spellings.length + 1) + after);
    }
  }
  discard(tokens);
  const isPhrase = ({ count, reversed, documents, contexts }: Candidate): boolean =>
    documents >= fewestDocuments && reversed <= MAX_REVERSED_SHARE * count && contexts.size === MIN_CONTEXTS;
  const phrases: Phrase[] = [];
  candidates.forEach((seconds, first) =>
    seconds?.forEach((candidate, second) => isPhrase(candidate) && phrases.push([spellings[first], spellings[second]]))
  );
  return phrases;
}

/** 1 for each word of a pair. Few are, and testing this first saves most look-ups. */
function wordsIn(pairs: PairTable<unknown>): Uint8Array {
  const flags = new Uint8Array(pairs.length);
  pairs.forEach((seconds, first) => seconds?.forEach((_, second) => flags[first] = flags[second] = 1));
  return flags;
}

/** Counts every pair of neighbours by sorting them on their first word, which needs no table of all pairs. */
function associatedPairs(tokens: Int32Array, words: number, fewest: number): PairTable<Candidate> {
  const frequencies = new Float64Array(words);
  tallyTokens(tokens, frequencies);
  const { seconds, starts, ends } = groupFollowers(tokens, frequencies);
  const tally = new Uint32Array(frequencies.length);
  return Array.from(frequencies, (frequency, first) => {
    if (frequency < fewest) return undefined;
    const [start, end] = [starts[first], ends[first]];
    let found: Map<number, Candidate> | undefined;
    for (let at = start; at < end; at++) tally[seconds[at]]++;
    for (let at = start; at < end; at++) {
      const second = seconds[at];
      const count = tally[second];
      tally[second] = 0;
      if (count < fewest) continue;
      const lift = count * tokens.length / frequency / frequencies[second];
      if (Math.log(lift) < MIN_ASSOCIATION * Math.log(tokens.length / count)) continue;
      (found ??= new Map()).set(second, { count, reversed: 0, documents: 0, lastDocument: -1, contexts: new Set() });
    }
    return found;
  });
}

/** The words that directly follow word w are in `seconds`, from `starts[w]` up to `ends[w]`. */
function groupFollowers(
  tokens: Int32Array,
  frequencies: Float64Array,
): Record<"seconds" | "starts" | "ends", Uint32Array> {
  const starts = new Uint32Array(frequencies.length + 1);
  frequencies.forEach((frequency, word) => starts[word + 1] = starts[word] + frequency);
  const seconds = new Uint32Array(tokens.length);
  const ends = starts.slice();
  for (let at = 1; at < tokens.length; at++) {
    // With no branch: a word that follows nothing is written over by the next.
    const first = tokens[at - 1] >> 1;
    seconds[ends[first]] = tokens[at] >> 1;
    ends[first] += tokens[at] & 1;
  }
  return { seconds, starts, ends };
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
  if (phrases.size === 0) return;
  const { tokens, ends, forms } = stream;
  /** By the pair of words, and then by the pair of forms: the form of the phrase. */
  const joined: PairTable<Map<number, number>> = new Array(forms.firstForms.length).fill(undefined);
  forms.wordsByKey.forEach((first, key) => {
    for (const secondKey of phrases.get(key) ?? []) {
      const second = forms.wordsByKey.get(secondKey);
      if (second !== undefined) (joined[first] ??= new Map()).set(second, new Map());
    }
  });
  const words = Int32Array.from(forms.words);
  const isWordInPair = wordsIn(joined);
  const isInPair = new Uint8Array(words.length).map((_, form) => isWordInPair[words[form]]);
  const join = (first: number, second: number): number | undefined => {
    const known = joined[words[first]]?.get(words[second]);
    const pair = first * words.length + second;
    if (known && !known.has(pair)) {
      known.set(pair, forms.numberOf(spellPair(forms.spellings[first], forms.spellings[second])));
    }
    return known?.get(pair);
  };
  let kept = 0;
  for (let document = 0, at = 0; document < ends.length; document++) {
    for (const end = ends[document]; at < end; at++) {
      const token = tokens[at];
      const next = at + 1 < end ? tokens[at + 1] : 0;
      const phrase = next & isInPair[token >> 1] & isInPair[next >> 1] ? join(token >> 1, next >> 1) : undefined;
      tokens[kept++] = phrase === undefined ? token : 2 * phrase + (token & 1);
      if (phrase !== undefined) at++;
    }
    ends[document] = kept;
  }
  stream.tokens = tokens.subarray(0, kept);
}
