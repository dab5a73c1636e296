import type { Platform } from "./platform.ts";

/** Deno, browsers, and anything else that has only web APIs. */
export function webPlatform(): Platform {
  // A page has shared memory only if it is cross-origin isolated, and its main thread may not wait for another.
  const hasThreads = typeof Worker !== "undefined" && typeof SharedArrayBuffer !== "undefined" &&
    !("document" in globalThis);
  return {
    cores: () => globalThis.navigator?.hardwareConcurrency ?? 1,
    startHelper(script, listener) {
      if (!hasThreads) return undefined;
      const worker = new Worker(script, { type: "module" });
      // Unhandled, a Worker's failure to start would end the process.
      worker.onerror = (event) => {
        event.preventDefault();
        listener?.onFailure();
      };
      if (listener) worker.onmessage = ({ data }) => listener.onMessage(data);
      return { post: (message) => worker.postMessage(message), stop: () => worker.terminate() };
    },
    helpersNeedPauses: hasThreads && !("Deno" in globalThis),
    excuseRejections(isHarmless) {
      const listener = (event: PromiseRejectionEvent): void =>
        void (isHarmless(event.reason) && event.preventDefault());
      addEventListener("unhandledrejection", listener);
      return { [Symbol.dispose]: () => removeEventListener("unhandledrejection", listener) };
    },
    listen(onMessage) {
      self.onmessage = ({ data }: MessageEvent) => onMessage(data);
    },
    reply: (message) => self.postMessage(message),
  };
}
