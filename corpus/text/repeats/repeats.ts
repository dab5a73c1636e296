// Repeated text, in the order in which it is set aside: boilerplate, quotations, and then copies of what is left.
import type { Pausable } from "../../../core/progress.ts";
import { spellPair } from "../folding.ts";
import { dropRemoved, FLAG_BITS, type Scanned } from "../scanning/tokens.ts";
import type { SetAside, SetAsideTally } from "../set_aside.ts";
import type { TextRules } from "../settings.ts";
import { findBoilerplate } from "./boilerplate.ts";
import { findCopies, findOriginals } from "./copies.ts";
import { Filter, type HashedText, hashRuns, type NoteSpan } from "./hashing.ts";
import { markBoilerplate } from "./pieces.ts";
import { findQuotes, markQuotes } from "./quotes.ts";

/** An example has no more words than this. */
const EXAMPLE_WORDS = 24;

/** Finds the repeated text, takes it out and puts its hashes in `rules`. Returns for each document the one it copies, or −1. */
export function* findRepeats(
  scanned: Scanned,
  isContent: Uint8Array,
  rules: TextRules,
  tally: SetAsideTally,
): Pausable<Int32Array> {
  const text = withHashes(scanned);
  const originals = findOriginals(text);
  const length = text.tokens.length;
  rules.boilerplate = findBoilerplate(text, originals, isContent);
  yield 1 / 3;
  boilerplateCutter(rules)(text, isContent, tally);
  rules.quotes = findQuotes(text);
  quoteCutter(rules)(text, tally);
  yield 2 / 3;
  return findCopies(text, text.tokens.length === length ? originals : findOriginals(text));
}

/** Takes out what a model knows to be repeated. A document loses the same whatever the others are. */
export function repeatCutter(
  rules: TextRules,
): (scanned: Scanned, isContent: Uint8Array, tally?: SetAsideTally) => void {
  const [cutBoilerplate, cutQuotes] = [boilerplateCutter(rules), quoteCutter(rules)];
  return (scanned, isContent, tally) => {
    cutBoilerplate(withHashes(scanned), isContent, tally);
    cutQuotes(withHashes(scanned), tally);
  };
}

export function withHashes(scanned: Scanned & Partial<HashedText>): HashedText {
  return Object.assign(scanned, { hashes: scanned.hashes ?? hashRuns(scanned.runs) });
}

function boilerplateCutter(
  { boilerplate }: TextRules,
): (text: HashedText, isContent: Uint8Array, tally?: SetAsideTally) => void {
  const pieces = { filter: Filter.of(boilerplate), known: new Set(boilerplate) };
  return (text, isContent, tally) => {
    if (boilerplate.length === 0) return;
    markBoilerplate(text, pieces, isContent, noteAs("boilerplate", text, tally));
    dropRemoved(text, true);
  };
}

function quoteCutter({ quotes }: TextRules): (text: HashedText, tally?: SetAsideTally) => void {
  const byOpening = new Map(quotes.map((quote) => [quote[0], quote]));
  return (text, tally) => {
    if (quotes.length === 0) return;
    markQuotes(text, byOpening, noteAs("quoted-replies", text, tally));
    dropRemoved(text, true);
  };
}

function noteAs(kind: SetAside["kind"], { tokens, runs }: HashedText, tally?: SetAsideTally): NoteSpan {
  const spell = (from: number, to: number): string =>
    Array.from(tokens.subarray(from, Math.min(to, from + EXAMPLE_WORDS)), (token) => runs[token >> FLAG_BITS]).reduce(
      spellPair,
    );
  return (document, from, to) => tally?.note(kind, document, () => spell(from, to));
}
