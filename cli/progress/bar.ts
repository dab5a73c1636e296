import type { OnProgress, Progress } from "../../core/progress.ts";
import { writeAll } from "../io/files.ts";
import { terminalWidth, WIPE_LINE } from "../io/terminal.ts";
import { type Estimate, estimate, hasOwnBar, type Work } from "./time_left.ts";

/** A run that is over by now shows no bar. */
const QUIET_MS = 700;
const REDRAW_MS = 100;
const BAR_WIDTH = { least: 8, most: 40 };
/** Room for the longest phase and time, so that the bar keeps its length. */
const TEXT_WIDTH = " 100%  cooccurrence  at least 1 h 59 min left".length;

/** Where a bar is drawn, and its clock. */
export interface Screen {
  write(text: string): void;
  columns(): number;
  now(): number;
}

const TERMINAL: Screen = {
  write(text) {
    try {
      writeAll(Deno.stderr, text);
    } catch {
      // A run that outlives its terminal can still write its files.
    }
  },
  columns: terminalWidth,
  now: () => performance.now(),
};

/** One line for a whole run, with the time that is left. It is wiped on disposal. */
export class ProgressBar implements Disposable {
  readonly #screen: Screen;
  readonly #startedAt: number;
  #work: Work;
  #phase = "read";
  #readAt?: number;
  #drawn?: { phase: string; at: number; share: number };

  constructor(work: Work, screen: Screen = TERMINAL) {
    this.#screen = screen;
    this.#startedAt = screen.now();
    this.#work = work;
  }

  /** For when the input has told more than the flags did. */
  expect(work: Work): void {
    this.#work = work;
  }

  show(progress: Progress): void {
    const [{ phase }, drawn] = [progress, this.#drawn];
    const now = this.#screen.now() - this.#startedAt;
    if (phase !== this.#phase && [phase, this.#phase].some(hasOwnBar)) {
      this.#readAt = now;
      if (drawn) drawn.share = 0;
    }
    this.#phase = phase;
    if (phase !== "read") this.#readAt ??= now;
    // A new phase is drawn at once, since it may say no more for a long time.
    if (now < QUIET_MS || (phase === drawn?.phase && now < drawn.at + REDRAW_MS)) return;
    const found = estimate(this.#work, progress, now - (this.#readAt ?? 0));
    // After a GPU's failure the phases start again, and the bar waits for them.
    const share = Math.max(found.share, drawn?.share ?? 0);
    this.#drawn = { phase, at: now, share };
    // Writing over the old line, and wiping only what is left of it, does not flicker.
    this.#screen.write(`\r${formatLine(phase, { ...found, share }, now, this.#screen.columns())}\x1b[K`);
  }

  /** The function through which a phase shows its progress. */
  follow(phase: string): OnProgress {
    return (share) => this.show({ phase, share });
  }

  [Symbol.dispose](): void {
    if (this.#drawn) this.#screen.write(WIPE_LINE);
    this.#drawn = undefined;
  }
}

function formatLine(phase: string, { share, leftMs }: Estimate, elapsedMs: number, columns: number): string {
  const time = leftMs === undefined
    ? `${formatDuration(elapsedMs)} so far`
    : `${phase === "read" ? "at least" : "about"} ${formatDuration(leftMs)} left`;
  const percent = `${Math.min(Math.floor(100 * share), 99)}%`;
  // A line that wrapped could not be wiped, and the terminal adds ^C to it.
  const room = Math.max(columns - 3, 0);
  const width = Math.min(room - TEXT_WIDTH, BAR_WIDTH.most);
  if (width < BAR_WIDTH.least) return `${percent}  ${time}`.slice(0, room);
  const bar = "█".repeat(Math.floor(share * width)).padEnd(width, "░");
  return `${bar} ${percent.padStart(4)}  ${phase.padEnd(12)}  ${time}`.slice(0, room);
}

/** No finer than an estimate deserves. */
function formatDuration(ms: number): string {
  const seconds = Math.max(Math.ceil(ms / 1000), 1);
  if (seconds <= 90) return `${seconds <= 20 ? seconds : 5 * Math.round(seconds / 5)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
