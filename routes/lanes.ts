import type { Progress } from "../core/progress.ts";
import type { ModelStore } from "./model_store.ts";
import { type Spawn, WorkerPool } from "./pool.ts";
import { Problem } from "./problem.ts";
import type { Answer, Job } from "./protocol.ts";
import type { Settings } from "./settings.ts";

/** Their bodies are small, and each is served in milliseconds. */
const SMALL_QUEUE = 512;

/** Sends each job to the Workers that suit it. Small jobs have one of their own, and so never wait for a large one. */
export class Lanes {
  readonly #small?: WorkerPool;
  readonly #large: WorkerPool;
  readonly #gpu?: WorkerPool;
  readonly #smallBytes: number;
  readonly #models: ModelStore;

  /** `spawnProcess` starts what stands in for a Worker, and whose end is not the service's. */
  constructor(settings: Settings, models: ModelStore, spawn?: Spawn, spawnProcess?: Spawn) {
    const single = (queue: number): Settings => ({ ...settings, limits: { ...settings.limits, workers: 1, queue } });
    this.#smallBytes = settings.limits.smallBodyBytes;
    this.#models = models;
    this.#large = new WorkerPool(settings, { role: spawnProcess ? "large" : "any", models, spawn });
    if (this.#smallBytes > 0) this.#small = new WorkerPool(single(SMALL_QUEUE), { role: "small", models, spawn });
    this.#gpu = spawnProcess &&
      new WorkerPool(single(settings.limits.queue), { role: "any", models, spawn: spawnProcess, startsLater: true });
  }

  get pools(): WorkerPool[] {
    return [this.#small, this.#large, this.#gpu].filter((pool) => pool !== undefined);
  }

  /** What `auto` means for a large fit. */
  get backend(): Promise<string> {
    return this.#large.backend;
  }

  /** The pool that a body of this size goes to first. Opening a model is quick, whatever its size. */
  poolFor(route: Job["route"], bytes: number): WorkerPool {
    return (route === "models" || bytes <= this.#smallBytes) && this.#small || this.#large;
  }

  /** `signal`'s reason must be a `Problem`. */
  async run(job: Job, signal: AbortSignal, onProgress?: (progress: Progress) => void): Promise<Answer> {
    const first = this.poolFor(job.route, job.body.length);
    let outcome = await first.run(job, signal, onProgress);
    if ("route" in outcome && first === this.#small) outcome = await this.#large.run(outcome, signal, onProgress);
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
