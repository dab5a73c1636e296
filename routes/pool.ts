import type { Progress } from "../core/progress.ts";
import { Problem } from "./problem.ts";
import type { Answer, FromWorker, Job, ModelFile, ToWorker, WorkerSettings } from "./protocol.ts";

/** A Worker that has not heeded a stop by now is stuck or dead, and is replaced. */
const STOP_GRACE_MS = 1000;
const MAX_RETRY_SECONDS = 30;
/** Nothing tells when a terminated Worker's thread is gone. That takes about ten milliseconds. */
const TEARDOWN_MS = 500;

/** A Worker, or a process that stands in for one. */
export interface WorkerLike {
  onmessage: ((event: MessageEvent) => unknown) | null;
  onerror: ((event: ErrorEvent) => unknown) | null;
  postMessage(message: ToWorker, transfer: Transferable[]): void;
  terminate(): void;
}

export type Spawn = () => WorkerLike;

export const spawnWorker: Spawn = () => new Worker(new URL("worker.ts", import.meta.url), { type: "module" });

export interface PoolOptions {
  settings: WorkerSettings;
  size: number;
  queue: number;
  spawn: Spawn;
  findModel(id: string): ModelFile | undefined;
}

interface Task extends PromiseWithResolvers<Answer | Job> {
  job: Job;
  onProgress(progress: Progress): void;
  queuedAt: number;
  startedAt?: number;
}

interface Slot {
  /** Absent after a failure, until there is work for another. So one that cannot start does not do so in a loop. */
  worker?: WorkerLike;
  isStarting?: boolean;
  stop?: Int32Array;
  task?: Task;
  graceTimer?: ReturnType<typeof setTimeout>;
}

/** Warm Workers behind a bounded queue. */
export class WorkerPool {
  replaced = 0;
  /** What `auto` means in the Workers. */
  readonly backend = Promise.withResolvers<string>();
  readonly #options: PoolOptions;
  readonly #slots: Slot[];
  readonly #queue: Task[] = [];
  #isClosed = false;
  #lastJobMs = 0;
  #lastRetiredAt = -Infinity;

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#slots = Array.from({ length: options.size }, () => ({}));
    for (const slot of this.#slots) this.#start(slot);
  }

  get queued(): number {
    return this.#queue.length;
  }

  get running(): number {
    return this.#slots.filter(({ task }) => task).length;
  }

  /** Throws if a job would be turned away now. */
  checkRoom(): void {
    if (this.#isClosed) throw shuttingDown();
    const { size, queue } = this.#options;
    if (this.running + this.queued >= size + queue) throw this.busy(`The queue of ${queue} jobs is full`);
  }

  /** Asks the client to come back when about half of the queue has been served. */
  busy(reason: string): Problem {
    const seconds = this.#lastJobMs / 1000 * this.queued / 2 / this.#slots.length;
    const wait = String(Math.min(Math.max(Math.round(seconds), 1), MAX_RETRY_SECONDS));
    return new Problem("busy", `${reason}; try again in ${wait} s`, { "Retry-After": wait });
  }

  /** `signal`'s reason must be a `Problem`. The job's body is handed over. A job that is for another pool comes back. */
  run(job: Job, signal: AbortSignal, onProgress: Task["onProgress"]): Promise<Answer | Job> {
    signal.throwIfAborted();
    this.checkRoom();
    const task = { job, onProgress, queuedAt: performance.now(), ...Promise.withResolvers<Answer | Job>() };
    signal.addEventListener("abort", () => this.#cancel(task, signal.reason), { once: true });
    this.#queue.push(task);
    this.#dispatch();
    return task.promise;
  }

  /** Takes no more jobs, and turns away those that have not started. */
  close(): void {
    this.#isClosed = true;
    for (const task of this.#queue.splice(0)) task.reject(shuttingDown());
  }

  /**
   * Also gives up the running jobs, and settles once the process can exit. The Workers are left idle, because an exit
   * crashes while another thread loads, uses or unloads a graphics driver.
   */
  async stop(): Promise<void> {
    this.close();
    for (const { task } of this.#slots) if (task) this.#cancel(task, shuttingDown());
    const isBusy = (): boolean => this.#slots.some(({ task, isStarting }) => task || isStarting);
    while (isBusy() || performance.now() < this.#lastRetiredAt + TEARDOWN_MS) {
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }

  /** Ends the Workers, for a process that goes on without them. */
  terminate(): void {
    this.close();
    for (const slot of this.#slots) this.#retire(slot, shuttingDown());
  }

  #start(slot: Slot): WorkerLike {
    const worker = slot.worker = this.#options.spawn();
    slot.isStarting = true;
    // A Worker that is replaced may go on for a moment, and must not see the next one's flag.
    slot.stop = new Int32Array(new SharedArrayBuffer(4));
    worker.onmessage = ({ data }) => slot.worker === worker && this.#receive(slot, data);
    worker.onerror = (event) => {
      event.preventDefault();
      if (slot.worker !== worker) return;
      this.backend.resolve("cpu");
      this.replaced++;
      this.#retire(slot, new Problem("worker-failed", "The worker that had this request failed; try again"));
    };
    worker.postMessage({ kind: "start", ...this.#options.settings, stop: slot.stop }, []);
    return worker;
  }

  #dispatch(): void {
    for (const slot of this.#slots.filter(({ task }) => !task).slice(0, this.queued)) {
      const worker = slot.worker ?? this.#start(slot);
      const { job } = slot.task = this.#queue.shift()!;
      slot.task.startedAt = performance.now();
      Atomics.store(slot.stop!, 0, 0);
      worker.postMessage({ kind: "job", job }, [job.body.buffer]);
    }
  }

  #receive(slot: Slot, message: FromWorker): void {
    if (message.kind === "ready") {
      slot.isStarting = false;
      // With no card, the GPU's process is needed only once a job asks for `gpu`.
      if (this.#options.settings.role === "gpu" && message.backend === "cpu" && !slot.task) this.#retire(slot);
      return this.backend.resolve(message.backend);
    }
    const { resolve, reject, onProgress, queuedAt, startedAt = 0 } = slot.task!;
    if (message.kind === "progress") return onProgress(message.progress);
    if (message.kind === "model") {
      return slot.worker!.postMessage({ kind: "model", file: this.#options.findModel(message.id) }, []);
    }
    this.#lastJobMs = performance.now() - startedAt;
    if (message.kind === "problem") reject(new Problem(message.code, message.detail));
    else if (message.kind === "handed-back") resolve(message.job);
    else resolve({ ...message.answer, timingsMs: { queue: startedAt - queuedAt, ...message.answer.timingsMs } });
    this.#free(slot);
  }

  #cancel(task: Task, reason: Problem): void {
    task.reject(reason);
    task.onProgress = () => {};
    if (this.#queue.includes(task)) this.#queue.splice(this.#queue.indexOf(task), 1);
    const slot = this.#slots.find((slot) => slot.task === task);
    if (!slot) return;
    Atomics.store(slot.stop!, 0, 1);
    slot.graceTimer ??= setTimeout(() => {
      if (this.#isClosed) return;
      this.replaced++;
      this.#retire(slot);
    }, STOP_GRACE_MS);
  }

  #retire(slot: Slot, reason?: Problem): void {
    slot.task?.reject(reason);
    Atomics.store(slot.stop!, 0, 1);
    slot.worker?.terminate();
    slot.worker = slot.isStarting = undefined;
    this.#lastRetiredAt = performance.now();
    this.#free(slot);
  }

  #free(slot: Slot): void {
    clearTimeout(slot.graceTimer);
    slot.task = slot.graceTimer = undefined;
    this.#dispatch();
  }
}

function shuttingDown(): Problem {
  return new Problem("shutting-down", "The service is shutting down; try again");
}
