// How right the tags are, and how many rows each topic truly has, from a random sample that a person has checked.
import { KedgeError, listSome, type Warning } from "../../core/errors.ts";
import type { Label } from "../dataset/labels.ts";
import { topicFinder } from "../model/edit.ts";
import { findTaught } from "../model/taught.ts";
import type { Accuracy, Confusion, Interval } from "../result.ts";
import type { MatchedCollection } from "../tag/matched_collection.ts";
import type { PreparedModel } from "../tag/prepared_model.ts";
import type { Tags } from "../tag/tag.ts";

/** The normal distribution's quantile for 95%. */
const Z = 1.96;
const IMAGINED_ROWS = 2;
const [NONE, UNKNOWN] = [-1, -2];

/** A row's tag, and its true topic. */
export type Checked = [tag: number, truth: number];

/** Wilson's interval for a proportion. With no rows, it is anything. */
function proportion(hits: number, rows: number): Interval {
  if (rows === 0) return { value: 0, low: 0, high: 1 };
  const [value, middle] = [hits / rows, (hits + Z * Z / 2) / (rows + Z * Z)];
  const half = Z * Math.sqrt(rows * value * (1 - value) + Z * Z / 4) / (rows + Z * Z);
  return { value, low: Math.max(Math.min(middle - half, value), 0), high: Math.min(Math.max(middle + half, value), 1) };
}

export function accuracyOf(sample: Checked[]): Accuracy {
  return { rows: sample.length, ...proportion(sample.filter(([tag, truth]) => tag === truth).length, sample.length) };
}

/**
 * The rows that truly have a topic: the `known` ones, a share of the unchecked ones that are `tagged` with it, and a share
 * of the `others`. The two shares' intervals are joined as Zou and Donner (2008) do.
 */
export function estimateOf(topic: number, sample: Checked[], known: number, tagged: number, others: number): Interval {
  const strata = [true, false].map((hasTag) => {
    const rows = sample.filter(([tag]) => (tag === topic) === hasTag);
    const hits = rows.filter(([, truth]) => truth === topic).length;
    const share = proportion(hits, rows.length);
    // One wrong tag in a sample of one must not empty a topic, so a few rows are imagined that fare as all tags do.
    const likely = hasTag
      ? (hits + IMAGINED_ROWS * accuracyOf(sample).value) / (rows.length + IMAGINED_ROWS)
      : share.value;
    return { size: hasTag ? tagged : others, ...share, value: Math.min(Math.max(likely, share.low), share.high) };
  });
  const value = strata.reduce((total, { size, value }) => total + size * value, known);
  const reach = (end: "low" | "high"): number => Math.hypot(...strata.map((one) => one.size * (one[end] - one.value)));
  return { value: Math.round(value), low: Math.round(value - reach("low")), high: Math.round(value + reach("high")) };
}

export function measureTags(
  prepared: PreparedModel,
  collection: MatchedCollection,
  tags: Tags,
  labels: Map<number, Label>,
  warnings: Warning[],
): { accuracy: Accuracy; confusions: Confusion[]; estimates: Interval[] } {
  const [{ names }, taught] = [prepared.model, prepared.taught()];
  const [find, sample, unknown] = [topicFinder(names), [] as Checked[], new Set<string>()];
  const [known, tagged] = [names.map(() => 0), names.map(() => 0)];
  let [row, unchecked] = [0, 0];
  for (const { topic, id } of tags.rows()) {
    const [tag, label] = [topic ?? NONE, labels.get(row)];
    const wasTaught = taught.size > 0 && findTaught(taught, collection.text(row)!, id) !== undefined;
    row++;
    const named = label && (label.name === null ? NONE : find(label.name ?? "") ?? (label.isOk ? tag : UNKNOWN));
    if (named === UNKNOWN) unknown.add(label!.name!);
    const truth = named ?? (wasTaught ? tag : undefined);
    if (truth === undefined) unchecked++;
    if ((truth ?? tag) >= 0) (truth === undefined ? tagged : known)[truth ?? tag]++;
    if (label && !label.isDoubtful && !wasTaught) sample.push([tag, truth!]);
  }
  if (sample.length === 0) {
    const message =
      `Found ${labels.size} rows with \`labels\`, and none that is random and that the model was not taught; ` +
      "wanted a fresh review to measure by";
    throw new KedgeError("not-enough-data", message);
  }
  if (unknown.size > 0) {
    const message = `The labels ${listSome([...unknown])} name no topic, so their rows count as wrongly tagged`;
    warnings.push({ code: "unknown-labels", message });
  }
  const confusions = new Map<string, Confusion>();
  for (const [tag, truth] of sample.filter(([tag, truth]) => tag !== truth && truth !== UNKNOWN)) {
    const rows = (confusions.get(`${tag} ${truth}`)?.rows ?? 0) + 1;
    confusions.set(`${tag} ${truth}`, { topic: tag < 0 ? null : tag, truth: truth < 0 ? null : truth, rows });
  }
  return {
    accuracy: accuracyOf(sample),
    confusions: [...confusions].sort((a, b) => b[1].rows - a[1].rows || (a[0] < b[0] ? -1 : 1)).map(([, pair]) => pair),
    estimates: names.map((_, topic) =>
      estimateOf(topic, sample, known[topic], tagged[topic], unchecked - tagged[topic])
    ),
  };
}
