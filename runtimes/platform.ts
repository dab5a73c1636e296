import type { ExcuseRejections } from "../core/rejections.ts";
import type { Helper, Listener } from "../core/spares.ts";

/** What differs from one JavaScript runtime to another. */
export interface Platform {
  cores(): number;
  /** Starts `script` as a Worker that shares memory with this thread. It may throw, or give nothing. */
  startHelper(script: URL, listener?: Listener): Helper | undefined;
  helpersNeedPauses: boolean;
  excuseRejections: ExcuseRejections;
  /** Inside such a Worker: hands over each message that it is posted. */
  listen(onMessage: (message: unknown) => void): void;
  /** Inside such a Worker: posts to its listener. */
  reply(message: unknown): void;
}
