// A model reads with its own stop words and stemmers, so text in another language would fill it with topics of function
// words. A new subject has unknown words too, which is why those alone refuse nothing.
import { KedgeError } from "../../core/errors.ts";
import { finish } from "../../core/progress.ts";
import type { Resources } from "../../core/resources.ts";
import { shardedStatistics } from "../../corpus/statistics.ts";
import { scanText } from "../../corpus/text/counting.ts";
import { type Documents, textsOf } from "../../corpus/text/documents.ts";
import { scriptOf } from "../../corpus/text/languages.ts";
import { TextHeap } from "../../corpus/text/scanning/text_heap.ts";
import { functionWords } from "../../corpus/text/stop_lists/lists.ts";
import { sum } from "../../solvers/matrix/dense.ts";
import type { Collection } from "../dataset/collection.ts";
import type { TopicModel } from "../model/topic_model.ts";

/** The language is told from the starts of so many documents, at even steps. */
const SAMPLE = { documents: 500, characters: 2000 };

/** `known` has the model's number for each word of the collection, or −1. */
export function checkReadable(
  documents: Documents,
  { counts, vocabulary }: Collection,
  known: Int32Array,
  model: TopicModel,
  resources: Resources,
): void {
  const { tf } = shardedStatistics(counts);
  const shareOf = (isAmong: (col: number) => boolean): number => sum(tf.filter((_, col) => isAmong(col))) / sum(tf);
  const familiar = shareOf((col) => known[col] >= 0);
  if (!(familiar < 1 / 2)) return;
  const size = Math.min(documents.length, SAMPLE.documents);
  const texts = Array.from(
    { length: size },
    (_, at) => documents.text(Math.floor(at * documents.length / size)).slice(0, SAMPLE.characters),
  );
  using heap = new TextHeap(resources);
  const [language] = finish(scanText(textsOf(texts), {}, (text) => text, heap)).languages;
  const { languages } = model.text!;
  const scripts = new Set(model.vocabulary.map(scriptOf));
  const isOtherScript = shareOf((col) => scripts.has(scriptOf(vocabulary[col]))) < 1 / 2;
  const english = new Set(functionWords("en"));
  // Text with no stop words passes for English.
  const hasStopWords = shareOf((col) => english.has(vocabulary[col])) > 1 / 10;
  const isOtherLanguage = !languages.includes(language) && (language !== "en" || hasStopWords);
  if (!isOtherScript && !isOtherLanguage) return;
  const found = isOtherLanguage ? `in the language ${language}` : "in another script";
  throw new KedgeError(
    "not-enough-data",
    `These documents are ${found}, and the model, which reads ${languages.join(",")}, knows ${
      Math.floor(100 * familiar)
    }% of ` +
      "their words; wanted documents like its own. Fit these by themselves, or together with the earlier ones",
  );
}
