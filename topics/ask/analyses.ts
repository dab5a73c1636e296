// What can be asked of topics once they are found. Few jobs ask, so the code is loaded only for those that do.
import { follow, type OnProgress, type Pausable } from "../../core/progress.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import type { Context } from "../context.ts";
import { DOCUMENTS_PER_REPORT } from "../tag/matched_collection.ts";
import type { FitOptions } from "../request/options.ts";
import type { MineRequest } from "../request/request.ts";
import type { Analyses } from "../result.ts";
import type { Subject, Tally } from "./tally.ts";

export type Analyse = (subject: Subject, onProgress?: OnProgress) => Promise<Analyses>;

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

/** Sorts the documents into groups now, so that a wrong column is found before the fit. */
export async function planAnalyses(
  documents: Documents | undefined,
  { by, include }: Pick<FitOptions, "by" | "include">,
  { runtime, warnings }: Context,
): Promise<Analyse> {
  const columns = [by ?? []].flat();
  const starts: ((subject: Subject) => Tally)[] = [];
  if (columns.length > 0) {
    const { planGroups } = await import("./groups/answers.ts");
    starts.push(planGroups(documents!, columns, runtime.limits, warnings));
  }
  if (include?.includes("tree")) starts.push((await import("./tree.ts")).startTree);
  return (subject, onProgress) => follow(runTallies(starts.map((start) => start(subject)), subject), onProgress);
}

/** Works out each document's shares once, for all the tallies. */
function* runTallies(tallies: Tally[], { collection, listed }: Subject): Pausable<Analyses> {
  let document = -1;
  for (const { topics, topic } of tallies.length > 0 && collection ? listed ?? collection.entries() : []) {
    if (++document % DOCUMENTS_PER_REPORT === 0) yield document / collection!.length;
    if (!topics) continue;
    for (const tally of tallies) tally.add({ document, shares: topics, topic });
  }
  return Object.assign({}, ...tallies.map((tally) => tally.finish()));
}
