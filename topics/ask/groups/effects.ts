// What each of some columns does to the topics' shares, with the others held fixed.
import { describe, listSome, type Warning } from "../../../core/errors.ts";
import { toRanges } from "../../../corpus/metadata/numbers.ts";
import type { Effect } from "../../result.ts";
import type { Tagged } from "../tagged.ts";
import type { Comparison } from "./comparisons.ts";
import { GROUPS } from "./constants.ts";
import type { Grouping } from "./grouping.ts";
import { type Features, type Fit, tallyRegression } from "./regression.ts";

/** The columns share this many features for their values, since the work grows with its cube. */
const MAX_VALUES = 400;
/** Dates and numbers are held fixed by a line and up to this many steps, so that a curve or a season is held too. */
const STEPS = 36;

/** A column as features. For dates and numbers, the first is the line and the others are steps. */
interface Variable {
  column: string;
  kind: Effect["kind"];
  size: number;
  /** Adds a document's features, numbered from `start`. False if it has no value. */
  write(document: number, start: number, into: Features): boolean;
  /** For categories: the value of each feature. Any feature after those stands for all the rarer values. */
  values: string[];
  /** How far the line moves for one unit of the effect. */
  scale: number;
}

/** An effect whose intervals are still to be made. */
type RawEffect = Omit<Effect, "topics"> & { topics: Comparison[] };

/** A column of categories gets features for its `most` commonest values. Others get no more steps than that either. */
function toVariable(
  { column, groups, groupsOf, period, numbers }: Grouping,
  documents: number,
  most: number,
): Variable {
  if (numbers || period) {
    const places = numbers ?? Float64Array.from(groups, ({ start }) => Date.parse(start!));
    const { ranges, rangeOf } = toRanges(places, Math.min(STEPS, most));
    const [middle, span] = [ranges[ranges.length >> 1].low, ranges.at(-1)!.high - ranges[0].low || 1];
    const write: Variable["write"] = (document, start, into) => {
      // A document with a list of dates stands at its first.
      const place = places[numbers ? document : groupsOf(document)[0]];
      return !isNaN(place) && into.push(start, (place - middle) / span, start + 1 + rangeOf(place), 1) > 0;
    };
    return {
      column,
      kind: numbers ? "number" : "date",
      size: 1 + ranges.length,
      write,
      values: [],
      scale: numbers ? 1 / span : 1,
    };
  }
  const sizes = new Float64Array(groups.length);
  for (let document = 0; groups.length > most && document < documents; document++) {
    for (const group of groupsOf(document)) sizes[group]++;
  }
  const kept = [...groups.keys()].sort((a, b) => sizes[b] - sizes[a]).slice(0, most).sort((a, b) => a - b);
  const features = new Int32Array(groups.length).fill(kept.length);
  kept.forEach((group, feature) => features[group] = feature);
  return {
    column,
    kind: "category",
    size: Math.min(groups.length, kept.length + 1),
    write(document, start, into) {
      const own = groupsOf(document);
      if (own.length === 1) return into.push(start + features[own[0]], 1) > 0;
      for (const feature of new Set(Int32Array.from(own, (group) => features[group]).sort())) {
        into.push(start + feature, 1);
      }
      return own.length > 0;
    },
    values: kept.map((group) => groups[group].value),
    scale: 1,
  };
}

/** A document that lacks any value is left out. */
export function tallyEffects(
  columns: Grouping[],
  topics: number,
  shortness: Float32Array,
  warnings: Warning[],
): { add(unit: Tagged[]): void; finish(): RawEffect[] } {
  const variables = columns.map((one) => toVariable(one, shortness.length, Math.floor(MAX_VALUES / columns.length)));
  const starts = variables.reduce((starts, { size }) => [...starts, starts.at(-1)! + size], [1]);
  const regression = tallyRegression(starts.at(-1)!, topics, shortness, (document) => {
    const features = [0, 1];
    return variables.every(({ write }, at) => write(document, starts[at], features)) ? features : [];
  });
  const warn = (code: string, message: string): number => warnings.push({ code, message });

  function effectsOf(fit: Fit, { column, kind, values, scale, size }: Variable, at: number): RawEffect[] {
    const all = fit.total(0);
    const terms = kind === "category"
      ? values.map((value, own) => ({
        feature: starts[at] + own,
        value,
        documents: fit.total(starts[at] + own),
      }))
        .filter(({ documents }) => Math.min(documents, all - documents) >= GROUPS.fewestForPeak)
      : [{ feature: starts[at], documents: all }];
    if (kind === "category" && size > values.length) {
      const found = `${describe(column)} has more than ${values.length} values`;
      warn("pooled-values", `${found}, so the effects hold its rarer ones fixed only as one group`);
    }
    const askAll = (withSteps: boolean): RawEffect[] => {
      const beside = variables.flatMap(({ kind, size }, other) => {
        const length = other === at ? 0 : withSteps || kind === "category" ? size : 1;
        return Array.from({ length }, (_, feature) => starts[other] + feature);
      });
      const ask = fit.holding([0, ...beside]);
      return terms.flatMap(({ feature, ...term }) => {
        const topics = ask(feature, scale);
        return topics ? [{ column, kind, ...term, topics }] : [];
      });
    };

    let effects = askAll(true);
    // Where each year has one party in power, only a line through the years leaves anything to the parties.
    if (effects.length === 0 && (effects = askAll(false)).length > 0) {
      const found = `The other columns of \`by\` determine ${describe(column)}`;
      warn("tied-columns", `${found}, so its effects hold dates and numbers fixed only along straight lines`);
    }
    if (effects.length < terms.length) {
      const lost = terms.flatMap((term) =>
        "value" in term && !effects.some(({ value }) => value === term.value) ? term.value : []
      );
      const subject = effects.length > 0 ? `${listSome(lost)} in ${describe(column)}` : describe(column);
      warn(
        "tied-columns",
        `No effect is given for ${subject}, which never changes while the rest of \`by\` stays fixed`,
      );
    } else if (terms.length === 0) {
      const wanted = `${GROUPS.fewestForPeak} documents with a value and as many without it`;
      warn("no-effects", `No effect is given for ${describe(column)}, since that takes ${wanted}`);
    }
    return effects;
  }

  return {
    add: regression.add,
    finish() {
      const fit = regression.finish();
      if (fit) return variables.flatMap((variable, at) => effectsOf(fit, variable, at));
      warn("no-effects", "Too few documents or units have a value in every column of `by` to tell their effects apart");
      return [];
    },
  };
}
