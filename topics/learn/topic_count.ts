// How many topics a fit looks for.
import { KedgeError, plural } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import { DEFAULT_TOPICS, type FitOptions } from "../request/options.ts";
import type { Size } from "../result.ts";

export interface TopicCount {
  /** How many to look for. */
  wanted: number;
  /** Finding fewer than this is an error. */
  needed: number;
}

/** The data supports fewer topics than are needed. */
export class TooManyTopics extends KedgeError {
  readonly supported: number;

  /** `blamesPrecision` says that a backend of double precision might find more. */
  constructor({ topics }: FitOptions, needed: number, supported: number, blamesPrecision: boolean) {
    const asked = topics === needed ? `\`topics\` is ${needed}` : `\`seeds\` has ${plural(needed, "topic")}`;
    const found = plural(supported, "topic") + (blamesPrecision ? " in the GPU's single precision" : "");
    super("too-many-topics", `${asked}, but the data supports ${found}; ask for ${supported} or fewer`);
    this.supported = supported;
  }
}

/** `topics` is left out for the default. */
export function countTopics(topics: number | undefined, { words }: Size, seeded: number, limits: Limits): TopicCount {
  if (topics !== undefined) return { wanted: Math.min(topics, words), needed: topics };
  return { wanted: Math.min(Math.max(DEFAULT_TOPICS, seeded), words, limits.topics), needed: seeded };
}
