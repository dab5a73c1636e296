// In JSON each document would repeat the names of its metadata, which in a survey can be fifty times its answers.
import type { Metadata } from "../corpus/corpus.ts";

type Listed = { metadata?: Metadata };

/** Each document's metadata is the position of its list of names, and then its values. */
export interface Packed {
  names: string[][];
  documents: { metadata?: unknown[] }[];
}

/** With more characters than this in its documents, a report could not be held as one string. */
const MAX_LENGTH = 2 ** 28;

export function fitsInReport(metadata: readonly (Metadata | undefined)[]): boolean {
  let length = 0;
  return metadata.every((fields) => (length += JSON.stringify(Object.values(fields ?? {})).length) < MAX_LENGTH);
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
