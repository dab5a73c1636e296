// The evidence for `topics: "auto"`: one decomposition at the most topics, tried on documents that it has not seen.
import type { Backend, OnProgress } from "../../../solvers/backend.ts";
import { basisWidth, leadingEigenpairs } from "../../../solvers/eigen/subspace.ts";
import { diagonalOf, padRows } from "../../../solvers/matrix/dense.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import { DOCUMENT_RECIPE, MATRIX_RECIPE } from "../../recipe.ts";
import { documentEvidence } from "../refined/document_evidence.ts";
import { matrixEvidence } from "../refined/matrix_evidence.ts";
import type { Spectrum } from "./selection.ts";

const HELD_OUT = 0.2;
/** With fewer documents, those held out would say too little. */
const FEWEST_DOCUMENTS = 40;

/** By a hash, since every fifth document could fall in step with the input's order. */
function isHeldOut(row: number): boolean {
  const mixed = Math.imul(row ^ row >>> 15, 0x2c1b3c6d);
  return (Math.imul(mixed ^ mixed >>> 13, 0x297a2d39) >>> 0) < HELD_OUT * 2 ** 32;
}

export async function survey(
  backend: Backend,
  dataset: Dataset,
  count: number,
  onProgress: OnProgress,
): Promise<Spectrum> {
  if (!dataset.counts) {
    const evidence = matrixEvidence(dataset.cooccurrence, 2, MATRIX_RECIPE);
    const { eigenvalues, rows } = await evidence.embed(backend, count, onProgress);
    return { values: eigenvalues, isExact: !rows && eigenvalues.length < count };
  }
  const evidence = documentEvidence(dataset.counts, dataset.statistics.tf, DOCUMENT_RECIPE);
  const holdsOut = dataset.counts.rows >= FEWEST_DOCUMENTS;
  const [kept, held] = [false, true].map((side) => evidence.part((row) => (holdsOut && isHeldOut(row)) === side));
  const { values, vectors } = await leadingEigenpairs(
    backend,
    kept.matrix,
    count,
    DOCUMENT_RECIPE.products,
    onProgress,
  );
  if (held.size === 0 || values.length === 0) return { values };
  const width = basisWidth(values.length);
  const basis = backend.loadBasis(held.matrix, { width, fill: (values) => padRows(vectors, width, values) });
  basis.multiply(0);
  const quotients = diagonalOf(await basis.gram("across"));
  return { values, heldOut: values.map((_, rank) => quotients[rank] * kept.size / held.size) };
}
