import type { Resources } from "../core/resources.ts";
import { Documents, toDocuments } from "../corpus/text/documents.ts";
import { mapShards, Shards } from "../solvers/matrix/shards.ts";
import { selectSparseRows } from "../solvers/matrix/sparse.ts";
import { collectCounts } from "./dataset/collection.ts";
import { findKnownRows, hashCells, type Rows } from "./model/known_rows.ts";
import type { MineRequest } from "./request/request.ts";

/**
 * A request's rows, and those of them that are neither among a model's `remembered` ones nor in an earlier file. `known`
 * counts the others, and `unread` is absent if they are all there is.
 */
export function unreadRows(
  request: MineRequest,
  resources: Resources,
  remembered?: string,
): { all: Rows; unread?: Rows; known: number } {
  const all = request.documents
    ? { documents: toDocuments(request.documents, resources.limits) }
    : collectCounts(request, resources) as Rows;
  const ofAll = hashCells(all);
  const isKnown = findKnownRows(all, ofAll, remembered);
  const fresh = [...isKnown.keys()].filter((row) => !isKnown[row]);
  const known = isKnown.length - fresh.length;
  const hashes = ofAll.filter((_, row) => !isKnown[row]);
  if (known === 0 || fresh.length === 0) return { all, unread: known === 0 ? { ...all, hashes } : undefined, known };
  if (all.documents) {
    const documents = new Documents(resources.limits, resources.scratch);
    documents.append(all.documents, fresh);
    return { all, unread: { documents, hashes }, known };
  }
  const counts = mapShards(
    all.counts,
    (shard, first) =>
      selectSparseRows(
        shard,
        Array.from({ length: shard.rows }, (_, row) => row).filter((row) => !isKnown[first + row]),
      ),
  );
  const ids = all.ids?.filter((_, row) => !isKnown[row]);
  return { all, unread: { ...all, counts: new Shards(counts, resources), ids, hashes }, known };
}
