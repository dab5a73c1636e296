// All that `by` adds to a result.
import type { Warning } from "../../../core/errors.ts";
import { checkLimit, type Limits } from "../../../core/limits.ts";
import { follow, type OnProgress, type Pausable } from "../../../core/progress.ts";
import type { Documents } from "../../../corpus/text/documents.ts";
import { sum } from "../../../solvers/matrix/dense.ts";
import { loadTools } from "../../dataset/lookup.ts";
import type { Analyses, Groups } from "../../result.ts";
import type { Applied } from "../../tag/tag.ts";
import { tallyChanges } from "./changes.ts";
import { intervalsAmong } from "./comparisons.ts";
import { tallyEffects } from "./effects.ts";
import { findGroupings, type Grouping } from "./grouping.ts";
import { tallyGroups, tallyNumbers } from "./means.ts";
import { newsTeller } from "./news.ts";
import { eachUnit, type Units, unitsByColumn, unitsOfCopies } from "./units.ts";

/** A topic in a group takes about the room of this many shares, between its sums and its figures. */
const CELL_SIZE = 10;

/** Checks the columns, and returns what answers once there are tags. */
export function planGroups(
  documents: Documents,
  by: readonly string[],
  unit: string | undefined,
  limits: Limits,
  warnings: Warning[],
): (applied: Applied, onProgress?: OnProgress) => Promise<Analyses> {
  const groupings = findGroupings(documents, by, warnings);
  const units = unit === undefined ? undefined : unitsByColumn(documents, unit);
  return async (applied, onProgress) => {
    const { readProse } = await loadTools(applied.model.text, documents);
    return await follow(
      answerGroups(groupings, units, applied as Required<Applied>, readProse, limits, warnings),
      onProgress,
    );
  };
}

function* answerGroups(
  groupings: Grouping[],
  given: Units | undefined,
  { model, collection, tags }: Required<Applied>,
  readProse: (text: string) => string,
  limits: Limits,
  warnings: Warning[],
): Pausable<Analyses> {
  const topics = model.names.length;
  const cells = topics * groupings.reduce((count, { groups }) => count + groups.length, 0);
  checkLimit(
    cells,
    Math.floor(limits.documentShares / CELL_SIZE),
    "groups times topics in `by`",
    "; name fewer columns",
  );
  const columns = groupings.flatMap((grouping) => grouping.crossed ?? grouping)
    // A column that is asked for by month and by year is still one column.
    .filter(({ column }, at, all) => all.findIndex((other) => other.column === column) === at);
  const units = given ?? unitsOfCopies(collection, columns);
  const ownShares = new Float64Array(collection.length);
  const shortness = new Float32Array(collection.length)
    .map((_, document) => 1 / Math.sqrt(Math.max(sum(collection.wordsOf(document).counts), 1)));
  const tallies = groupings.map((grouping) => ({
    groups: tallyGroups(grouping, topics, collection.length),
    time: grouping.period ? tallyChanges(grouping, topics, shortness) : undefined,
    numbers: grouping.numbers && tallyNumbers(grouping.numbers, topics),
  }));
  const joint = groupings.length > 1 && columns.length > 1
    ? tallyEffects(columns, topics, shortness, warnings)
    : undefined;

  yield* eachUnit(tags, units, limits, (unit) => {
    for (const { document, shares, topic } of unit) ownShares[document] = shares[topic ?? 0];
    for (const { groups, time, numbers } of tallies) {
      groups.add(unit);
      time?.add(unit);
      numbers?.add(unit);
    }
    joint?.add(unit);
  });
  const asked = joint?.finish();
  const courses = topics * tallies.reduce((count, { time }) => count + (time?.ask() ?? 0), 0);
  const means = tallies.map(({ numbers }) => numbers?.finish());
  const toEstimate = intervalsAmong(courses + [...means, ...asked ?? []].filter(Boolean).length * topics);
  const [tell, answered] = [newsTeller(collection, ownShares, readProse), [] as Groups[]];
  for (const [at, { groups, time }] of tallies.entries()) {
    const own = means[at]?.topics.map((mean) => ({ ...toEstimate(mean), documents: mean.documents }));
    answered.push({
      ...yield* groups.finish(),
      ...time && (yield* time.finish(toEstimate, courses, tell)),
      ...own && { means: { overall: means[at]!.overall, topics: own } },
    });
  }
  const effects = asked?.map(({ topics, ...effect }) => {
    // A spike tilts a line here too.
    const { spikes = [], trends = [] } = answered.find(({ column }) => column === effect.column) ?? {};
    const isTilted = (id: number): boolean => spikes.some(({ topic }) => topic === id) && !trends[id].direction;
    return {
      ...effect,
      topics: topics.map((one) => ({ ...toEstimate(one), ...isTilted(one.topic) && { direction: null } })),
    };
  });
  return { groupings: answered, ...effects && { effects } };
}
