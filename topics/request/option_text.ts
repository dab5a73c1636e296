import { closest } from "fastest-levenshtein";
import type * as z from "zod/mini";
import { describe, KedgeError } from "../../core/errors.ts";
import { checkLimit, type Limits } from "../../core/limits.ts";
import { DECIMAL } from "../../corpus/formats/counts/number_lines.ts";
import type { ReadOptions } from "../../corpus/formats/parser.ts";
import { parseSeedList } from "../../corpus/formats/seed_list.ts";
import { parseKeepList } from "../../corpus/text/keep_list.ts";
import {
  type FitOptions,
  fitOptionsSchema,
  readOptionsSchema,
  type Seed,
  type TeachOptions,
  teachOptionsSchema,
} from "./options.ts";
import { parseOptions, parseReadOptions, parseWith } from "./request.ts";

const SCHEMAS: Record<string, z.ZodMiniOptional> = {
  ...fitOptionsSchema.shape,
  ...teachOptionsSchema.shape,
  ...readOptionsSchema.shape,
};
const SWITCHES: Record<string, boolean> = { "": true, true: true, 1: true, false: false, 0: false };

export function isOption(name: string): boolean {
  return Object.hasOwn(SCHEMAS, name);
}

/** The seeds in a file or a field. */
export function parseSeeds(text: string, source: string, limits: Limits): readonly Seed[] {
  checkLimit(text.length, 10 * limits.seedLength, `characters in ${source}`);
  const { seeds } = parseOptions({ seeds: parseSeedList(text, source, limits) });
  if (seeds!.length > 0 || text.includes("[")) return seeds!;
  throw new KedgeError("invalid-request", `${source} holds no seeds; wanted a topic a line, as name: word, word`);
}

/** Checks options that come as text, from flags or from a query. A list has commas between its items, or is "none". */
export function optionsFromText(
  pairs: Iterable<[name: string, text: string]>,
  limits: Limits,
): { fit: FitOptions & TeachOptions; read: ReadOptions } {
  const [fit, teach, read]: Record<string, unknown>[] = [{}, {}, {}];
  for (const [name, text] of pairs) {
    if (!isOption(name)) {
      const nearest = closest(name.slice(0, 60), Object.keys(SCHEMAS));
      throw new KedgeError(
        "invalid-request",
        `Found the unknown option ${describe(name)}; the nearest known is "${nearest}"`,
      );
    }
    const options = Object.hasOwn(fitOptionsSchema.shape, name)
      ? fit
      : Object.hasOwn(teachOptionsSchema.shape, name)
      ? teach
      : read;
    const { type } = SCHEMAS[name].def.innerType._zod.def;
    if (name === "seeds") options.seeds = [options.seeds ?? [], parseSeeds(text, "`seeds`", limits)].flat();
    else if (name === "keep") options.keep = [options.keep ?? [], parseKeepList(text)].flat();
    else if (name === "split") options.split = [options.split ?? [], text].flat();
    else if (name === "by" || name === "where") options[name] = name in options ? [options[name], text].flat() : text;
    else if (type === "readonly") {
      options[name] = [...options[name] as string[] ?? [], ...text === "none" ? [] : text.split(",")];
    } else if (type === "boolean") options[name] = Object.hasOwn(SWITCHES, text) ? SWITCHES[text] : text;
    else options[name] = (type === "number" || type === "union") && DECIMAL.test(text) ? Number(text) : text;
  }
  return { fit: { ...parseOptions(fit), ...parseWith(teachOptionsSchema, teach) }, read: parseReadOptions(read) };
}

/** So that the JSON file that a model was fitted to can be given as it is. */
export function withoutFitOptions(request: object): object {
  return Object.fromEntries(Object.entries(request).filter(([key]) => !isOption(key)));
}
