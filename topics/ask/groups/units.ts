// Which documents are not independent witnesses: those that share a value of `unit`, or else the copies of a text.
import { checkLimit, type Limits } from "../../../core/limits.ts";
import type { Pausable } from "../../../core/progress.ts";
import { keyOf } from "../../../corpus/metadata/categories.ts";
import { columnNames, findColumn, isPlaceholder, mapCells, unknownColumn } from "../../../corpus/metadata/column.ts";
import type { Documents } from "../../../corpus/text/documents.ts";
import { scramble } from "../../../corpus/text/repeats/hashing.ts";
import type { MatchedCollection } from "../../tag/matched_collection.ts";
import type { Tags } from "../../tag/tag.ts";
import { eachTagged, type Tagged } from "../tagged.ts";
import type { Grouping } from "./grouping.ts";

/** Two people can both write "works great", so a shorter document is nobody's copy. */
const FEWEST_WORDS = 4;
/** A text that turns up in more groups than this is a stock phrase, which many send on their own. */
const MOST_GROUPS = 3;

export interface Units {
  /** By document: the first of its unit, which is most often itself. */
  firsts: Int32Array;
  areCopies?: true;
}

/** A document without a value is a unit of its own. */
export function unitsByColumn(documents: Documents, name: string): Units {
  const names = columnNames(documents);
  const column = findColumn(documents, names, name, "unit");
  if (!column) throw unknownColumn(names, name, "unit");
  const [numbers, firsts] = [new Map<string, number>(), new Int32Array(column.values.length).fill(-1)];
  const unitsOf = mapCells(column, (value) => {
    const key = keyOf(column.values[value]);
    return isPlaceholder(key) ? undefined : numbers.get(key) ?? numbers.set(key, value).get(key);
  });
  return {
    firsts: column.cells.map((_, document) => {
      const [unit] = unitsOf(document);
      return unit === undefined ? document : firsts[unit] < 0 ? firsts[unit] = document : firsts[unit];
    }),
  };
}

/** Documents with the same known words are one unit if they are in the same period, or with no dates the same groups. */
export function unitsOfCopies(collection: MatchedCollection, groupings: Grouping[]): Units {
  const timeline = groupings.find(({ period }) => period);
  const placeOf = (document: number): string =>
    (timeline ? [timeline] : groupings).map(({ groupsOf }) => groupsOf(document)).join(" ");
  const prints = new Float64Array(collection.length).map((_, document) => fingerprint(collection, document));
  // An open hash table has the first copy of each text in each place.
  const [table, stock] = [new Int32Array(2 * prints.length + 1).fill(-1), new Set<number>()];
  const firsts = new Int32Array(prints.length).map((_, document) => {
    const print = prints[document];
    if (print < 0) return document;
    let slot = (print >>> 0) % table.length;
    for (let places = 0; table[slot] >= 0; slot = (slot + 1) % table.length) {
      if (prints[table[slot]] !== print) continue;
      if (placeOf(table[slot]) === placeOf(document)) return table[slot];
      if (++places === MOST_GROUPS) return stock.add(print), document;
    }
    return table[slot] = document;
  });
  return {
    firsts: firsts.map((first, document) => first < document && stock.has(prints[document]) ? document : first),
    areCopies: true,
  };
}

/** A sum of 26-bit hashes in each half, which the words' order does not change. It is −1 for a short document. */
function fingerprint(collection: MatchedCollection, document: number): number {
  const { words, counts } = collection.wordsOf(document);
  let upper = 0, lower = 0;
  for (let at = 0; at < words.length; at++) {
    const hash = scramble(words[at] + 1);
    upper = (upper + Math.imul(hash, counts[at])) | 0;
    lower = (lower + Math.imul(scramble(hash), counts[at])) | 0;
  }
  return words.length < FEWEST_WORDS ? -1 : (upper >>> 6) * 2 ** 26 + (lower >>> 6);
}

/** Gives each unit's documents together. They wait in memory until the last of them has come. */
export function* eachUnit(
  tags: Tags,
  { firsts, areCopies }: Units,
  limits: Limits,
  visit: (rows: Tagged[]) => void,
): Pausable<void> {
  const [lasts, waiting] = [new Int32Array(firsts.length), new Map<number, Tagged[]>()];
  firsts.forEach((first, document) => lasts[first] = document);
  let held = 0;
  yield* eachTagged(tags, firsts.length, (row) => {
    const first = firsts[row.document];
    if (lasts[first] === first) return visit([row]);
    const rows = waiting.get(first) ?? waiting.set(first, []).get(first)!;
    if (areCopies) row.shares = rows[0]?.shares ?? row.shares;
    else {
      held += row.shares.length;
      checkLimit(held, limits.documentShares, "shares or more to hold for `unit`", "; sort the rows by it");
    }
    rows.push(row);
    if (lasts[first] > row.document) return;
    waiting.delete(first);
    held -= rows.length * row.shares.length;
    visit(rows);
  });
  waiting.forEach((rows) => visit(rows));
}

/** Visits the rows of a unit that have each key. */
export function eachPart(
  rows: Tagged[],
  keysOf: (row: Tagged) => readonly number[],
  visit: (key: number, rows: Tagged[]) => void,
): void {
  if (rows.length === 1) {
    for (const key of keysOf(rows[0])) visit(key, rows);
    return;
  }
  const parts = new Map<number, Tagged[]>();
  for (const row of rows) for (const key of keysOf(row)) if (!parts.get(key)?.push(row)) parts.set(key, [row]);
  parts.forEach((part, key) => visit(key, part));
}
