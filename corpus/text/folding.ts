/** Scripts that put no spaces between words. The long vowel mark of the kana belongs to no script of its own. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]/u;

const NON_ASCII = /[^\0-\x7f]/;
/** Soft hyphens, direction marks and the like. The zero-width space parts words, and Persian needs the non-joiner. */
const INVISIBLE = /(?![\u200b\u200c])\p{Default_Ignorable_Code_Point}/gu;

/** What is not prose. Each pattern runs only where its sign is found, which is far quicker to look for. */
const NOISE: [sign: string, pattern: RegExp][] = [
  ["<", /<\/?[a-z][a-z\d:-]*(?:\s[^<>=]{0,40}=[^<>]{0,1000}|\s?\/)?>/g],
  ["](", /\]\([^()\s]*\)/g],
  ["://", /\b[a-z]{2,8}:\/\/[!-~]*/g],
  ["www.", /\bwww\.[!-~]*/g],
  ["@", /(?<![\w.+-])[\w.+-]+@[a-z\d-]+\.[a-z\d.-]+/g],
  ["&", /&(?:nbsp|amp|quot|apos|lt|gt|[mn]dash|[lr][sd]quo|hellip|#x?[\da-f]{1,6});/g],
  // deno-lint-ignore no-control-regex -- a terminal's colour codes.
  ["\x1b", /\x1b\[[\d;]*[a-z]/g],
];

/** One spelling, in lower case, for text that reads the same. */
export function fold(text: string): string {
  if (!NON_ASCII.test(text)) return text.toLowerCase();
  // NFKC would make letters of ™, and split the Thai and Lao vowel "am", which their dictionaries have whole.
  return text.replace(/[’ʼ´]/g, "'").replace(/[™℠]/g, " ").replace(INVISIBLE, "").normalize("NFKC").toLowerCase()
    .replaceAll("\u0e4d\u0e32", "\u0e33").replaceAll("\u0ecd\u0eb2", "\u0eb3").replaceAll("i\u0307", "i");
}

/** Folded text without its web and mail addresses, markup and colour codes. */
export function toProse(text: string): string {
  return NOISE.reduce((rest, [sign, pattern]) => rest.includes(sign) ? rest.replace(pattern, " . ") : rest, fold(text));
}

/** The same for all folded words that are the same in capitals, such as "straße" and "strasse". */
export function caseKey(word: string): string {
  return NON_ASCII.test(word) ? word.toUpperCase().toLowerCase().normalize("NFC").replaceAll("\u200c", "") : word;
}

/** A copy of a string. A piece that is cut from a longer string keeps all of that one in memory. */
export function detach(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
