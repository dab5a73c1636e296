import type { OnProgress } from "./progress.ts";

/** What a model records of its sentence encoder. */
export interface EncoderId {
  /** A model on Hugging Face, or a folder. */
  name: string;
  /** The hub's commit, or a hash of the folder's weights. */
  revision: string;
}

/** Turns texts into vectors whose cosines say how alike their meanings are. */
export interface Encoder extends EncoderId {
  dimensions: number;
  /** A vector of length 1 for each text, one after another, or zeros for a blank text. Each depends on its text alone. */
  encode(texts: readonly string[], onProgress?: OnProgress): Promise<Float32Array>;
}

/** Without a `name`, the `language` of the texts chooses the encoder. With a `revision`, no other will do. */
export interface EncoderChoice extends Partial<EncoderId> {
  language?: string;
}

/** `startDownload` is called only if the encoder has to be fetched, and gives what to report its progress to. */
export type OpenEncoder = (choice: EncoderChoice, startDownload: () => OnProgress) => Promise<Encoder>;
