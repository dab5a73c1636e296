// From a model and a batch to the counts and the sketch of the next model.
import { checkLimit } from "../../core/limits.ts";
import { columnSums, sum } from "../../solvers/matrix/dense.ts";
import { cpuCost, runOnBackend } from "../backends.ts";
import type { Context } from "../context.ts";
import { learnBatch, type Learned } from "../learn/incremental/learn.ts";
import { extendSketch } from "../learn/incremental/sketch.ts";
import { countsOfModel } from "../model/counts.ts";
import { hasUsersWork } from "../model/edit.ts";
import { isYoung, packSketch, unpackSketch } from "../model/stored_sketch.ts";
import { type History, partsOf, type TopicModel } from "../model/topic_model.ts";
import { MEANING_CHANGES, SKETCH } from "../recipe.ts";
import type { FitOptions } from "../request/options.ts";
import { admitFit, checkFitWork } from "../resource_estimates.ts";
import type { Diagnostics } from "../result.ts";
import { trimmedBelow } from "../tag/trust/simulated.ts";
import type { TrimmedBatch } from "./batch.ts";
import type { Reading } from "./reading.ts";

export interface Update extends Learned, Pick<History, "spread" | "sketch"> {
  /** By part: its tokens before, and those that it has gained. */
  sizes: Float64Array;
  gains: Float64Array;
  diagnostics: Omit<Diagnostics, "method" | "timingsMs" | "version" | "settings">;
}

export async function learnOnTop(
  model: TopicModel,
  batch: TrimmedBatch,
  { spreadOfTerm }: Reading,
  options: FitOptions,
  context: Context,
): Promise<Update> {
  const { runtime, runtime: { limits }, phases } = context;
  const [{ history }, { vocabulary, beforeTrimming }, parts] = [model, batch, partsOf(model).topics.length];
  const size = { documents: batch.counts.rows, words: vocabulary.length, nonZeros: batch.counts.nonZeros };
  checkLimit(size.words, limits.words, "words in the updated model", "; set `maxVocab`, or raise `minDf`");
  const cost = cpuCost(size, parts);
  checkFitWork(cost, size, parts, options, limits);
  admitFit(size, parts, options, runtime);

  // A word that the model lacks may have been trimmed, or been there before its parts were joined.
  const trimmed = trimmedBelow(history.spread) - 1;
  const past = {
    counts: countsOfModel(model, size.words),
    spread: Float64Array.from(vocabulary, (word, at) => history.spread[at] ?? Math.max(trimmed, spreadOfTerm(word))),
    sketch: history.sketch && !hasUsersWork(model) ? unpackSketch(history.sketch.pools, size.words) : undefined,
  };
  const sizes = columnSums(past.counts);
  const [tokens, picked] = [sum(sizes) + sum(batch.tf), history.sketch?.picked ?? Infinity];
  const settings = {
    changes: model.meaning && MEANING_CHANGES,
    room: Math.min(limits.topics, Math.floor(limits.wordsTimesTopics / size.words)) - parts,
    mayPickAnchors: !!past.sketch && tokens >= SKETCH.growth * picked && size.nonZeros <= runtime.shardSize.entries,
  };
  phases.start("backend");
  return await runOnBackend(options, cost, context, async (backend, ranOn) => {
    const learned = await learnBatch(batch, past, settings, backend, context);
    const { counts, flows, isSettled: converged, passes } = learned;
    phases.start("topics");
    const spread = vocabulary.map((_, word) => (history.spread[word] ?? 0) + batch.df[word]);
    const pooled = past.sketch?.documents.reduce((a, b) => a + b, size.documents);
    const sketch = pooled && (flows ? isYoung(pooled, tokens, parts) : tokens <= SKETCH.mostTokens)
      ? { picked: flows ? tokens : picked, pools: packSketch(extendSketch(past.sketch, batch.counts.whole(), spread)) }
      : undefined;
    const gains = columnSums(counts).map((size, part) => size - (sizes[part] ?? 0));
    return {
      ...learned,
      spread,
      sketch,
      sizes,
      gains,
      diagnostics: { ...ranOn, converged, passes, ...size, beforeTrimming },
    };
  });
}
