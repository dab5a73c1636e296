import type { Encoder, OpenEncoder } from "../core/encoder.ts";
import { KedgeError } from "../core/errors.ts";
import type { OnProgress } from "../core/progress.ts";
import { withDefaults } from "./defaults.ts";
import type { EncoderFiles } from "./files.ts";
import type { Engine } from "./onnx.ts";

/** What differs between a machine and a browser. */
export interface Host {
  read(name: string, revision: string | undefined, startDownload: () => OnProgress): Promise<EncoderFiles>;
  loadEngine(): Promise<Engine>;
}

/** Keeps the last encoder open, for the next job. Nothing is loaded until one is asked for. */
export function encoderOpener(loadHost: () => Host | Promise<Host>): OpenEncoder {
  let last: { asked: string; encoder: Encoder } | undefined;
  return async (choice, startDownload) => {
    const { name, revision, tokens } = withDefaults(choice);
    if (last && [last.asked, last.encoder.name].includes(name) && revision === last.encoder.revision) {
      return last.encoder;
    }
    const host = await loadHost();
    const model = await host.read(name, revision, startDownload);
    if (revision && revision !== model.revision) {
      throw new KedgeError(
        "encoder-unavailable",
        `The encoder ${name} has revision ${model.revision}; wanted ${revision}, with which the model was made. ` +
          "Put those files back, or fit the model again",
      );
    }
    if (last?.encoder.name === model.name && last.encoder.revision === model.revision) return last.encoder;
    last = { asked: name, encoder: await (await import("./load.ts")).load(model, await host.loadEngine(), tokens) };
    return last.encoder;
  };
}
