/** Scripts that put no spaces between words. The long vowel mark of the kana belongs to no script of its own. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]/u;

const NON_ASCII = /[^\0-\x7f]/;
/**
 * Other apostrophes, signs that NFKC would make letters of, and what is invisible: soft hyphens, direction marks and
 * variation selectors. The zero-width space stays, since it parts words, and so does the non-joiner, which Persian
 * needs.
 */
const BEFORE_NORMALIZING =
  /[’ʼ´™℠\u00ad\u034f\u061c\u200d-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]|\udb40[\udc00-\udfff]/g;
const AFTER_NORMALIZING = new RegExp(
  [
    // NFKC splits the Thai and Lao vowel "am", which their dictionaries have whole, and İ keeps its dot in lower case.
    /\u0e4d\u0e32|\u0ecd\u0eb2|i\u0307/,
    // What a writer may put in or leave out: Arabic and Hebrew vowels, the Arabic filler, and Cyrillic stress.
    /[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670\u0640]|\u0301(?<=[а-яёєії].)/,
    // A middle dot is part of a word only in the Catalan "l·l".
    /·(?<!l·(?=l))/,
  ].map(({ source }) => source).join("|"),
  "g",
);
const REPLACEMENTS: Record<string, string> = {
  "’": "'",
  "ʼ": "'",
  "´": "'",
  "™": " ",
  "℠": " ",
  "\u0e4d\u0e32": "\u0e33",
  "\u0ecd\u0eb2": "\u0eb3",
  "i\u0307": "i",
  "·": "•",
};

/** Anything but the plain letters of English and Russian. */
export const UNUSUAL_SPELLING = /[^a-zа-я]/;
const LOOK_ALIKES: Record<string, string> = { "ş": "ș", "ţ": "ț", "״": '"', "׳": "'" };

/** Only scripts with spaces, since in the others an address would take its sentence with it. */
const MAIL_ADDRESS = /(?<![\wÀ-\u06ff.+%'’-])[\wÀ-\u06ff.+%'’-]+[@＠][\wÀ-\u06ff-]+\.[\wÀ-\u06ff.-]+/g;

/** What is not prose. Each pattern runs only where its sign is found, which is far quicker to look for. */
const NOISE: [sign: string, pattern: RegExp][] = [
  ["<", /<\/?[a-z][a-z\d:-]*(?:\s[^<>=]{0,40}=[^<>]{0,1000}|\s?\/)?>/gi],
  ["](", /\]\([^()\s]*\)/gi],
  ["://", /\b[a-z]{2,8}:\/\/[!-~]*/gi],
  ["ww.", /\bwww\.[!-~]*/gi],
  ["WW.", /\bwww\.[!-~]*/gi],
  ["@", MAIL_ADDRESS],
  ["＠", MAIL_ADDRESS],
  ["&", /&(?:nbsp|amp|quot|apos|lt|gt|[mn]dash|[lr][sd]quo|hellip|#x?[\da-f]{1,6});/gi],
  // deno-lint-ignore no-control-regex -- a terminal's colour codes.
  ["\x1b", /\x1b\[[\d;]*[a-z]/gi],
];

/** One spelling, in lower case, for text that reads the same. */
export function fold(text: string): string {
  if (!NON_ASCII.test(text)) return text.toLowerCase();
  const replace = (found: string): string => REPLACEMENTS[found] ?? "";
  return text.replace(BEFORE_NORMALIZING, replace).normalize("NFKC").toLowerCase().replace(AFTER_NORMALIZING, replace);
}

/** Text without its web and mail addresses, markup and colour codes. */
export function withoutNoise(text: string): string {
  return NOISE.reduce((rest, [sign, pattern]) => rest.includes(sign) ? rest.replace(pattern, " . ") : rest, text);
}

/** The same for all folded words that are the same in capitals, such as "straße" and "strasse". */
export function caseKey(word: string): string {
  return NON_ASCII.test(word) ? word.toUpperCase().toLowerCase().normalize("NFC").replaceAll("\u200c", "") : word;
}

/**
 * The same for all the ways to type one folded word: in capitals, with or without a hyphen, and with either of two marks
 * that look alike. Unlike `caseKey`, it keeps the Turkish "ı" from "i".
 */
export function spellingKey(word: string): string {
  if (!UNUSUAL_SPELLING.test(word)) return word;
  return word.replace(/[^ı]+/g, caseKey).replace(/[-şţ״׳]/g, (mark) => LOOK_ALIKES[mark] ?? "");
}

/** Two words as a phrase. */
export function spellPair(first: string, second: string): string {
  const isUnspaced = NON_ASCII.test(first) && UNSPACED.test([...first].at(-1)!) && UNSPACED.test([...second][0]);
  return isUnspaced ? first + second : `${first} ${second}`;
}

/** A copy of a string. A piece that is cut from a longer string keeps all of that one in memory. */
export function detach(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
