import { finish } from "../../core/progress.ts";
import { instantiateKernels, Kernels } from "../kernels/kernels.ts";
import { type ChunkedTask, workOn } from "./chunks.ts";

/** A Worker may first be asked to touch the pages at the start of a memory. Then it joins a pool, and gets tasks. */
export type HelperMessage =
  | { memory: WebAssembly.Memory; touchedBytes: number }
  | { memory: WebAssembly.Memory; thread: number }
  | ChunkedTask;

const SYSTEM_PAGE_BYTES = 4096;

/** Returns the function that a Worker handles its messages with. */
export function helperInbox(): (message: unknown) => void {
  let member: { kernels: Kernels; thread: number };
  return (given) => {
    const message = given as HelperMessage;
    if ("touchedBytes" in message) {
      // Adding nothing is a write that cannot undo another thread's.
      const bytes = new Uint8Array(message.memory.buffer);
      for (let at = 0; at < message.touchedBytes; at += SYSTEM_PAGE_BYTES) Atomics.add(bytes, at, 0);
    } else if ("thread" in message) {
      member = { kernels: new Kernels(instantiateKernels(message.memory)), thread: message.thread };
    } else {
      try {
        finish(workOn(message, member.kernels, member.thread));
      } catch {
        // The task has counted the failure, and its caller throws.
      }
    }
  };
}
