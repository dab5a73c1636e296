// One thread moves every body and answer, and also tags. A few large transfers at full speed would take all its time.

/** How long after a small request another is expected. */
export const EXPECTED_MS = 1000;
const PAUSE_MS = 4;
/** A transfer pauses at most this often, which delays it by about a second. */
const MOST_PAUSES = 200;
const LEAST_STEP_BYTES = 2 ** 16;
/** Moving this much holds nobody up for long. */
const FREE_BYTES = 2 ** 20;

/** Takes the bytes that a transfer has just moved, and gives the pause that is due, if any. */
export type Step = (bytes: number) => Promise<void> | undefined;

/** Slows large transfers, but only while small requests are coming in. */
export class Pace {
  readonly #clock: { now(): number };
  #smallAt = -Infinity;

  constructor(clock: { now(): number } = performance) {
    this.#clock = clock;
  }

  noteSmallRequest(): void {
    this.#smallAt = this.#clock.now();
  }

  /** For one transfer, of at most `size` bytes. */
  stepFor(size: number): Step {
    const stepBytes = Math.max(size / MOST_PAUSES, LEAST_STEP_BYTES);
    let owed = -FREE_BYTES;
    return (bytes) => {
      if ((owed += bytes) < stepBytes) return;
      owed %= stepBytes;
      if (this.#clock.now() - this.#smallAt > EXPECTED_MS) return;
      return new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    };
  }
}
