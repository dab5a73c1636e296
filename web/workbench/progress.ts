import type { Progress } from "../../core/progress.ts";
import { button, html } from "../client/dom.ts";

/** For each phase: what it is called, and about how much of the time has passed at its start and its end. */
const PHASES: Record<string, [label: string, from: number, to: number]> = {
  read: ["Reading", 0.03, 0.25],
  download: ["Downloading the language model", 0, 1],
  encode: ["Reading for meaning", 0, 1],
  landmarks: ["Placing documents", 0.2, 0.25],
  trim: ["Counting words", 0.25, 0.28],
  selection: ["Choosing the number of topics", 0.28, 0.38],
  subspace: ["Placing words", 0.38, 0.5],
  anchors: ["Picking anchor words", 0.5, 0.55],
  weights: ["Mixing topics", 0.55, 0.62],
  refinement: ["Refining topics", 0.62, 0.85],
  stability: ["Checking stability", 0.85, 0.95],
  documents: ["Tagging documents", 0.85, 1],
  export: ["Writing the file", 0.5, 1],
};

/** How a job is followed and stopped. */
export interface JobMonitor {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** A bar that shows while a job runs, with a button that cancels it. */
export class ProgressBar {
  readonly #bar = html("progress", { "aria-label": "Progress" });
  readonly #phase = html("span", { role: "status" });
  readonly element: HTMLElement = html(
    "div",
    { class: "busy", hidden: true },
    this.#phase,
    button("Cancel", () => this.cancel(), { class: "quiet" }),
    this.#bar,
  );
  #running?: AbortController;

  cancel(): void {
    this.#running?.abort();
  }

  /** Cancels any earlier job. Gives nothing if this one is cancelled in its turn. */
  async follow<Result>(request: (monitor: JobMonitor) => Promise<Result>): Promise<Result | undefined> {
    this.cancel();
    const own = this.#running = new AbortController();
    this.element.hidden = false;
    this.#phase.textContent = "Starting";
    this.#bar.removeAttribute("value");
    try {
      return await request({ signal: own.signal, onProgress: (progress) => this.#show(progress) });
    } catch (error) {
      if (!own.signal.aborted) throw error;
    } finally {
      if (this.#running === own) this.element.hidden = true;
    }
  }

  #show({ phase, share }: Progress): void {
    const [label, from, to] = PHASES[phase] ?? [];
    if (!label) return;
    if (this.#phase.textContent !== label) this.#phase.textContent = label;
    this.#bar.value = from + (to - from) * share;
  }
}
