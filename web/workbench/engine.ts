// The page's side of its Worker.
import type { Failure, FromWorker, Question, ToWorker } from "../engine/protocol.ts";
import type { Jobs } from "../engine/jobs.ts";
import type { PageParts } from "../html.ts";
import type { JobMonitor } from "./progress.ts";

/** A job's own account of what went wrong. */
export class JobError extends Error {
  readonly code?: string;
  readonly question?: Question;

  constructor({ code, message, question }: Failure) {
    super(message);
    this.code = code;
    this.question = question;
  }
}

type Arguments<Method extends keyof Jobs> = Parameters<Jobs[Method]> extends [unknown, ...infer Rest] ? Rest
  : never;

export class Engine {
  readonly #urls: { engineUrl: string; helperUrl: string };
  readonly #calls = new Map<number, (message: FromWorker) => void>();
  #worker?: Worker;
  readonly #ask: (message: string) => Promise<boolean>;
  #lastId = 0;

  /** `ask` gets a person's leave for a download. */
  constructor({ engine, helper }: PageParts, ask: (message: string) => Promise<boolean>) {
    this.#ask = ask;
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
    return this.#send(method, monitor, args, false).catch(async (error) => {
      if (error.code !== "needs-download") throw error;
      if (await this.#ask(error.message)) return this.#send(method, monitor, args, true);
      throw new JobError({
        code: error.code,
        message: "Nothing was downloaded, so the texts cannot be read by meaning.",
      });
    }) as ReturnType<Jobs[Method]>;
  }

  async #send(method: string, monitor: Partial<JobMonitor>, args: unknown[], mayDownload: boolean): Promise<unknown> {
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
    worker.postMessage({ kind: "call", id, method, args, mayDownload } satisfies ToWorker);
    return await promise;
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
