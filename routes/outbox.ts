import { unpack, unpackedLength } from "./jobs/packing.ts";
import { Holding, Ledger } from "./ledger.ts";
import type { Pace } from "./pace.ts";
import type { Piece } from "./protocol.ts";
import type { ServiceLimits } from "./settings.ts";

const SLICE_BYTES = 2 ** 18;

/** The answers that clients have not yet taken. They have their own allowance, so that they never keep a request out. */
export class Outbox {
  readonly #ledger: Ledger;
  readonly #deadlineMs: number;
  readonly #pace: Pace;

  constructor({ answerBytes, deadlineMs }: ServiceLimits, pace: Pace) {
    this.#ledger = new Ledger(2 * answerBytes);
    this.#deadlineMs = deadlineMs;
    this.#pace = pace;
  }

  get held(): number {
    return this.#ledger.total;
  }

  /** An answer is held until it is taken, the deadline has passed again, or newer ones need its room. */
  handOut(pieces: Piece[]): ReadableStream<Uint8Array> {
    const [ledger, holding] = [this.#ledger, new Holding()];
    const size = pieces.reduce((total, { bytes }) => total + bytes.length, 0);
    if (!ledger.makeRoom(size)) ledger.makeRoom(size, () => true);
    ledger.set(holding, size);
    const step = this.#pace.stepFor(unpackedLength(pieces));
    let rest: Uint8Array = new Uint8Array();
    let timer: ReturnType<typeof setTimeout>;
    const release = (): void => {
      clearTimeout(timer);
      ledger.release(holding);
      [pieces.length, rest] = [0, new Uint8Array()];
    };
    return new ReadableStream({
      start: (stream) => {
        holding.drop = () => {
          release();
          stream.error(new Error("The answer was not read in time"));
        };
        timer = setTimeout(holding.drop, this.#deadlineMs);
      },
      pull: async (stream) => {
        // Small requests get their turn between two pieces.
        if (rest.length === 0 && pieces[0].isPacked) await new Promise((resolve) => setTimeout(resolve));
        if (holding.bytes === 0) return;
        if (rest.length === 0) rest = unpack(pieces[0]);
        // A copy, since a view that waits in a socket would keep all that it is a view of.
        const slice = new Uint8Array(rest.subarray(0, SLICE_BYTES));
        stream.enqueue(slice);
        holding.move(slice.length);
        rest = rest.subarray(SLICE_BYTES);
        if (rest.length === 0) ledger.set(holding, holding.bytes - pieces.shift()!.bytes.length);
        if (holding.bytes > 0) return await step(slice.length);
        release();
        stream.close();
      },
      cancel: release,
    });
  }
}
