// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { Tokenizer } from "npm:@huggingface/tokenizers@0.2.0";
import type { EncoderFiles } from "./files.ts";
import { jsonOf, type Settings } from "./settings.ts";

/** A text that is too long for the model is read in this many passages, which share the model's length. */
const PASSAGES = 4;
/** Hardly any text has more, so the tokenizer need not see more than this for each token that is wanted. */
const CHARACTERS_PER_TOKEN = 8;

/** Gives the token ids of each passage of a text: none for a blank text, and one if the model can read it whole. */
export function passageCutter(model: EncoderFiles, { tokens, lowersCase }: Settings): (text: string) => number[][] {
  const tokenizer = new Tokenizer(jsonOf(model, "tokenizer.json")!, jsonOf(model, "tokenizer_config.json") ?? {});
  const idsOf = (text: string): number[] =>
    tokenizer.encode(lowersCase ? text.toLowerCase() : text, { add_special_tokens: false }).ids;
  // The special tokens are those that the tokenizer puts around any word.
  const [word, framed] = [idsOf("a"), tokenizer.encode("a").ids];
  const [before, after] = [
    framed.slice(0, framed.indexOf(word[0])),
    framed.slice(framed.indexOf(word[0]) + word.length),
  ];
  const room = tokens - before.length - after.length;
  const length = Math.floor(room / PASSAGES);

  function cut(text: string): number[][] {
    const whole = text.length <= room * CHARACTERS_PER_TOKEN ? idsOf(text) : undefined;
    if (whole && whole.length <= room) return [whole];
    return Array.from({ length: PASSAGES }, (_, passage) => {
      const from = Math.floor(passage * text.length / PASSAGES);
      const part = text.slice(from, from + length * CHARACTERS_PER_TOKEN);
      return idsOf(from ? part.replace(/^\S{0,20}\s/, "") : part).slice(0, length);
    });
  }
  return (text) =>
    cut(text.trim().replace(/\s+/g, " ")).filter((ids) => ids.length > 0).map((ids) => [...before, ...ids, ...after]);
}
