/** A client is slow if, after this long, it has paused as long or has moved less than this on average. */
const SLOW = { afterMs: 2000, bytesPerMs: 250 };

/** The bytes of one body or one answer. */
export class Holding {
  bytes = 0;
  /** Ends it, and so gives its bytes back. Absent once it no longer waits for its client. */
  drop?: () => void;
  readonly #since = performance.now();
  #movedAt = this.#since;
  #moved = 0;

  /** Notes what the client has sent or taken. */
  move(bytes: number): void {
    this.#moved += bytes;
    this.#movedAt = performance.now();
  }

  get isSlow(): boolean {
    const now = performance.now();
    const age = now - this.#since;
    return age > SLOW.afterMs && (now - this.#movedAt > SLOW.afterMs || this.#moved < SLOW.bytesPerMs * age);
  }
}

/** Counts the bytes that are held for clients. When they run short, slow clients lose theirs. */
export class Ledger {
  total = 0;
  readonly limit: number;
  /** The oldest first. */
  readonly #holdings = new Set<Holding>();

  constructor(limit: number) {
    this.limit = limit;
  }

  /** Whether there is room for this much more, after dropping as few as it takes of the slow clients. */
  makeRoom(bytes: number, mayGo: (holding: Holding) => boolean = ({ isSlow }) => isSlow): boolean {
    for (const holding of this.#holdings) {
      if (this.total + bytes <= this.limit) break;
      if (!holding.drop || !mayGo(holding)) continue;
      this.release(holding);
      holding.drop();
    }
    return this.total + bytes <= this.limit;
  }

  set(holding: Holding, bytes: number): void {
    this.total += bytes - holding.bytes;
    holding.bytes = bytes;
    this.#holdings.add(holding);
  }

  release(holding: Holding): void {
    if (!this.#holdings.delete(holding)) return;
    this.total -= holding.bytes;
    holding.bytes = 0;
  }
}
