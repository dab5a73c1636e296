import type { Peers } from "./contenders.ts";
import type { UciFile } from "./corpora.ts";

/** What every section of the benchmark is given. */
export interface Setting {
  corpora: UciFile[];
  /** Left out: the section's own choice. */
  topics?: number;
  rounds: number;
  peers: Peers | null;
  hasCard: boolean;
  /** A folder that is removed at the end. */
  scratch: string;
}
