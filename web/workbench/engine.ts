// The page's side of its Worker.
import type { ColumnChoice } from "../../corpus/formats/columns.ts";
import type { Failure, FromWorker, ToWorker } from "../engine/protocol.ts";
import type { Jobs } from "../engine/jobs.ts";
import type { PageParts } from "../html.ts";
import type { JobMonitor } from "./progress.ts";

/** A job's own account of what went wrong. */
export class JobError extends Error {
  readonly code?: string;
  readonly choices?: ColumnChoice[];

  constructor({ code, message, choices }: Failure) {
    super(message);
    this.code = code;
    this.choices = choices;
  }
}

type Arguments<Method extends keyof Jobs> = Parameters<Jobs[Method]> extends [unknown, ...infer Rest] ? Rest
  : never;

export class Engine {
  readonly #urls: { engineUrl: string; helperUrl: string };
  readonly #calls = new Map<number, (message: FromWorker) => void>();
  #worker?: Worker;
  #lastId = 0;

  constructor({ engine, helper }: PageParts) {
    const [engineUrl, helperUrl] = [engine, helper].map((script) =>
      URL.createObjectURL(new Blob([script], { type: "text/javascript" }))
    );
    this.#urls = { engineUrl, helperUrl };
    this.#start();
  }

  call<Method extends keyof Jobs>(
    method: Method,
    monitor: Partial<JobMonitor>,
    ...args: Arguments<Method>
  ): ReturnType<Jobs[Method]> {
    // A job can be cancelled while its files are copied, before it comes here.
    monitor.signal?.throwIfAborted();
    const id = ++this.#lastId;
    const worker = this.#worker ?? this.#start();
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    this.#calls.set(id, (message) => {
      if ("progress" in message) return monitor.onProgress?.(message.progress);
      this.#calls.delete(id);
      if ("failure" in message) reject(new JobError(message.failure));
      else resolve(message.value);
    });
    monitor.signal?.addEventListener("abort", () => {
      worker.postMessage({ kind: "cancel", id } satisfies ToWorker);
      reject(monitor.signal!.reason);
    });
    worker.postMessage({ kind: "call", id, method, args } satisfies ToWorker);
    return promise as ReturnType<Jobs[Method]>;
  }

  #start(): Worker {
    const worker = this.#worker = new Worker(this.#urls.engineUrl, { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#calls.get(data.id)?.(data);
    // The next call gets a new Worker, which needs nothing of this one's.
    worker.onerror = ({ message = "the Worker stopped" }) => {
      worker.terminate();
      this.#worker = undefined;
      for (const [id, receive] of this.#calls) receive({ id, failure: { message } });
    };
    worker.postMessage({ kind: "start", ...this.#urls } satisfies ToWorker);
    return worker;
  }
}
