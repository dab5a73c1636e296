import type { Progress } from "../../core/progress.ts";

/** What a run has to do after reading. */
export interface Work {
  /** Absent where there is no fit. */
  method?: "refined" | "classic";
  choosesTopicCount?: boolean;
  checksStability?: boolean;
  tagsAll?: boolean;
}

// Costs are typical of large fits, in hundredths of a whole refined one.
const READING_COST = 20;
const LISTING_COST = 100;

/** The phases after reading, in their order. */
function costsOf({ method, choosesTopicCount, checksStability, tagsAll }: Work): [phase: string, cost: number][] {
  const costs: Record<string, number> = {
    ...method && { trim: 3, selection: choosesTopicCount ? 50 : 0, backend: 0, cooccurrence: 2 },
    ...method === "refined" && { subspace: 25, anchors: 1.5, weights: 1.5, refinement: 42 },
    ...method === "classic" && { anchors: 35, weights: 5 },
    ...checksStability && { stability: 300 },
    ...method && { topics: 2 },
    documents: method ? 3 : 0,
    write: 0,
  };
  if (tagsAll) costs.documents += LISTING_COST;
  return Object.entries(costs);
}

export interface Estimate {
  /** Of the whole run. */
  share: number;
  /** Absent while there is nothing to go by. While reading, it is for the reading alone. */
  leftMs?: number;
}

/** These can each take longer than all that follows, so each has the bar to itself. */
export function hasOwnBar(phase: string): boolean {
  return phase === "download" || phase === "encode";
}

/** `spentMs` counts from the end of reading once that is over, since its pace says little of what follows. */
export function estimate(work: Work, { phase, share }: Progress, spentMs: number): Estimate {
  if (hasOwnBar(phase)) return { share, leftMs: share > 0 ? spentMs * (1 - share) / share : undefined };
  let [done, total] = [0, 0];
  for (const [name, cost] of costsOf(work)) {
    if (name === phase) done = total + share * cost;
    total += cost;
  }
  const [read, paced] = phase === "read" ? [share, share] : [1, done / total];
  return {
    share: (read * READING_COST + done) / (READING_COST + total),
    leftMs: paced > 0 ? spentMs * (1 - paced) / paced : undefined,
  };
}
