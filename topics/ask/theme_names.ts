import { chooseNames } from "../describe/names/choose.ts";
import { listsOf, toTerm } from "../describe/names/terms.ts";
import type { TopicModel } from "../model/topic_model.ts";
import type { Theme } from "../result.ts";

/** A theme is named from this many leading words of each of its topics. */
const LEADING_WORDS = 30;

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
  const terms = themes.map(({ topics }) =>
    [...new Set(topics.flatMap((topic) => likeliest[topic].slice(0, LEADING_WORDS)))].map((word) => {
      let [inTheme, roots] = [0, 0];
      for (const topic of topics) {
        inTheme += prevalence[topic] * weightOf(topic, word);
        roots += prevalence[topic] * Math.sqrt(weightOf(topic, word));
      }
      return toTerm(vocabulary[word], roots ** 2 * (inTheme / probabilities[word] || 0) ** 2);
    })
  );
  const lists = terms.map((own, at) =>
    [...listsOf(own), { name: names[themes[at].topics[0]], words: [] }].map((list) => ({ ...list, score: at }))
  );
  return chooseNames(lists, names, names.length).map((naming) => naming!.name);
}
