// Reads an input of any length in constant memory.
import type { Warning } from "../../core/errors.ts";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import type { Runtime } from "../../core/runtime.ts";
import type { ReadOptions, Source } from "../../corpus/formats/parser.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import { createRuntime } from "../../runtimes/create.ts";
import type { TopicModel } from "../../topics/model/topic_model.ts";
import { withoutFitOptions } from "../../topics/request/option_text.ts";
import { type InferRequest, parseInferRequest } from "../../topics/request/request.ts";
import { type Paths, readArguments } from "./input.ts";
import { openScratchFile } from "./scratch.ts";

const BATCH_DOCUMENTS = 20_000;

/** A stream may be of any length. The limits on documents and characters hold for each batch, and so for an input that is one. */
export function batchRuntime(threads?: number): Runtime {
  const limits = { ...HIGHEST_LIMITS, inflatedBytes: Number.MAX_SAFE_INTEGER };
  return createRuntime({ scratch: openScratchFile, limits, threads });
}

/** Hands over the documents of a text file or of standard input as they come. Any other input is one batch. */
export async function readInBatches(
  { model, vocab, read, paths }: { model: TopicModel; vocab?: string; read: ReadOptions; paths: Paths },
  runtime: Runtime,
  onBatch: (request: InferRequest) => Promise<void>,
): Promise<{ source?: Source; warnings: Warning[] }> {
  let before = 0;
  async function take(documents: Documents): Promise<void> {
    const { ids } = documents;
    for (let at = 0; at < ids.length && before > 0; at++) ids[at] ??= String(before + at + 1);
    await onBatch({ model, documents });
    before += ids.length;
    documents.truncate(0);
  }
  const { request, source, warnings } = await readArguments(
    { vocab },
    read,
    paths,
    runtime,
    undefined,
    (documents, isPause) => {
      const isFull = documents.length >= BATCH_DOCUMENTS || documents.characters >= runtime.batchCharacters;
      if (documents.length > 0 && (isFull || isPause)) return take(documents);
    },
  );
  const { documents: rest } = request as { documents: Documents };
  if (before === 0) await onBatch(parseInferRequest({ ...withoutFitOptions(request), model }));
  else if (rest.length > 0) await take(rest);
  return { source, warnings };
}
