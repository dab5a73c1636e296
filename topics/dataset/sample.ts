import type { Collection } from "./collection.ts";
import { hashRows } from "./row_order.ts";

/**
 * Mutes all but `size` of the documents that would shape the topics. They are chosen by their counts, so their order does
 * not matter, and at even steps, so that documents that are all the same get their due share.
 */
export function withSample(collection: Collection, size: number): Collection {
  const { counts } = collection;
  const firstRows = collection.firstRows ?? new Uint32Array(counts.rows + 1).map((_, row) => row);
  const muted = collection.muted?.slice() ?? new Uint8Array(counts.rows);
  const [hashes, isFilled] = [new Uint32Array(counts.rows), new Uint8Array(counts.rows)];
  let firstRow = 0;
  for (const shard of counts) {
    hashes.set(hashRows(shard), firstRow);
    for (let row = 0; row < shard.rows; row++) {
      isFilled[firstRow++] = Number(shard.offsets[row + 1] > shard.offsets[row]);
    }
  }
  const heard = new Uint32Array(firstRows.length - 1).map((_, document) => document).filter((document) =>
    isFilled[firstRows[document]] && muted.subarray(firstRows[document], firstRows[document + 1]).includes(0)
  );
  if (heard.length <= size) return collection;
  heard.sort((a, b) => hashes[firstRows[a]] - hashes[firstRows[b]]).forEach((document, at) => {
    const isTaken = Math.floor((at + 1) * size / heard.length) > Math.floor(at * size / heard.length);
    if (!isTaken) muted.fill(1, firstRows[document], firstRows[document + 1]);
  });
  return { ...collection, firstRows, muted: muted.map((isMuted, row) => isMuted | 1 - isFilled[row]) };
}
