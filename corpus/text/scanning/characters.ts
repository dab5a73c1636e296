import {
  AFTER_COLON,
  AFTER_HYPHEN,
  DIGIT,
  GAP,
  INNER,
  LETTER,
  MARK,
  OPENS_LINE,
  OPENS_SENTENCE,
  OTHER,
  UNSPACED_LETTER,
} from "../../../cpu/assembly/token_bits.ts";
import { UNSPACED } from "../folding.ts";

export const CODE_POINTS = 0x110000;
/** By code point, filled in as they are met. */
const TRAITS = new Uint8Array(CODE_POINTS);

/** A character's kind, and above that the flags that it gives to the next token. */
export function traitsOf(code: number): number {
  return TRAITS[code] ||= kindOf(String.fromCodePoint(code)) | flagsOf(String.fromCodePoint(code)) << 3;
}

export const ASCII_TRAITS: Uint8Array = new Uint8Array(0x80).map((_, code) => traitsOf(code));

function kindOf(character: string): number {
  // Unicode properties are slow to set up, which ASCII can do without.
  if (character < "\x80") {
    return /[a-z]/i.test(character) ? LETTER : /\d/.test(character) ? DIGIT : kindOfSign(character);
  }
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

function flagsOf(sign: string): number {
  if ("-\u2010".includes(sign)) return AFTER_HYPHEN;
  if (sign === ":") return OPENS_SENTENCE | AFTER_COLON;
  return "\n\r".includes(sign) ? OPENS_SENTENCE | OPENS_LINE : ".!?|。؟۔।".includes(sign) ? OPENS_SENTENCE : 0;
}
