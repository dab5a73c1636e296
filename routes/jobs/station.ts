// Serves one job at a time, under the service's limits, in a Worker or in a process.
import { constants, setPriority } from "node:os";
import { KedgeError } from "../../core/errors.ts";
import { GpuFinder } from "../../core/gpu_finder.ts";
import { type Progress, throttled } from "../../core/progress.ts";
import type { Runtime } from "../../core/runtime.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { automaticBackend } from "../../topics/backends.ts";
import { collectGarbage } from "./garbage.ts";
import { internalProblem, Problem } from "../problem.ts";
import { type FromWorker, type Job, LARGE_JOB_BYTES, type ModelFile, type Role, type ToWorker } from "../protocol.ts";
import type { ServiceLimits } from "../settings.ts";
import { answer } from "./answer.ts";
import { OpenModels } from "./open_models.ts";

/** More often than this, progress is only traffic. */
const PROGRESS_INTERVAL_MS = 100;
const LONG_JOB_MS = 150;
/** The garbage of quick fits adds up too. */
const JOBS_PER_COLLECTION = 20;
/** A small job takes some tens of milliseconds at most. */
const SMALL = { work: 2e7, memoryBytes: LARGE_JOB_BYTES, inflatedBytes: 2 ** 18 };

export type Send = (message: FromWorker, transfer?: Transferable[]) => void;
type Start = Extract<ToWorker, { kind: "start" }>;

class NeedsGpu extends Error {}

function handOver(): never {
  throw new NeedsGpu();
}

/** Lets the threads that serve small jobs have a core first. The threads that this one starts inherit that. */
function giveWay(): void {
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // The service was started at a still lower priority, which it may not raise.
  }
}

/** Returns the function that takes the service's messages. */
export function openStation(send: Send): (message: ToWorker) => void {
  let station: Station;
  return (message) => {
    if (message.kind === "start") station = new Station(message, send);
    else if (message.kind === "job") station.serve(message.job);
    else station.go(message.model);
  };
}

class Station {
  /** Ends the wait for memory or for a model. */
  go: (model?: ModelFile) => void = () => {};
  readonly #send: Send;
  readonly #limits: ServiceLimits;
  readonly #role: Role;
  readonly #stop: Int32Array;
  readonly #runtime: Runtime;
  readonly #models: OpenModels;
  #neededBytes = 0;
  #served = 0;

  constructor({ settings: { limits, threads }, role, stop, givesWay }: Start, send: Send) {
    if (givesWay) giveWay();
    [this.#send, this.#limits, this.#role, this.#stop] = [send, limits, role, stop];
    const lowered = Object.entries(SMALL).map(([name, most]) => [name, Math.min(most, limits[name as "work"])]);
    this.#runtime = createRuntime(
      this.#isSmall
        ? { limits: { ...limits, ...Object.fromEntries(lowered) }, threads: 1, gpu: new GpuFinder(() => undefined) }
        : {
          limits,
          threads,
          admit: async (bytes) => {
            await this.#ask({ kind: "need", bytes: this.#neededBytes = Math.max(this.#neededBytes, bytes) });
          },
          ...role === "large" && { gpuElsewhere: { isCard: false, handOver } },
        },
    );
    // Beside a large job, opening its model takes no time.
    const keptBytes = role === "tagging" ? limits.storedModelBytes : 0;
    this.#models = new OpenModels(limits, keptBytes, (id) => this.#ask({ kind: "model", id }));
    automaticBackend(this.#runtime).then((backend) => send({ kind: "ready", backend }));
  }

  get #isSmall(): boolean {
    return this.#role === "tagging" || this.#role === "small";
  }

  async serve(job: Job): Promise<void> {
    const startedAt = performance.now();
    this.#neededBytes = 0;
    try {
      const runtime = {
        ...this.#runtime,
        ...job.route === "models" && { limits: this.#limits },
        ...job.hasCard && this.#role === "large" && { gpuElsewhere: { isCard: true, handOver } },
      };
      const onProgress = this.#reporter(job);
      const answered = await answer(job, { runtime, limits: this.#limits, models: this.#models, onProgress });
      this.#send({ kind: "answer", answer: answered }, answered.pieces.map(({ bytes }) => bytes.buffer));
    } catch (error) {
      this.#fail(job, error);
    }
    // A request that was refused has asked for nothing, but its time shows that much was read.
    const isLong = !this.#isSmall && performance.now() - startedAt > LONG_JOB_MS;
    const isDue = this.#role !== "tagging" && ++this.#served % JOBS_PER_COLLECTION === 0;
    if (this.#neededBytes > LARGE_JOB_BYTES || isLong || isDue) collectGarbage();
  }

  #fail(job: Job, error: unknown): void {
    const isNotSmall = this.#isSmall && job.route !== "models" && error instanceof KedgeError &&
      ["too-large", "gpu-unavailable"].includes(error.code);
    if (isNotSmall || error instanceof NeedsGpu) return this.#send({ kind: "handed-back", job }, [job.body.buffer]);
    const { code, message } = error instanceof KedgeError || error instanceof Problem ? error : internalProblem(error);
    this.#send({ kind: "problem", code, detail: message });
  }

  #ask(message: FromWorker): Promise<ModelFile | undefined> {
    return new Promise((resolve) => {
      this.go = resolve;
      this.#send(message);
    });
  }

  #reporter({ wantsProgress }: Job): (progress: Progress) => void {
    const report = throttled((progress) => this.#send({ kind: "progress", progress }), PROGRESS_INTERVAL_MS);
    return (progress) => {
      if (Atomics.load(this.#stop, 0) === 1) throw new Problem("client-left", "The job was stopped");
      if (wantsProgress) report(progress);
    };
  }
}
