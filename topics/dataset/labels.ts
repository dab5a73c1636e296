// What a person has said of some rows: in a column of their own, or in a review file beside them.
import { describe, KedgeError, listSome } from "../../core/errors.ts";
import type { Resources } from "../../core/resources.ts";
import type { Metadata } from "../../corpus/corpus.ts";
import { Documents } from "../../corpus/text/documents.ts";
import { scramble } from "../../corpus/text/repeats/hashing.ts";

export const REVIEW_COLUMN = "correct_topic";
/** A spreadsheet may cut a long text, so only its start counts. */
const KEY_CHARACTERS = 2000;

export interface Label {
  /** Null for no topic. Absent where a tag was called right, and the file does not show it. */
  name?: string | null;
  /** Whether it only says that the tag is right. */
  isOk: boolean;
  /** Whether the row was picked for being doubtful, and so is no random one. */
  isDoubtful: boolean;
}

export interface Labelled {
  documents: Documents;
  /** By document. */
  labels: Map<number, Label>;
}

/** The same for a name in any case and spacing. An export guards some names with an apostrophe. */
export function nameKey(name: string): string {
  return name.normalize("NFKC").toLowerCase().replace(/^'|[\s_]+/g, "");
}

/** 48 bits, which saving a file again does not change. Models keep them, so they may never change. */
export function textKey(text: string): number {
  const plain = text.slice(0, 2 * KEY_CHARACTERS).replace(/[\s\p{Cc}']+/gu, "").slice(0, KEY_CHARACTERS / 2);
  let low = 0, high = 0;
  for (let at = 0; at < plain.length; at++) {
    low = Math.imul(low ^ plain.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ high >>> 15 ^ plain.charCodeAt(at), 0x2c1b3c6d);
  }
  return (scramble(low) >>> 0) * 2 ** 16 + (scramble(high) >>> 16);
}

const cellOf = (fields: Metadata | undefined, key: string): string =>
  String(fields && Object.hasOwn(fields, key) ? fields[key] ?? "" : "").replace(/[\s\p{Cc}]+/gu, " ").trim();

/** A person may have typed a heading again. */
const keyIn = (fields: Metadata | undefined, name: string): string | undefined =>
  Object.keys(fields ?? {}).find((key) => key.trim().toLowerCase() === name);
const pickedIn = (fields?: Metadata): string => cellOf(fields, keyIn(fields, "picked") ?? "picked").toLowerCase();

export function isReviewRow(fields?: Metadata): boolean {
  return /^(?:random|doubtful)$/.test(pickedIn(fields));
}

/**
 * The labels in a `column`, with each review row's given to the row that it was copied from, if that is there too. Without
 * a `column`, they are a review's, if there is one.
 */
export function readLabels(given: Documents, column: string | undefined, resources: Resources): Labelled {
  const all = new Set<string>();
  for (const fields of given.metadata) for (const key in fields) all.add(key);
  const keys = [...all].filter((key) => nameKey(key) === nameKey(column ?? REVIEW_COLUMN));
  if (keys.length === 0 && column !== undefined) {
    const found = all.size > 0
      ? `the columns beside the text are ${listSome([...all], 12)}`
      : "the input has only text";
    throw new KedgeError("invalid-option", `\`labels\` is ${describe(column)}, but ${found}; wanted a column`);
  }
  const labelOf = (fields?: Metadata): Label | undefined => {
    const name = keys.map((key) => cellOf(fields, key)).find(Boolean);
    if (!name) return undefined;
    const word = nameKey(keys[0]) === nameKey(REVIEW_COLUMN) && nameKey(name);
    const isDoubtful = pickedIn(fields) === "doubtful";
    if (word !== "ok") return { name: word === "none" ? null : name, isOk: false, isDoubtful };
    const shown = keyIn(fields, "kedge_topic") ?? keyIn(fields, "topic");
    return { name: shown && (cellOf(fields, shown) || null), isOk: true, isDoubtful };
  };

  const [labels, kept] = [new Map<number, Label>(), [] as number[]];
  const reviewed = new Set([...given.ids.keys()].filter((row) => isReviewRow(given.metadata[row])));
  const originals = new Map(Array.from(reviewed, (row) => [textKey(given.text(row)), [] as number[]]));
  const keep = (row: number): number => {
    const [place, label] = [kept.push(row) - 1, labelOf(given.metadata[row])];
    if (label) labels.set(place, label);
    return place;
  };
  for (const row of given.ids.keys()) {
    if (reviewed.has(row)) continue;
    const place = keep(row);
    if (reviewed.size > 0) originals.get(textKey(given.text(row)))?.push(place);
  }
  const taken = new Set<number>();
  for (const row of reviewed) {
    const [places, label, id] = [
      originals.get(textKey(given.text(row)))!,
      labelOf(given.metadata[row]),
      given.ids[row],
    ];
    const place = places.find((place) => id !== undefined && given.ids[kept[place]] === id) ??
      places.find((place) => !taken.has(place)) ?? places[0];
    if (place === undefined) keep(row);
    else if (label) labels.set(place, label);
    taken.add(place);
  }
  if (kept.every((row, place) => row === place) && kept.length === given.length) return { documents: given, labels };
  const documents = new Documents(resources.limits, resources.scratch);
  documents.append(given, kept);
  return { documents, labels };
}
