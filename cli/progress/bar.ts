import type { OnProgress, Progress } from "../../core/progress.ts";
import { writeAll } from "../io/files.ts";
import { canSignalItself } from "../io/interrupts.ts";
import { terminalWidth, WIPE_LINE } from "../io/terminal.ts";
import { type Estimate, TimeLeft, type Work } from "./time_left.ts";

/** A run that is over by now shows no bar. */
const QUIET_MS = 700;
const REDRAW_MS = 100;
const BAR_WIDTH = { least: 8, most: 40 };
/** Room for the longest phase and time, so that the bar keeps its length. */
const TEXT_WIDTH = " 100%  cooccurrence  at least 1 h 59 min left".length;

/** Where a bar is drawn, and its clock. */
export interface Screen extends Disposable {
  /** Replaces the line. */
  draw(line: string): void;
  columns(): number;
  now(): number;
}

/** One line for a whole run, with the time that is left. It is wiped on disposal. */
export class ProgressBar implements Disposable {
  readonly #screen: Screen;
  readonly #startedAt: number;
  readonly #timeLeft: TimeLeft;
  #drawn = { phase: "", at: -Infinity };

  constructor(work: Work, screen: Screen = new Terminal()) {
    this.#screen = screen;
    this.#startedAt = screen.now();
    this.#timeLeft = new TimeLeft(work);
  }

  expect(work: Work): void {
    this.#timeLeft.expect(work);
  }

  show(progress: Progress): void {
    const { phase } = progress;
    const now = this.#screen.now() - this.#startedAt;
    this.#timeLeft.record(progress, now);
    // A new phase is drawn at once, since it may say no more for a long time.
    if (now < QUIET_MS || (phase === this.#drawn.phase && now < this.#drawn.at + REDRAW_MS)) return;
    this.#drawn = { phase, at: now };
    this.#screen.draw(formatLine(phase, this.#timeLeft.estimate(now), now, this.#screen.columns()));
  }

  /** The function through which a phase shows its progress. */
  follow(phase: string): OnProgress {
    return (share) => this.show({ phase, share });
  }

  [Symbol.dispose](): void {
    this.#screen[Symbol.dispose]();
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

/** The last line of standard error. */
class Terminal implements Screen {
  readonly #isInterrupted = new Int32Array(new SharedArrayBuffer(4));
  #wiper?: Worker;
  #line = "";

  draw(line: string): void {
    if (line === this.#line || Atomics.load(this.#isInterrupted, 0) === 1) return;
    if (this.#line === "") this.#startWiper();
    this.#line = line;
    try {
      // Writing over the old line, and wiping only what is left of it, does not flicker.
      writeAll(Deno.stderr, line === "" ? WIPE_LINE : `\r${line}\x1b[K`);
    } catch {
      // A run that outlives its terminal can still write its files.
    }
  }

  columns(): number {
    return terminalWidth();
  }

  now(): number {
    return performance.now();
  }

  [Symbol.dispose](): void {
    this.draw("");
    this.#wiper?.terminate();
  }

  /** Only by a signal can a Worker end the process. Without that, the bar is left for the system's quick ending. */
  #startWiper(): void {
    if (this.#wiper || !canSignalItself()) return;
    this.#wiper = new Worker(new URL("wiping_worker.ts", import.meta.url), { type: "module" });
    this.#wiper.onerror = (event) => event.preventDefault();
    this.#wiper.postMessage(this.#isInterrupted);
  }
}
