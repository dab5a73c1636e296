import { ByteCache } from "./byte_cache.ts";
import type { ModelFile, StoredModel } from "./protocol.ts";

/** The files of the models that requests can name: those of the host's folder, and a cache of those that were sent. */
export class ModelStore {
  readonly #sent: ByteCache<Uint8Array>;
  readonly #lasting: ReadonlyMap<string, Uint8Array>;

  constructor(cacheBytes: number, lasting: ReadonlyMap<string, Uint8Array> = new Map()) {
    this.#sent = new ByteCache(cacheBytes);
    this.#lasting = lasting;
  }

  get cachedBytes(): number {
    return this.#sent.bytes;
  }

  get(id: string): ModelFile | undefined {
    const bytes = this.#lasting.get(id) ?? this.#sent.get(id);
    return bytes && { bytes, isLasting: this.#lasting.has(id) };
  }

  add({ id, bytes }: StoredModel): void {
    this.#sent.set(id, bytes, bytes.length);
  }
}
