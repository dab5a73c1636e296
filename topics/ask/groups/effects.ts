// What each of some columns does to the topics' shares, with the others held fixed.
import { describe, listSome, plural, type Warning } from "../../../core/errors.ts";
import { checkLimit, type Limits } from "../../../core/limits.ts";
import type { Tagged } from "../tagged.ts";
import { GROUPS } from "./constants.ts";
import type { Effect } from "../../result.ts";
import type { Comparison } from "./comparisons.ts";
import type { CopyNumbers, CountCopies } from "./copies.ts";
import { LengthBias } from "./length_bias.ts";
import { Cell, type Features, Regression } from "./regression.ts";
import type { Variable } from "./variables.ts";

/** A cell takes about the room of this many listed shares, beside its sums. */
const CELL_OVERHEAD = 30;

/** An effect whose intervals are still to be made. */
export type RawEffect = Omit<Effect, "topics"> & { topics: Comparison[] };

/** With one column of dates, its effect is the trend. */
export class EffectTally {
  readonly #variables: Variable[];
  /** Where each variable's features start, after the constant; and where the last one's end. */
  readonly #starts = [1];
  readonly #cells = new Map<string, Cell>();
  readonly #copyOf: CopyNumbers;
  readonly #limits: Limits;
  readonly #topics: number;
  readonly #lengthBias: LengthBias;

  constructor(variables: Variable[], topics: number, countCopies: CountCopies, limits: Limits) {
    [this.#variables, this.#topics, this.#limits] = [variables, topics, limits];
    this.#lengthBias = new LengthBias(topics);
    for (const { size } of variables) this.#starts.push(this.#starts.at(-1)! + size);
    this.#copyOf = countCopies((document) => String(this.#featuresOf(document)));
  }

  /** A document that lacks any value is left out. */
  add({ document, shares }: Tagged, shortness: number): void {
    const features = this.#featuresOf(document);
    if (!features) return;
    const key = String(features);
    if (!this.#cells.has(key)) {
      const most = Math.floor(this.#limits.documentShares / (3 * this.#topics + CELL_OVERHEAD));
      checkLimit(this.#cells.size + 1, most, "combinations of values or more in `by`", "; name fewer columns");
      this.#cells.set(key, new Cell(features, this.#topics + 1));
    }
    this.#lengthBias.add(shares, shortness);
    // Shortness is regressed beside the shares, to see how far the columns go with it.
    this.#cells.get(key)!.add([...shares, shortness], this.#copyOf(document));
  }

  finish(warnings: Warning[]): RawEffect[] {
    const regression = new Regression([...this.#cells.values()], this.#starts.at(-1)!, this.#topics + 1);
    if (regression.freedom >= 1) return this.#variables.flatMap((_, at) => this.#effectsOf(at, regression, warnings));
    const found = `${plural(regression.total(0), "document")} with a value in every column of \`by\``;
    warnings.push({ code: "no-effects", message: `Found ${found}, which is too few to tell their effects apart` });
    return [];
  }

  #featuresOf(document: number): Features | undefined {
    const features: Features = [[0, 1]];
    for (const [at, variable] of this.#variables.entries()) {
      const own = variable.featuresOf(document);
      if (own.length === 0) return undefined;
      for (const [feature, value] of own) features.push([this.#starts[at] + feature, value]);
    }
    return features;
  }

  #effectsOf(at: number, regression: Regression, warnings: Warning[]): RawEffect[] {
    const { column, kind, values, unit, size } = this.#variables[at];
    const warn = (code: string, message: string): number => warnings.push({ code, message });
    const [start, all] = [this.#starts[at], regression.total(0)];
    const asked = kind === "category"
      ? values.map((value, feature) => ({
        feature: start + feature,
        value,
        documents: regression.total(start + feature),
      }))
        // A few documents can have almost any share by chance.
        .filter(({ documents }) => Math.min(documents, all - documents) >= GROUPS.fewestForPeak)
      : [{ feature: start, documents: all }];
    if (kind === "category" && size > values.length) {
      const found = `${describe(column)} has more than ${values.length} values`;
      warn("pooled-values", `${found}, so the effects hold its rarer ones fixed only as one group`);
    }
    const estimateAll = (withSteps: boolean): RawEffect[] => {
      const estimate = regression.holding([0, ...this.#featuresBeside(at, withSteps)]);
      return asked.flatMap(({ feature, ...effect }) => {
        const found = estimate(feature)?.map((comparison) => scaled(comparison, unit));
        if (!found) return [];
        const inShortness = found.pop()!.value;
        const topics = found.map((one) => ({ ...one, bias: this.#lengthBias.of(one.topic, inShortness) }));
        return [{ column, kind, ...effect, topics }];
      });
    };

    let effects = estimateAll(true);
    // Where each year has one party in power, only a line through the years leaves anything to the parties.
    if (effects.length === 0 && (effects = estimateAll(false)).length > 0) {
      const found = `The other columns of \`by\` determine ${describe(column)}`;
      warn("tied-columns", `${found}, so its effects hold dates and numbers fixed only along straight lines`);
    }
    if (effects.length < asked.length) {
      const lost = asked.flatMap((term) =>
        "value" in term && !effects.some(({ value }) => value === term.value) ? term.value : []
      );
      const subject = effects.length > 0 ? `${listSome(lost)} in ${describe(column)}` : describe(column);
      warn(
        "tied-columns",
        `No effect is given for ${subject}, which never changes while the rest of \`by\` stays fixed`,
      );
    } else if (asked.length === 0) {
      const wanted = `${GROUPS.fewestForPeak} documents with a value and as many without it`;
      warn("no-effects", `No effect is given for ${describe(column)}, since that takes ${wanted}`);
    }
    return effects;
  }

  #featuresBeside(variable: number, withSteps: boolean): number[] {
    return this.#variables.flatMap(({ kind, size }, at) => {
      const length = at === variable ? 0 : withSteps || kind === "category" ? size : 1;
      return Array.from({ length }, (_, feature) => this.#starts[at] + feature);
    });
  }
}

function scaled({ value, errors, ...rest }: Comparison, by: number): Comparison {
  const [own, pooled] = errors.map(({ size, freedom }) => ({ size: size * by, freedom }));
  return { ...rest, value: value * by, errors: [own, pooled] };
}
