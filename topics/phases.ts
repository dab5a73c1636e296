import type { OnProgress } from "../solvers/backend.ts";

/** How far a fit has come. */
export interface Progress {
  /** A key of the result's `timingsMs`. */
  phase: string;
  /** How much of that phase is done, from 0 to 1. */
  share: number;
}

/** Times the phases of a fit, and passes on their progress. Each phase lasts until the next one starts. */
export class Phases {
  readonly #onProgress?: (progress: Progress) => void;
  readonly #elapsed: Record<string, number> = {};
  #phase = "read";
  #since: number;

  /** `startedAt` is when reading began, by `performance.now()`. */
  constructor(onProgress?: (progress: Progress) => void, startedAt: number = performance.now()) {
    this.#onProgress = onProgress;
    this.#since = startedAt;
  }

  /** Returns the function through which the new phase reports its progress. */
  start(phase: string): OnProgress {
    this.#charge();
    this.#phase = phase;
    const report = (share: number): void => this.#onProgress?.({ phase, share });
    report(0);
    return report;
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
