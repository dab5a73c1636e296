// How text that a fit has not seen is matched to its words.
import { lazy } from "../../core/lazy.ts";
import type { Pausable } from "../../core/progress.ts";
import type { Resources } from "../../core/resources.ts";
import { type CountedText, countStream, type TextTools } from "../../corpus/text/counting.ts";
import type { Documents, Texts } from "../../corpus/text/documents.ts";
import { fold } from "../../corpus/text/folding.ts";
import { type KeyOf, keysFor } from "../../corpus/text/forms/keys.ts";
import { loadStemmers } from "../../corpus/text/forms/stemmers.ts";
import { cutIntoPassages, NO_CUTS } from "../../corpus/text/passages.ts";
import { loadProseReader } from "../../corpus/text/prose/prose.ts";
import { rereader } from "../../corpus/text/recounting.ts";
import { TextHeap } from "../../corpus/text/scanning/text_heap.ts";
import type { Phrase, TextSettings } from "../../corpus/text/settings.ts";
import { isLandmark } from "./landmark_words.ts";

/** A lookup may read text without end, so it keeps the keys of only so many words. */
const REMEMBERED = { least: 2 ** 15, perWord: 4 };

export class Lookup {
  readonly #vocabulary: readonly string[];
  readonly #reread: () => ReturnType<typeof rereader>;
  readonly #keyOf: KeyOf;
  readonly #readProse: TextTools["readProse"];
  readonly #numbers: Map<string, number>;
  #byKey?: Map<string, number>;

  /** `settings` is null for words that came of no text. */
  constructor(vocabulary: readonly string[], settings: TextSettings | null, { readProse, stemmers }: TextTools) {
    this.#vocabulary = vocabulary;
    this.#readProse = readProse;
    this.#keyOf = keysFor(
      settings ?? { languages: [] },
      stemmers,
      REMEMBERED.least + REMEMBERED.perWord * vocabulary.length,
    );
    this.#reread = lazy(() => rereader(settings ?? plainSettings(vocabulary), readProse, this.#keyOf));
    this.#numbers = new Map(vocabulary.map((word, number) => [word, number]));
  }

  /** The number of the word that is spelt just so, or −1. */
  readonly exactly = (word: string): number => this.#numbers.get(word) ?? -1;

  /** Counts text as the fit's own was counted. `find` gives the fit's number for each word counted, or −1. */
  *count(
    documents: Texts,
    resources: Resources,
  ): Pausable<CountedText & { find(word: string): number }> {
    using heap = new TextHeap(resources);
    const stream = yield* this.#reread()(heap)(documents);
    const counted = countStream(stream, cutIntoPassages(stream.ends, NO_CUTS), resources);
    const find = (word: string): number =>
      this.#numbers.has(word) || isLandmark(word) || counted.given.has(word)
        ? this.exactly(word)
        : this.#inAnyForm(word);
    return { ...counted, find };
  }

  /** A text as it is to be quoted: as it was typed, unless it has markup. */
  quotable(text: string): string {
    return /<\/[a-z]|<br\b/i.test(text) ? this.#readProse(text) : text;
  }

  /** The same for all forms of a word. */
  keyOf(word: string): string {
    return this.#keyOf(word);
  }

  #inAnyForm(word: string): number {
    this.#byKey ??= new Map(
      this.#vocabulary.map((known, number): [string, number] => [this.#keyOf(fold(known)), number]).reverse(),
    );
    return this.#byKey.get(this.#keyOf(word)) ?? -1;
  }
}

/** For words that came of no text, which need neither cleaning nor stems. */
export const PLAIN_TOOLS: TextTools = { readProse: (text) => text, stemmers: new Map() };

/** What it takes to read some documents by a model's settings. */
export async function loadTools(settings: TextSettings | null, documents?: Documents): Promise<TextTools> {
  if (!documents?.hasText || !settings?.rules) return PLAIN_TOOLS;
  const [readProse, stemmers] = await Promise.all([
    settings.rules.clean ? loadProseReader(documents.hasMarkup) : PLAIN_TOOLS.readProse,
    loadStemmers(settings.rules.stem ? settings.languages : []),
  ]);
  return { readProse, stemmers };
}

/** For counts or tokens: text is matched to their words as they are, and to those of two words as phrases. */
function plainSettings(vocabulary: readonly string[]): TextSettings {
  const phrases = vocabulary.flatMap((word): Phrase[] => {
    const [, first, second] = /^(\S+) (\S+)$/.exec(fold(word)) ?? [];
    return first ? [[first, second]] : [];
  });
  return { languages: [], stopwords: [], phrases: [phrases] };
}
