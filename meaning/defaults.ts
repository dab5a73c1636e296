import type { EncoderChoice, EncoderId } from "../core/encoder.ts";

export interface KnownEncoder extends EncoderId {
  /** The size of the download. */
  bytes: number;
  /** The makers' own repository, where this one holds its weights as ONNX. */
  original?: string;
  /** The length that the makers give, where this repository leaves it out. */
  tokens?: number;
}

const ENGLISH: KnownEncoder = {
  name: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  bytes: 91e6,
  original: "sentence-transformers/all-MiniLM-L6-v2",
  tokens: 256,
};

const MULTILINGUAL: KnownEncoder = {
  name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
  revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
  bytes: 480e6,
};

export const DEFAULT_ENCODERS = { english: ENGLISH, multilingual: MULTILINGUAL };

/** Fills in the name that the language implies, and a default encoder's pinned revision. */
export function withDefaults({ name, revision, language = "en" }: EncoderChoice): Partial<KnownEncoder> & {
  name: string;
} {
  name ??= (language === "en" ? ENGLISH : MULTILINGUAL).name;
  const known = [ENGLISH, MULTILINGUAL].find((known) => name === known.name || name === known.original);
  return { name, ...known, ...revision && { revision } };
}
