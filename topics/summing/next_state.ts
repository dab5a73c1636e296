// From the sums of a pass over a whole corpus to the model that they make.
import { KedgeError } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import { columnSums, normalize, rowOf, zeros } from "../../solvers/matrix/dense.ts";
import { namesThatHold, wordingOf } from "../describe/inferred.ts";
import { describeWords } from "../describe/topics.ts";
import { topicsFromCounts } from "../learn/recovery.ts";
import { modelFromCounts } from "../model/counts.ts";
import { partsOf, type TopicModel, wordMatrixOf } from "../model/topic_model.ts";
import { DOCUMENT_RECIPE } from "../recipe.ts";
import { DEFAULT_WORDS } from "../request/options.ts";
import { type NewWord, PARTS, type PassSums } from "./sums.ts";

/** A new word must be in so many of the documents searched, and in this share of them. The vocabulary grows to this size. */
const NEW_WORDS = { fewestDocuments: 5, leastShare: 1e-5, vocabulary: 100_000 };

/** With `isRenamed`, a topic whose name no longer fits is named by the words that it has now. */
export function nextState(model: TopicModel, sums: PassSums, limits: Limits, isRenamed: boolean): TopicModel {
  if (!sums.spread.some((documents) => documents > 0)) {
    throw new KedgeError(
      "not-enough-data",
      `Found no word that the model knows in ${sums.documents} documents; wanted some`,
    );
  }
  const { history } = model;
  const added = admitted(model, sums, limits);
  const known = sums.counts.rows;
  const counts = zeros(known + added.length, sums.counts.cols);
  counts.values.set(sums.counts.values.map((count) => count / PARTS));
  // A new word starts out speaking for no topic, and the next pass finds which are its own.
  const sizes = columnSums(counts);
  normalize(sizes);
  const scale = sums.documents / sums.searched;
  added.forEach(({ uses }, at) => rowOf(counts, known + at).set(sizes.map((size) => size * uses * scale)));

  const next = modelFromCounts(topicsFromCounts(counts, history.smoothing || DOCUMENT_RECIPE.smoothing), {
    ...model,
    vocabulary: [...model.vocabulary, ...added.map(({ spelling }) => spelling)],
    // The tally and the sketch were those of a sample.
    history: {
      ...history,
      spread: [...sums.spread, ...added.map(({ documents }) => Math.round(documents * scale))],
      tally: undefined,
      sketch: undefined,
    },
  }, partsOf(model).topics);
  return isRenamed ? renamed(next) : next;
}

function admitted({ vocabulary, history }: TopicModel, sums: PassSums, limits: Limits): NewWord[] {
  const { minDf = NEW_WORDS.fewestDocuments, maxDf = 1, maxVocab = NEW_WORDS.vocabulary } = history.options ?? {};
  const fewest = Math.max(minDf, NEW_WORDS.leastShare * sums.searched);
  const room = Math.min(maxVocab, limits.words, Math.floor(limits.wordsTimesTopics / sums.counts.cols)) -
    vocabulary.length;
  const common = new Set(history.common);
  // A word that the fit dropped as too common may be spelt otherwise here, but is in as many documents as before.
  const rarestCommon = Math.min(
    maxDf,
    common.size > 0 ? sums.spread.reduce((a, b) => Math.max(a, b)) / sums.documents : 1,
  );
  const taken = new Set(vocabulary);
  return [...sums.newWords.values()]
    .filter(({ spelling, documents }) =>
      documents >= fewest && documents <= rarestCommon * sums.searched && !common.has(spelling) && !taken.has(spelling)
    )
    .sort((a, b) => b.documents - a.documents || (a.spelling < b.spelling ? -1 : 1)).slice(0, Math.max(room, 0));
}

function renamed(model: TopicModel): TopicModel {
  const { topics, origins } = describeWords(wordMatrixOf(model), namesThatHold(model), DEFAULT_WORDS, wordingOf(model));
  return { ...model, names: topics.map(({ name }) => name), origins };
}
