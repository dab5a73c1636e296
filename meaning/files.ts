import { KedgeError } from "../core/errors.ts";
import type { EncoderId } from "../core/encoder.ts";

export const WEIGHTS = "onnx/model.onnx";
const NEEDED = ["tokenizer.json", WEIGHTS];
/** All that Kedge reads of an encoder, under the names that sentence-transformers gives. */
export const FILE_NAMES = [
  "modules.json",
  "sentence_bert_config.json",
  "1_Pooling/config.json",
  "tokenizer_config.json",
  ...NEEDED,
];

export type Bytes = Uint8Array<ArrayBuffer>;

export interface EncoderFiles extends EncoderId {
  files: Map<string, Bytes>;
}

/** A folder, or what a browser has in place of one. */
export interface Store {
  /** Gives nothing where there is no such file. */
  read(path: string): Promise<Bytes | undefined>;
  /** A file appears whole or not at all. */
  write(path: string, bytes: Bytes): Promise<void>;
}

export function checkComplete(name: string, has: (file: string) => boolean): void {
  const missing = NEEDED.find((file) => !has(file));
  if (!missing) return;
  throw new KedgeError(
    "encoder-unavailable",
    `The encoder ${name} has no ${missing}; wanted a sentence-transformers model with weights in ONNX. ` +
      "Convert it, as docs/encoders.md shows, and give its folder as `encoder`",
  );
}

export async function sha256(bytes: Bytes): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** An encoder in a folder, whose revision is a hash of its files. */
export async function readFolder(name: string, folder: Store): Promise<EncoderFiles> {
  const files = new Map<string, Bytes>();
  for (const file of FILE_NAMES) {
    const bytes = await folder.read(file);
    if (bytes) files.set(file, bytes);
  }
  checkComplete(name, (file) => files.has(file));
  const hashes = await Promise.all([...files.values()].map(sha256));
  return { name, revision: await sha256(new TextEncoder().encode(hashes.join())), files };
}
