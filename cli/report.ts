import { checkLimit, LIMITS } from "../corpus/limits.ts";
import { listDocuments } from "../topics/infer.ts";
import type { Fit } from "../topics/mine.ts";
import { saveModel, toBase64 } from "../topics/model_file.ts";
import { reportHtml } from "../web/html.ts";

/** With more shares than this, a report has only the typical documents, so that a browser still opens it quickly. */
const MAX_SHARES = 2e6;

export function formatReport({ result, model, collection }: Fit, title: string): Iterable<string> {
  const file = saveModel(model);
  checkLimit(file.length, LIMITS.wholeFileLength / 2, "bytes in the model for the report", "; lower --max-vocab");
  const isListed = collection && collection.length * result.topics.length <= MAX_SHARES;
  const { topics, diagnostics, warnings } = result;
  const documents = isListed ? result.documents ?? listDocuments(collection) : undefined;
  return reportHtml({ title, result: { topics, documents, model: toBase64(file), diagnostics, warnings } });
}
