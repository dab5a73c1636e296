import type { Pausable } from "../../core/progress.ts";
import { DOCUMENTS_PER_REPORT, type MatchedCollection } from "../model/matched_collection.ts";
import { GROUPS } from "../recipe.ts";
import type { DocumentTopics, Group, Groups } from "../result.ts";
import type { Grouping } from "./grouping.ts";
import { ShareBias } from "./share_bias.ts";
import { shareInterval } from "./share_interval.ts";

/** Goes over the documents once, in order, and keeps only sums. `listed` has their shares, if those are known. */
export function* sharesByGroup(
  grouping: Grouping,
  collection: MatchedCollection,
  listed?: DocumentTopics[],
): Pausable<Groups> {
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
    if (document % DOCUMENTS_PER_REPORT === 0) yield document / collection.length;
    const groups = grouping.groupsOf(document);
    const shares = groups.length > 0 && (listed ? listed[document].topics : collection.shares(document));
    if (!shares) {
      leftOut++;
      continue;
    }
    bias.add([...shares]);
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
      const excess = GROUPS.biasAllowance * bias.at(topic, sum / documents);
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
  return { column: grouping.column, period: grouping.period, level: GROUPS.level, values, leftOut };
}
