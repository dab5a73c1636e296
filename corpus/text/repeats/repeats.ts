// Repeated text, in the order in which it is set aside: boilerplate, and then copies of what is left.
import type { Pausable } from "../../../core/progress.ts";
import { keptPattern } from "../keep_list.ts";
import { dropRemoved, REMOVED, type Scanned } from "../scanning/tokens.ts";
import type { Tally } from "../set_aside.ts";
import type { TextRules } from "../settings.ts";
import { findBoilerplate } from "./boilerplate.ts";
import { findCopies, findOriginals } from "./copies.ts";
import { type HashedText, hashRuns } from "./hashing.ts";
import { spellSpan } from "./notices.ts";
import { eachWithBoilerplate, toBoilerplate } from "./pieces.ts";

/** Finds the boilerplate, takes it out and puts its hashes in `rules`. Returns for each document the one it copies, or −1. */
export function* findRepeats(
  scanned: Scanned,
  isContent: Uint8Array,
  rules: TextRules,
  tally: Tally,
): Pausable<Int32Array> {
  const text = withHashes(scanned);
  const originals = findOriginals(text);
  const length = text.tokens.length;
  rules.boilerplate = findBoilerplate(text, originals, isContent, keptPattern(rules.keep));
  yield 1 / 2;
  boilerplateCutter(rules)(text, isContent, tally);
  return findCopies(text, text.tokens.length === length ? originals : findOriginals(text));
}

/** Takes out a model's boilerplate. A document loses the same whatever the others are. */
export function boilerplateCutter(
  { boilerplate, keep }: TextRules,
): (scanned: Scanned, isContent: Uint8Array, tally?: Tally) => void {
  const pieces = toBoilerplate(boilerplate, keptPattern(keep));
  return (scanned, isContent, tally) => {
    if (boilerplate.length === 0) return;
    const text = withHashes(scanned);
    for (const { document, spans } of eachWithBoilerplate(text, text.ends.keys(), pieces, isContent)) {
      for (const span of spans) {
        tally?.note("boilerplate", document, () => spellSpan(text, span));
        text.tokens.fill(REMOVED, ...span);
      }
    }
    dropRemoved(text, true);
  };
}

export function withHashes(scanned: Scanned & Partial<HashedText>): HashedText {
  return Object.assign(scanned, { hashes: scanned.hashes ?? hashRuns(scanned.runs) });
}
