// A sketch as a model keeps it. For each pool: its documents and its entries, and for each of those the gap to its word, and
// its count.
import { KedgeError } from "../../core/errors.ts";
import { fromEntries } from "../../solvers/matrix/sparse.ts";
import type { Sketch } from "../learn/incremental/sketch.ts";
import { SKETCH } from "../recipe.ts";
import { packNumbers, unpackNumbers } from "./packing.ts";

/** Whether anchors that were picked from so little are worth picking again later. */
export function isYoung(documents: number, tokens: number, topics: number): boolean {
  return documents <= SKETCH.mostPicked.documentsPerTopic * topics && tokens <= SKETCH.mostPicked.tokens;
}

export function packSketch({ counts: { offsets, indices, values }, documents }: Sketch): string {
  const numbers: number[] = [];
  documents.forEach((size, pool) => {
    numbers.push(size, offsets[pool + 1] - offsets[pool]);
    for (let entry = offsets[pool], word = 0; entry < offsets[pool + 1]; word = indices[entry++]) {
      numbers.push(indices[entry] - word, values[entry]);
    }
  });
  return packNumbers(numbers);
}

/** For a model of so many `words`. */
export function unpackSketch(packed: string, words: number): Sketch {
  const numbers = unpackNumbers(packed);
  const [documents, rows, cols, values]: number[][] = [[], [], [], []];
  for (let at = 0; at < numbers.length;) {
    const pool = documents.push(numbers[at++]) - 1;
    for (let left = numbers[at++], word = 0; left > 0 && at < numbers.length; left--) {
      rows.push(pool);
      cols.push(word += numbers[at++]);
      values.push(numbers[at++]);
    }
  }
  const isSmall = (sizes: number[]): boolean => sizes.reduce((a, b) => a + b, 0) <= 2 * SKETCH.mostTokens;
  if (!cols.every((word) => word < words) || documents.includes(0) || ![documents, values].every(isSmall)) {
    throw new KedgeError("invalid-model", "The model's sketch is damaged; wanted the file as it was saved");
  }
  return { counts: fromEntries(documents.length, words, { rows, cols, values }), documents };
}
