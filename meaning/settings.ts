import { KedgeError } from "../core/errors.ts";
import type { EncoderFiles } from "./files.ts";

/** How the model's makers use it. */
export interface Settings {
  /** The most that it reads at once, special ones included. */
  tokens: number;
  pooling: "mean" | "cls";
  lowersCase: boolean;
}

/** Attention takes memory as the square of the length, and some models claim no limit. */
const MOST_TOKENS = 512;

export function jsonOf<Content = Record<string, unknown>>({ files }: EncoderFiles, file: string): Content | undefined {
  return files.has(file) ? JSON.parse(new TextDecoder().decode(files.get(file))) : undefined;
}

export function settingsOf(model: EncoderFiles, knownTokens?: number): Settings {
  const config = jsonOf(model, "sentence_bert_config.json");
  const tokens = config?.max_seq_length ?? knownTokens ?? jsonOf(model, "tokenizer_config.json")?.model_max_length;
  // Older models have a flag for each kind of pooling, such as `pooling_mode_mean_tokens`.
  const modes = jsonOf(model, "1_Pooling/config.json") ?? { pooling_mode: "mean" };
  const pooling = String(
    modes.pooling_mode ??
      Object.keys(modes).filter((key) => modes[key]).flatMap((key) => key.match(/(?<=^pooling_mode_).+/) ?? []),
  ).replace(/_tokens?$/, "");
  const module = jsonOf<{ type: string }[]>(model, "modules.json")
    ?.find(({ type }) => !/\.(?:Transformer|Pooling|Normalize)$/.test(type));
  if (module || (pooling !== "mean" && pooling !== "cls")) {
    throw new KedgeError(
      "encoder-unavailable",
      `The encoder ${model.name} has ${module ? `the module ${module.type}` : `the pooling "${pooling}"`}; ` +
        "wanted a transformer followed only by mean or CLS pooling",
    );
  }
  return { tokens: Math.min(Number(tokens ?? Infinity), MOST_TOKENS), pooling, lowersCase: !!config?.do_lower_case };
}
