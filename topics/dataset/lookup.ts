// How text that a fit has not seen is matched to its words.
import type { Resources } from "../../core/resources.ts";
import { type CountedText, recountText, type TextSettings } from "../../corpus/text/counting.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import { caseKey, fold } from "../../corpus/text/folding.ts";
import type { Phrase } from "../../corpus/text/phrases.ts";

export class Lookup {
  readonly #vocabulary: readonly string[];
  readonly #settings: TextSettings | null;
  readonly #numbers: Map<string, number>;
  #byKey?: Map<string, number>;

  /** `settings` is null for words that came of no text. */
  constructor(vocabulary: readonly string[], settings: TextSettings | null) {
    this.#vocabulary = vocabulary;
    this.#settings = settings;
    this.#numbers = new Map(vocabulary.map((word, number) => [word, number]));
  }

  /** The number of the word that is spelt just so, or −1. */
  readonly exactly = (word: string): number => this.#numbers.get(word) ?? -1;

  /** Counts text as the fit's own was counted. `find` gives the fit's number for each word counted, or −1. */
  count(documents: Documents, { limits, shardSize }: Resources): CountedText & { find(word: string): number } {
    const settings = this.#settings ?? plainSettings(this.#vocabulary);
    const { given, ...counted } = recountText(documents, settings, { limits, shardSize });
    const find = (word: string): number =>
      this.#numbers.has(word) || given.has(word) ? this.exactly(word) : this.#inAnyCase(word);
    return { ...counted, find };
  }

  #inAnyCase(word: string): number {
    this.#byKey ??= new Map(
      this.#vocabulary.map((known, number): [string, number] => [caseKey(fold(known)), number]).reverse(),
    );
    return this.#byKey.get(caseKey(word)) ?? -1;
  }
}

/** For counts or tokens: text is matched to their words as they are, and to those of two words as phrases. */
function plainSettings(vocabulary: readonly string[]): TextSettings {
  const phrases = vocabulary.flatMap((word): Phrase[] => {
    const [, first, second] = /^(\S+) (\S+)$/.exec(fold(word)) ?? [];
    return first ? [[first, second]] : [];
  });
  return { languages: [], stopwords: [], phrases: [phrases] };
}
