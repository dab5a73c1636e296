import type { Tagged } from "../tagged.ts";
import type { TopicModel } from "../../model/topic_model.ts";
import type { MatchedCollection } from "../../tag/matched_collection.ts";
import { GROUPS } from "./constants.ts";
import type { Group, Groups } from "../../result.ts";
import type { Grouping } from "./grouping.ts";
import { ShareBias } from "./share_bias.ts";
import { shareInterval } from "./share_interval.ts";
import { risesSteadily } from "./steadiness.ts";

/** The topics' mean shares in each group. */
export class GroupShares {
  readonly #grouping: Grouping;
  readonly #tallies: { documents: number; sums: Float64Array; squares: Float64Array }[];
  readonly #bias: ShareBias;
  #leftOut: number;

  constructor(grouping: Grouping, model: TopicModel, { length, nonZeros }: MatchedCollection) {
    const zeros = (): Float64Array => new Float64Array(model.names.length);
    this.#grouping = grouping;
    this.#tallies = grouping.groups.map(() => ({ documents: 0, sums: zeros(), squares: zeros() }));
    this.#bias = new ShareBias(model, length, nonZeros / length);
    this.#leftOut = length;
  }

  add({ document, shares }: Tagged): void {
    const groups = this.#grouping.groupsOf(document);
    if (groups.length === 0) return;
    this.#leftOut--;
    this.#bias.add(shares);
    for (const group of groups) {
      const tally = this.#tallies[group];
      tally.documents++;
      for (let topic = 0; topic < shares.length; topic++) {
        tally.sums[topic] += shares[topic];
        tally.squares[topic] += shares[topic] ** 2;
      }
    }
  }

  /** For periods: whether a topic's share goes up (1) or down (−1) on the whole, and not just in a burst or a season. */
  isSteady(topic: number, sign: number): boolean {
    const filled = this.#tallies.filter(({ documents }) => documents > 0);
    let [spread, freedom] = [0, 0];
    for (const { documents, sums, squares } of filled) {
      spread += squares[topic] - sums[topic] ** 2 / documents;
      freedom += documents - 1;
    }
    const means = filled.map(({ documents, sums }) => sign * sums[topic] / documents);
    return freedom === 0 || risesSteadily(means, filled.map(({ documents }) => documents), spread / freedom);
  }

  finish(): Groups {
    const { column, period, groups } = this.#grouping;
    const values = this.#tallies.flatMap(({ documents, sums, squares }, group): Group[] => {
      if (documents === 0) return [];
      const intervals = Array.from(sums, (sum, topic) => {
        const [low, high] = shareInterval(documents, sum, squares[topic]);
        const excess = GROUPS.biasAllowance * this.#bias.at(topic, sum / documents);
        return [Math.max(low - Math.max(excess, 0), 0), Math.min(high - Math.min(excess, 0), 1)];
      });
      return [{
        ...groups[group],
        documents,
        shares: Array.from(sums, (sum) => sum / documents),
        low: intervals.map(([low]) => low),
        high: intervals.map(([, high]) => high),
      }];
    });
    return { column, period, level: GROUPS.level, values, leftOut: this.#leftOut };
  }
}
