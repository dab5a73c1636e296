// The rows that a person has labelled. A model knows them by hashes, and so holds none of their text.
import { textKey } from "../dataset/labels.ts";
import { packNumbers, unpackNumbers } from "./packing.ts";

/** By key: a topic, or −1 for none. */
export type Taught = Map<number, number>;

export function unpackTaught(packed = ""): Taught {
  const [numbers, taught] = [unpackNumbers(packed), new Map<number, number>()];
  for (let at = 0, key = 0; at + 1 < numbers.length; at += 2) taught.set(key += numbers[at], numbers[at + 1] - 1);
  return taught;
}

export function packTaught(taught: Iterable<[key: number, topic: number]>): string {
  const pairs = [...taught].sort((a, b) => a[0] - b[0]);
  return packNumbers(pairs.flatMap(([key, topic], at) => [key - (pairs[at - 1]?.[0] ?? 0), topic + 1]));
}

/** Rows with one text may have different labels, and are then told apart by their ids. */
const ownKey = (key: number, id: string): number => textKey(`${key}:${id}`);

export function findTaught(taught: Taught, text: string, id: string): number | undefined {
  const key = textKey(text);
  return taught.get(ownKey(key, id)) ?? taught.get(key);
}

/** A text gets the commonest of its labels, and a row that has another keeps that. A blank text is no one row's. */
export function addTaught(taught: Taught, rows: { text: string; id: string; topic: number }[]): void {
  const byText = new Map<number, typeof rows>();
  for (const row of rows) {
    const key = textKey(row.text);
    (byText.get(key) ?? byText.set(key, []).get(key)!).push(row);
  }
  for (const [key, same] of byText) {
    const votes = new Map<number, number>();
    for (const { topic } of same) votes.set(topic, (votes.get(topic) ?? 0) + 1);
    if (same[0].text.trim()) taught.set(key, [...votes].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0][0]);
    for (const { id, topic } of same) {
      if (topic === taught.get(key)) taught.delete(ownKey(key, id));
      else taught.set(ownKey(key, id), topic);
    }
  }
}
