import { plural } from "../core/errors.ts";
import { toDocuments } from "../corpus/text/documents.ts";
import { planAnalyses, withMetadata } from "./ask/analyses.ts";
import type { Context } from "./context.ts";
import { type Corpus, countCorpus } from "./dataset/corpus.ts";
import { prepareDataset } from "./dataset/dataset.ts";
import { describeFit } from "./describe/describe.ts";
import { type Extras, type Finished, finishResult } from "./finish.ts";
import { fitChosenTopics, type FitProblem, fitTopics, poseProblem } from "./learn/fit.ts";
import type { Recipe } from "./recipe.ts";
import { DEFAULT_TOPICS, type FitOptions } from "./request/options.ts";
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
  const joined = await withMetadata({ ...given, documents }, context);
  const teacher = given.labels === undefined ? undefined : await import("./teach/labelled.ts");
  const labelled = teacher?.planLabels(joined.documents!, joined, runtime);
  const request = { ...joined, ...labelled && { documents: labelled.documents, topics: labelled.topics } };
  // Files can overlap.
  const own = joined.documents?.unjoined;
  const { unread = own && { documents: own }, known = 0 } = own && !labelled && own.fileStarts.length > 1
    ? unreadRows({ documents: own }, runtime)
    : {};
  const ofWords = await countCorpus(known > 0 ? { ...request, ...unread } : request, context);
  const analyse = await planAnalyses(request.documents, request, context);
  const { corpus, seeds } = await addMeaning(ofWords, request, context);
  const placeOfWarnings = warnings.length;
  const poseFor = (topics: FitOptions["topics"], counted = corpus): FitProblem => {
    const dataset = prepareDataset(counted, { ...request, topics }, context, extras.source?.textColumn);
    return poseProblem(dataset, { seeds: counted === corpus ? seeds : [] }, runtime, recipe);
  };
  // Neighbouring landmarks go together at every scale, so only the words can tell where the topics end.
  const fitted = request.topics === "auto"
    ? await fitChosenTopics(poseFor("auto", ofWords), poseFor, request, context, corpus === ofWords)
    : await fitTopics(poseFor(request.topics), labelled?.fitted ?? request.topics, request, context);
  // Only now is it known which trimming they are to be about.
  warnings.splice(placeOfWarnings, 0, ...fitted.problem.warnings);
  const described = describeFit(fitted, request, context, unread);
  const draft = labelled ? await teacher!.teachLabels(described, labelled.labels, request, context) : described;
  if (known > 0) {
    const message = `Found ${plural(known, "row")} in more than one file; each was learned once, and all are tagged`;
    warnings.push({ code: "repeated-documents", message });
  }
  return await finishResult({ ...draft, skipsRows: known > 0 }, request, context, { ...extras, analyse });
}

/** The corpus and the seeds with landmarks among their words, if the topics are to follow meaning. */
async function addMeaning(
  corpus: Corpus,
  request: MineRequest,
  context: Context,
): Promise<{ corpus: Corpus; seeds: FitOptions["seeds"] }> {
  const hasVectors = "collection" in corpus && Boolean(corpus.collection.documents?.vectors.length);
  const { seeds, topics, method, meaning = request.encoder !== undefined || (hasVectors && method !== "classic") } =
    request;
  const isDescribed = seeds?.some(({ description }) => description);
  if (!meaning && !isDescribed) return { corpus, seeds };
  const { withDescriptions, withMeaning } = await import("./dataset/meaning.ts");
  if (!meaning || !("collection" in corpus)) {
    return { corpus, seeds: await withDescriptions(seeds!, undefined, undefined, context) };
  }
  const wanted = { topics: typeof topics === "number" ? topics : DEFAULT_TOPICS };
  const read = await withMeaning(
    corpus.collection,
    corpus.text?.settings ?? null,
    request,
    wanted,
    context,
  );
  return {
    corpus: { ...corpus, ...read },
    seeds: isDescribed ? await withDescriptions(seeds!, read.meaning, read.collection.encoder, context) : seeds,
  };
}
