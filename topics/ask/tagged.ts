import type { Pausable } from "../../core/progress.ts";
import { DOCUMENTS_PER_REPORT } from "../tag/shares.ts";
import type { Tags } from "../tag/tag.ts";

/** A document that has known words. */
export interface Tagged {
  /** Its position. */
  document: number;
  shares: readonly number[];
  /** Null where none fits. */
  topic: number | null;
}

export function* eachTagged(tags: Tags, length: number, visit: (tagged: Tagged) => void): Pausable<void> {
  let document = -1;
  for (const { topics, topic } of tags.rows()) {
    if (++document % DOCUMENTS_PER_REPORT === 0) yield document / length;
    if (topics) visit({ document, shares: topics, topic });
  }
}
