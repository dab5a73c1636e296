import type { Progress } from "../../core/progress.ts";

/** What a run has to do after reading. */
export interface Work {
  /** Absent where there is no fit. */
  method?: "refined" | "classic";
  choosesTopicCount?: boolean;
  checksStability?: boolean;
  /** The phase in which every document's topics are worked out, if any: `documents` in a fit, or `write` after it. */
  listsIn?: "documents" | "write";
}

// Costs are typical of large fits, in hundredths of a whole refined one.
const READING_COST = 20;
const LISTING_COST = 100;
/** The pace of reading says little of what follows, so it counts only as much as this cost of that. */
const READING_TRUST = 5;
/** A phase's own pace counts as much as the run's once this share of it is done. */
const RUN_TRUST = 0.1;

/** The phases after reading, in their order. */
function costsOf({ method, choosesTopicCount, checksStability, listsIn }: Work): [phase: string, cost: number][] {
  const costs: Record<string, number> = {
    ...method && { trim: 3, selection: choosesTopicCount ? 50 : 0, backend: 0, cooccurrence: 2 },
    ...method === "refined" && { embedding: 25, anchors: 1.5, weights: 1.5, refinement: 42 },
    ...method === "classic" && { anchors: 35, weights: 5 },
    ...checksStability && { stability: 300 },
    ...method && { topics: 2 },
    documents: method ? 3 : 0,
    write: 0,
  };
  if (listsIn) costs[listsIn] += LISTING_COST;
  return Object.entries(costs);
}

export interface Estimate {
  /** Of the whole run's time. It never falls. */
  share: number;
  /** Absent while there is nothing to go by. While reading, it is for the reading alone. */
  leftMs?: number;
}

/** Estimates the rest of a run from the pace of its phases so far. Times are in ms from its start. */
export class TimeLeft {
  #costs: [phase: string, cost: number][];
  /** How long each phase took, the last time that it ran. */
  readonly #spent = new Map<string, number>();
  #progress: Progress = { phase: "read", share: 0 };
  #phaseSince = 0;
  #last = { share: 0, at: 0 };

  constructor(work: Work) {
    this.#costs = costsOf(work);
  }

  /** For when the input has told more than the flags did. */
  expect(work: Work): void {
    this.#costs = costsOf(work);
  }

  record(progress: Progress, now: number): void {
    if (progress.phase !== this.#progress.phase) {
      this.#spent.set(this.#progress.phase, now - this.#phaseSince);
      this.#phaseSince = now;
    }
    this.#progress = progress;
  }

  estimate(now: number): Estimate {
    const { phase, share } = this.#progress;
    if (phase !== "read") {
      const leftMs = this.#leftAfterReading(now);
      return { share: this.#advance(now, leftMs), leftMs };
    }
    if (share === 0) return { share: this.#last.share };
    const readingMs = now / share;
    const laterMs = readingMs * sum(this.#costs.map(([, cost]) => cost)) / READING_COST;
    return { share: this.#advance(now, readingMs - now + laterMs), leftMs: readingMs - now };
  }

  #leftAfterReading(now: number): number | undefined {
    const { phase, share } = this.#progress;
    const position = this.#costs.findIndex(([name]) => name === phase);
    if (position < 0) return undefined;
    // After a GPU's failure the phases start again, and those that are to come again do not count as done.
    const earlier = this.#costs.slice(0, position);
    const [cost, ...later] = this.#costs.slice(position).map(([, cost]) => cost);
    const phaseMs = now - this.#phaseSince;
    const doneMs = sum(earlier.map(([name]) => this.#spent.get(name) ?? 0)) + phaseMs;
    const doneCost = sum(earlier.map(([, cost]) => cost)) + share * cost;
    const readingPace = this.#spent.get("read")! / READING_COST;
    const pace = (doneMs + READING_TRUST * readingPace) / (doneCost + READING_TRUST);
    const wholePhaseMs = (phaseMs + RUN_TRUST * cost * pace) / (share + RUN_TRUST);
    return (1 - share) * wholePhaseMs + sum(later) * pace;
  }

  /** Moves at the speed that would fill the rest of the bar on time, so a longer estimate only slows it. */
  #advance(now: number, leftMs = Infinity): number {
    const { share, at } = this.#last;
    if (now > at) this.#last = { share: share + (1 - share) * (now - at) / (now - at + leftMs), at: now };
    return this.#last.share;
  }
}

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}
