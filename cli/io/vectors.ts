import { KedgeError, plural } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import { readVectors } from "../../corpus/formats/npy.ts";
import { type Documents, toDocuments } from "../../corpus/text/documents.ts";
import { parseRequest } from "../../topics/request/request.ts";
import { UsageError } from "../errors.ts";
import { Disk } from "./disk.ts";

/** The documents of a request that has been read, with the vectors in a file. */
export async function withVectors(request: object, path: string, limits: Limits): Promise<{ documents: Documents }> {
  if (!("documents" in request)) throw new UsageError("--vectors goes with documents, and the input is a matrix");
  const documents = toDocuments(parseRequest({ documents: request.documents }, limits).documents!, limits);
  const { length } = documents.vectors = await readVectors(new Disk().file(path), limits);
  if (length === documents.length) return { documents };
  const found = `${path} has ${plural(length, "vector")}, and the input has ${plural(documents.length, "document")}`;
  throw new KedgeError("invalid-vectors", `${found}; wanted one for each, in their order`);
}
