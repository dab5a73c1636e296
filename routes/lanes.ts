import type { Progress } from "../core/progress.ts";
import { mayBePacked } from "./jobs/body.ts";
import { openStation } from "./jobs/station.ts";
import type { ModelStore } from "./model_store.ts";
import { type Spawn, type WorkerLike, WorkerPool } from "./pool.ts";
import { Problem } from "./problem.ts";
import type { Answer, Job } from "./protocol.ts";
import type { Settings } from "./settings.ts";

/** What only some hosts allow. */
export interface Powers {
  /** Starts a process that stands in for a Worker, to use the GPU. Its end is not the service's. */
  spawnProcess?: Spawn;
  /** Whether a thread can lower its own priority, and leave that of the others as it is. */
  ranksThreads?: boolean;
}

/** Their bodies are small, and each is served in milliseconds. */
const SMALL_QUEUE = 512;

/** Tagging a few documents takes less time than a word with a Worker does, so the service's own thread does it. */
function spawnInThisThread(): WorkerLike {
  const receive = openStation((data) => queueMicrotask(() => worker.onmessage?.({ data } as MessageEvent)));
  const worker: WorkerLike = {
    onmessage: null,
    onerror: null,
    onmessageerror: null,
    postMessage: receive,
    terminate() {},
  };
  return worker;
}

/** Whether a small body has nothing to unpack, and asks for no file. */
const isBrief = (job: Job): boolean => !mayBePacked(job) && !new URLSearchParams(job.query).has("export");

/** Sends each job to the Workers that suit it. Tagging and small fits each have their own, and so never wait for a large job. */
export class Lanes {
  readonly #tagging?: WorkerPool;
  readonly #small?: WorkerPool;
  readonly #large: WorkerPool;
  readonly #gpu?: WorkerPool;
  readonly #smallBytes: number;
  readonly #models: ModelStore;

  constructor(settings: Settings, models: ModelStore, spawn?: Spawn, { spawnProcess, ranksThreads }: Powers = {}) {
    const single = (queue: number): Settings => ({ ...settings, limits: { ...settings.limits, workers: 1, queue } });
    this.#smallBytes = settings.limits.smallBodyBytes;
    this.#models = models;
    this.#large = new WorkerPool(settings, {
      role: spawnProcess ? "large" : "any",
      models,
      spawn,
      givesWay: ranksThreads,
    });
    if (this.#smallBytes > 0) {
      this.#small = new WorkerPool(single(SMALL_QUEUE), { role: "small", models, spawn });
      this.#tagging = new WorkerPool(single(SMALL_QUEUE), { role: "tagging", models, spawn: spawnInThisThread });
    }
    this.#gpu = spawnProcess &&
      new WorkerPool(single(settings.limits.queue), { role: "any", models, spawn: spawnProcess, isForGpu: true });
  }

  get pools(): WorkerPool[] {
    return [this.#tagging, this.#small, this.#large, this.#gpu].filter((pool) => pool !== undefined);
  }

  /** What `auto` means for a large fit. */
  get backend(): Promise<string> {
    return (this.#gpu ?? this.#large).backend;
  }

  /** The pool that a body of this size goes to first. Opening a model is quick, whatever its size. */
  poolFor(route: Job["route"], bytes: number): WorkerPool {
    if (!this.#small || (route !== "models" && bytes > this.#smallBytes)) return this.#large;
    return route === "infer" ? this.#tagging! : this.#small;
  }

  /** `signal`'s reason must be a `Problem`. */
  async run(job: Job, signal: AbortSignal, onProgress?: (progress: Progress) => void): Promise<Answer> {
    const quick = this.poolFor(job.route, job.body.length);
    let outcome = quick === this.#large
      ? job
      : await (isBrief(job) ? quick : this.#small!).run(job, signal, onProgress);
    if ("route" in outcome) {
      const hasCard = this.#gpu && await this.backend === "gpu";
      outcome = await this.#large.run({ ...outcome, hasCard }, signal, onProgress);
    }
    if ("route" in outcome) {
      const hasLostGpu = { ...outcome, hasLostGpu: true };
      // A process gets a copy of the body, so there is still one to try again with.
      outcome = await this.#gpu!.run(outcome, signal, onProgress).catch((problem: Problem) => {
        if (problem.code !== "worker-failed") throw problem;
        return this.#large.run(hasLostGpu, signal, onProgress);
      });
    }
    if ("route" in outcome) throw new Problem("worker-failed", "No worker could take this request; try again");
    if (outcome.model) this.#models.add(outcome.model);
    if (outcome.modelId) this.#models.get(outcome.modelId);
    return outcome;
  }
}
