import { Kernels } from "../kernels/kernels.ts";
import { type WorkerMessage, workOn } from "./chunks.ts";

let kernels: Kernels;
let thread: number;

self.onmessage = ({ data }: MessageEvent<WorkerMessage>): void => {
  if ("memory" in data) {
    kernels = new Kernels(data.memory);
    thread = data.thread;
    // Adding nothing is a write that cannot undo another thread's.
    const bytes = new Uint8Array(data.memory.buffer);
    for (let at = 0; at < data.touchedBytes; at += 4096) Atomics.add(bytes, at, 0);
  } else {
    try {
      workOn(data, kernels, thread);
    } catch {
      // The task has counted the failure, and its caller throws.
    }
  }
};
