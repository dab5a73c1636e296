// The engine's stages, on one runtime for all of a file's tests.
import { toDocuments } from "../../corpus/text/documents.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { Phases, startJob } from "../../topics/context.ts";
import { countCorpus } from "../../topics/dataset/corpus.ts";
import { prepareDataset } from "../../topics/dataset/dataset.ts";
import { rankTopics } from "../../topics/describe/topics.ts";
import { poseProblem, runMethod } from "../../topics/learn/fit.ts";
import { countTopics } from "../../topics/learn/topic_count.ts";
import { mineTopics } from "../../topics/mine.ts";
import { parseRequest } from "../../topics/request/request.ts";

/** `auto` would leave fits as small as the tests' on the CPU. */
export const runtime = createRuntime({ quickCost: 0 });

export const documentsOf = (given) => toDocuments(given, runtime.limits);

/** As `mine`, with the model and the collection beside the result. */
export const mineFully = (request, changes, extras) =>
  mineTopics(parseRequest(request, runtime.limits), startJob({ ...runtime, ...changes }), extras);

export async function problemOf(request, recipe) {
  const context = startJob(runtime);
  return poseProblem(prepareDataset(await countCorpus(request, context), request, context), request, runtime, recipe);
}

export const countOf = ({ topics }, { dataset, seeded }) =>
  countTopics(topics, dataset.size, seeded.length, runtime.limits);

/** A request's topics as numbers, by any backend. */
export async function fitOn(backend, request) {
  const problem = await problemOf(request);
  const state = await runMethod(problem, { ...request, ...countOf(request, problem) }, backend, new Phases(runtime));
  return { ...rankTopics(state), report: state.solver, passes: state.passes };
}
