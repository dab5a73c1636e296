import type { Warning } from "../corpus/errors.ts";
import type { Documents } from "../corpus/text/documents.ts";
import type { OnProgress } from "../solvers/backend.ts";
import type { MatchedCollection } from "./collection.ts";

export interface Grouping {
  column: string;
}

export interface Groups {
  column: string;
}

export function findGrouping(_documents: Documents, column: string, _warnings: Warning[]): Grouping {
  return { column };
}

export function sharesByGroup({ column }: Grouping, _collection: MatchedCollection, _onProgress?: OnProgress): Groups {
  return { column };
}
