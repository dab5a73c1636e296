export const WIPE_LINE = "\r\x1b[K";
const USUAL_WIDTH = 80;

/** In columns. A terminal may not know its own, or may have been closed. */
export function terminalWidth(): number {
  try {
    return Deno.consoleSize().columns || USUAL_WIDTH;
  } catch {
    return USUAL_WIDTH;
  }
}

/** Infinity for a pipe or a file. */
export function outputWidth(): number {
  return Deno.stdout.isTerminal() ? terminalWidth() : Infinity;
}
