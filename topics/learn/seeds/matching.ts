// From the user's seed words to words of the vocabulary.
import { distance } from "fastest-levenshtein";
import { describe, KedgeError, listSome, plural, type Warning } from "../../../core/errors.ts";
import { finish } from "../../../core/progress.ts";
import type { Resources } from "../../../core/resources.ts";
import { toDocuments } from "../../../corpus/text/documents.ts";
import { fold } from "../../../corpus/text/folding.ts";
import { wordSums } from "../../../corpus/trimming.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import { isLandmark } from "../../dataset/landmark_words.ts";
import { Lookup, PLAIN_TOOLS } from "../../dataset/lookup.ts";
import type { Seed } from "../../request/options.ts";
import type { SeededTopic } from "../state.ts";

/** Finding the nearest words goes over the whole vocabulary, so only this many seeds get a warning of their own. */
const MAX_EXPLAINED = 20;
const SUGGESTIONS = 3;

/** Reads seeds as the documents were read. A topic with no known seed is left to the method, with a warning. */
export function matchSeeds(
  seeds: readonly Seed[],
  dataset: Dataset,
  resources: Resources,
  warnings: Warning[],
): SeededTopic[] {
  const { vocabulary, text } = dataset;
  const frequencies = dataset.counts ? dataset.statistics.tf : wordSums(dataset.cooccurrence);
  const lookup = new Lookup(vocabulary, text?.settings ?? null, text?.tools ?? PLAIN_TOOLS);
  const { counts, firstRows, vocabulary: read, firstSeen = read, find } = finish(
    lookup.count(toDocuments(seeds.flatMap(({ words = [] }) => words), resources.limits), resources),
  );
  const { offsets, indices } = counts.whole();
  const missed: { owner: string; word: string }[] = [];
  const places = new Map(firstSeen.map((word, place) => [word, place]));
  let position = 0;

  const seeded = seeds.map(({ name, words: typed = [] }, topic): SeededTopic => {
    const owner = name === undefined ? `seeds[${topic}]` : describe(name);
    const words = typed.flatMap((seed) => {
      const entries = indices.subarray(offsets[firstRows[position]], offsets[firstRows[++position]]);
      const parts = lookup.exactly(seed) >= 0
        ? [seed]
        : Array.from(entries, (word) => read[word]).sort((a, b) => places.get(a)! - places.get(b)!);
      if (parts.length === 0) missed.push({ owner, word: seed });
      return parts.flatMap((word) => {
        if (frequencies[find(word)] > 0) return [find(word)];
        // All its uses may have been joined into phrases.
        const phrases = [...vocabulary.keys()].filter((known) =>
          text && ` ${vocabulary[known]} `.includes(` ${word} `)
        );
        if (phrases.length === 0) missed.push({ owner, word });
        return phrases;
      });
    });
    return { name: name?.trim(), words: [...new Set(words)] };
  });

  const warn = (message: string): void => void warnings.push({ code: "unknown-seeds", message });
  for (const { owner, word } of missed.slice(0, MAX_EXPLAINED)) {
    const nearest = nearestWords(fold(word), vocabulary, frequencies);
    warn(`The seed ${describe(word)} of ${owner} is not among the words; the nearest known are ${listSome(nearest)}`);
  }
  const others = missed.slice(MAX_EXPLAINED).map(({ word }) => word);
  if (others.length > 0) warn(`Passed over ${plural(others.length, "more unknown seed")}: ${listSome(others)}`);
  const empty = seeded.flatMap(({ name, words }, topic) => words.length > 0 ? [] : name ?? `seeds[${topic}]`);
  if (empty.length > 0) warn(`No topic is guided by ${listSome(empty)}, for want of any known seed`);
  return checkSeedsDiffer(seeded.filter(({ words }) => words.length > 0), vocabulary);
}

/** A phrase that holds the word is nearest of all. Among words that are as near, the more frequent come first. */
function nearestWords(word: string, vocabulary: readonly string[], frequencies: Float64Array): string[] {
  const typed = word.slice(0, 60);
  let nearest: { known: string; rank: number }[] = [];
  vocabulary.forEach((known, number) => {
    const bar = nearest[SUGGESTIONS - 1]?.rank ?? Infinity;
    const isPhrase = known.includes(" ") && known.split(" ").includes(typed);
    if (frequencies[number] === 0 || isLandmark(known) || (!isPhrase && Math.abs(known.length - typed.length) > bar)) {
      return;
    }
    const rank = (isPhrase ? 0 : distance(typed, known.slice(0, 60).toLowerCase())) + 1 / (2 + frequencies[number]);
    if (rank < bar) nearest = [...nearest, { known, rank }].sort((a, b) => a.rank - b.rank).slice(0, SUGGESTIONS);
  });
  return nearest.map(({ known }) => known);
}

function checkSeedsDiffer(seeded: SeededTopic[], vocabulary: readonly string[]): SeededTopic[] {
  const seen = new Set<string>();
  for (const { words } of seeded) {
    const key = words.toSorted().join();
    if (seen.has(key)) {
      const spelt = words.map((word) => vocabulary[word]);
      const found = spelt.some(isLandmark) ? "by their descriptions" : listSome(spelt);
      throw new KedgeError("invalid-request", `Two topics have the same seeds, ${found}; wanted them to differ`);
    }
    seen.add(key);
  }
  return seeded;
}
