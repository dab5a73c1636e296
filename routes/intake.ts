import { megabytes } from "../core/errors.ts";
import { joinBytes } from "../corpus/bytes/pieces.ts";
import type { Lanes } from "./lanes.ts";
import { Holding, Ledger } from "./ledger.ts";
import type { Pace, Step } from "./pace.ts";
import { Problem } from "./problem.ts";
import type { Job } from "./protocol.ts";
import type { ServiceLimits } from "./settings.ts";

/** For the bodies of small jobs, in all. */
const SMALL_BODIES_BYTES = 2 ** 23;

/** By a refusal's code: how long the rest of its body may pause, how long it may take in all, and if it is paced. */
const DISCARDING: Record<string, { pauseMs: number; longestMs: number; isPaced?: boolean }> = {
  // A client that is to try again needs its `Retry-After`, and comes when the service is slowest to read.
  busy: { pauseMs: 3000, longestMs: 5000, isPaced: true },
  // These may have no end, or have had their time.
  "too-large": { pauseMs: 250, longestMs: 250 },
  "slow-body": { pauseMs: 250, longestMs: 250 },
  other: { pauseMs: 250, longestMs: 3000 },
};

/** A body that has arrived. Disposing of it gives its bytes back to the intake. */
export interface HeldBody extends Disposable {
  bytes: Uint8Array<ArrayBuffer>;
}

/**
 * Receives bodies, within a limit on each and one on all. Hono's `bodyLimit` knows only the first, and cannot be
 * stopped. Bytes count as they arrive, and small bodies have an allowance of their own.
 */
export class Intake {
  readonly #limits: ServiceLimits;
  readonly #pace: Pace;
  readonly #small = new Ledger(SMALL_BODIES_BYTES);
  readonly #large: Ledger;
  /** A client that must send its model again is waiting to tag, so large jobs must not keep it out. */
  readonly #models: Ledger;

  constructor(limits: ServiceLimits, pace: Pace) {
    this.#limits = limits;
    this.#pace = pace;
    this.#large = new Ledger(limits.heldBytes);
    this.#models = new Ledger(limits.bodyBytes);
  }

  get held(): number {
    return this.#small.total + this.#large.total + this.#models.total;
  }

  /** Refuses before reading where the pool for a body of its size has no room. It stops a slow client through `stop`. */
  async receive(
    request: Request,
    stop: AbortController,
    route: Job["route"],
    lanes: Lanes,
  ): Promise<HeldBody> {
    const { bodyBytes, smallBodyBytes } = this.#limits;
    const advice = "send fewer documents, use the command line, or raise KEDGE_MEMORY_MB";
    const tooLarge = (): Problem =>
      new Problem("too-large", `The body holds more than the limit of ${megabytes(bodyBytes)}; ${advice}`);
    const declared = Number(request.headers.get("Content-Length"));
    if (declared > bodyBytes) throw tooLarge();

    const pieces: Uint8Array[] = [];
    const holding = new Holding();
    holding.drop = () =>
      stop.abort(new Problem("slow-body", "The body came too slowly while others waited; try again"));
    let [size, ledger] = [0, this.#small];
    const release = (): void => ledger.release(holding);
    try {
      lanes.poolFor(route, declared).checkRoom();
      for await (const piece of this.#piecesOf(request, stop.signal, this.#stepFor(request))) {
        if ((size += piece.length) > bodyBytes) throw tooLarge();
        holding.move(piece.length);
        if (ledger === this.#small && Math.max(size, declared) > smallBodyBytes) {
          release();
          ledger = route === "models" ? this.#models : this.#large;
        }
        if (!ledger.makeRoom(size - holding.bytes, (other) => other !== holding && other.isSlow)) {
          // At once, or the uploads beside it would be refused for the same bytes.
          release();
          throw lanes.poolFor(route, size).busy(
            `The service holds its limit of ${megabytes(ledger.limit)} of requests`,
          );
        }
        // Deno 2.5 gives each piece, however small, as a view of 64 KiB.
        pieces.push(piece.length < piece.buffer.byteLength ? new Uint8Array(piece) : piece);
        ledger.set(holding, size);
      }
    } catch (error) {
      release();
      throw error;
    }
    holding.drop = undefined;
    if (ledger === this.#small) this.#pace.noteSmallRequest();
    return { bytes: joinBytes(pieces.splice(0)), [Symbol.dispose]: release };
  }

  /**
   * Reads and drops what is left of a refused body, for a moment. Closing a connection with bytes unread resets it, and a
   * client that is still sending would get that in place of the answer.
   */
  async discard(request: Request, { code }: Problem): Promise<void> {
    const { pauseMs, longestMs, isPaced } = DISCARDING[code] ?? DISCARDING.other;
    const patience = new AbortController();
    const until = performance.now() + longestMs;
    const wait = (): ReturnType<typeof setTimeout> =>
      setTimeout(() => patience.abort(), Math.min(pauseMs, until - performance.now()));
    let timer = wait();
    const step = isPaced ? this.#stepFor(request) : undefined;
    try {
      for await (const _ of this.#piecesOf(request, patience.signal, step)) {
        if (performance.now() > until) break;
        clearTimeout(timer);
        timer = wait();
      }
    } catch {
      // It broke off or is too slow, and the answer goes out either way.
    } finally {
      clearTimeout(timer);
    }
  }

  #stepFor({ headers }: Request): Step {
    return this.#pace.stepFor(Number(headers.get("Content-Length")) || this.#limits.bodyBytes);
  }

  async *#piecesOf({ body }: Request, signal: AbortSignal, step?: Step): AsyncGenerator<Uint8Array> {
    if (!body) return;
    const reader = body.getReader();
    // That fails the read that is waiting.
    const stop = (): void => reader.releaseLock();
    signal.addEventListener("abort", stop);
    try {
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        yield read.value;
        await step?.(read.value.length);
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
