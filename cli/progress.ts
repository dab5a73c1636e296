import type { Progress } from "../topics/phases.ts";
import { writeAll } from "./files.ts";

const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";

/** One line on standard error that shows the phase under way, if that is a terminal. It is wiped on disposal. */
export class ProgressLine implements Disposable {
  readonly #isShown = Deno.stderr.isTerminal();
  #text = "";

  show({ phase, share }: Progress): void {
    const filled = Math.round(share * BAR_WIDTH);
    this.#draw(`${phase.padEnd(13)}${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${Math.floor(100 * share)}%`);
  }

  [Symbol.dispose](): void {
    this.#draw("");
  }

  #draw(text: string): void {
    if (this.#isShown && text !== this.#text) writeAll(Deno.stderr, CLEAR_LINE + text);
    this.#text = text;
  }
}
