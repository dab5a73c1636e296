import { joinBytes } from "../corpus/bytes/pieces.ts";
import { GarbageCollector } from "./garbage.ts";
import type { WorkerPool } from "./pool.ts";
import { Problem } from "./problem.ts";
import type { ServiceLimits } from "./settings.ts";

const PIECE_BYTES = 2 ** 18;

/** A body that has arrived. Disposing of it gives its bytes back to the intake. */
export interface HeldBody extends Disposable {
  bytes: Uint8Array<ArrayBuffer>;
}

/**
 * Receives bodies, within a limit on each and one on all. Hono's `bodyLimit` knows only the first, and cannot be
 * stopped. Bytes count as they arrive, so a client that sends slowly holds up nobody.
 */
export class Intake {
  held = 0;
  readonly #limits: ServiceLimits;
  readonly #garbage = new GarbageCollector();

  constructor(limits: ServiceLimits) {
    this.#limits = limits;
  }

  /** Refuses before reading where `pool` has no room for the job. */
  async receive(request: Request, signal: AbortSignal, pool: WorkerPool): Promise<HeldBody> {
    const { bodyBytes, heldBytes } = this.#limits;
    const tooLarge = (): Problem =>
      new Problem("too-large", `The body holds more than the limit of ${bodyBytes} bytes`);
    if (Number(request.headers.get("Content-Length")) > bodyBytes) throw tooLarge();

    const pieces: Uint8Array[] = [];
    let size = 0;
    let kept = 0;
    const release = (): void => {
      this.held -= kept;
      kept = pieces.length = 0;
    };
    try {
      pool.checkRoom();
      for await (const piece of this.#piecesOf(request, signal)) {
        if ((size += piece.length) > bodyBytes) throw tooLarge();
        if (this.held + piece.length > heldBytes) {
          throw pool.busy(`The service holds its limit of ${heldBytes} bytes of requests and answers`);
        }
        pieces.push(piece);
        kept += piece.length;
        this.held += piece.length;
      }
    } catch (error) {
      release();
      throw error;
    }
    return { bytes: joinBytes(pieces.splice(0)), [Symbol.dispose]: release };
  }

  /** An answer counts as held until it has been taken, or the deadline has passed again: a client may never read. */
  handOut(answer: Uint8Array): ReadableStream<Uint8Array> {
    const { length } = answer;
    let rest: Uint8Array | undefined = answer;
    let timer: ReturnType<typeof setTimeout>;
    const release = (): void => {
      clearTimeout(timer);
      if (rest) this.held -= length;
      rest = undefined;
    };
    this.held += length;
    return new ReadableStream({
      start: (stream) => {
        timer = setTimeout(() => {
          release();
          stream.error(new Error("The answer was not read before the deadline"));
        }, this.#limits.deadlineMs);
      },
      pull(stream) {
        // A copy, since a view that waits in a socket would keep the whole answer.
        stream.enqueue(rest!.slice(0, PIECE_BYTES));
        rest = rest!.subarray(PIECE_BYTES);
        if (rest.length > 0) return;
        release();
        stream.close();
      },
      cancel: release,
    });
  }

  /**
   * Reads and drops what is left of a refused body, for a moment. Closing a connection with bytes unread resets it, and a
   * client that is still sending would get that in place of the answer.
   */
  async discard(request: Request, withinMs: number): Promise<void> {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), withinMs);
    const until = performance.now() + withinMs;
    try {
      for await (const _ of this.#piecesOf(request, patience.signal)) if (performance.now() > until) break;
    } catch {
      // It broke off or is too slow, and the answer goes out either way.
    } finally {
      clearTimeout(timer);
    }
  }

  async *#piecesOf({ body }: Request, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    if (!body) return;
    const reader = body.getReader();
    // That fails the read that is waiting.
    const stop = (): void => reader.releaseLock();
    signal.addEventListener("abort", stop);
    try {
      for (let step = await reader.read(); !step.done; step = await reader.read()) {
        yield step.value;
        this.#garbage.dropPiece(step.value.length);
      }
    } catch {
      const isLate = signal.reason?.code === "deadline-passed";
      if (isLate) throw new Problem("slow-body", "The body did not arrive before the deadline");
      throw signal.reason ?? new Problem("client-left", "The body broke off");
    } finally {
      signal.removeEventListener("abort", stop);
      stop();
    }
  }
}
