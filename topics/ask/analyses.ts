// What can be asked of topics once they are found. Few jobs ask, so the code is loaded only for those that do.
import { follow, type OnProgress } from "../../core/progress.ts";
import { type Documents, toDocuments } from "../../corpus/text/documents.ts";
import type { Context } from "../context.ts";
import type { FitOptions } from "../request/options.ts";
import type { MineRequest } from "../request/request.ts";
import type { Analyses } from "../result.ts";
import type { Applied } from "../tag/tag.ts";

export type Analyse = (applied: Applied, onProgress?: OnProgress) => Promise<Analyses>;

/** The request with its `metadata` joined to its documents, and then only those that meet its `where`. */
export async function withMetadata<Request extends Pick<MineRequest, "documents" | "metadata" | "where">>(
  request: Request,
  { runtime: { limits, scratch }, warnings }: Context,
): Promise<Request> {
  const conditions = [request.where ?? []].flat();
  if (!request.metadata && conditions.length === 0) return request;
  let documents = toDocuments(request.documents!, limits);
  if (request.metadata) {
    documents = (await import("./metadata_join.ts")).joinMetadata(documents, request.metadata, limits, warnings);
  }
  if (conditions.length > 0) {
    const { rowsWhere } = await import("../../corpus/metadata/conditions.ts");
    documents = documents.select(rowsWhere(documents, conditions, warnings), scratch);
  }
  return { ...request, documents, metadata: undefined };
}

/** Sorts the documents into groups now, so that a wrong column is found before the fit. Nothing, if nothing is asked. */
export async function planAnalyses(
  documents: Documents | undefined,
  { by, unit, include }: Pick<FitOptions, "by" | "unit" | "include">,
  { runtime, warnings }: Pick<Context, "runtime" | "warnings">,
): Promise<Analyse | undefined> {
  const columns = [by ?? []].flat();
  const answerGroups = columns.length > 0 &&
    (await import("./groups/answers.ts")).planGroups(documents!, columns, unit, runtime.limits, warnings);
  const findTree = include?.includes("tree") && (await import("./tree.ts")).findTree;
  if (!answerGroups && !findTree) return undefined;
  return async (applied, onProgress) => ({
    ...answerGroups && await answerGroups(applied, onProgress),
    ...findTree && await follow(findTree(applied), onProgress),
  });
}
