/** How far a job has come. */
export interface Progress {
  /** A key of the result's `timingsMs`. */
  phase: string;
  /** How much of that phase is done, from 0 to 1. */
  share: number;
}

/** Is told how much of some work is done, from 0 to 1. The work waits for it, and stops if it throws. */
export type OnProgress = (share: number) => Promise<void> | void;

/** Long work that can be paused. It yields how much of it is done. */
export type Pausable<Result> = Generator<number, Result, void>;

/** Runs work to its end without a pause. */
export function finish<Result>(work: Pausable<Result>): Result {
  let step = work.next();
  while (!step.done) step = work.next();
  return step.value;
}

/** Runs work, and reports each of its steps. */
export async function follow<Result>(work: Pausable<Result>, onProgress?: OnProgress): Promise<Result> {
  let step = work.next();
  while (!step.done) {
    try {
      await onProgress?.(step.value);
    } catch (error) {
      // So that the work can clear up after itself.
      work.throw(error);
    }
    step = work.next();
  }
  return step.value;
}

/** Passes on the first report of each phase, and then at most one in each interval. */
export function throttled(report: (progress: Progress) => void, intervalMs: number): (progress: Progress) => void {
  let last = { phase: "", at: 0 };
  return (progress) => {
    const at = performance.now();
    if (progress.phase === last.phase && at < last.at + intervalMs) return;
    last = { phase: progress.phase, at };
    report(progress);
  };
}
