import type * as Os from "node:os";
import type * as WorkerThreads from "node:worker_threads";
import type { Platform } from "./platform.ts";

type Listener = (reason: unknown) => void;

interface Process {
  on(event: "unhandledRejection", listener: Listener): void;
  off(event: "unhandledRejection", listener: Listener): void;
  listeners(event: "unhandledRejection"): Listener[];
  getBuiltinModule?(name: "node:os"): typeof Os;
  getBuiltinModule?(name: "node:worker_threads"): typeof WorkerThreads;
}

/** Node and Bun. Their modules are asked for and not imported, so that the same bundle loads in a browser. */
export function nodePlatform(): Platform | undefined {
  if ("Deno" in globalThis) return undefined;
  const { process } = globalThis as unknown as { process?: Process };
  const threads = process?.getBuiltinModule?.("node:worker_threads");
  return threads && {
    cores: () => process!.getBuiltinModule!("node:os").availableParallelism(),
    startHelper(script, listener) {
      // The program's own flags, such as --input-type, can keep a Worker from starting.
      const worker = new threads.Worker(script, { execArgv: [] });
      // Unhandled, a Worker's failure to start would end the process.
      worker.on("error", () => listener?.onFailure());
      if (listener) worker.on("message", listener.onMessage);
      else worker.unref();
      return { post: (message) => worker.postMessage(message), stop: () => void worker.terminate() };
    },
    helpersNeedPauses: false,
    excuseRejections(isHarmless) {
      // Any listener keeps Node from ending the program, so this one does that unless the program has its own.
      const listener = function excuse(reason: unknown): void {
        const isAlone = process!.listeners("unhandledRejection").every(({ name }) => name === excuse.name);
        if (isAlone && !isHarmless(reason)) throw reason;
      };
      process!.on("unhandledRejection", listener);
      return { [Symbol.dispose]: () => process!.off("unhandledRejection", listener) };
    },
    listen: (onMessage) => void threads.parentPort!.on("message", onMessage),
    reply: (message) => threads.parentPort!.postMessage(message),
  };
}
