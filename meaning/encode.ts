import { groupBy } from "../core/portable.ts";
import type { OnProgress } from "../core/progress.ts";
import type { Network } from "./network.ts";

/** Distinct texts are cut and sorted this many at a time, which bounds the memory for their tokens. */
const WINDOW = 4096;
/** Enough for the products to run at full speed, and few enough to stay in the processor's cache. */
const BATCH_TOKENS = 512;

export interface Model {
  cut(text: string): number[][];
  network: Network;
  dimensions: number;
}

/** The mean of each text's passages, scaled to length 1. */
export async function encode(
  { cut, network, dimensions }: Model,
  texts: readonly string[],
  onProgress?: OnProgress,
): Promise<Float32Array> {
  const vectors = new Float32Array(texts.length * dimensions);
  const distinct = [...groupBy(texts.keys(), (row) => texts[row]).values()];
  for (let first = 0; first < distinct.length; first += WINDOW) {
    const window = distinct.slice(first, first + WINDOW).map((rows) => ({ rows, sum: new Float64Array(dimensions) }));
    const passages: { ids: number[]; sum: Float64Array }[] = [];
    for (const { rows, sum } of window) {
      passages.push(...cut(texts[rows[0]]).map((ids) => ({ ids, sum })));
      await onProgress?.(first / distinct.length);
    }
    // The sort also fixes the order in which a text's passages are added, whatever other texts there are.
    passages.sort((a, b) => a.ids.length - b.ids.length);
    const tokens = passages.reduce((total, { ids }) => total + ids.length, 0);
    let done = 0;
    for (const [length, alike] of groupBy(passages, ({ ids }) => ids.length)) {
      while (alike.length > 0) {
        const batch = alike.splice(0, Math.ceil(BATCH_TOKENS / length));
        for (const [at, vector] of (await network(batch.map(({ ids }) => ids))).entries()) {
          for (let i = 0; i < dimensions; i++) batch[at].sum[i] += vector[i];
        }
        done += batch.length * length;
        await onProgress?.((first + window.length * done / tokens) / distinct.length);
      }
    }
    for (const { rows, sum } of window) {
      const norm = Math.sqrt(sum.reduce((total, value) => total + value * value, 0)) || 1;
      const vector = sum.map((value) => value / norm);
      for (const row of rows) vectors.set(vector, row * dimensions);
    }
  }
  return vectors;
}
