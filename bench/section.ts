import type { Peers } from "./contenders.ts";
import type { UciFile } from "./corpora.ts";
import type { TextCorpus } from "./texts.ts";

/** What every section of the benchmark is given. */
export interface Setting {
  corpora: UciFile[];
  /** Their files may be absent. */
  texts: TextCorpus[];
  /** Left out: the section's own choice. */
  topics?: number;
  rounds: number;
  peers: Peers | null;
  hasCard: boolean;
  /** A folder that is removed at the end. */
  scratch: string;
}
