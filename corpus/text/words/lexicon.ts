import { caseKey, fold, spellingKey } from "../folding.ts";
import type { Scanned } from "../scanning/tokens.ts";
import { MOST_LANGUAGES, type TextSettings } from "../settings.ts";
import { isAccountNumber, isCode } from "./codes.ts";

/** Digits with the ending of an ordinal, a decade, a time or an amount. "5g" and "3d" are words. */
const NUMBER = /^\p{N}+(?:st|nd|rd|th|s|k|m|bn|tn|am|pm|p|h|x|e|er|ème|[oa])$/u;
/** One letter is no word, unless it is a Han character or a Korean syllable. Two hiragana are an ending. */
const FRAGMENT = /^(?:[^\p{sc=Han}\p{sc=Hang}\p{Extended_Pictographic}]|\p{sc=Hira}{2})$/u;
/** What French, Italian and Catalan join to the front of a word. */
const ELISION = /^(?:(?:[cdjlmnst]|\p{L}*qu|(?:a|co|da|de|ne|que|su)ll|un|quest|tutt|senz|anch)')+/u;

/** A set of languages has a bit for each. This one has them all. */
export const EVERY_LANGUAGE: number = 2 ** MOST_LANGUAGES - 1;

/** Which words some settings leave out. */
export interface StopRules {
  /** The set of languages that list a word. */
  listing(word: string): number;
  /** A run without its possessive or its article. */
  bare(run: string): string;
}

export function stopRulesOf({ languages, stopwords, rules }: TextSettings): StopRules {
  const keyOf = rules ? spellingKey : caseKey;
  const sets = new Map(stopwords.map((word) => [keyOf(fold(word)), EVERY_LANGUAGE]));
  rules?.ownStopwords.forEach((words, language) => {
    for (const key of words.map((word) => keyOf(fold(word)))) {
      sets.set(key, (sets.get(key) ?? 0) % EVERY_LANGUAGE | 1 << language);
    }
  });
  const codes = rules?.codes && new Set(rules.codes.map(keyOf));
  const isPrivate = (word: string): boolean =>
    isCode(word) && (codes ? !codes.has(keyOf(word)) : isAccountNumber(word));
  return {
    listing: (word) => isPrivate(word) ? EVERY_LANGUAGE : sets.get(keyOf(word)) ?? 0,
    bare: withoutClitics(languages),
  };
}

/** What the runs of some scanned text are as words. */
export class Lexicon {
  /** By run: the word, without its possessive or its article. */
  readonly words: string[] = [];
  /** By run: the set of languages in whose documents it is left out. */
  readonly stoppedIn: number[] = [];
  readonly #scanned: Scanned;
  readonly #rules: StopRules;
  readonly #added = new Map<string, number>();
  readonly #kept = new Map<string, number>();

  constructor(scanned: Scanned, rules: StopRules) {
    this.#scanned = scanned;
    this.#rules = rules;
    this.catchUp();
  }

  /** Takes in the runs that the scanner has found since. */
  catchUp(): void {
    const { runs, isGiven, isWhole } = this.#scanned;
    for (let run = this.words.length; run < runs.length; run++) {
      this.#describe(runs[run], isGiven(run), () => isWhole(run));
    }
  }

  /** The number of a run that is made of others. It is added when first asked for. */
  joined(run: string): number {
    let number = this.#added.get(run);
    if (number === undefined) {
      this.#describe(run, false, () => true);
      this.#added.set(run, number = this.#scanned.runs.push(run) - 1);
    }
    return number;
  }

  /** The number of a run that is spelt as `word`, and that no document loses. */
  kept(word: string): number {
    if (!this.#kept.has(word)) {
      this.words.push(word);
      this.stoppedIn.push(0);
      this.#kept.set(word, this.#scanned.runs.push(word) - 1);
    }
    return this.#kept.get(word)!;
  }

  isKept(run: number): boolean {
    return this.#kept.get(this.words[run]) === run;
  }

  /** By run: 1 for a word that no document loses. */
  contentWords(): Uint8Array {
    return new Uint8Array(this.stoppedIn.length).map((_, run) => Number(this.stoppedIn[run] === 0));
  }

  #describe(run: string, isGiven: boolean, isWhole: () => boolean): void {
    const { listing, bare } = this.#rules;
    const word = !isGiven && run.includes("'") ? bare(run) : run;
    this.words.push(word);
    if (isGiven) return void this.stoppedIn.push(0);
    const isNoWord = (word.length <= 2 && FRAGMENT.test(word)) || (NUMBER.test(word) && !isWhole());
    this.stoppedIn.push(isNoWord ? EVERY_LANGUAGE : listing(word) | (word === run || isCode(run) ? 0 : listing(run)));
  }
}

export function withoutClitics(languages: readonly string[]): (run: string) => string {
  const elides = languages.some((language) => ["fr", "it", "ca"].includes(language));
  // Turkish sets off a name's endings.
  const ending = languages.includes("tr") ? /'.*/ : /'s$/;
  return (run) => (elides ? run.replace(ELISION, "") : run).replace(ending, "");
}
