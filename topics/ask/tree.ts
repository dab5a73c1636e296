// The topics, merged step by step into broader themes.
import type { Pausable } from "../../core/progress.ts";
import { type DenseMatrix, dot, rowOf, zeros } from "../../solvers/matrix/dense.ts";
import { leadingWords, wordOverlaps } from "../describe/leading_words.ts";
import type { TopicModel } from "../model/topic_model.ts";
import type { Analyses, Theme } from "../result.ts";
import type { Applied } from "../tag/tag.ts";
import { TopicCooccurrence } from "./cooccurrence.ts";
import { eachTagged } from "./tagged.ts";
import { nameThemes } from "./theme_names.ts";

/** Topics are compared by this many of their likeliest words. The rest is mostly smoothing, which all have alike. */
const COMPARED_WORDS = 300;

export function* findTree({ model, collection, tags }: Applied): Pausable<Pick<Analyses, "tree" | "related">> {
  if (!tags) return { tree: growTree(model) };
  const cooccurrence = new TopicCooccurrence(model.names.length);
  yield* eachTagged(tags, collection!.length, ({ shares }) => cooccurrence.add(shares));
  return { tree: growTree(model, cooccurrence.correlations()), related: cooccurrence.related() };
}

function growTree(model: TopicModel, inDocuments?: DenseMatrix): Theme[] {
  const { probabilities, likeliest } = leadingWords(model, COMPARED_WORDS);
  const likeness = wordOverlaps([model, likeliest]);
  inDocuments?.values.forEach((correlation, at) => likeness.values[at] += correlation);
  const merges = mergeByWard(profileDistances(likeness), model.prevalence);
  const names = nameThemes(model, merges, likeliest, probabilities);
  return merges.map(({ id, ...merge }, at) => ({ id, name: names[at], ...merge }));
}

/**
 * Two topics are near if the same topics are like them: one less the correlation of their rows. Football and tennis share
 * few words and no stories, but both are like "coach, injury". A broad topic, which is a little like all, is near none.
 */
function profileDistances(likeness: DenseMatrix): DenseMatrix {
  const topics = likeness.rows;
  const profiles = Array.from({ length: topics }, (_, topic) => {
    const row = rowOf(likeness, topic).slice();
    // Its likeness to itself would outweigh the rest of the row.
    row[topic] = Math.max(...row.filter((_, other) => other !== topic), -1);
    const mean = row.reduce((a, b) => a + b) / topics;
    const centred = row.map((value) => value - mean);
    const length = Math.sqrt(dot(centred, centred));
    return centred.map((value) => length > 1e-9 ? value / length : 0);
  });
  const distances = zeros(topics, topics);
  for (let a = 0; a < topics; a++) {
    for (let b = 0; b < a; b++) {
      distances.values[a * topics + b] = distances.values[b * topics + a] = Math.max(
        1 - dot(profiles[a], profiles[b]),
        0,
      );
    }
  }
  return distances;
}

/** Ward's method by the Lance–Williams formula, which keeps themes of a like size. It writes over `distances`. */
export function mergeByWard(
  { rows: count, values }: DenseMatrix,
  prevalence: readonly number[],
): Omit<Theme, "name">[] {
  let open = prevalence.map((prevalence, id) => ({ slot: id, id, topics: [id], prevalence }));
  const merges: Omit<Theme, "name">[] = [];
  while (open.length > 1) {
    let [first, second, least] = [open[0], open[1], Infinity];
    for (let i = 0; i < open.length; i++) {
      for (let j = i + 1; j < open.length; j++) {
        const distance = values[open[i].slot * count + open[j].slot];
        if (distance < least) [first, second, least] = [open[i], open[j], distance];
      }
    }
    if (second.prevalence > first.prevalence) [first, second] = [second, first];
    open = open.filter((part) => part !== first && part !== second);
    for (const { slot, topics: { length: size } } of open) {
      const [viaFirst, viaSecond] = [first, second].map((part) =>
        (part.topics.length + size) * values[part.slot * count + slot]
      );
      values[first.slot * count + slot] = values[slot * count + first.slot] = (viaFirst + viaSecond - size * least) /
        (first.topics.length + second.topics.length + size);
    }
    const theme = {
      id: count + merges.length,
      children: [first.id, second.id] as [number, number],
      topics: [...first.topics, ...second.topics],
      prevalence: first.prevalence + second.prevalence,
      // Rounding could make it fall by a last digit.
      distance: Math.max(least, merges.at(-1)?.distance ?? 0),
    };
    merges.push(theme);
    open.push({ ...theme, slot: first.slot });
  }
  return merges;
}
