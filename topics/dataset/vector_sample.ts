// Which vectors shape the landmarks. The choice follows from the vectors, and not from their order.
import { scramble } from "../../corpus/text/repeats/hashing.ts";
import { isZero, type Vector } from "../../corpus/vectors.ts";
import { LANDMARKS } from "../recipe.ts";
import type { Collection } from "./collection.ts";
import { hashRows } from "./row_order.ts";

function hashOf(vector: Vector): number {
  let hash = 0;
  for (let at = 0; at < vector.length; at++) hash = Math.imul(hash ^ hash >>> 15 ^ vector[at], 0x2c1b3c6d);
  return scramble(hash) >>> 0;
}

/** Copies have the same words, but may differ in their vectors. Which of them is heard must not follow from their order. */
export function inOrderOfVectors(collection: Collection, vectors: Vector[]): Collection {
  const { counts, firstRows, muted } = collection;
  if (!muted) return collection;
  const [hashes, ordered] = [Array.from(counts, (shard) => [...hashRows(shard)]).flat(), muted.slice()];
  const single = [...vectors.keys()].filter((document) => firstRows![document + 1] - firstRows![document] === 1);
  const copied = new Set(
    single.map((document) => firstRows![document]).filter((row) => muted[row]).map((row) => hashes[row]),
  );
  const copies = new Map([...copied].map((hash) => [hash, [] as [row: number, key: number][]]));
  for (const document of single) {
    copies.get(hashes[firstRows![document]])?.push([firstRows![document], hashOf(vectors[document])]);
  }
  for (const rows of copies.values()) {
    const heard = rows.filter(([row]) => !muted[row]).length;
    rows.sort((a, b) => a[1] - b[1]).forEach(([row], at) => ordered[row] = Number(at >= heard));
  }
  return { ...collection, muted: ordered };
}

/** Distinct vectors of documents that shape the topics, chosen and ordered by their hashes. */
export function sampleOf({ firstRows, muted }: Collection, vectors: Vector[]): Vector[] {
  const byHash = new Map<number, Vector>();
  vectors.forEach((vector, document) => {
    const rows = muted?.subarray(firstRows![document], firstRows![document + 1]);
    if ((rows?.length && !rows.includes(0)) || isZero(vector)) return;
    const hash = hashOf(vector);
    const rival = byHash.get(hash);
    const differs = rival?.findIndex((value, at) => value !== vector[at]);
    if (!rival || vector[differs!] < rival[differs!]) byHash.set(hash, vector);
  });
  return Array.from(Uint32Array.from(byHash.keys()).sort().subarray(0, LANDMARKS.sample), (hash) => byHash.get(hash)!);
}
