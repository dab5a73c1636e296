import { mapShards, type Sharded } from "../../solvers/matrix/shards.ts";
import type { DampedShard } from "../../solvers/refinement/pass.ts";
import type { Workspace } from "../device/workspace.ts";
import { type Uploaded, uploadSharded } from "./blocks.ts";

/** Lets `borrower` use some counts on the device, in tiles that have room for rows of `width` numbers. */
export type LendCounts = (
  borrower: Workspace,
  shards: Sharded<DampedShard>,
  width: number,
) => Uploaded & { lengths: Float64Array };

/** The latest counts stay on the device when their handle goes, because the next phase asks for the same ones. */
export function keepCounts(openWorkspace: () => Workspace): LendCounts {
  let kept:
    | { shards: object; width: number; home: Workspace; borrowers: Workspace[]; counts: ReturnType<LendCounts> }
    | undefined;
  return (borrower, shards, width) => {
    if (kept?.shards !== shards || kept.width < width) {
      if (kept?.borrowers.every(({ isDisposed }) => isDisposed)) kept.home[Symbol.dispose]();
      kept = undefined;
      const [home, lengths] = [openWorkspace(), new Float64Array(shards.rows)];
      const noted = mapShards(shards, (shard, firstRow) => {
        lengths.set(shard.lengths, firstRow);
        return shard;
      });
      kept = { shards, width, home, borrowers: [], counts: { ...uploadSharded(home, noted, width, true), lengths } };
    }
    kept.borrowers.push(borrower);
    borrower.borrow(kept.home);
    return kept.counts;
  };
}
