// Stand-ins for what Node 20, the oldest runtime that Kedge supports, lacks.

/** `DisposableStack`. */
export class Disposables implements Disposable {
  readonly #owned: Disposable[] = [];

  use<Owned extends Disposable>(owned: Owned): Owned {
    this.#owned.push(owned);
    return owned;
  }

  [Symbol.dispose](): void {
    for (const owned of this.#owned.splice(0).reverse()) owned[Symbol.dispose]();
  }
}

/** `Map.groupBy`. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** `ArrayBuffer.prototype.transfer`, which unlike a copy frees the old buffer at once. */
export function resized(buffer: ArrayBufferLike, bytes: number): ArrayBuffer {
  const { transfer } = buffer as { transfer?(bytes: number): ArrayBuffer };
  if (transfer) return transfer.call(buffer, bytes);
  const copy = new Uint8Array(bytes);
  copy.set(new Uint8Array(buffer, 0, Math.min(bytes, buffer.byteLength)));
  return copy.buffer;
}
