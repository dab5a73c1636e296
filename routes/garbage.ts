// V8 paces its collector by the machine's memory and not the instance's, and would leave a few hundred megabytes lying
// in each thread. So it is run by hand.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const PIECES_BYTES = 2 ** 23;

setFlagsFromString("--expose-gc");
/** Deno 2.5 has none. There, the pool replaces Workers that have grown instead. */
const collect: ((options?: { type: "minor" }) => void) | undefined = runInNewContext("globalThis.gc");
let dropped = 0;

/** Takes tens of milliseconds, and costs the next job its warm memory. */
export function collectAll(): void {
  collect?.();
}

/** For the pieces of a body. They die young, so a collection that takes a millisecond frees them. */
export function dropPiece(bytes: number): void {
  if ((dropped += bytes) < PIECES_BYTES) return;
  dropped = 0;
  collect?.({ type: "minor" });
}
