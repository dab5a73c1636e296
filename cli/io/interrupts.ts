// A listener for a signal waits for its thread's event loop, and a fit can hold that for minutes. So the commands leave
// signals to the system, which ends them at once, and listen only while they have something to clear away.

const NUMBERS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 } as const;
type Interrupt = keyof typeof NUMBERS;
const INTERRUPTS = Deno.build.os === "windows" ? ["SIGINT"] as const : Object.keys(NUMBERS) as Interrupt[];
/** Time for a signal that the process has sent itself to arrive. */
const ARRIVAL_MS = 2000;

/** False on Windows, and where an older Deno wants `--allow-run` for it. */
export function canSignalItself(): boolean {
  try {
    Deno.kill(Deno.pid, "SIGCONT");
    return true;
  } catch {
    return false;
  }
}

/** Until disposal, an interrupt calls `cleanUp` before it ends the process. This thread must keep its event loop going. */
export function beforeInterrupt(cleanUp: () => void): Disposable {
  const listeners = INTERRUPTS.map((signal) => ({
    signal,
    listener(): void {
      try {
        cleanUp();
      } finally {
        stopListening();
        endBy(signal);
      }
    },
  }));
  const stopListening = (): void =>
    listeners.forEach(({ signal, listener }) => Deno.removeSignalListener(signal, listener));
  for (const { signal, listener } of listeners) Deno.addSignalListener(signal, listener);
  return { [Symbol.dispose]: stopListening };
}

/** A shell stops its script only if the command died of the signal, so an exit status is the second choice. */
function endBy(signal: Interrupt): never {
  if (canSignalItself()) {
    Deno.kill(Deno.pid, signal);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ARRIVAL_MS);
  }
  Deno.exit(128 + NUMBERS[signal]);
}
