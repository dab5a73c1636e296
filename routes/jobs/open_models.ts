// A Worker's side of the stored models.
import { Base64 } from "js-base64";
import type { LRUCache } from "lru-cache";
import { describe, KedgeError, megabytes } from "../../core/errors.ts";
import type { Runtime } from "../../core/runtime.ts";
import { isObject, parseJson } from "../../corpus/formats/json_text.ts";
import { ValueTally } from "../../core/limits.ts";
import { PreparedModel } from "../../topics/tag/prepared_model.ts";
import { decodeModel } from "../../topics/model/model_file.ts";
import type { TopicModel } from "../../topics/model/topic_model.ts";
import { byteCache } from "../byte_cache.ts";
import { bareType, MULTIPART } from "../media.ts";
import { modelHash } from "../model_hash.ts";
import { Problem } from "../problem.ts";
import type { Job, ModelFile, StoredModel } from "../protocol.ts";
import type { ServiceLimits } from "../settings.ts";
import { bodyBytes } from "./body.ts";
import { toForm } from "./form.ts";

interface OpenModel {
  model: TopicModel;
  prepared: PreparedModel;
  isLasting: boolean;
  bytes: number;
}

/** An open model takes about this many times its file's size. */
const OPEN_FACTOR = 4;

export class OpenModels {
  readonly #sent: LRUCache<string, OpenModel>;
  readonly #lasting = new Map<string, OpenModel>();
  readonly #keepsOpen: boolean;
  readonly #limits: ServiceLimits;
  readonly #fetch: (id: string) => Promise<ModelFile | undefined>;

  /** `fetch` asks the service for a model's file. */
  constructor(limits: ServiceLimits, fetch: (id: string) => Promise<ModelFile | undefined>, keepsOpen: boolean) {
    this.#sent = byteCache(limits.storedModelBytes, ({ bytes }) => bytes);
    this.#keepsOpen = keepsOpen;
    this.#limits = limits;
    this.#fetch = fetch;
  }

  /** A request with the model that its `modelId` names in place of that, and that model as it was prepared. */
  async resolve(request: object, { route, hasToken }: Job): Promise<{ request: object; prepared?: PreparedModel }> {
    if (!("modelId" in request)) return { request };
    const { modelId: id, ...rest } = request;
    if ("model" in rest) {
      throw new KedgeError("invalid-request", "Found both `model` and `modelId`, wanted one of them");
    }
    if (typeof id !== "string") {
      throw new KedgeError(
        "invalid-request",
        `\`modelId\` is ${describe(id)}, wanted the id that POST /v1/models gave`,
      );
    }
    // An update gets a model of its own, which it may write over.
    const isShared = this.#keepsOpen && route === "infer";
    const open = isShared && (this.#lasting.get(id) ?? this.#sent.get(id)) || await this.#open(id);
    const { model, prepared, isLasting } = open;
    if (isShared) (isLasting ? this.#lasting : this.#sent).set(id, open);
    if (isLasting && route !== "infer" && !hasToken) {
      const found = `This route answers with its model, and ${describe(id)} is the operator's`;
      throw new Problem("forbidden", `${found}; wanted a service with KEDGE_TOKEN, or a model of your own`);
    }
    return { request: { ...rest, model }, prepared };
  }

  /** The model in a body of `POST /v1/models`, once it has been seen to open. */
  async receive(job: Job, runtime: Runtime): Promise<StoredModel> {
    const bytes = await fileIn(job, runtime);
    const { modelBytes } = this.#limits;
    if (bytes.length > modelBytes) {
      const found = `The model takes ${megabytes(bytes.length)}, and the limit is ${megabytes(modelBytes)}`;
      throw new KedgeError("too-large", `${found}; put it in the folder that KEDGE_MODELS names`);
    }
    const id = modelHash(bytes);
    decodeModel(bytes, this.#limits);
    return { id, bytes };
  }

  async #open(id: string): Promise<OpenModel> {
    const file = await this.#fetch(id);
    if (!file) {
      throw new Problem("unknown-model", `No model has the id ${describe(id)} here; send it to POST /v1/models again`);
    }
    const model = decodeModel(file.bytes, this.#limits);
    return {
      model,
      prepared: new PreparedModel(model),
      isLasting: file.isLasting,
      bytes: OPEN_FACTOR * file.bytes.length,
    };
  }
}

/** The file itself, a form that has it, or JSON that has it in base64. */
async function fileIn(job: Job, { limits }: Runtime): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = bodyBytes(job, limits);
  const isForm = bareType(job.contentType) === MULTIPART;
  const decoder = new TextDecoder();
  if (!isForm && !/^\s*\{/.test(decoder.decode(bytes.subarray(0, 32)))) return bytes;
  const fields = isForm
    ? Object.fromEntries(await toForm(bytes, job.contentType))
    : parseJson(decoder.decode(bytes), "The body", new ValueTally(limits));
  const given = isObject(fields) ? fields.model ?? fields.file : undefined;
  if (given instanceof File) return await given.bytes();
  if (typeof given === "string" && Base64.isValid(given)) return new Uint8Array(Base64.toUint8Array(given));
  throw new KedgeError("invalid-model", `\`model\` is ${describe(given)}, wanted a saved model, in base64`);
}
