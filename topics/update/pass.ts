// One pass over new documents. It keeps nothing for any document, so it is a plain sum: the sums of any partitions of the
// documents add up to those of the whole.
import { type DenseMatrix, zeros } from "../../solvers/matrix/dense.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import { type Beliefs, Divider, type Method } from "./dividing.ts";

/** A topic with less of a document than this adds next to nothing to the products. */
const TRACE = 0.02;

/** With M a document's counts by topic, and n their sum. */
export interface Sums {
  /** Words by topics: how the documents' counts were divided. */
  counts: DenseMatrix;
  /** By topic: how many documents have most of it. */
  documents: Float64Array;
  /** Topics by topics: Σ M Mᵀ / n. */
  products: DenseMatrix;
  /** By topic: Σ M², and Σ M n. */
  squares: Float64Array;
  weighted: Float64Array;
}

export function emptySums(words: number, topics: number): Sums {
  const [documents, squares, weighted] = [0, 1, 2].map(() => new Float64Array(topics));
  return { counts: zeros(words, topics), products: zeros(topics, topics), documents, squares, weighted };
}

/** Divides each count of some documents among the topics, and adds the parts to `sums`. */
export function addDocuments(matrix: SparseMatrix, beliefs: Beliefs, method: Method, sums: Sums): void {
  const { rows, offsets, indices, values } = matrix;
  const { cols: topics, values: divided } = sums.counts;
  const divider = new Divider(matrix, beliefs);
  const { shares, inDocument } = divider;
  for (let row = 0; row < rows; row++) {
    divider.divide(row, method);
    let length = 0;
    for (let entry = offsets[row], at = 0; entry < offsets[row + 1]; entry++) {
      const word = indices[entry] * topics;
      for (let topic = 0; topic < topics; topic++) divided[word + topic] += values[entry] * shares[at++];
      length += values[entry];
    }
    addShares(inDocument, length, sums);
  }
}

function addShares(inDocument: Float64Array, length: number, { documents, products, squares, weighted }: Sums): void {
  const topics = inDocument.length;
  let main = 0;
  for (let topic = 0; topic < topics; topic++) {
    const count = inDocument[topic];
    if (count > inDocument[main]) main = topic;
    squares[topic] += count * count;
    weighted[topic] += count * length;
    if (count < TRACE * length) continue;
    for (let other = 0; other < topics; other++) {
      products.values[topic * topics + other] += count * inDocument[other] / length;
    }
  }
  documents[main]++;
}
