import type { Documents } from "./documents.ts";
import { caseKey, fold } from "./folding.ts";

/** Digits with the ending of an ordinal, a decade, a time or an amount. "5g" and "3d" are words. */
const NUMBER = /^\p{N}+(?:st|nd|rd|th|s|k|m|bn|tn|am|pm|p|h|x|e|er|ème|[oa])$/u;
/** One letter is no word, unless it is a Han character or a Korean syllable. Two hiragana are an ending. */
const FRAGMENT = /^(?:[^\p{sc=Han}\p{sc=Hang}]|\p{sc=Hira}{2})$/u;
/** What French, Italian and Catalan join to the front of a word. */
const ELISION = /^(?:(?:[cdjlmnst]|\p{L}*qu|(?:a|co|da|de|ne|que|su)ll|un|quest|tutt|senz|anch)')+/u;

/** Documents as one list of tokens, each twice its word's number, plus 1 if it directly follows the token before. */
export interface WordStream {
  tokens: Int32Array;
  /** Where each document's tokens end. */
  ends: Uint32Array;
  words: WordList;
}

/** Numbers words in the order in which they are met. */
class WordList {
  readonly spellings: string[] = [];
  /** The words that were given as tokens, and are in no text. */
  readonly given: Set<string> = new Set();
  readonly #numbers = new Map<string, number>();

  numberOf(word: string, isGiven = false): number {
    let number = this.#numbers.get(word);
    if (number === undefined) {
      this.#numbers.set(word, number = this.spellings.push(word) - 1);
      if (isGiven) this.given.add(word);
    } else if (!isGiven) {
      this.given.delete(word);
    }
    return number;
  }
}

/** How often each run occurs. */
export function countRuns({ scanner: { blocks, runs } }: Documents): Float64Array {
  const counts = new Float64Array(runs.length);
  for (const block of blocks) tallyTokens(block, counts);
  return counts;
}

export function tallyTokens(tokens: Int32Array, counts: Float64Array): void {
  for (let at = 0; at < tokens.length; at++) counts[tokens[at] >> 1]++;
}

/** Leaves out the runs that are no words, and gives each word one number, whatever its case or its possessive. */
export function toWords(documents: Documents, languages: readonly string[], stopwords: readonly string[]): WordStream {
  const { scanner } = documents;
  const { runs } = scanner;
  const stopKeys = new Set(stopwords.map((word) => caseKey(fold(word))));
  const bare = withoutClitics(languages);
  const forms = runs.map((run, number) => {
    if (scanner.isGiven(number)) return run;
    const word = run.includes("'") ? bare(run) : run;
    const isStopWord = stopKeys.has(caseKey(word)) || (word !== run && stopKeys.has(caseKey(run)));
    return isStopWord || FRAGMENT.test(word) || NUMBER.test(word) ? null : word;
  });
  const usual = usualSpellings(forms, documents);
  const words = new WordList();
  const numbers = Int32Array.from(forms, (form, run) => {
    if (form === null) return -1;
    return scanner.isGiven(run) ? words.numberOf(form, true) : words.numberOf(usual.get(caseKey(form)) ?? form);
  });

  return { ...renumber(documents, numbers), words };
}

/** Gives each token its word's number, and drops it if that is −1. */
function renumber({ scanner, ends: scannedEnds }: Documents, numbers: Int32Array): Omit<WordStream, "words"> {
  const tokens = new Int32Array(scanner.length);
  const ends = new Uint32Array(scannedEnds.length);
  let kept = 0;
  let follows = 0;
  const copy = (block: Int32Array, start: number, end: number): void => {
    let [size, mask] = [kept, follows];
    for (let at = start; at < end; at++) {
      // No branch, since stop words come too irregularly to predict: a dropped token is written over by the next.
      const word = numbers[block[at] >> 1];
      tokens[size] = 2 * word + (block[at] & mask);
      mask = (word >> 31) + 1;
      size += mask;
    }
    [kept, follows] = [size, mask];
  };
  let document = 0;
  let before = 0;
  for (const block of scanner.blocks) {
    let at = 0;
    for (; document < ends.length && scannedEnds[document] <= before + block.length; document++) {
      copy(block, at, scannedEnds[document] - before);
      at = scannedEnds[document] - before;
      ends[document] = kept;
    }
    copy(block, at, block.length);
    before += block.length;
  }
  return { tokens: tokens.subarray(0, kept), ends };
}

function withoutClitics(languages: readonly string[]): (run: string) => string {
  const elides = languages.some((language) => ["fr", "it", "ca"].includes(language));
  // Turkish sets off a name's endings.
  const ending = languages.includes("tr") ? /'.*/ : /'s$/;
  return (run) => (elides ? run.replace(ELISION, "") : run).replace(ending, "");
}

/** By key, the most frequent spelling of each word that can have several. */
function usualSpellings(forms: (string | null)[], documents: Documents): Map<string, string> {
  const keys = new Set(forms.filter((form) => form !== null && caseKey(form) !== form).map((form) => caseKey(form!)));
  const usual = new Map<string, string>();
  if (keys.size === 0) return usual;
  const counts = countRuns(documents);
  const most = new Map<string, number>();
  forms.forEach((form, run) => {
    if (form === null || documents.scanner.isGiven(run)) return;
    const key = caseKey(form);
    if (!keys.has(key) || counts[run] <= (most.get(key) ?? 0)) return;
    most.set(key, counts[run]);
    usual.set(key, form);
  });
  return usual;
}
