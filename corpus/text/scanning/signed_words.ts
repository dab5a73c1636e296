// Words that hold a sign, at which the scanner would otherwise split them.
import { lazy } from "../../../core/lazy.ts";
import { fold } from "../folding.ts";
import type { Scanner } from "./scanner.ts";

/**
 * What such words hold. Looking for these first is many times as quick as looking for the words, and quickest where one
 * class of characters leads.
 */
const SIGN =
  /[-+#&.\d"״׳\u231a-\u23fa\u25aa-\u27bf\u2b05-\u2b55\ud83c-\ud83e](?:(?<=-)(?=\d)|(?<=\.)(?=js|JS|[nN]et|NET)|(?<=\d)(?=\(?[kK])|(?<=")(?=[\u05d0-\u05ea])|(?<![-.\d"]))/g;
/** "Per" is a stop word, which would leave "cent" to stand alone. */
const SIGN_OR_PER_CENT = new RegExp(`${SIGN.source}|er cent`, "g");
/** A word starts no further before its sign. */
const LONGEST_HEAD = 16;

const WORDS = [
  // IL-6, COVID-19. A longer number is a year or an id.
  /[a-zа-я]{1,12}-\d{1,3}[a-zа-я]?(?![.,-]?\d)/u,
  /[a-z]{1,10}\+\+|[cfj]#/u,
  // R&D, AT&T. Longer words with no spaces around the sign are two.
  /[a-z]{1,2}&[a-z]{1,2}/u,
  /[a-z]{2,12}\.(?:js|net)|\.net/u,
  // 401k, 4K, but no amount of money.
  /(?<![\p{Sc}.,])\d{1,3}(?:k|\(k\))/u,
  /per cento?/u,
  /[\u05d0-\u05ea]{1,10}(?:["״][\u05d0-\u05ea]{1,4}|׳[\u05d0-\u05ea]{0,10})/u,
].map(({ source }) => source).join("|");
const EMOJI = /\p{Regional_Indicator}{2}|(?![©®™])\p{Extended_Pictographic}/u.source;

/** Unicode properties are slow to set up, and much text has no such words. */
const patterns = lazy(() => {
  const letter = `[\\p{sc=Latn}\\p{sc=Cyrl}\\p{sc=Grek}\\p{sc=Hebr}\\p{N}_]`;
  return { word: new RegExp(`(?<!${letter})(?:${WORDS})(?!${letter})`, "giu"), emoji: new RegExp(EMOJI, "uy") };
});

/** Adds a text to a scanner, with each such word, and each emoji, as one token. */
export function addWithSignedWords(scanner: Scanner, text: string): void {
  let done = 0;
  const signs = text.includes("er cent") ? SIGN_OR_PER_CENT : SIGN;
  signs.lastIndex = 0;
  for (let sign; (sign = signs.exec(text));) {
    const found = wordAround(text, sign.index, done);
    if (!found) continue;
    if (found.start > done) scanner.addText(text.slice(done, found.start));
    scanner.addWord(fold(found.word).replace(/[()]/g, ""));
    signs.lastIndex = done = found.start + found.word.length;
  }
  scanner.addText(text.slice(done));
}

/** The word that holds the sign at `at`, and starts no earlier than `done`. */
function wordAround(text: string, at: number, done: number): { word: string; start: number } | undefined {
  const { word, emoji } = patterns();
  if (text.charCodeAt(at) >= 0x2000) {
    emoji.lastIndex = at;
    const found = emoji.exec(text);
    return found ? { word: found[0], start: at } : undefined;
  }
  const from = Math.max(at - LONGEST_HEAD, 0);
  const window = text.slice(from, at + LONGEST_HEAD);
  word.lastIndex = Math.max(done - from, from > 0 ? 1 : 0);
  for (let found; (found = word.exec(window)) && from + found.index <= at;) {
    if (from + word.lastIndex > at) return { word: found[0], start: from + found.index };
  }
}
