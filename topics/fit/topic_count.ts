// How many topics a fit looks for.
import { KedgeError, plural, type Warning } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { cpuCost, type Placement, runOnBackend } from "../backends.ts";
import type { Dataset } from "../dataset/dataset.ts";
import type { Phases } from "../phases.ts";
import { DEFAULT_TOPICS, type FitOptions } from "../request/options.ts";
import { type Admit, checkMemory, checkWork, fitBytes } from "../resource_estimates.ts";
import type { Selection } from "../result.ts";
import { MOST_TOPICS, selectTopics, SURVEYED } from "./auto/selection.ts";
import { survey } from "./auto/spectrum.ts";

export interface TopicCount {
  /** How many to look for. */
  wanted: number;
  /** Finding fewer than this is an error. */
  needed: number;
  selection?: Selection;
}

export function countTopics({ topics }: FitOptions, { size }: Dataset, guided: number): TopicCount {
  if (typeof topics === "number") return { wanted: Math.min(topics, size.words), needed: topics };
  return { wanted: Math.min(Math.max(DEFAULT_TOPICS, guided), size.words, LIMITS.topics), needed: guided };
}

/** For `topics: "auto"`. The fit that follows is just the one that asking for the chosen number gives. */
export async function chooseTopicCount(
  dataset: Dataset,
  guided: number,
  { admit, ...placement }: Placement & { admit?: Admit },
  phases: Phases,
  warnings: Warning[],
): Promise<TopicCount> {
  const { size } = dataset;
  const advice = "; give `topics` as a number, or lower `maxVocab`";
  const surveyed = Math.min(SURVEYED, size.words);
  const bytes = fitBytes(size, surveyed, {});
  checkMemory(bytes, advice);
  await admit?.(bytes);
  const onProgress = phases.start("selection");
  const cost = cpuCost({ method: "refined", size }, surveyed) / 3;
  checkWork(cost, advice);
  const spectrum = await runOnBackend(
    placement,
    cost,
    warnings,
    (backend) => survey(backend, dataset, surveyed, onProgress),
  );
  if (spectrum.values.length < Math.max(guided, 1)) {
    const message = `The data supports ${plural(spectrum.values.length, "topic")}, wanted ${guided || 1} or more`;
    throw new KedgeError(guided > 0 ? "too-many-topics" : "not-enough-data", message);
  }
  const most = Math.max(Math.min(MOST_TOPICS, LIMITS.topics), guided);
  const selection = selectTopics(spectrum, surveyed, Math.max(guided, 2), most);
  return { wanted: selection.topics, needed: guided, selection };
}
