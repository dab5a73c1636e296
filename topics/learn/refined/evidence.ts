import type { Dataset } from "../../dataset/dataset.ts";
import { DOCUMENT_RECIPE, MATRIX_RECIPE, type Recipe } from "../../recipe.ts";
import { type DocumentEvidence, documentEvidence } from "./document_evidence.ts";
import type { Evidence } from "./subspace.ts";
import { matrixEvidence } from "./matrix_evidence.ts";

/** What the refined method reads a dataset by. `changes` to the recipe are for the benchmark, or come with a state. */
export function gatherEvidence(dataset: Dataset, changes?: Partial<Recipe>): Evidence | DocumentEvidence {
  return dataset.counts
    ? documentEvidence(dataset.counts, dataset.statistics.tf, { ...DOCUMENT_RECIPE, ...changes })
    : matrixEvidence(dataset.cooccurrence, { ...MATRIX_RECIPE, ...changes });
}
