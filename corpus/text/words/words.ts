import type { KeyOf } from "../forms/keys.ts";
import { type Scanned, tallyTokens, type Tokens } from "../scanning/tokens.ts";
import { EVERY_LANGUAGE, type Lexicon } from "./lexicon.ts";

/** Text whose runs are known as words, with the set of each document's languages. */
export interface LexedText {
  scanned: Scanned;
  lexicon: Lexicon;
  languages: Int32Array;
  keyOf: KeyOf;
}

/** Tokens that are each twice a form's number, plus 1 if it directly follows the token before. */
export interface FormStream extends Tokens {
  forms: FormList;
}

/** The words that some forms are forms of. */
export interface Words {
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
  /** By run: its form. */
  readonly ofRuns: number[] = [];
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

/** Leaves out the runs that are no words, in place. `forms` may be those of earlier text from the same scanner. */
export function toForms(
  { scanned, lexicon: { words, stoppedIn }, languages, keyOf }: LexedText,
  forms: FormList = new FormList(keyOf),
): FormStream {
  const [{ tokens, ends, heap }, { ofRuns }] = [scanned, forms];
  const given: number[] = [];
  for (let run = ofRuns.length; run < words.length; run++) {
    if (scanned.isGiven(run)) given.push(run);
    ofRuns.push(run === given.at(-1) || stoppedIn[run] === EVERY_LANGUAGE ? 0 : forms.numberOf(words[run]));
  }
  for (const run of given) ofRuns[run] = forms.numberOfGiven(words[run]);
  const tables = [new Int32Array(ofRuns), new Int32Array(stoppedIn), languages];
  return {
    tokens: tokens.subarray(0, heap.call("keepWords", tokens, ends, ends.length, ...tables)),
    ends,
    heap,
    forms,
  };
}

export function countForms(stream: FormStream): Int32Array {
  return tallyTokens(stream, stream.forms.spellings.length, 1);
}

/** The forms that a stream has, in the order in which they turn up. */
export function listForms({ tokens, heap, forms: { spellings: { length } } }: FormStream): Int32Array {
  const order = new Int32Array(length);
  return order.subarray(0, heap.call("listForms", tokens, tokens.length, new Uint8Array(length), order));
}

export function toWords(stream: FormStream): Words {
  const [list, counts] = [stream.forms, countForms(stream)];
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
  return { spellings, given: new Set(list.given.keys()), forms };
}

export function commonestFirst(forms: { spelling: string; count: number }[]): string[] {
  return forms.sort((a, b) =>
    b.count - a.count || a.spelling.length - b.spelling.length || (a.spelling < b.spelling ? -1 : 1)
  )
    .map(({ spelling }) => spelling);
}
