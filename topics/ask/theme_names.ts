import { chooseNames } from "../describe/names.ts";
import { isVague } from "../describe/vague_words.ts";
import type { TopicModel } from "../model/topic_model.ts";
import { NAMES } from "../describe/constants.ts";
import type { Theme } from "../result.ts";

/** A theme is named from this many leading words of each of its topics. */
const LEADING_WORDS = 30;
const CANDIDATES = 30;

/**
 * Names each theme by words that are frequent, mostly its own, and used by many of its topics, so that one large topic
 * does not name them all. No name is another's. The broadest themes choose first.
 */
export function nameThemes(
  { weights, prevalence, vocabulary, names }: TopicModel,
  themes: Pick<Theme, "topics">[],
  likeliest: number[][],
  probabilities: Float64Array,
): string[] {
  const weightOf = (topic: number, word: number): number => weights[word * names.length + topic];
  const candidates = themes.map(({ topics }) =>
    [...new Set(topics.flatMap((topic) => likeliest[topic].slice(0, LEADING_WORDS)))].map((word) => {
      let [inTheme, roots] = [0, 0];
      for (const topic of topics) {
        inTheme += prevalence[topic] * weightOf(topic, word);
        roots += prevalence[topic] * Math.sqrt(weightOf(topic, word));
      }
      const spelling = vocabulary[word];
      const merit = roots ** 2 * (inTheme / probabilities[word] || 0) ** 2 * (isVague(spelling) ? NAMES.vagueness : 1);
      return { spelling, merit };
    }).sort((a, b) => b.merit - a.merit).slice(0, CANDIDATES)
  );

  const taken = new Set(names.map((name) => name.toLowerCase()));
  const chosen: string[] = [];
  for (let at = themes.length - 1; at >= 0; at--) {
    // Where its best terms are another's name, it does without the least of those, and then without the best.
    const best = candidates[at];
    const tries = [
      best,
      ...[2, 1, 0].map((skipped) => best.filter((_, rank) => rank !== skipped)),
      best.slice(2),
      best.slice(3),
    ];
    const spelt = tries.map((rivals) => chooseNames([rivals], [names[themes[at].topics[0]]], new Set())[0]);
    chosen[at] = spelt.find((name) => !taken.has(name.toLowerCase())) ?? `${spelt[0]} (${names.length + at})`;
    taken.add(chosen[at].toLowerCase());
  }
  return chosen;
}
