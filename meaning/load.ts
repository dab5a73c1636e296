import type { Encoder } from "../core/encoder.ts";
import { KedgeError } from "../core/errors.ts";
import { encode } from "./encode.ts";
import { type EncoderFiles, WEIGHTS } from "./files.ts";
import { loadNetwork } from "./network.ts";
import type { Engine } from "./onnx.ts";
import { passageCutter } from "./passages.ts";
import { settingsOf } from "./settings.ts";

/** Makes an encoder of its files, and tries it on a word, so that one that cannot work fails here. */
export async function load(model: EncoderFiles, engine: Engine, knownTokens?: number): Promise<Encoder> {
  const { name, revision, files } = model;
  try {
    const settings = settingsOf(model, knownTokens);
    const cut = passageCutter(model, settings);
    const network = await loadNetwork(engine, files.get(WEIGHTS)!, settings);
    const [{ length: dimensions }] = await network(cut("a"));
    return { name, revision, dimensions, encode: encode.bind(undefined, { cut, network, dimensions }) };
  } catch (cause) {
    if (cause instanceof KedgeError) throw cause;
    if (engine.provider === "webgpu") return await load(model, { ...engine, provider: "cpu" }, knownTokens);
    const reason = String((cause as Error).message ?? cause).slice(0, 200);
    throw new KedgeError(
      "encoder-unavailable",
      `Cannot load the encoder ${name} (${reason}); wanted whole files of a sentence-transformers model`,
      { cause },
    );
  }
}
