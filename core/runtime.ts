import type { OpenEncoder } from "./encoder.ts";
import type { GpuFinder } from "./gpu_finder.ts";
import type { ExcuseRejections } from "./rejections.ts";
import type { Resources } from "./resources.ts";
import type { Helper, Listener, Spares } from "./spares.ts";

/**
 * All that the engine needs from its surroundings. A program makes one and keeps it. A job with settings of its own gets
 * a copy, as `{ ...runtime, signal }`, which shares the device and the spares.
 */
export interface Runtime extends Resources {
  /** The most threads that one job may use, its own included. */
  readonly threads: number;
  /** Gives nothing where no Worker can be had, and the job then runs on fewer threads. */
  startHelper(): Helper | undefined;
  /** The same, for a Worker that reads batches of text and answers. */
  startTextWorker(listener: Listener): Helper | undefined;
  /** A text of several times this many characters is read in batches of this size. */
  readonly batchCharacters: number;
  /** A browser starts a Worker only while the thread that asked for it is idle. */
  readonly helpersNeedPauses: boolean;
  /** Shards of up to this many bytes in all stay in the CPU backend's own memory. */
  readonly residentBytes: number;
  /** `auto` leaves on the CPU a fit of fewer multiply-adds than this for each thread. */
  readonly quickCost: number;
  readonly excuseRejections: ExcuseRejections;
  readonly gpu: GpuFinder;
  readonly spares: Spares;
  /** Where another process has the GPU: whether that is a real card, and what gives up a job that needs it. */
  readonly gpuElsewhere?: { isCard: boolean; handOver(): never };
  /** Absent where no encoder may be used. */
  readonly openEncoder?: OpenEncoder;
  readonly signal?: AbortSignal;
}
