// From one request to its answer.
import type { Warning } from "../../core/errors.ts";
import type { Progress } from "../../core/progress.ts";
import type { Runtime } from "../../core/runtime.ts";
import { startJob } from "../../topics/context.ts";
import { inferTopics } from "../../topics/infer.ts";
import { mineTopics } from "../../topics/mine.ts";
import { type MineRequest, parseInferRequest, parseRequest } from "../../topics/request/request.ts";
import type { InferResult, MineResult } from "../../topics/result.ts";
import { parseTeachRequest } from "../../topics/teach/request.ts";
import { teachTopics } from "../../topics/teach/teach.ts";
import { parseUpdateRequest, withModel } from "../../topics/update/request.ts";
import { updateTopics } from "../../topics/update/update.ts";
import { Problem } from "../problem.ts";
import type { Answer, Job } from "../protocol.ts";
import type { ServiceLimits } from "../settings.ts";
import { readBody } from "./body.ts";
import { exportAnswer, splitExport, withDocumentsListed } from "./export.ts";
import type { OpenModels } from "./open_models.ts";
import { packJson } from "./packing.ts";

const LOST_GPU = "The GPU's process ended";
const FALLBACK: Warning = { code: "gpu-fallback", message: `${LOST_GPU}, so the fit ran on the CPU` };

/** What a job needs of the Worker that it runs in. */
export interface JobEnvironment {
  runtime: Runtime;
  limits: ServiceLimits;
  models: OpenModels;
  /** It throws once the job is no longer wanted. */
  onProgress(progress: Progress): void;
}

export async function answer(given: Job, { runtime, limits, models, onProgress }: JobEnvironment): Promise<Answer> {
  const startedAt = performance.now();
  const { job, format } = splitExport(given);
  const pack = (result: object): Pick<Answer, "pieces"> => ({
    pieces: packJson(result, limits.answerBytes, () => onProgress({ phase: "answer", share: 0 })),
  });
  onProgress({ phase: "read", share: 0 });
  if (job.route === "models") {
    const model = await models.receive(job, runtime);
    return { ...pack({ id: model.id }), model, timingsMs: { read: performance.now() - startedAt }, facts: {} };
  }

  const { request: read, source, warnings } = await readBody(job, runtime);
  const { request, prepared } = job.route === "topics" ? { request: read } : await models.resolve(read, job);
  const { modelId } = read as { modelId?: string };
  const context = { ...startJob(runtime, onProgress, startedAt), warnings };
  const encode = async (result: MineResult | InferResult): Promise<Pick<Answer, "pieces" | "headers">> =>
    format ? await exportAnswer(request, result, format, context) : pack(result);
  if (job.route === "infer") {
    const { result } = await inferTopics(parseInferRequest(request), context, { prepared });
    const facts = { documents: result.documents.length };
    return { ...await encode(result), timingsMs: { infer: performance.now() - startedAt }, facts, modelId };
  }

  const extras = { source, modelBytes: limits.modelBytes, keepsModel: false };
  const runnable = job.hasLostGpu ? onCpu(request, warnings) : request;
  const asked = format ? withDocumentsListed(runnable) : runnable;
  const { result } = job.route === "update"
    ? await updateTopics(withModel(parseUpdateRequest(asked)), context, extras)
    : job.route === "teach"
    ? await teachTopics(withModel(parseTeachRequest(asked, runtime.limits)), context, extras)
    : await mineTopics(parseRequest(asked, runtime.limits), context, extras);
  const { documents, words, timingsMs } = result.diagnostics;
  return {
    ...await encode(result),
    timingsMs: { read: timingsMs.read, fit: timingsMs.fit },
    facts: { documents, words, topics: result.topics.length },
  };
}

function onCpu(request: MineRequest, warnings: Warning[]): MineRequest {
  if (request.backend === "gpu") {
    throw new Problem("backend-failed", `${LOST_GPU}; try again, or set \`backend\` to cpu`);
  }
  warnings.push(FALLBACK);
  return { ...request, backend: "cpu" };
}
