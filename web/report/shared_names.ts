// In JSON each document would repeat the names of its metadata, which in a survey can be fifty times its answers.
import type { Metadata } from "../../corpus/corpus.ts";
import type { Documents } from "../../corpus/text/documents.ts";

type Listed = { metadata?: Metadata };

/** Each document's metadata is the position of its list of names, and then its values. */
export interface Packed {
  names: string[][];
  documents: { metadata?: unknown[] }[];
}

/** About how many characters the text and the other columns of some documents take. Nothing, for counts. */
export function textLengthOf(documents?: Documents): number | undefined {
  return documents?.metadata.reduce(
    (total, fields) => total + JSON.stringify(Object.values(fields ?? {})).length,
    documents.characters,
  );
}

export function packDocuments(documents: readonly Listed[]): Packed {
  const names: string[][] = [];
  const positions = new Map<string, number>();
  let position = -1;
  const pack = (metadata: Metadata): unknown[] => {
    const keys = Object.keys(metadata);
    const last = names[position];
    if (keys.length !== last?.length || keys.some((key, at) => key !== last[at])) {
      const joined = JSON.stringify(keys);
      positions.set(joined, position = positions.get(joined) ?? names.push(keys) - 1);
    }
    return [position, ...Object.values(metadata)];
  };
  return { names, documents: documents.map((one) => ({ ...one, metadata: one.metadata && pack(one.metadata) })) };
}

export function unpackDocuments<Document extends Listed>({ names, documents }: Packed): Document[] {
  return documents.map(({ metadata, ...rest }) => {
    const fields = metadata && names[metadata[0] as number].map((name, at) => [name, metadata[at + 1]]);
    return { ...rest, ...fields && { metadata: Object.fromEntries(fields) } } as Document;
  });
}
