// All that `by` adds to a result.
import type { Warning } from "../../../core/errors.ts";
import type { Limits } from "../../../core/limits.ts";
import type { Pausable } from "../../../core/progress.ts";
import type { Documents } from "../../../corpus/text/documents.ts";
import { eachTagged } from "../tagged.ts";
import type { Applied } from "../../tag/tag.ts";
import type { Analyses, Estimate, Groups } from "../../result.ts";
import { intervalsAmong } from "./comparisons.ts";
import { type CountCopies, findCopies } from "./copies.ts";
import { EffectTally } from "./effects.ts";
import { GroupShares } from "./group_shares.ts";
import { findGroupings, type Grouping } from "./grouping.ts";
import { shortness } from "./length_bias.ts";
import { TopicMeans } from "./means.ts";
import { toVariable } from "./variables.ts";

/** The columns share this many features for their values, since the work grows with its cube. */
const MAX_VALUES = 400;

/** Checks the columns, and returns what answers once there are tags. */
export function planGroups(
  documents: Documents,
  by: readonly string[],
  limits: Limits,
  warnings: Warning[],
): (applied: Applied) => Pausable<Analyses> {
  const groupings = findGroupings(documents, by, warnings);
  return (applied) => answerGroups(groupings, applied, limits, warnings);
}

function* answerGroups(
  groupings: Grouping[],
  applied: Applied,
  limits: Limits,
  warnings: Warning[],
): Pausable<Analyses> {
  const [{ model }, collection] = [applied, applied.collection!];
  const topics = model.names.length;
  let copies: CountCopies | undefined;
  const countCopies: CountCopies = (valuesOf) => (copies ??= findCopies(collection))(valuesOf);
  const effectsOf = (chosen: Grouping[], mostValues: number): EffectTally => {
    const variables = chosen.map((one) => toVariable(one, collection.length, mostValues));
    return new EffectTally(variables, topics, countCopies, limits);
  };
  const tallies = groupings.map((grouping) => ({
    shares: new GroupShares(grouping, model, collection),
    // With one step, all that strays from the line counts as noise.
    trend: grouping.period ? effectsOf([grouping], 1) : undefined,
    means: grouping.numbers && new TopicMeans(grouping.numbers, topics, countCopies),
  }));
  // A column that is asked for by month and by year is still one column.
  const distinct = [...groupings.keys()].filter((at) =>
    groupings.findIndex(({ column }) => column === groupings[at].column) === at
  );
  const joint = distinct.length > 1
    ? effectsOf(distinct.map((at) => groupings[at]), Math.floor(MAX_VALUES / distinct.length))
    : undefined;

  yield* eachTagged(applied.tags!, collection.length, (tagged) => {
    let length = 0;
    collection.eachWord(tagged.document, (_, count) => length += count);
    tallies.forEach(({ shares, trend, means }) => {
      shares.add(tagged);
      trend?.add(tagged, shortness(length));
      means?.add(tagged);
    });
    joint?.add(tagged, shortness(length));
  });

  // One period has no trend, which needs no warning.
  const found = tallies.map(({ shares, trend, means }) => ({
    shares,
    trend: trend && (trend.finish([])[0] ?? { topics: [] }),
    means: means?.finish(),
  }));
  const effects = joint?.finish(warnings);
  const families = [...found.flatMap(({ trend, means }) => [trend, means]), ...effects ?? []];
  const toEstimate = intervalsAmong(families.reduce((count, family) => count + (family?.topics.length ?? 0), 0));
  const answered = found.map(({ shares, trend, means }): Groups => ({
    ...shares.finish(),
    ...trend && sortTrends(trend.topics.map(toEstimate), shares),
    ...means && {
      means: { ...means, topics: means.topics.map((mean) => ({ ...toEstimate(mean), documents: mean.documents })) },
    },
  }));
  return {
    groupings: answered,
    ...effects && { effects: effects.map((effect) => ({ ...effect, topics: effect.topics.map(toEstimate) })) },
  };
}

function sortTrends(trends: Estimate[], shares: GroupShares): Pick<Groups, "trends" | "rising" | "falling"> {
  const steepestFirst = trends.toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const [rising, falling] = ["higher", "lower"].map((side) =>
    steepestFirst.filter(({ topic, value, direction }) =>
      direction === side && shares.isSteady(topic, Math.sign(value))
    ).map(({ topic }) => topic)
  );
  return { trends, rising, falling };
}
