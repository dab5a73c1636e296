// The phrases that the user wants kept, whatever cleaning and the stop list would do.
import { UNSPACED } from "./folding.ts";

/** A phrase a line. A spreadsheet that saves one column may quote its cells and pad its rows. */
export function parseKeepList(text: string): string[] {
  return text.split(/[\r\n]+/).map((line) => line.replace(/^[\s"]+/, "").replace(/(?<![\s",;])[\s",;]+$/, ""))
    .filter(Boolean);
}

/** Matches any of the phrases as whole words, in any letter case and with any punctuation. */
export function keptPattern(phrases: readonly string[] = []): RegExp | undefined {
  const patterns = phrases.toSorted((a, b) => b.length - a.length).flatMap((phrase) => {
    const words = phrase.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("[^\\p{L}]{1,20}");
    return !words ? [] : UNSPACED.test(phrase) ? words : `(?<![\\p{L}\\p{N}])${words}(?![\\p{L}\\p{N}])`;
  });
  return patterns.length > 0 ? new RegExp(patterns.join("|"), "giu") : undefined;
}
