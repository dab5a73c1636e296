import { planAnalyses, withMetadata } from "./ask/analyses.ts";
import type { Context } from "./context.ts";
import { countCorpus } from "./dataset/corpus.ts";
import { prepareDataset } from "./dataset/dataset.ts";
import { describeFit } from "./describe/describe.ts";
import { type Extras, type Finished, finishResult } from "./finish.ts";
import { fitChosenTopics, type FitProblem, fitTopics, poseProblem } from "./learn/fit.ts";
import type { Recipe } from "./recipe.ts";
import type { FitOptions } from "./request/options.ts";
import type { MineRequest } from "./request/request.ts";

/** What only Kedge's own command line, service and benchmark know about a fit. */
export interface MineExtras extends Omit<Extras, "analyse"> {
  /** Changes to the refined method, by which the benchmark weighs its steps. */
  recipe?: Partial<Recipe>;
}

/** Runs the stages of a fit on a checked request. */
export async function mineTopics(
  given: MineRequest,
  context: Context,
  { recipe, ...extras }: MineExtras = {},
): Promise<Finished> {
  const { runtime, warnings } = context;
  const request = await withMetadata(given, context);
  const corpus = await countCorpus(request, context);
  const placeOfWarnings = warnings.length;
  const poseFor = (topics: FitOptions["topics"]): FitProblem => {
    const dataset = prepareDataset(corpus, { ...request, topics }, context, extras.source?.textColumn);
    return poseProblem(dataset, request, runtime, recipe);
  };
  const problem = poseFor(request.topics);
  const analyse = await planAnalyses(problem.dataset.collection?.documents, request, context);
  const fitted = request.topics === "auto"
    ? await fitChosenTopics(problem, poseFor, request, context)
    : await fitTopics(problem, request.topics, request, context);
  // Only now is it known which trimming they are to be about.
  warnings.splice(placeOfWarnings, 0, ...fitted.problem.warnings);
  return await finishResult(describeFit(fitted, request, context), request, context, { ...extras, analyse });
}
