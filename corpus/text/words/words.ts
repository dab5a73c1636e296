import type { KeyOf } from "../forms/keys.ts";
import { FLAG_BITS, type Scanned } from "../scanning/tokens.ts";
import { EVERY_LANGUAGE, type Lexicon } from "./lexicon.ts";

/** Text whose runs are known as words, with the set of each document's languages. */
export interface LexedText {
  scanned: Scanned;
  lexicon: Lexicon;
  languages: Int32Array;
  keyOf: KeyOf;
}

/** Documents as one list of tokens, each twice a number, plus 1 if it directly follows the token before. */
export interface Stream {
  tokens: Int32Array;
  /** Where each document's tokens end. */
  ends: Uint32Array;
}

/** A stream whose numbers are those of forms. */
export interface FormStream extends Stream {
  forms: FormList;
}

/** A stream whose numbers are those of words. */
export interface WordStream extends Stream {
  /** Each word in its commonest form. */
  spellings: string[];
  /** The words that were given as tokens, and are in no text. */
  given: Set<string>;
  /** For each word that has several forms: all of them, the commonest first. */
  forms: Map<string, string[]>;
}

/** Numbers forms, and the words that they are forms of, in the order in which they are met. */
export class FormList {
  readonly spellings: string[] = [];
  /** By form. */
  readonly words: number[] = [];
  /** By word: its first form. */
  readonly firstForms: number[] = [];
  /** The forms that were given as tokens, and are in no text. */
  readonly given: Map<string, number> = new Map();
  /** The words of the text. */
  readonly wordsByKey: Map<string, number> = new Map();
  readonly #keyOf: KeyOf;
  readonly #inText = new Map<string, number>();

  constructor(keyOf: KeyOf) {
    this.#keyOf = keyOf;
  }

  /** The number of a form that is in some text. */
  numberOf(spelling: string): number {
    let form = this.#inText.get(spelling);
    if (form !== undefined) return form;
    const key = this.#keyOf(spelling);
    const word = this.wordsByKey.get(key);
    // A phrase of the text can turn out to be spelt as a token is.
    form = this.given.get(spelling) ?? this.#add(spelling, word);
    this.words[form] = word ?? this.words[form];
    this.given.delete(spelling);
    this.#inText.set(spelling, form);
    this.wordsByKey.set(key, this.words[form]);
    return form;
  }

  /** A token is a word of its own, unless the text has it in just that spelling. Add these after the text's. */
  numberOfGiven(token: string): number {
    if (!this.#inText.has(token)) this.given.set(token, this.#add(token));
    return this.#inText.get(token) ?? this.given.get(token)!;
  }

  #add(spelling: string, word = this.firstForms.push(this.spellings.length) - 1): number {
    this.words.push(word);
    return this.spellings.push(spelling) - 1;
  }
}

export function tallyTokens(tokens: Int32Array, counts: Float64Array): void {
  for (let at = 0; at < tokens.length; at++) counts[tokens[at] >> 1]++;
}

/** Leaves out the runs that are no words, in place. */
export function toForms({ scanned, lexicon: { words, stoppedIn }, languages, keyOf }: LexedText): FormStream {
  const { tokens, ends } = scanned;
  const forms = new FormList(keyOf);
  const numbers = new Int32Array(words.length);
  const given: number[] = [];
  words.forEach((word, run) => {
    if (scanned.isGiven(run)) given.push(run);
    else if (stoppedIn[run] !== EVERY_LANGUAGE) numbers[run] = forms.numberOf(word);
  });
  for (const run of given) numbers[run] = forms.numberOfGiven(words[run]);

  const stops = Int32Array.from(stoppedIn);
  let kept = 0;
  const copy = (start: number, end: number, ownLanguages: number): void => {
    let size = kept;
    for (let at = start, isKept = 0; at < end; at++) {
      // No branch, since stop words come too irregularly to predict: a dropped token is written over by the next.
      const token = tokens[at];
      tokens[size] = 2 * numbers[token >> FLAG_BITS] + (token & isKept);
      isKept = (-(stops[token >> FLAG_BITS] & ownLanguages) >> 31) + 1;
      size += isKept;
    }
    kept = size;
  };
  for (let document = 0, start = 0; document < ends.length; document++) {
    const end = ends[document];
    copy(start, end, languages[document]);
    [start, ends[document]] = [end, kept];
  }
  return { tokens: tokens.subarray(0, kept), ends, forms };
}

/** The tokens with their forms' words in place of their forms. */
export function wordTokens(
  { tokens, forms }: FormStream,
  into: Int32Array = new Int32Array(tokens.length),
): Int32Array {
  const words = Int32Array.from(forms.words);
  for (let at = 0; at < tokens.length; at++) into[at] = 2 * words[tokens[at] >> 1] + (tokens[at] & 1);
  return into;
}

/** Counts the forms of a word as one, in place. */
export function toWords(stream: FormStream): WordStream {
  const { tokens, ends, forms: list } = stream;
  const counts = new Float64Array(list.spellings.length);
  tallyTokens(tokens, counts);
  const spellings = list.firstForms.map((form) => list.spellings[form]);
  const others = new Map<number, number[]>();
  list.words.forEach((word, form) => {
    if (counts[form] === 0 || list.firstForms[word] === form) return;
    others.get(word)?.push(form) ?? others.set(word, [list.firstForms[word], form]);
  });
  const forms = new Map<string, string[]>();
  for (const [word, all] of others) {
    const ranked = commonestFirst(
      all.filter((form) => counts[form] > 0).map((form) => ({ spelling: list.spellings[form], count: counts[form] })),
    );
    spellings[word] = ranked[0];
    if (ranked.length > 1) forms.set(ranked[0], ranked);
  }
  return { tokens: wordTokens(stream, tokens), ends, spellings, given: new Set(list.given.keys()), forms };
}

export function commonestFirst(forms: { spelling: string; count: number }[]): string[] {
  return forms.sort((a, b) =>
    b.count - a.count || a.spelling.length - b.spelling.length || (a.spelling < b.spelling ? -1 : 1)
  )
    .map(({ spelling }) => spelling);
}
