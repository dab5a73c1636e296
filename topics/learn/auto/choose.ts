import { KedgeError, plural } from "../../../core/errors.ts";
import { cpuCost, runOnBackend } from "../../backends.ts";
import type { Context } from "../../context.ts";
import { SELECTION } from "../../recipe.ts";
import type { FitOptions } from "../../request/options.ts";
import { checkMemory, checkWork, fitBytes } from "../../resource_estimates.ts";
import type { Selection, Size } from "../../result.ts";
import type { DocumentEvidence } from "../refined/document_evidence.ts";
import type { Evidence } from "../refined/subspace.ts";
import { selectTopics } from "./selection.ts";
import { measureSpectrum } from "./spectrum.ts";

const ADVICE = "; give `topics` as a number, or lower `maxVocab`";
/** A subspace is about this share of a refined fit. */
const SUBSPACE_SHARE = 1 / 3;

/** The number of topics for `topics: "auto"`, which is at least that of the `seeded` ones. */
export async function chooseTopicCount(
  evidence: () => Evidence | DocumentEvidence,
  size: Size,
  seeded: number,
  options: FitOptions,
  context: Context,
): Promise<Selection> {
  const { limits } = context.runtime;
  const sought = Math.min(SELECTION.eigenpairs, size.words);
  const bytes = fitBytes(size, sought, {});
  checkMemory(bytes, limits, ADVICE);
  const onProgress = context.phases.start("selection");
  const cost = SUBSPACE_SHARE * cpuCost(size, sought);
  checkWork(cost, limits, ADVICE);
  const spectrum = await runOnBackend(
    options,
    cost,
    context,
    (backend) => measureSpectrum(evidence(), size, sought, backend, onProgress),
  );
  if (spectrum.values.length < Math.max(seeded, 1)) {
    const message = `The data supports ${plural(spectrum.values.length, "topic")}, wanted ${seeded || 1} or more`;
    throw new KedgeError(seeded > 0 ? "too-many-topics" : "not-enough-data", message);
  }
  const most = Math.max(Math.min(SELECTION.most, limits.topics), seeded);
  return selectTopics(spectrum, sought, Math.max(seeded, SELECTION.fewest), most);
}
