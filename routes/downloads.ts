import { LRUCache } from "lru-cache";
import { unpack } from "./jobs/packing.ts";
import type { Piece } from "./protocol.ts";
import type { ServiceLimits } from "./settings.ts";

/** The answers that clients have not yet read. They have their own allowance, so that they never keep a request out. */
export class Downloads {
  /** Reading counts as use, so the client that has gone longest without reading loses its answer first. */
  readonly #unread: LRUCache<ReadableStreamDefaultController, true>;

  constructor({ answerBytes, deadlineMs }: ServiceLimits) {
    this.#unread = new LRUCache({
      maxSize: 2 * answerBytes,
      ttl: deadlineMs,
      ttlAutopurge: true,
      dispose: (_, stream, reason) => reason === "delete" || stream.error(new Error("The answer was not read in time")),
    });
  }

  get held(): number {
    return this.#unread.calculatedSize;
  }

  /** The stream fails once the deadline has passed again, or newer answers have needed its room. */
  stream(pieces: Piece[]): ReadableStream<Uint8Array> {
    const size = Math.min(pieces.reduce((sum, { bytes }) => sum + bytes.length, 1), this.#unread.maxSize);
    const slices = unpack(pieces);
    let stream: ReadableStreamDefaultController;
    return new ReadableStream({
      start: (controller) => void this.#unread.set(stream = controller, true, { size }),
      pull: () => {
        this.#unread.get(stream);
        const { done, value } = slices.next();
        if (!done) return stream.enqueue(value);
        this.#unread.delete(stream);
        stream.close();
      },
      cancel: () => void this.#unread.delete(stream),
    });
  }
}
