// Serves one job at a time, under the service's limits.
import { KedgeError } from "../core/errors.ts";
import type { Progress } from "../core/progress.ts";
import type { Runtime } from "../core/runtime.ts";
import { createRuntime } from "../runtimes/create.ts";
import { automaticBackend } from "../topics/backends.ts";
import { startJob } from "../topics/context.ts";
import { inferTopics } from "../topics/infer.ts";
import { mineTopics } from "../topics/mine.ts";
import { parseInferRequest, parseRequest } from "../topics/request/request.ts";
import type { InferResult, MineResult } from "../topics/result.ts";
import { parseUpdateRequest, withModel } from "../topics/update/request.ts";
import { updateTopics } from "../topics/update/update.ts";
import { readBody, readingBytes } from "./body.ts";
import { exportAnswer, splitExport, withDocumentsListed } from "./export.ts";
import { GarbageCollector } from "./garbage.ts";
import { internalProblem, Problem } from "./problem.ts";
import { type Answer, type FromWorker, type Job, LARGE_JOB_BYTES, type ToWorker } from "./protocol.ts";
import type { ServiceLimits } from "./settings.ts";

/** More often than this, progress is only traffic. */
const PROGRESS_INTERVAL_MS = 100;
const LONG_JOB_MS = 150;

function send(message: FromWorker, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

/** What a job needs of the Worker that it runs in. */
interface Station {
  runtime: Runtime;
  limits: ServiceLimits;
  stop: Int32Array;
}

async function answer(given: Job, { runtime, limits, stop }: Station, startedAt: number): Promise<Answer> {
  const { job, format } = splitExport(given);
  let last = { phase: "", at: 0 };
  const onProgress = (progress: Progress): void => {
    if (Atomics.load(stop, 0) === 1) throw new Problem("client-left", "The job was stopped");
    const at = performance.now();
    if (!job.wantsProgress || (progress.phase === last.phase && at < last.at + PROGRESS_INTERVAL_MS)) return;
    last = { phase: progress.phase, at };
    send({ kind: "progress", progress });
  };

  onProgress({ phase: "read", share: 0 });
  const reading = readingBytes(job);
  if (reading > LARGE_JOB_BYTES) await runtime.admit!(Math.min(reading, limits.memoryBytes));
  const { request, source, warnings } = await readBody(job, runtime);
  const context = { ...startJob(runtime, onProgress, startedAt), warnings };
  const encode = async (result: MineResult | InferResult): Promise<Pick<Answer, "body" | "headers">> =>
    format
      ? await exportAnswer(request, result, format, context)
      : { body: new TextEncoder().encode(JSON.stringify(result)) };
  if (job.route === "infer") {
    const result = await inferTopics(parseInferRequest(request), context);
    return {
      ...await encode(result),
      timingsMs: { infer: performance.now() - startedAt },
      facts: { documents: result.documents.length },
    };
  }
  const extras = { source, modelBytes: limits.modelBytes };
  const asked = format ? withDocumentsListed(request) : request;
  const { result } = job.route === "update"
    ? await updateTopics(withModel(parseUpdateRequest(asked)), context, extras)
    : await mineTopics(parseRequest(asked, limits), context, extras);
  const { documents, words, timingsMs: { read, fit } } = result.diagnostics;
  return {
    ...await encode(result),
    timingsMs: { read, fit },
    facts: { documents, words, topics: result.topics.length },
  };
}

/** Returns the function that handles every message after the first. */
function open(
  { settings: { limits, threads }, stop }: Extract<ToWorker, { kind: "start" }>,
): (message: ToWorker) => void {
  const garbage = new GarbageCollector();
  let go: () => void;
  let neededBytes = 0;
  const admit = (bytes: number): Promise<void> =>
    new Promise((resolve) => {
      go = resolve;
      neededBytes = Math.max(neededBytes, bytes);
      send({ kind: "need", bytes: neededBytes });
    });
  const runtime = createRuntime({ limits, threads, admit });
  automaticBackend(runtime).then((backend) => send({ kind: "ready", backend }));

  async function serve(job: Job): Promise<void> {
    const startedAt = performance.now();
    neededBytes = 0;
    try {
      const answered = await answer(job, { runtime, limits, stop }, startedAt);
      send({ kind: "answer", answer: answered }, [answered.body.buffer]);
    } catch (error) {
      const { code, message } = error instanceof KedgeError || error instanceof Problem
        ? error
        : internalProblem(error);
      send({ kind: "problem", code, detail: message });
    }
    // A request that was refused has asked for nothing, but its time shows that much was read.
    if (neededBytes > LARGE_JOB_BYTES || performance.now() - startedAt > LONG_JOB_MS) garbage.collectAll();
  }
  return (message) => void (message.kind === "job" ? serve(message.job) : go());
}

self.onmessage = ({ data: start }: MessageEvent<Extract<ToWorker, { kind: "start" }>>): void => {
  const receive = open(start);
  self.onmessage = ({ data }: MessageEvent<ToWorker>): void => receive(data);
};
