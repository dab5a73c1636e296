import { type WorkerMessage, workOn } from "./job.ts";
import { Kernels } from "./kernels.ts";

let kernels: Kernels;
let thread: number;

self.onmessage = ({ data }: MessageEvent<WorkerMessage>): void => {
  if ("memory" in data) {
    kernels = new Kernels(data.memory);
    thread = data.thread;
  } else {
    try {
      workOn(data, kernels, thread);
    } catch {
      // The job has counted the failure, and its caller throws.
    }
  }
};
