import type { DenseMatrix } from "../../solvers/matrix/dense.ts";
import type { Refined, Round } from "../../solvers/refinement/rounds.ts";
import type { Workspace } from "../device/workspace.ts";
import { WIDE } from "../kernels/common.ts";
import { CourseWord, endRound } from "../kernels/rounds.ts";

/** Most corpora settle within this many. The rounds queued past that point do nothing, but each is still encoded. */
const BARS_PER_ROUND_TRIP = 6;
/** Stands in for an infinite bar, which a shader need not support. */
const HIGHEST_BAR = 1e38;

/** What rounds need of a refinement on the device. */
export interface DevicePasses {
  topics: number;
  width: number;
  /** Its second row has what `moved`. */
  colTotals: GPUBuffer;
  setPriors(round: Round): void;
  queue(pass: Round["pass"]): void;
  read(): Promise<DenseMatrix>;
}

/** Queues rounds ahead, each under its number as its turn. The device gives out the turns, and so decides when to stop. */
export async function followOnDevice(
  workspace: Workspace,
  own: DevicePasses,
  rounds: Round[],
  onPass: () => Promise<void> | void,
): Promise<Refined> {
  const { topics, width, colTotals } = own;
  const course = workspace.upload(Uint32Array.of(1, 0, 0));
  for (let first = 1;;) {
    for (let turn = first, bars = 0; turn <= rounds.length; turn++) {
      const round = rounds[turn - 1];
      if (round.bar !== undefined && ++bars > BARS_PER_ROUND_TRIP) continue;
      workspace.copy(course, workspace.currentTurn);
      workspace.turn = turn;
      own.setPriors(round);
      for (let left = round.times; left > 0; left--) {
        own.queue(round.pass);
        await onPass();
      }
      const nextIfSettled = 1 + [...rounds, {} as Round].findIndex(({ bar }, at) => at >= turn && bar === undefined);
      const bar = Math.min(round.bar ?? 0, HIGHEST_BAR);
      workspace.run(endRound, WIDE, {
        topics,
        width,
        colTotals,
        times: round.times,
        bar,
        next: turn + 1,
        nextIfSettled,
        course,
      });
    }
    workspace.turn = 0;
    // The first look usually finds the rounds done, so the counts ride along and spare a round trip.
    const [[bytes], counts] = await Promise.all([workspace.read(course), own.read()]);
    const words = new Uint32Array(bytes);
    first = words[CourseWord.turn];
    if (first > rounds.length) {
      return { counts, passes: words[CourseWord.passes], isSettled: words[CourseWord.isSettled] === 1 };
    }
  }
}
