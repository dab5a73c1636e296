import { toDocuments } from "../corpus/text/documents.ts";
import { planAnalyses, withMetadata } from "./ask/analyses.ts";
import type { Context } from "./context.ts";
import { readLabels } from "./dataset/labels.ts";
import { type Extras, type Finished, tagAndAsk } from "./finish.ts";
import { openModel } from "./model/model_file.ts";
import { provenanceOf } from "./request/provenance.ts";
import type { InferRequest } from "./request/request.ts";
import { checkMemory, checkWork, inferenceWork, sharesBytes } from "./resource_estimates.ts";
import type { InferResult } from "./result.ts";
import { PreparedModel } from "./tag/prepared_model.ts";

const ADVICE = "; send the documents in batches";

export interface InferExtras extends Pick<Extras, "keepsRows"> {
  /** The request's model, where it is open already. */
  prepared?: PreparedModel;
  /** False leaves the result's `documents` empty, for a caller that writes the rows of the tags. */
  isListed?: boolean;
}

/** Gives the documents of a checked request their shares of its model's topics. */
export async function inferTopics(
  request: InferRequest,
  context: Context,
  { prepared, keepsRows, isListed = true }: InferExtras = {},
): Promise<Required<Finished<InferResult>>> {
  const { runtime: { limits }, warnings } = context;
  const { model } = prepared ??= new PreparedModel(openModel(request.model, limits));
  const joined = await withMetadata(request, context);
  const checked = request.labels === undefined
    ? undefined
    : readLabels(toDocuments(joined.documents!, limits), request.labels, context.runtime);
  const collection = await prepared.read({ ...joined, ...checked && { documents: checked.documents } }, context);
  const analyse = await planAnalyses(collection.documents, request, context);
  const topics = model.names.map((name, id) => ({ id, name }));
  const bytes = sharesBytes(collection.length, topics.length);
  checkMemory(bytes, limits, ADVICE);
  checkWork(inferenceWork(collection.nonZeros, topics.length), limits, ADVICE);
  const { tags, answers } = await tagAndAsk(topics, prepared, collection, {
    analyse,
    keepsRows: keepsRows || !!checked,
    isListed,
  }, context);
  const { estimates, ...measured } = checked
    ? (await import("./ask/estimates.ts")).measureTags(prepared, collection, tags!, checked.labels, warnings)
    : {};
  if (estimates) answers.topics = answers.topics.map((topic, id) => ({ ...topic, estimate: estimates[id] }));
  const result = {
    ...answers,
    ...measured,
    documents: answers.documents ?? [],
    noTopic: tags!.noTopic,
    diagnostics: provenanceOf(request),
    warnings,
  };
  return { result, model, collection, tags: tags! };
}
