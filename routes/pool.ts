import process from "node:process";
import type { Progress } from "../core/progress.ts";
import type { ModelStore } from "./model_store.ts";
import { Problem } from "./problem.ts";
import { type Answer, type FromWorker, type Job, LARGE_JOB_BYTES, type Role, type ToWorker } from "./protocol.ts";
import type { Settings } from "./settings.ts";

/** A Worker that has not heeded a stop by now is stuck or dead, and is replaced. */
const STOP_GRACE_MS = 1000;
/** Memory is tight above this share of the instance's. */
const TIGHT_SHARE = 0.9;
const MAX_RETRY_SECONDS = 30;
/** Nothing tells when a terminated Worker's thread is gone. That takes about ten milliseconds. */
const TEARDOWN_MS = 500;
const POLL_MS = 10;

export interface WorkerLike {
  onmessage: ((event: MessageEvent) => unknown) | null;
  onerror: ((event: ErrorEvent) => unknown) | null;
  onmessageerror: ((event: MessageEvent) => unknown) | null;
  postMessage(message: ToWorker, transfer: Transferable[]): void;
  terminate(): void;
}

export type Spawn = () => WorkerLike;

export interface Lane {
  role: Role;
  models: ModelStore;
  spawn?: Spawn;
  /** Whether it is there for the GPU alone. With no card, it then has a Worker only once a job asks for `gpu`. */
  isForGpu?: boolean;
  /** Whether its Workers lower their own priority. */
  givesWay?: boolean;
}

export const spawnWorker: Spawn = () => new Worker(new URL("worker.ts", import.meta.url), { type: "module" });

interface Ticket {
  job: Job;
  queuedAt: number;
  onProgress?: (progress: Progress) => void;
  resolve(outcome: Answer | Job): void;
  reject(problem: Problem): void;
}

interface Slot {
  /** Absent after a failure, until there is work for another. So one that cannot start does not do so in a loop. */
  worker?: WorkerLike;
  /** Whether its Worker is still looking for an adapter. */
  isStarting?: boolean;
  stop: Int32Array;
  ticket?: Ticket;
  waitedMs: number;
  /** The memory that its job has been granted, and what it waits for in all. A job asks to read, and again to fit. */
  bytes: number;
  wantedBytes: number;
  graceTimer?: ReturnType<typeof setTimeout>;
}

/** Warm Workers behind a bounded queue. Their jobs share one allowance of memory, and wait their turn for it. */
export class WorkerPool {
  /** How many Workers have been replaced. */
  replaced = 0;
  /** What `auto` means in the Workers. */
  readonly backend: Promise<string>;
  readonly #settings: Settings;
  readonly #lane: Lane;
  readonly #slots: Slot[];
  readonly #queue: Ticket[] = [];
  /** The slots that wait for memory, first come first. */
  #waiting: Slot[] = [];
  readonly #ready = Promise.withResolvers<string>();
  #closed = false;
  #lastRetiredAt = -Infinity;
  /** A moving average of how long a job has its Worker. */
  #typicalMs = 0;

  constructor(settings: Settings, lane: Lane) {
    this.#settings = settings;
    this.#lane = lane;
    this.backend = this.#ready.promise;
    this.#slots = Array.from(
      { length: settings.limits.workers },
      () => ({ stop: new Int32Array(), waitedMs: 0, bytes: 0, wantedBytes: 0 }),
    );
    for (const slot of this.#slots) this.#startWorker(slot);
  }

  get queued(): number {
    return this.#queue.length;
  }

  get running(): number {
    return this.#slots.filter(({ ticket }) => ticket).length;
  }

  /** Throws if a job would be turned away now. */
  checkRoom(): void {
    if (this.#closed) throw shuttingDown();
    const { workers, queue } = this.#settings.limits;
    if (this.running + this.queued < workers + queue) return;
    throw this.busy(`All ${workers} workers are busy, and the queue of ${queue} is full`);
  }

  /**
   * Asks the client to come back when about half of the queue has been served. Sooner, it would only add to the load.
   */
  busy(reason: string): Problem {
    const seconds = this.#typicalMs / 1000 * this.queued / 2 / this.#slots.length;
    const wait = String(Math.min(Math.max(Math.round(seconds), 1), MAX_RETRY_SECONDS));
    return new Problem("busy", `${reason}; try again in ${wait} s`, { "Retry-After": wait });
  }

  /** `signal`'s reason must be a `Problem`. The job's body is handed over. A job that is for another pool comes back. */
  run(job: Job, signal: AbortSignal, onProgress?: (progress: Progress) => void): Promise<Answer | Job> {
    signal.throwIfAborted();
    this.checkRoom();
    const { promise, resolve, reject } = Promise.withResolvers<Answer | Job>();
    const ticket = { job, queuedAt: performance.now(), onProgress, resolve, reject };
    signal.addEventListener("abort", () => this.#cancel(ticket, signal.reason), { once: true });
    this.#queue.push(ticket);
    this.#dispatch();
    return promise;
  }

  /** Takes no more jobs, and turns away those that have not started. */
  close(): void {
    this.#closed = true;
    for (const ticket of this.#queue.splice(0)) ticket.reject(shuttingDown());
  }

  /**
   * Also gives up the jobs in hand, and settles once the process can safely exit. Exiting runs a graphics driver's own
   * clean-up, which crashes if another thread is loading, using or unloading the driver, and a Worker that is terminated
   * unloads it. So the Workers are left idle.
   */
  async stop(): Promise<void> {
    this.close();
    for (const { ticket, stop } of this.#slots) {
      ticket?.reject(shuttingDown());
      Atomics.store(stop, 0, 1);
    }
    const isBusy = (): boolean =>
      this.#slots.some(({ ticket, isStarting }) => ticket || isStarting) ||
      performance.now() < this.#lastRetiredAt + TEARDOWN_MS;
    while (isBusy()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }

  /** Ends the Workers, for a process that goes on without them. */
  terminate(): void {
    this.close();
    for (const slot of this.#slots) this.#retire(slot, shuttingDown());
  }

  #startWorker(slot: Slot): WorkerLike {
    const { role, givesWay, spawn = spawnWorker } = this.#lane;
    const worker = slot.worker = spawn();
    slot.isStarting = true;
    // A Worker that is replaced may go on for a moment, and must not see the next one's flag.
    slot.stop = new Int32Array(new SharedArrayBuffer(4));
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => slot.worker === worker && this.#receive(slot, data);
    worker.onerror = worker.onmessageerror = (event: Event): void => {
      event.preventDefault();
      if (slot.worker !== worker) return;
      this.#ready.resolve("cpu");
      this.replaced++;
      this.#retire(slot, new Problem("worker-failed", "The worker that had this request failed; try again"));
    };
    const { limits, threads } = this.#settings;
    worker.postMessage({ kind: "start", settings: { limits, threads }, role, stop: slot.stop, givesWay }, []);
    return worker;
  }

  #dispatch(): void {
    const idle = this.#slots.filter(({ ticket }) => !ticket).sort((a, b) => Number(!a.worker) - Number(!b.worker));
    for (const slot of idle.slice(0, this.#queue.length)) {
      const worker = slot.worker ?? this.#startWorker(slot);
      const { job, queuedAt } = slot.ticket = this.#queue.shift()!;
      slot.waitedMs = performance.now() - queuedAt;
      Atomics.store(slot.stop, 0, 0);
      worker.postMessage({ kind: "job", job }, [job.body.buffer]);
    }
  }

  #receive(slot: Slot, message: FromWorker): void {
    if (message.kind === "ready") {
      slot.isStarting = false;
      if (this.#lane.isForGpu && message.backend === "cpu" && !slot.ticket) this.#retire(slot);
      return this.#ready.resolve(message.backend);
    }
    const ticket = slot.ticket!;
    if (message.kind === "progress") return ticket.onProgress?.(message.progress);
    if (message.kind === "model") {
      return slot.worker!.postMessage({ kind: "go", model: this.#lane.models.get(message.id) }, []);
    }
    if (message.kind === "need") {
      slot.wantedBytes = message.bytes;
      // One that holds memory already goes first, since only by finishing does it give that back.
      if (slot.bytes > 0) this.#waiting.unshift(slot);
      else this.#waiting.push(slot);
      return this.#grant();
    }
    this.#typicalMs += (performance.now() - ticket.queuedAt - slot.waitedMs - this.#typicalMs) / 4;
    if (message.kind === "problem") ticket.reject(new Problem(message.code, message.detail));
    else if (message.kind === "handed-back") ticket.resolve(message.job);
    else ticket.resolve({ ...message.answer, timingsMs: { queue: slot.waitedMs, ...message.answer.timingsMs } });
    // A Worker keeps much of what it has once used, so it makes way for a new one after more than its share,
    // or where memory is tight.
    const { memoryBytes, instanceBytes, workers } = this.#settings.limits;
    const isTight = slot.bytes > LARGE_JOB_BYTES && process.memoryUsage().rss > TIGHT_SHARE * instanceBytes;
    const hasGrown = isTight || slot.bytes > memoryBytes / Math.max(workers, 2);
    if (hasGrown && this.#settings.isTuned && !this.#closed) this.#replace(slot);
    else this.#free(slot);
  }

  #grant(): void {
    while (this.#waiting.length > 0) {
      const [next] = this.#waiting;
      const others = this.#slots.filter((slot) => slot !== next && slot.bytes > 0);
      const total = others.reduce((sum, { bytes }) => sum + bytes, next.wantedBytes);
      // Where all the others wait too, none will give anything back.
      if (total > this.#settings.limits.memoryBytes && others.some((slot) => !this.#waiting.includes(slot))) return;
      next.bytes = next.wantedBytes;
      this.#waiting.shift()!.worker!.postMessage({ kind: "go" }, []);
    }
  }

  #cancel(ticket: Ticket, reason: Problem): void {
    ticket.reject(reason);
    if (this.#queue.includes(ticket)) this.#queue.splice(this.#queue.indexOf(ticket), 1);
    const slot = this.#slots.find((slot) => slot.ticket === ticket);
    if (!slot) return;
    Atomics.store(slot.stop, 0, 1);
    slot.graceTimer = setTimeout(() => this.#closed || this.#replace(slot), STOP_GRACE_MS);
  }

  #replace(slot: Slot): void {
    this.replaced++;
    this.#retire(slot);
    if (!slot.worker) this.#startWorker(slot);
  }

  #retire(slot: Slot, reason?: Problem): void {
    if (reason) slot.ticket?.reject(reason);
    Atomics.store(slot.stop, 0, 1);
    slot.worker?.terminate();
    slot.worker = undefined;
    slot.isStarting = false;
    this.#lastRetiredAt = performance.now();
    this.#free(slot);
  }

  #free(slot: Slot): void {
    clearTimeout(slot.graceTimer);
    slot.ticket = undefined;
    slot.bytes = 0;
    this.#waiting = this.#waiting.filter((other) => other !== slot);
    this.#grant();
    this.#dispatch();
  }
}

function shuttingDown(): Problem {
  return new Problem("shutting-down", "The service is shutting down; try again");
}
