// What can be asked of topics once they are found. Few jobs ask, so the code is loaded only for those that do.
import { follow, type OnProgress } from "../../core/progress.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import type { Context } from "../context.ts";
import type { FitOptions } from "../request/options.ts";
import type { MineRequest } from "../request/request.ts";
import type { Analyses } from "../result.ts";
import type { Applied } from "../tag/tag.ts";

export type Analyse = (applied: Applied, onProgress?: OnProgress) => Promise<Analyses>;

/** The request with its `metadata` joined to its documents. */
export async function withMetadata<Request extends Pick<MineRequest, "documents" | "metadata">>(
  request: Request,
  { runtime, warnings }: Context,
): Promise<Request> {
  if (!request.metadata) return request;
  const { joinMetadata } = await import("./metadata_join.ts");
  const documents = joinMetadata(request.documents!, request.metadata, runtime.limits, warnings);
  return { ...request, documents, metadata: undefined };
}

/** Sorts the documents into groups now, so that a wrong column is found before the fit. Nothing, if nothing is asked. */
export async function planAnalyses(
  documents: Documents | undefined,
  { by, include }: Pick<FitOptions, "by" | "include">,
  { runtime, warnings }: Pick<Context, "runtime" | "warnings">,
): Promise<Analyse | undefined> {
  const columns = [by ?? []].flat();
  const answerGroups = columns.length > 0 &&
    (await import("./groups/answers.ts")).planGroups(documents!, columns, runtime.limits, warnings);
  const findTree = include?.includes("tree") && (await import("./tree.ts")).findTree;
  if (!answerGroups && !findTree) return undefined;
  return async (applied, onProgress) => ({
    ...answerGroups && await follow(answerGroups(applied), onProgress),
    ...findTree && await follow(findTree(applied), onProgress),
  });
}
