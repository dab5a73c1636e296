// Repeated text, in the order in which it is set aside: boilerplate, quotations, and then copies of what is left.
import type { Pausable } from "../../../core/progress.ts";
import { spellPair } from "../folding.ts";
import { dropRemoved, FLAG_BITS, type Scanned } from "../scanning/tokens.ts";
import type { SetAside, SetAsideTally } from "../set_aside.ts";
import type { TextRules } from "../settings.ts";
import { findBoilerplate } from "./boilerplate.ts";
import { findCopies, findOriginals } from "./copies.ts";
import { type HashedText, hashRuns, type NoteSpan } from "./hashing.ts";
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
  const noteAs = (kind: SetAside["kind"]): NoteSpan => (document, from, to) =>
    tally.note(
      kind,
      document,
      () =>
        Array.from(
          text.tokens.subarray(from, Math.min(to, from + EXAMPLE_WORDS)),
          (token) => text.runs[token >> FLAG_BITS],
        )
          .reduce(spellPair),
    );
  const originals = findOriginals(text);
  const length = text.tokens.length;
  rules.boilerplate = findBoilerplate(text, originals, isContent);
  yield 1 / 3;
  cutBoilerplate(text, rules, isContent, noteAs("boilerplate"));
  rules.quotes = findQuotes(text);
  cutQuotes(text, rules, noteAs("quoted-replies"));
  yield 2 / 3;
  return findCopies(text, text.tokens.length === length ? originals : findOriginals(text));
}

/** Takes out what a model knows to be repeated. A document loses the same whatever the others are. */
export function cutRepeats(scanned: Scanned, isContent: Uint8Array, rules: TextRules): void {
  const text = withHashes(scanned);
  cutBoilerplate(text, rules, isContent, () => {});
  cutQuotes(text, rules, () => {});
}

function withHashes(scanned: Scanned): HashedText {
  return Object.assign(scanned, { hashes: hashRuns(scanned.runs) });
}

function cutBoilerplate(text: HashedText, { boilerplate }: TextRules, isContent: Uint8Array, note: NoteSpan): void {
  if (boilerplate.length === 0) return;
  markBoilerplate(text, boilerplate, isContent, note);
  dropRemoved(text, true);
}

function cutQuotes(text: HashedText, { quotes }: TextRules, note: NoteSpan): void {
  if (quotes.length === 0) return;
  markQuotes(text, quotes, note);
  dropRemoved(text, true);
}
