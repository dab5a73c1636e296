import { UNSPACED } from "../folding.ts";
import { AFTER_COLON, AFTER_HYPHEN, FLAGS, FOLLOWS, OPENS_LINE, OPENS_SENTENCE } from "./tokens.ts";

// The kinds of character. A run starts with one of the first two, and goes on through the first three.
export const LETTER = 1;
export const DIGIT = 2;
export const MARK = 3;
/** An apostrophe, an underscore or a middle dot, which is part of a run only inside it. */
export const INNER = 4;
export const UNSPACED_LETTER = 5;
/** A space, a line break or a hyphen, which a phrase may hold. */
export const GAP = 6;
const OTHER = 7;

/** By code point, filled in as they are met. */
const KINDS = new Uint8Array(0x110000);

function classify(code: number): number {
  const character = String.fromCodePoint(code);
  // Unicode properties are slow to set up, which ASCII can do without.
  if (code < 0x80) return /[a-z]/i.test(character) ? LETTER : /\d/.test(character) ? DIGIT : kindOfSign(character);
  if (/[\p{L}\p{M}\p{Nl}]/u.test(character) && UNSPACED.test(character)) return UNSPACED_LETTER;
  if (/\p{L}/u.test(character)) return LETTER;
  if (/\p{N}/u.test(character)) return DIGIT;
  if (/\p{M}/u.test(character)) return MARK;
  return kindOfSign(character);
}

function kindOfSign(character: string): number {
  if (/['_·\u200c]/.test(character)) return INNER;
  return /[\s\u2010-]/.test(character) ? GAP : OTHER;
}

export function kindOf(code: number): number {
  return KINDS[code] || (KINDS[code] = classify(code));
}

/** By byte: 0 for one that is not ASCII. */
export const BYTE_KINDS: Uint8Array = Uint8Array.from({ length: 256 }, (_, byte) => byte < 0x80 ? classify(byte) : 0);

/** The flags of the next token, after a character that is no part of one. */
export function flagsAfter(flags: number, code: number): number {
  if (code < 0x80) return flags & KEPT_FLAGS[code] | ADDED_FLAGS[code];
  const kept = flags & (kindOf(code) === GAP ? FLAGS : ~FOLLOWS) & ~AFTER_HYPHEN;
  return kept | (code === 0x2010 ? AFTER_HYPHEN : SENTENCE_ENDS.includes(code) ? OPENS_SENTENCE : 0);
}

const SENTENCE_ENDS = [..."。؟۔।"].map((sign) => sign.charCodeAt(0));

// By ASCII byte: the flags that it leaves standing, and those that it sets.
export const KEPT_FLAGS: Uint8Array = BYTE_KINDS.map((kind) =>
  FLAGS & ~AFTER_HYPHEN & (kind === GAP ? FLAGS : ~FOLLOWS)
);
export const ADDED_FLAGS: Uint8Array = BYTE_KINDS.map((_, byte) => {
  const sign = String.fromCharCode(byte);
  if (sign === "-") return AFTER_HYPHEN;
  if (sign === ":") return OPENS_SENTENCE | AFTER_COLON;
  return "\n\r".includes(sign) ? OPENS_SENTENCE | OPENS_LINE : ".!?|".includes(sign) ? OPENS_SENTENCE : 0;
});
