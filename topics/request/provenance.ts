import type { Provenance } from "../result.ts";
import type { FitOptions } from "./options.ts";

/** That of `package.json`, which the library's bundles do not hold. */
export const VERSION = "0.1.0";

/** These change only how a result is worked out or shown. */
type Idle = "backend" | "solver" | "maxIterations" | "anchorQr" | "include" | "words" | "by";
/** The result says what came of these. */
type Reported = "method" | "meaning" | "encoder";

/** The type makes sure that no new option is forgotten. */
const RECORDED: Record<Exclude<keyof FitOptions, Idle | Reported>, "value" | "list" | "length"> = {
  topics: "value",
  seeds: "length",
  labels: "value",
  where: "list",
  unit: "value",
  sample: "value",
  tfidf: "value",
  minTf: "value",
  minTfidf: "value",
  minDf: "value",
  maxDf: "value",
  maxVocab: "value",
  noPhrases: "value",
  stopwords: "length",
  keep: "length",
  language: "value",
  clean: "value",
  stem: "value",
};

export function provenanceOf(options: FitOptions): Provenance {
  const settings = Object.entries(RECORDED).flatMap(([name, form]) => {
    const value = options[name as keyof typeof RECORDED];
    if (value === undefined) return [];
    return [[name, form === "value" ? value : form === "list" ? [value].flat() : [value].flat().length]];
  });
  return { version: VERSION, settings: Object.fromEntries(settings) };
}
