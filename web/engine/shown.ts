// A model applied to its documents: what the viewer lists, and what it says of them.
import { follow, type Pausable } from "../../core/progress.ts";
import { planAnalyses } from "../../topics/ask/analyses.ts";
import type { Context } from "../../topics/context.ts";
import { describeInferred, settledIn } from "../../topics/describe/inferred.ts";
import { describeWords } from "../../topics/describe/topics.ts";
import { DOCUMENTS_PER_REPORT, type MatchedCollection } from "../../topics/tag/matched_collection.ts";
import { modelInBase64 } from "../../topics/model/model_file.ts";
import { type TopicModel, wordMatrixOf } from "../../topics/model/topic_model.ts";
import { DEFAULT_WORDS, type FitOptions } from "../../topics/request/options.ts";
import { checkShares } from "../../topics/resource_estimates.ts";
import type { Topic } from "../../topics/result.ts";
import { DocumentTable } from "../report/document_table.ts";
import type { ShownResult } from "../report/report.ts";
import { rowsOf } from "../report/rows.ts";

export interface Shown {
  model: TopicModel;
  /** Both are absent where there are no documents. */
  collection?: MatchedCollection;
  table?: DocumentTable;
}

export async function tabulate(
  collection: MatchedCollection,
  by: FitOptions["by"],
  { runtime, phases }: Context,
): Promise<Shown> {
  const { model, length } = collection;
  checkShares(length, model.names.length, runtime.limits);
  const table = new DocumentTable(length, model.names.length, (position) => collection.text(position));
  function* fill(): Pausable<void> {
    let done = 0;
    for (const row of rowsOf(collection, collection.entries(), { by, hasText: true })) {
      table.add({ ...row, text: undefined });
      if (done++ % DOCUMENTS_PER_REPORT === 0) yield done / length;
    }
  }
  await follow(fill(), phases.start("documents"));
  return { model, collection, table };
}

/** Topics to read, from a model alone. Their shares are the model's, so an edit moves none. */
export async function describeModel({ model, collection, table }: Shown, context: Context): Promise<Topic[]> {
  const topics = collection
    ? await describeInferred(collection, context, table)
    : describeWords(wordMatrixOf(model), settledIn(model), DEFAULT_WORDS, {
      vocabulary: model.vocabulary,
      isText: model.text !== null,
    });
  return topics.map((topic) => ({ ...topic, prevalence: model.prevalence[topic.id] }));
}

/** A result with the model, the counts, the groups and the tree of what is shown. */
export async function completeResult(
  { groupings: _groupings, effects: _effects, ...result }: ShownResult,
  { model, collection, table }: Shown,
  by: FitOptions["by"],
  context: Context,
): Promise<ShownResult> {
  const warnings = [...result.warnings];
  const analyse = await planAnalyses(collection?.documents, { by: collection && by, include: ["tree"] }, {
    ...context,
    warnings,
  });
  const analyses = await analyse({ model, collection, listed: table }, context.phases.start("groups"));
  const counts = collection && await follow(collection.countTopics());
  return {
    ...result,
    ...analyses,
    topics: result.topics.map((topic) => ({ ...topic, documents: counts?.documents[topic.id] ?? topic.documents })),
    noTopic: counts?.noTopic ?? result.noTopic,
    documents: undefined,
    model: modelInBase64(model),
    warnings: warnings.filter(({ message }, at) => warnings.findIndex((other) => other.message === message) === at),
  };
}
