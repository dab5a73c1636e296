// From a call to a request that has been read, and not yet checked.
import { KedgeError, plural } from "../../core/errors.ts";
import type { DocumentInput, SparseInput } from "../../corpus/corpus.ts";
import type { Source } from "../../corpus/formats/parser.ts";
import { Documents, toDocuments } from "../../corpus/text/documents.ts";
import { toVector } from "../../corpus/vectors.ts";
import type { Context } from "../../topics/context.ts";
import { isReviewRow } from "../../topics/dataset/labels.ts";
import { readOptionsSchema } from "../../topics/request/options.ts";
import { type MineRequest, parseReadOptions } from "../../topics/request/request.ts";
import { readArguments } from "../io/input.ts";
import type { ProgressBar } from "../progress/bar.ts";
import { ask } from "./messages.ts";

/** The input is files, or the entries of a matrix, or else documents that are asked for in batches. */
export interface Given extends Partial<SparseInput> {
  /** As the library has them, with those for reading files among them. */
  options: Record<string, unknown>;
  paths?: string[];
  /** One after another, for each document. */
  vectors?: Float32Array | Float64Array;
  dimensions?: number;
}

export async function* batches(): AsyncGenerator<DocumentInput[]> {
  while (true) {
    const { documents } = await ask<{ documents?: DocumentInput[] }>("documents");
    if (!documents) return;
    yield documents;
  }
}

export async function readGiven(
  given: Given,
  context: Context,
  bar: ProgressBar,
): Promise<{ request: MineRequest; source?: Source }> {
  const { paths, shape, rows, cols, values } = given;
  const { runtime, warnings } = context;
  const [read, options] = [true, false].map((isRead) =>
    Object.fromEntries(
      Object.entries(given.options).filter(([name]) =>
        isRead === Boolean(paths && Object.hasOwn(readOptionsSchema.shape, name))
      ),
    )
  );
  const input = paths &&
    await readArguments({}, parseReadOptions(read), { inputs: paths, others: [] }, runtime, bar.follow("read"));
  warnings.push(...input?.warnings ?? []);
  const request: MineRequest = { ...input?.request, ...options };
  if (shape) request.counts = { shape, rows: rows!, cols: cols!, values: values! };
  else if (!paths) {
    const documents = request.documents = new Documents(runtime.limits, runtime.scratch);
    for await (const batch of batches()) for (const document of batch) documents.add(document);
  }
  if (given.vectors) request.documents = withVectors(request, given.vectors, given.dimensions!, context);
  return { request, source: input?.source };
}

function withVectors(
  request: MineRequest,
  vectors: Float32Array | Float64Array,
  width: number,
  { runtime: { limits } }: Context,
): Documents {
  if (!request.documents) {
    throw new KedgeError("invalid-option", "`vectors` goes with texts, and the input is a matrix");
  }
  const documents = toDocuments(request.documents, limits);
  // A review's rows come last, and are copies of others.
  const ids = vectors.length === width * documents.length
    ? documents.ids
    : documents.ids.slice(0, documents.metadata.findLastIndex((fields) => !isReviewRow(fields)) + 1);
  if (vectors.length !== width * ids.length) {
    const found = `\`vectors\` has ${plural(vectors.length / width, "row")}`;
    const wanted = `wanted one for each of the ${plural(ids.length, "document")}, in their order`;
    throw new KedgeError("invalid-vectors", `${found}; ${wanted}`);
  }
  documents.vectors = ids.map((_, row) =>
    toVector(vectors.subarray(row * width, (row + 1) * width), () => `the vector of document ${row + 1}`, limits)
  );
  return documents;
}
