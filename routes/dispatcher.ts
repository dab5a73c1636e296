import type { LRUCache } from "lru-cache";
import type { Progress } from "../core/progress.ts";
import { byteCache } from "./byte_cache.ts";
import { type Spawn, spawnWorker, WorkerPool } from "./pool.ts";
import type { Problem } from "./problem.ts";
import type { Answer, Job, ModelFile, Role, WorkerSettings } from "./protocol.ts";
import type { Settings } from "./settings.ts";

/** Their bodies are small, and each is served in milliseconds. */
const SMALL_QUEUE = 512;

export interface DispatcherOptions {
  spawn?: Spawn;
  /** Starts a process that stands in for a Worker, so that a lost GPU does not end the service. */
  spawnProcess?: Spawn;
  /** The files of the operator's models, by id. They are never forgotten. */
  models?: ReadonlyMap<string, Uint8Array>;
}

/** Sends each job to its pool. Small jobs have their own, and so never wait for a large one. */
export class Dispatcher {
  readonly pools: WorkerPool[];
  readonly storedModels: LRUCache<string, Uint8Array>;
  readonly #large: WorkerPool;
  readonly #small?: WorkerPool;
  readonly #gpu?: WorkerPool;
  readonly #smallBytes: number;

  constructor(
    { limits, threads, encoder }: Settings,
    { spawn = spawnWorker, spawnProcess, models }: DispatcherOptions,
  ) {
    this.#smallBytes = limits.smallBodyBytes;
    this.storedModels = byteCache(limits.storedModelBytes, ({ length }) => length);
    const findModel = (id: string): ModelFile | undefined => {
      const bytes = models?.get(id) ?? this.storedModels.get(id);
      return bytes && { bytes, isLasting: models?.has(id) ?? false };
    };
    const poolOf = (role: Role, size: number, queue: number, own: Partial<WorkerSettings>): WorkerPool => {
      const settings = { role, limits, threads, encoder, usesGpu: false, ...own };
      return new WorkerPool({ settings, size, queue, findModel, spawn: role === "gpu" ? spawnProcess! : spawn });
    };
    this.#large = poolOf("large", limits.workers, limits.queue, { usesGpu: !spawnProcess });
    if (this.#smallBytes > 0) this.#small = poolOf("small", 1, SMALL_QUEUE, { threads: 1 });
    if (spawnProcess) this.#gpu = poolOf("gpu", 1, limits.queue, { usesGpu: true });
    this.pools = [this.#large, this.#small, this.#gpu].filter((pool) => pool !== undefined);
  }

  /** What `auto` means for a large fit. */
  get backend(): Promise<string> {
    return (this.#gpu ?? this.#large).backend.promise;
  }

  /** The pool that a body of this size goes to first. Opening a model is quick, whatever its size. */
  poolFor(route: Job["route"], bytes: number): WorkerPool {
    return this.#small && (route === "models" || bytes <= this.#smallBytes) ? this.#small : this.#large;
  }

  /** `signal`'s reason must be a `Problem`. */
  async run(job: Job, signal: AbortSignal, onProgress: (progress: Progress) => void): Promise<Answer> {
    const pool = this.poolFor(job.route, job.body.length);
    let outcome = pool === this.#large ? job : await pool.run(job, signal, onProgress);
    if ("route" in outcome) {
      const hasCard = this.#gpu && await this.backend === "gpu";
      outcome = await this.#large.run({ ...outcome, hasCard }, signal, onProgress);
    }
    if ("route" in outcome) {
      // A process gets a copy of the body, so there is still one to try again with.
      const onCpu = { ...outcome, hasLostGpu: true };
      outcome = await this.#gpu!.run(outcome, signal, onProgress).catch((problem: Problem) => {
        if (problem.code !== "worker-failed") throw problem;
        return this.#large.run(onCpu, signal, onProgress);
      });
    }
    const answer = outcome as Answer;
    if (answer.model) this.storedModels.set(answer.model.id, answer.model.bytes);
    // A Worker that has the model open has not asked for it, and this counts as its use.
    if (answer.modelId) this.storedModels.get(answer.modelId);
    return answer;
  }
}
