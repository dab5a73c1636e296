import { checkpoints } from "../core/checkpoints.ts";
import type { Warning } from "../core/errors.ts";
import type { OnProgress, Progress } from "../core/progress.ts";
import type { Runtime } from "../core/runtime.ts";

/** What every stage of one job is given. */
export interface Context {
  runtime: Runtime;
  phases: Phases;
  warnings: Warning[];
}

/** `startedAt` is when reading began, by `performance.now()`. */
export function startJob(runtime: Runtime, onProgress?: (progress: Progress) => void, startedAt?: number): Context {
  runtime.signal?.throwIfAborted();
  return { runtime, phases: new Phases(runtime, onProgress, startedAt), warnings: [] };
}

/** All that a stage needs of the phases. */
export type Stopwatch = Pick<Phases, "start">;

/** Times the phases of a fit, and passes on their progress. Each phase lasts until the next one starts. */
export class Phases {
  /** Where work that reports nothing can be stopped. Every report is such a place too. */
  readonly checkpoint: () => Promise<void> | void;
  readonly #signal?: AbortSignal;
  readonly #onProgress?: (progress: Progress) => void;
  readonly #elapsed: Record<string, number> = {};
  #phase = "read";
  #since: number;

  constructor(runtime: Runtime, onProgress?: (progress: Progress) => void, startedAt: number = performance.now()) {
    this.checkpoint = checkpoints(runtime);
    this.#signal = runtime.signal;
    this.#onProgress = onProgress;
    this.#since = startedAt;
  }

  /** Returns the function through which the new phase reports its progress. */
  start(phase: string): OnProgress {
    this.#charge();
    this.#phase = phase;
    this.#onProgress?.({ phase, share: 0 });
    this.#signal?.throwIfAborted();
    return (share) => {
      this.#onProgress?.({ phase, share });
      return this.checkpoint();
    };
  }

  timingsMs(): Record<string, number> {
    this.#charge();
    const total = Object.values(this.#elapsed).reduce((a, b) => a + b);
    const timings = Object.entries({
      ...this.#elapsed,
      fit: total - this.#elapsed.read - (this.#elapsed.documents ?? 0),
      total,
    });
    return Object.fromEntries(timings.map(([phase, ms]) => [phase, Math.round(10 * ms) / 10]));
  }

  #charge(): void {
    const now = performance.now();
    this.#elapsed[this.#phase] = (this.#elapsed[this.#phase] ?? 0) + now - this.#since;
    this.#since = now;
  }
}
