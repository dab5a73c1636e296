import type { Period } from "../../corpus/metadata/calendar.ts";
import type { GroupName } from "../../corpus/metadata/partition.ts";
import type { OnProgress } from "../../solvers/backend.ts";
import type { MatchedCollection } from "../dataset/collection.ts";
import type { DocumentTopics } from "../result.ts";
import type { Grouping } from "./grouping.ts";
import { ShareBias } from "./share_bias.ts";
import { LEVEL, shareInterval } from "./share_interval.ts";

/**
 * An interval is stretched against the measured bias, by this many times as much. On planted corpora the whole bias is
 * about twice what is measured: the simulation starts from shares that already lean, and takes the topics as exact.
 */
const BIAS_ALLOWANCE = 2;

/** The documents that have one value, or fall in one period. */
export interface Group extends GroupName {
  /** How many the shares are the mean of. */
  documents: number;
  /** By topic number: the mean of the documents' shares. Sums to 1. */
  shares: number[];
  /** By topic number: the lower end of the share's interval. */
  low: number[];
  /** By topic number: its upper end. */
  high: number[];
}

/** The topics' shares for each value of a column. */
export interface Groups {
  column: string;
  /** The length of a group where the column holds dates or years, and else null. */
  period: Period | null;
  /** The intervals' level: 0.95. */
  level: number;
  /** In order of time, size or the alphabet. Only those that have documents. */
  values: Group[];
  /** How many documents are in no group, for want of a value or of known words. */
  leftOut: number;
}

/** Goes over the documents once, in order, and keeps only sums. `listed` has their shares, if those are known. */
export function sharesByGroup(
  grouping: Grouping,
  collection: MatchedCollection,
  listed?: DocumentTopics[],
  onProgress?: OnProgress,
): Groups {
  const topics = collection.model.labels.length;
  const tallies = grouping.groups.map((name) => ({
    name,
    documents: 0,
    sums: new Float64Array(topics),
    squares: new Float64Array(topics),
  }));
  const bias = new ShareBias(collection.model, collection.length, collection.nonZeros / collection.length);
  let leftOut = 0;
  for (let document = 0; document < collection.length; document++) {
    if (document % 32 === 0) onProgress?.(document / collection.length);
    const groups = grouping.groupsOf(document);
    const shares = groups.length > 0 && (listed ? listed[document].topics : collection.shares(document));
    if (!shares) {
      leftOut++;
      continue;
    }
    bias.add(shares);
    for (const group of groups) {
      const tally = tallies[group];
      tally.documents++;
      for (let topic = 0; topic < topics; topic++) {
        tally.sums[topic] += shares[topic];
        tally.squares[topic] += shares[topic] ** 2;
      }
    }
  }

  const values = tallies.filter(({ documents }) => documents > 0).map(({ name, documents, sums, squares }): Group => {
    const intervals = Array.from(sums, (sum, topic) => {
      const [low, high] = shareInterval(documents, sum, squares[topic]);
      const excess = BIAS_ALLOWANCE * bias.at(topic, sum / documents);
      return [Math.max(low - Math.max(excess, 0), 0), Math.min(high - Math.min(excess, 0), 1)];
    });
    return {
      ...name,
      documents,
      shares: Array.from(sums, (sum) => sum / documents),
      low: intervals.map(([low]) => low),
      high: intervals.map(([, high]) => high),
    };
  });
  return { column: grouping.column, period: grouping.period, level: LEVEL, values, leftOut };
}
