// How much a column has to say. Ratings and standard replies can be long, but they say the same thing again and again.
import { UNSPACED } from "../text/folding.ts";

/** A column is judged by the starts of so many of its distinct cells. */
const JUDGED = { cells: 200, length: 1500 };
/** A run of this many words that an earlier cell has too is a set phrase. */
const PHRASE_WORDS = 4;
/** Names and labels have up to this many words, so a cell's first words count for little. */
const LABEL = { words: 3, weight: 0.05 };
/** Two letters make a word in a script that has no spaces. */
const WORD = new RegExp(`(?:${UNSPACED.source}){1,2}|(?:(?!${UNSPACED.source})[\\p{L}\\p{M}'’])+`, "gu");
/** Addresses and codes are as varied as prose, and are none. */
const MACHINE_TEXT = /[@\\_=]|:\/\/|^\/|[a-z]\d+[a-z]/;

export interface Variety {
  /** About how many words it has that are neither repeated nor those of labels. */
  mass: number;
  /** The mean number of words in a cell that has any. */
  words: number;
  /** The same, without the words that cells repeat. */
  ownWords: number;
  /** The share of its filled cells that differ in their words. */
  distinct: number;
}

/** What a forum's export has in place of a text that is gone. */
export function isRemoved(cell: string): boolean {
  return cell[0] === "[" && /^\[ ?(?:removed|deleted)(?: by \w+)? ?\]$/i.test(cell);
}

export function varietyOf(rows: string[][], column: number): Variety {
  const filled = rows.map((row) => row[column] ?? "").filter((cell) => /\p{L}/u.test(cell) && !isRemoved(cell));
  const cells = [...new Set(filled)];
  const count = Math.min(cells.length, JUDGED.cells);
  const [phrases, wordings] = [new Set<string>(), new Set<string>()];
  let [mass, total, ownTotal, worded] = [0, 0, 0, 0];
  for (let at = 0; at < count; at++) {
    const chunks = cells[Math.floor(at * cells.length / count)].slice(0, JUDGED.length).toLowerCase().split(/\s+/);
    const words = chunks.flatMap((chunk) =>
      UNSPACED.test(chunk) ? chunk.match(WORD) ?? [] : MACHINE_TEXT.test(chunk) ? [] : chunk.match(WORD)?.join("") ?? []
    );
    if (words.length === 0) continue;
    const own = wordings.has(words.join(" ")) ? 0 : countOwn(words, phrases);
    wordings.add(words.join(" "));
    mass += Math.max(own - LABEL.words, 0) + LABEL.weight * own;
    total += words.length;
    ownTotal += own;
    worded++;
  }
  const scale = count && cells.length / count;
  return {
    mass: mass * scale,
    words: total && total / worded,
    ownWords: total && ownTotal / worded,
    distinct: scale && wordings.size * scale / filled.length,
  };
}

/** The words that are in none of `phrases`, to which it adds their own. */
function countOwn(words: string[], phrases: Set<string>): number {
  const runs = words.slice(PHRASE_WORDS - 1).map((_, at) => words.slice(at, at + PHRASE_WORDS).join(" "));
  let [own, coveredTo] = [0, 0];
  for (let at = 0; at < words.length; at++) {
    if (phrases.has(runs[at])) coveredTo = at + PHRASE_WORDS;
    if (at >= coveredTo) own++;
  }
  for (const run of runs) phrases.add(run);
  return own;
}
