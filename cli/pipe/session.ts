// What lasts from one call to the next. All of it only saves time, so a new process gives the same answers.
import { hash } from "node:crypto";
import type { Encoder, OpenEncoder } from "../../core/encoder.ts";
import { Disposables } from "../../core/portable.ts";
import type { Runtime } from "../../core/runtime.ts";
import { byteCache } from "../../routes/byte_cache.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { type Context, startJob } from "../../topics/context.ts";
import type { Finished } from "../../topics/finish.ts";
import { loadModel } from "../../topics/model/model_file.ts";
import { PreparedModel } from "../../topics/tag/prepared_model.ts";
import { parseWhole } from "../flags/parsing.ts";
import { openScratchFile } from "../io/scratch.ts";
import { ProgressBar } from "../progress/bar.ts";
import type { Given } from "./input.ts";
import { ask, send } from "./messages.ts";

const KEPT_BYTES = { modelFiles: 2 ** 26, vectors: 2 ** 28 };
const BAR_COLUMNS = 80;

export interface Call extends Given {
  job: string;
  /** The caller's folder, where relative paths start. */
  folder?: string;
  threads?: number;
  /** The hash of the model's file. */
  modelId?: string;
}

/** What a job is given beside its call. */
export interface Job {
  context: Context;
  bar: ProgressBar;
  open(): Promise<PreparedModel>;
  /** What the last fit, update or lesson has tagged, under its model's hash. People often ask for those tags next. */
  learned: Map<string, Finished>;
}

export class Session {
  /** By the number of threads, which an open encoder keeps. */
  readonly #runtimes = new Map<number | undefined, Runtime>();
  readonly #models = byteCache<{ prepared: PreparedModel; bytes: number }>(KEPT_BYTES.modelFiles, ({ bytes }) => bytes);
  readonly #vectors = byteCache<Float32Array>(KEPT_BYTES.vectors, ({ byteLength }) => byteLength);
  readonly #learned = new Map<string, Finished>();
  /** The scratch files of those documents. */
  readonly #filesLearned = new Disposables();

  async run(call: Call, work: (call: never, job: Job) => Promise<object>): Promise<object> {
    try {
      Deno.chdir(call.folder!);
    } catch {
      // It has gone, or its name is no Unicode. Only an encoder's folder could then be missed.
    }
    using ownFiles = new Disposables();
    const learns = ["fit", "update", "teach"].includes(call.job);
    const files = learns ? this.#filesLearned : ownFiles;
    if (learns) {
      this.#learned.clear();
      files[Symbol.dispose]();
    }
    // The bar is sent even where nobody sees it, since a failure to send is how a job learns that its caller has gone.
    const screen = { write: (bar: string) => send({ bar }), columns: () => BAR_COLUMNS, now: () => performance.now() };
    using bar = new ProgressBar({ tagsAll: true }, screen);
    const runtime = { ...this.#runtime(call.threads), scratch: () => files.use(openScratchFile()) };
    const context = startJob(runtime, (progress) => bar.show(progress));
    const answer = await work(call as never, { context, bar, open: () => this.#open(call), learned: this.#learned });
    return { ...answer, warnings: context.warnings };
  }

  #runtime(threads?: number): Runtime {
    if (!this.#runtimes.has(threads)) {
      const runtime = createRuntime(
        threads === undefined ? {} : { threads: parseWhole(`${threads}`, "`threads`", 1, 1024) },
      );
      const openEncoder: OpenEncoder = async (...choice) => this.#remembering(await runtime.openEncoder!(...choice));
      this.#runtimes.set(threads, { ...runtime, openEncoder });
    }
    return this.#runtimes.get(threads)!;
  }

  async #open({ modelId }: Call): Promise<PreparedModel> {
    if (!this.#models.has(modelId!)) {
      const { model, source } = await ask<{ model: Uint8Array; source?: string }>("model");
      this.#models.set(modelId!, { prepared: new PreparedModel(loadModel(model, source)), bytes: model.length });
    }
    return this.#models.get(modelId!)!.prepared;
  }

  /** People fit some texts, and then tag and group the same ones. Each is encoded once. */
  #remembering(encoder: Encoder): Encoder {
    const { name, revision, dimensions } = encoder;
    const encode: Encoder["encode"] = async (texts, onProgress) => {
      const keys = texts.map((text) => hash("sha256", `${name}\n${revision}\n${text}`, "base64"));
      const all = new Float32Array(texts.length * dimensions);
      keys.forEach((key, at) => all.set(this.#vectors.get(key) ?? [], at * dimensions));
      const fresh = [...keys.keys()].filter((at) => !this.#vectors.has(keys[at]));
      const made = await encoder.encode(fresh.map((at) => texts[at]), onProgress);
      fresh.forEach((at, row) => {
        const vector = made.slice(row * dimensions, (row + 1) * dimensions);
        all.set(vector, at * dimensions);
        this.#vectors.set(keys[at], vector);
      });
      return all;
    };
    return { name, revision, dimensions, encode };
  }
}
