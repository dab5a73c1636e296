import { KedgeError, plural } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import { readVectors } from "../../corpus/formats/npy.ts";
import { type Documents, toDocuments } from "../../corpus/text/documents.ts";
import { isReviewRow } from "../../topics/dataset/labels.ts";
import { parseRequest } from "../../topics/request/request.ts";
import { UsageError } from "../errors.ts";
import { Disk } from "./disk.ts";

/** The documents of a request that has been read, with the vectors in a file. */
export async function withVectors(request: object, path: string, limits: Limits): Promise<{ documents: Documents }> {
  if (!("documents" in request)) throw new UsageError("--vectors goes with documents, and the input is a matrix");
  const documents = toDocuments(parseRequest({ documents: request.documents }, limits).documents!, limits);
  const vectors = await readVectors(new Disk().file(path), limits);
  // A review's rows are copies of others.
  const rows = [...documents.ids.keys()].filter((row) =>
    vectors.length === documents.length || !isReviewRow(documents.metadata[row])
  );
  const { length } = vectors;
  documents.vectors = [];
  rows.forEach((row, at) => documents.vectors[row] = vectors[at]);
  if (length === rows.length) return { documents };
  const found = `${path} has ${plural(length, "vector")}, and the input has ${plural(documents.length, "document")}`;
  throw new KedgeError("invalid-vectors", `${found}; wanted one for each, in their order`);
}
