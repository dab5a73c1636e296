// A Worker's side of the pool: it runs one job at a time, under the service's limits.
import { KedgeError } from "../../core/errors.ts";
import { GpuFinder } from "../../core/gpu_finder.ts";
import { type Progress, throttled } from "../../core/progress.ts";
import { createRuntime, machineEncoders } from "../../runtimes/create.ts";
import { automaticBackend } from "../../topics/backends.ts";
import { collectGarbage } from "../garbage.ts";
import { internalProblem, Problem } from "../problem.ts";
import type { FromWorker, Job, ModelFile, ToWorker } from "../protocol.ts";
import { answer } from "./answer.ts";
import { onlyEncoder } from "./only_encoder.ts";
import { OpenModels } from "./open_models.ts";

/** More often than this, progress is only traffic. */
const PROGRESS_INTERVAL_MS = 100;
/** A Worker collects its garbage as a phase starts, but no more often than this. */
const COLLECTION_MS = { large: 300, small: 3000 };
/** A small job takes some tens of milliseconds at most. */
const SMALL = { work: 2e7, memoryBytes: 2 ** 24, inflatedBytes: 2 ** 18 };

type Send = (message: FromWorker, transfer?: Transferable[]) => void;
type Receive = (message: ToWorker) => void;

class NotForThisWorker extends Error {}

function handOver(): never {
  throw new NotForThisWorker();
}

/** Returns the function that takes the pool's messages. */
export function runJobs(send: Send): Receive {
  let receive: Receive;
  return (message) => message.kind === "start" ? void (receive = start(message, send)) : receive(message);
}

function start({ role, limits, threads, usesGpu, encoder, stop }: ToWorker & { kind: "start" }, send: Send): Receive {
  const isSmall = role === "small";
  const lowered = Object.entries(SMALL).map(([name, most]) => [name, Math.min(most, limits[name as "work"])]);
  const smallLimits = { ...limits, ...Object.fromEntries(lowered) };
  // Encoding is never a small job, and the small Worker has no memory for an encoder.
  const openEncoder = encoder && onlyEncoder(encoder, isSmall ? handOver : machineEncoders(threads));
  const base = createRuntime({
    limits,
    threads,
    openEncoder,
    ...!usesGpu && { gpu: new GpuFinder(() => undefined) },
  });
  let onModel: (file?: ModelFile) => void;
  const fetchModel = (id: string): Promise<ModelFile | undefined> => {
    send({ kind: "model", id });
    return new Promise((resolve) => onModel = resolve);
  };
  // Beside a large job, opening its model takes no time.
  const models = new OpenModels(limits, fetchModel, isSmall);
  let collectedAt = 0;

  async function run(job: Job): Promise<void> {
    const mustBeSmall = isSmall && job.route !== "models";
    const runtime = {
      ...base,
      ...mustBeSmall && { limits: smallLimits },
      ...!usesGpu && { gpuElsewhere: { isCard: job.hasCard ?? false, handOver } },
    };
    const report = throttled((progress) => send({ kind: "progress", progress }), PROGRESS_INTERVAL_MS);
    let phase: string;
    const onProgress = (progress: Progress): void => {
      if (Atomics.load(stop, 0) === 1) throw new Problem("client-left", "The job was stopped");
      if (job.wantsProgress) report(progress);
      if (progress.phase !== phase && performance.now() > collectedAt + COLLECTION_MS[isSmall ? "small" : "large"]) {
        collectGarbage();
        collectedAt = performance.now();
      }
      phase = progress.phase;
    };
    try {
      const answered = await answer(job, { runtime, limits, models, onProgress });
      send({ kind: "answer", answer: answered }, answered.pieces.map(({ bytes }) => bytes.buffer));
    } catch (error) {
      if (
        error instanceof NotForThisWorker || (mustBeSmall && error instanceof KedgeError && error.code === "too-large")
      ) {
        return send({ kind: "handed-back", job }, [job.body.buffer]);
      }
      const problem = error instanceof KedgeError || error instanceof Problem ? error : internalProblem(error);
      send({ kind: "problem", code: problem.code, detail: problem.message });
    }
  }

  automaticBackend(base).then((backend) => send({ kind: "ready", backend }));
  return (message) => message.kind === "job" ? run(message.job) : message.kind === "model" && onModel(message.file);
}
