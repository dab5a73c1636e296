// The evidence for `topics: "auto"`: one decomposition at the most topics, tried on documents that it has not seen.
import type { OnProgress } from "../../../core/progress.ts";
import type { Backend } from "../../../solvers/backend.ts";
import { basisWidth, leadingEigenpairs } from "../../../solvers/eigen/subspace.ts";
import { diagonalOf, padRows } from "../../../solvers/matrix/dense.ts";
import { SELECTION } from "../../recipe.ts";
import type { Size } from "../../result.ts";
import type { DocumentEvidence } from "../refined/document_evidence.ts";
import type { Evidence } from "../refined/subspace.ts";
import type { Spectrum } from "./selection.ts";

/** By a hash, since every fifth document could fall in step with the input's order. */
function isHeldOut(row: number): boolean {
  const mixed = Math.imul(row ^ row >>> 15, 0x2c1b3c6d);
  return (Math.imul(mixed ^ mixed >>> 13, 0x297a2d39) >>> 0) < SELECTION.heldOut * 2 ** 32;
}

export async function measureSpectrum(
  evidence: Evidence | DocumentEvidence,
  { documents }: Pick<Size, "documents">,
  count: number,
  backend: Backend,
  onProgress: OnProgress,
): Promise<Spectrum> {
  if (!("part" in evidence)) {
    const { eigenvalues, isFinal } = await evidence.findSubspace(backend, count, SELECTION.fewest, onProgress);
    return { values: eigenvalues, isExact: isFinal && eigenvalues.length < count };
  }
  const holdsOut = documents! >= SELECTION.fewestDocuments;
  const [kept, held] = [false, true].map((side) => evidence.part((row) => (holdsOut && isHeldOut(row)) === side));
  const { values, vectors } = await leadingEigenpairs(
    backend,
    kept.matrix,
    count,
    evidence.recipe.products,
    onProgress,
  );
  if (held.size === 0 || values.length === 0) return { values };
  const width = basisWidth(values.length);
  using basis = backend.loadBasis(held.matrix, { width, fill: (values) => padRows(vectors, width, values) });
  basis.multiply(0);
  const quotients = diagonalOf(await basis.gram("across"));
  return { values, heldOut: values.map((_, rank) => quotients[rank] * kept.size / held.size) };
}
