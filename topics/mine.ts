import { plural } from "../core/errors.ts";
import { toDocuments } from "../corpus/text/documents.ts";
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
import { unreadRows } from "./unread_rows.ts";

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
  const documents = given.documents && toDocuments(given.documents, runtime.limits);
  const request = await withMetadata({ ...given, documents }, context);
  // Files can overlap.
  const { unread = documents && { documents }, known = 0 } = documents && documents.fileStarts.length > 1
    ? unreadRows({ documents }, runtime)
    : {};
  const corpus = await countCorpus(known > 0 ? { ...request, ...unread } : request, context);
  const seeds = request.seeds?.some(({ description }) => description)
    ? await (await import("./dataset/meaning.ts")).withDescriptions(
      request.seeds,
      "collection" in corpus ? corpus : {},
      context,
    )
    : request.seeds;
  const placeOfWarnings = warnings.length;
  const poseFor = (topics: FitOptions["topics"]): FitProblem => {
    const dataset = prepareDataset(corpus, { ...request, topics }, context, extras.source?.textColumn);
    return poseProblem(dataset, { seeds }, runtime, recipe);
  };
  const problem = poseFor(request.topics);
  const analyse = await planAnalyses(request.documents, request, context);
  const fitted = request.topics === "auto"
    ? await fitChosenTopics(problem, poseFor, request, context)
    : await fitTopics(problem, request.topics, request, context);
  // Only now is it known which trimming they are to be about.
  warnings.splice(placeOfWarnings, 0, ...fitted.problem.warnings);
  const draft = describeFit(fitted, request, context, unread);
  if (known > 0) {
    const message = `Found ${plural(known, "row")} in more than one file; each was learned once, and all are tagged`;
    warnings.push({ code: "repeated-documents", message });
  }
  return await finishResult({ ...draft, skipsRows: known > 0 }, request, context, { ...extras, analyse });
}
