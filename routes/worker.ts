// Serves one job at a time, under the service's limits.
import { KedgeError } from "../core/errors.ts";
import { lowerLimits } from "../core/limits.ts";
import { automaticBackend } from "../topics/backends.ts";
import { inferUntyped } from "../topics/infer.ts";
import { mineUntyped } from "../topics/mine.ts";
import type { Progress } from "../topics/phases.ts";
import { readBody, readingBytes } from "./body.ts";
import { collectAll } from "./garbage.ts";
import { internalProblem, Problem } from "./problem.ts";
import { type Answer, type FromWorker, type Job, LARGE_JOB_BYTES, type ToWorker } from "./protocol.ts";

/** More often than this, progress is only traffic. */
const PROGRESS_INTERVAL_MS = 100;
const LONG_JOB_MS = 150;

let start: Extract<ToWorker, { kind: "start" }>;
let go: () => void;
let neededBytes = 0;

function send(message: FromWorker, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

async function answer(job: Job, startedAt: number): Promise<Answer> {
  const { settings: { limits, threads }, stop } = start;
  let last = { phase: "", at: 0 };
  const onProgress = (progress: Progress): void => {
    if (Atomics.load(stop, 0) === 1) throw new Problem("client-left", "The job was stopped");
    const at = performance.now();
    if (!job.wantsProgress || (progress.phase === last.phase && at < last.at + PROGRESS_INTERVAL_MS)) return;
    last = { phase: progress.phase, at };
    send({ kind: "progress", progress });
  };
  const admit = (bytes: number): Promise<void> =>
    new Promise((resolve) => {
      go = resolve;
      neededBytes = Math.max(neededBytes, bytes);
      send({ kind: "need", bytes: neededBytes });
    });
  const encode = (result: object): Answer["body"] => new TextEncoder().encode(JSON.stringify(result));

  onProgress({ phase: "read", share: 0 });
  const reading = readingBytes(job);
  if (reading > LARGE_JOB_BYTES) await admit(Math.min(reading, limits.memoryBytes));
  const { request, ...input } = await readBody(job);
  if (job.route === "infer") {
    const { documents, warnings } = await inferUntyped(request, { onProgress, admit });
    const body = encode({ documents, warnings: [...input.warnings, ...warnings] });
    return { body, timingsMs: { infer: performance.now() - startedAt }, facts: { documents: documents.length } };
  }
  const result = await mineUntyped(request, {
    startedAt,
    input,
    threads,
    onProgress,
    admit,
    modelBytes: limits.modelBytes,
  });
  const { documents, words, timingsMs: { read, fit } } = result.diagnostics;
  return { body: encode(result), timingsMs: { read, fit }, facts: { documents, words, topics: result.topics.length } };
}

self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  if (data.kind === "go") return go();
  if (data.kind === "start") {
    start = data;
    lowerLimits(data.settings.limits);
    return void automaticBackend().catch(() => "cpu").then((backend) => send({ kind: "ready", backend }));
  }
  const startedAt = performance.now();
  neededBytes = 0;
  answer(data.job, startedAt).then((answer) => send({ kind: "answer", answer }, [answer.body.buffer]), (error) => {
    const { code, message } = error instanceof KedgeError || error instanceof Problem ? error : internalProblem(error);
    send({ kind: "problem", code, detail: message });
  }).then(() => {
    // A request that was refused has asked for nothing, but its time shows that much was read.
    if (neededBytes > LARGE_JOB_BYTES || performance.now() - startedAt > LONG_JOB_MS) collectAll();
  });
};
