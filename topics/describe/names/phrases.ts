// The words and phrases that some texts share, and whether each is whole.
import { FLAG_BITS, type Scanned, startOf } from "../../../corpus/text/scanning/tokens.ts";
import { NAMES } from "../constants.ts";
import { CONTENT, type Grammar, LINK, NEGATOR, PAUSE, PREPOSITION, STOP } from "./grammar.ts";

export interface Phrase {
  runs: number[];
  /** The texts that have it, rising. */
  texts: number[];
  /** From 0 for what is always a part of one longer phrase, as "tony" or "auto top" is, to 1. */
  wholeness: number;
}

/** Each run that `isLeading`, and each phrase with such a run that `fewest` texts have. */
export function findPhrases(
  { tokens, ends }: Scanned,
  { classes, before, after }: Grammar,
  isLeading: Uint8Array,
  fewest: number,
): Phrase[] {
  const textOf = new Int32Array(tokens.length);
  ends.forEach((end, text) => textOf.fill(text, startOf(ends, text), end));
  const add = (groups: Map<number, number[]>, place: number, start: number): void => {
    groups.get(tokens[place] >> FLAG_BITS)?.push(start) ?? groups.set(tokens[place] >> FLAG_BITS, [start]);
  };

  const found: Phrase[] = [];
  const grow = (starts: number[], runs: number[], mayEnd: boolean): void => {
    const [texts, last]: [number[], number] = [[], runs.length - 1];
    const [earlier, later] = [new Map<number, number[]>(), new Map<number, number[]>()];
    // The most uses that go on in one way. All numbers are one way, so that "hours late" is no whole.
    let bound = 0;
    for (const at of starts) {
      if (textOf[at] !== texts[texts.length - 1]) texts.push(textOf[at]);
      if (before[at] === PAUSE) bound++;
      if (before[at] <= NEGATOR) add(earlier, at - 1, at);
      if (after[at + last] <= LINK) add(later, at + last + 1, at);
    }
    if (last > 0 && texts.length < fewest) return;
    for (const { length } of earlier.values()) bound = Math.max(bound, length);
    later.forEach((longer, run) => {
      // A preposition that mostly follows, and that can end a sentence, belongs to the phrase: "top up", "check in".
      const isEnd = classes[run] === CONTENT ||
        (classes[run] === PREPOSITION && mayEnd && 2 * longer.length > starts.length &&
          10 * longer.filter((at) => after[at + last + 1] === STOP).length > longer.length);
      if (isEnd) bound = Math.max(bound, longer.length);
      if (longer.length >= fewest && runs.length < NAMES.mostWords) grow(longer, [...runs, run], isEnd);
    });
    const wholeness = 1 - (bound / (starts.length + 1)) ** 2;
    if (mayEnd && runs.some((run) => isLeading[run])) found.push({ runs, texts, wholeness });
  };

  const firsts = new Map<number, number[]>();
  for (let at = 0; at < tokens.length; at++) {
    if (classes[tokens[at] >> FLAG_BITS] > NEGATOR) continue;
    let reach = at;
    while (!isLeading[tokens[reach] >> FLAG_BITS] && after[reach] <= LINK && reach - at < NAMES.mostWords - 1) reach++;
    if (isLeading[tokens[reach] >> FLAG_BITS]) add(firsts, at, at);
  }
  firsts.forEach((starts, run) => {
    if (isLeading[run] || starts.length >= fewest) grow(starts, [run], classes[run] === CONTENT);
  });
  return found;
}
