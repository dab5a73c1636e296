// Wipes the progress bar on an interrupt, which the main thread is too busy to notice.
import { beforeInterrupt } from "../io/interrupts.ts";
import { WIPE_LINE } from "../io/terminal.ts";

self.onmessage = ({ data: isInterrupted }: MessageEvent<Int32Array>): void => {
  beforeInterrupt(() => {
    Atomics.store(isInterrupted, 0, 1);
    Deno.stderr.writeSync(new TextEncoder().encode(WIPE_LINE));
  });
};
