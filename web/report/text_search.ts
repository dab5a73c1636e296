// Finds texts by their words. Words side by side are a phrase, in any of their forms, and quotes ask for just those forms.
// Commas part things that must all be there. A hyphen, a space and neither are the same.
import porter2 from "porter2";
import { caseKey, fold, UNSPACED } from "../../corpus/text/folding.ts";

const WORDS = /[\p{L}\p{M}\p{N}]+/gu;
/** Scripts without spaces have no edges to their words. */
const SPACED = `(?:(?!${UNSPACED.source})[\\p{L}\\p{M}\\p{N}])`;
const TERMS = /["“”„«»]([^"“”„«»]*)["“”„«»]?|[^"“”„«»,，]+/g;

export const plainText = (text: string): string => caseKey(fold(text));

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

export function wholeWords(pattern: string): string {
  return `(?:(?<!${SPACED})|(?=${UNSPACED.source}))(?:${pattern})(?:(?!${SPACED})|(?<=${UNSPACED.source}))`;
}

export class TextSearch {
  readonly length: number;
  readonly textOf: (position: number) => string | undefined;
  readonly #keyOf: (word: string) => string;
  /** By key, the words that the texts have. */
  #words?: Map<string, string[]>;

  /** `forms` are a model's. They lack the words that it left out, for which only English has a stemmer here. */
  constructor(
    length: number,
    textOf: TextSearch["textOf"],
    forms: Iterable<[string, string[]]>,
    languages: string[] = [],
  ) {
    [this.length, this.textOf] = [length, textOf];
    const heads = new Map([...forms].flatMap(([head, all]) => all.map((form) => [plainText(form), plainText(head)])));
    const stem = languages.includes("en") ? porter2.stem : String;
    this.#keyOf = (word) => stem(heads.get(word) ?? word);
  }

  find(search: string, among: number[]): { positions: number[]; found: string; apart: number } {
    const terms = [...plainText(search).matchAll(TERMS)].flatMap(([whole, quoted]) => {
      const [term, isExact] = [(quoted ?? whole).trim(), quoted !== undefined];
      const patternOf = (text: string): string => this.#patternOf(text, isExact);
      return term
        ? { phrase: patternOf(term), words: isExact ? [patternOf(term)] : term.split(/\s+/).map(patternOf) }
        : [];
    });
    const [phrases, words] = [terms.map(({ phrase }) => phrase), terms.flatMap(({ words }) => words)]
      .map((patterns) => patterns.map((pattern) => new RegExp(pattern, "u")));
    let apart = 0;
    const positions = among.filter((position) => {
      const text = plainText(this.textOf(position) ?? "");
      if (phrases.every((pattern) => pattern.test(text))) return true;
      apart += Number(words.length > phrases.length && words.every((pattern) => pattern.test(text)));
    });
    return { positions, apart, found: phrases.map(({ source }) => source).join("|") };
  }

  #patternOf(term: string, isExact: boolean): string {
    const pieces = term.match(/[\p{L}\p{M}\p{N}]+|[^\s\p{Pd}]/gu) ?? [term];
    const spell = (piece: string): string => {
      if (!/^[\p{L}\p{M}\p{N}]/u.test(piece)) return piece === "'" ? "['’]?" : escapePattern(piece);
      if (isExact || UNSPACED.test(piece)) return piece;
      const forms = this.#formsOf(piece);
      // A word that no text has may be one that is still being typed, or one that they write with a hyphen.
      return `(?:${[[...piece].join("-?") + (forms.length > 0 ? "" : `${SPACED}*`), ...forms].join("|")})`;
    };
    return wholeWords(pieces.map(spell).join("[\\s\\p{Pd}]*"));
  }

  #formsOf(word: string): string[] {
    if (!this.#words) {
      const all = new Set<string>();
      for (let position = 0; position < this.length; position++) {
        for (const word of plainText(this.textOf(position) ?? "").match(WORDS) ?? []) all.add(word);
      }
      this.#words = Map.groupBy(all, (word) => this.#keyOf(word));
    }
    return this.#words.get(this.#keyOf(word)) ?? [];
  }
}
