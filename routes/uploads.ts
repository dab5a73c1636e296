import { megabytes } from "../core/errors.ts";
import { resized } from "../core/portable.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { collectGarbage } from "./garbage.ts";
import { Problem } from "./problem.ts";
import type { Job } from "./protocol.ts";
import type { ServiceLimits } from "./settings.ts";

/** An upload is slow once it has fallen this far behind this rate. */
const SLOW = { behindMs: 2000, bytesPerMs: 250 };
/** Kept beyond `heldBytes` for small bodies. */
const SMALL_BODIES_BYTES = 2 ** 23;
const DISCARD_MS = 3000;
/**
 * V8 would leave some 40 MB of used pieces lying, so they are collected after this much of one body. The
 * lowest default limit on a body is more.
 */
const COLLECTION_BYTES = 3 * 2 ** 20;

interface Upload {
  size: number;
  slowAt: number;
  stop: AbortController;
}

/** Receives bodies, within a limit on each and one on all. Hono's `bodyLimit` knows only the first. */
export class Uploads {
  /** The bytes of the bodies that are arriving, waiting or being worked on. */
  held = 0;
  readonly #limits: ServiceLimits;
  readonly #dispatcher: Dispatcher;
  readonly #arriving = new Set<Upload>();

  constructor(limits: ServiceLimits, dispatcher: Dispatcher) {
    this.#dispatcher = dispatcher;
    this.#limits = limits;
  }

  /** The body counts as held until `stop` is aborted, which the caller does when the job is over. */
  async receive(request: Request, stop: AbortController, route: Job["route"]): Promise<Uint8Array<ArrayBuffer>> {
    const { bodyBytes, smallBodyBytes, heldBytes } = this.#limits;
    const declared = Number(request.headers.get("Content-Length")) || 0;
    const upload = { size: 0, slowAt: performance.now() + SLOW.behindMs, stop };
    const makeRoom = (size: number): void => {
      if (size > bodyBytes) {
        const advice = "send fewer documents, use the command line, or raise KEDGE_MEMORY_MB";
        throw new Problem("too-large", `The body holds more than the limit of ${megabytes(bodyBytes)}; ${advice}`);
      }
      // Large bodies leave room for a model, and models for small bodies.
      const reserve = size <= smallBodyBytes ? bodyBytes + SMALL_BODIES_BYTES : route === "models" ? bodyBytes : 0;
      const hasRoom = (): boolean => this.held - upload.size + size <= heldBytes + reserve;
      for (const other of hasRoom() ? [] : this.#arriving) {
        if (other === upload || other.slowAt > performance.now() || hasRoom()) continue;
        other.stop.abort(new Problem("slow-body", "The body came too slowly while others waited; try again"));
      }
      if (!hasRoom()) throw this.#dispatcher.poolFor(route, size).busy("The service holds as many requests as it can");
    };
    stop.signal.addEventListener("abort", () => this.held -= upload.size, { once: true });
    this.#arriving.add(upload);
    let buffer = new ArrayBuffer(0);
    try {
      makeRoom(declared);
      this.#dispatcher.poolFor(route, declared).checkRoom();
      for await (const piece of piecesOf(request, stop.signal)) {
        stop.signal.throwIfAborted();
        const size = upload.size + piece.length;
        makeRoom(Math.max(size, declared));
        if (size > buffer.byteLength) {
          buffer = resized(buffer, Math.max(size, Math.min(2 * size, declared || bodyBytes)));
        }
        new Uint8Array(buffer).set(piece, upload.size);
        this.held += piece.length;
        upload.size = size;
        const now = performance.now();
        upload.slowAt = Math.min(upload.slowAt + piece.length / SLOW.bytesPerMs, now + SLOW.behindMs);
      }
      return new Uint8Array(resized(buffer, upload.size));
    } catch (error) {
      // Its room is given to another upload at once, so its memory must not wait for the collector.
      resized(buffer, 0);
      throw error;
    } finally {
      this.#arriving.delete(upload);
    }
  }
}

/**
 * Reads and drops what is left of a refused body, for a moment. Closing a connection with bytes unread resets it, and a
 * client that is still sending would get that in place of the answer.
 */
export async function discard(request: Request, { code }: Problem): Promise<void> {
  // These may have no end, or have had their time.
  const ms = code === "too-large" || code === "slow-body" ? DISCARD_MS / 10 : DISCARD_MS;
  const until = performance.now() + ms;
  try {
    for await (const _ of piecesOf(request, AbortSignal.timeout(ms))) if (performance.now() > until) break;
  } catch {
    // It broke off or is too slow, and the answer goes out either way.
  }
}

async function* piecesOf({ body }: Request, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  if (!body) return;
  const reader = body.getReader();
  // That fails the read that is waiting. Cancelling would close the connection before the answer.
  const stop = (): void => reader.releaseLock();
  signal.addEventListener("abort", stop);
  try {
    for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
      yield read.value;
      if ((size += read.value.length) < COLLECTION_BYTES) continue;
      size = 0;
      collectGarbage();
    }
  } catch {
    const isLate = signal.reason?.code === "deadline-passed";
    if (isLate) throw new Problem("slow-body", "The body did not arrive before the deadline");
    throw signal.reason ?? new Problem("client-left", "The body broke off");
  } finally {
    stop();
  }
}
