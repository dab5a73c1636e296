import { checkLimit, LIMITS } from "../corpus/limits.ts";
import {
  type DenseMatrix,
  discard,
  normalize,
  positionsOfLargest,
  rowOf,
  scaleRows,
  selectRows,
  sum,
  zeros,
} from "../solvers/dense.ts";
import { rowSums } from "../solvers/sparse.ts";
import { findAnchors } from "./anchors.ts";
import type { Dataset } from "./dataset.ts";
import { documentEvidence } from "./document_evidence.ts";
import type { Embedding } from "./embedding.ts";
import { emphasizeSeeds, guideCorners, pivotOnCorners, startOnSeeds } from "./guidance.ts";
import { matrixEvidence } from "./matrix_evidence.ts";
import type { Model, Plan } from "./model.ts";
import type { FitOptions } from "./options.ts";
import type { Phases } from "./phases.ts";
import { DOCUMENT_RECIPE, MATRIX_RECIPE, type Recipe } from "./recipe.ts";
import { topicsFromCounts } from "./recovery.ts";
import { refine } from "./refinement.ts";
import type { Guide } from "./seeds.ts";
import type { TopicCount } from "./topic_count.ts";
import { findWeights } from "./weights.ts";

/** Where rare words hold more than this share of the tokens, the start cannot do without them. */
const MAX_SKIPPED_SHARE = 0.25;

/** The refined method: anchors among the words in k dimensions, and then passes over the counts. */
export function planRefined(
  dataset: Dataset,
  options: FitOptions & TopicCount & { guides?: Guide[] },
  phases: Phases,
  changes?: Partial<Recipe>,
): Plan {
  const { counts, cooccurrence, size } = dataset;
  const { wanted, needed, guides = [] } = options;
  const advice = "; lower `topics`, or fit a sample of the documents";
  checkLimit((size.documents ?? 0) * wanted, LIMITS.documentsTimesTopics, "documents × topics", advice);
  phases.start("cooccurrence");
  const recipe = { ...counts ? DOCUMENT_RECIPE : MATRIX_RECIPE, ...changes };
  const evidence = counts
    ? documentEvidence(counts, wanted, recipe)
    : matrixEvidence(cooccurrence, wanted, Math.max(needed, 1), recipe);

  return {
    method: "refined",
    matrix: evidence.matrix,
    async fit(backend) {
      const embedding = await evidence.embed(backend, phases.start("embedding"));
      const { points, misfit } = embedding;
      const rows = embedding.rows && { ...embedding.rows };
      let { frequencies } = embedding;

      const onAnchors = phases.start("anchors");
      const trust = trustIn(embedding, recipe);
      const trusted = scaleRows(points, trust);
      const corners = guideCorners(points, trust, guides);
      const cornerScores = pivotOnCorners(trusted, corners, guides);
      const { pivots, scores } = await findAnchors(backend, trusted, { ...options, guided: guides.length }, onAnchors);
      backend.release();
      discard(trusted.values);

      const onWeights = phases.start("weights");
      const words = wordsToSolve(pivots, trust, frequencies, rows ? recipe.leastTrust : 0);
      // The first rows stand in for the guides' corners.
      const selected = selectRows(points, [...guides.map(() => 0), ...words]);
      selected.values.set(corners.values);
      discard(points.values);
      const placed = backend.loadPoints(selected);
      const vertices = [...Array(guides.length + pivots.length).keys()];
      const { weights, report } = await findWeights(backend, placed, vertices, options, onWeights);
      const ofWords = { ...weights, values: weights.values.subarray(guides.length * weights.cols) };
      if (rows && guides.length > 0) {
        const emphasis = emphasizeSeeds(frequencies, rows.lengths.length, wanted, guides);
        rows.damped = rows.damped.map((value, entry) => value * emphasis[rows.counts.indices[entry]]);
        rows.lengths = rowSums({ ...rows.counts, values: rows.damped });
        frequencies = frequencies.map((frequency, word) => frequency * emphasis[word]);
      }
      const start = startingCounts(ofWords, words, frequencies);
      const pins = startOnSeeds(start, frequencies, guides);
      backend.release();
      discard(selected.values);

      const refined = rows &&
        await refine(backend, { ...rows, start, pins }, misfit, recipe, phases.start("refinement"));
      phases.start("topics");
      const topics = topicsFromCounts(refined?.counts ?? start);
      for (const { values } of new Set([start, refined?.counts ?? start])) discard(values);
      return byPrevalence({
        ...topics,
        anchors: [...guides.map(({ words }) => words.reduce((a, b) => trust[b] > trust[a] ? b : a)), ...pivots],
        anchorScores: [...cornerScores, ...scores],
        guides,
        report: { ...report, passes: refined?.passes ?? 0 },
      });
    },
  };
}

/**
 * From 0 to 1, how far to trust each word's point as a corner. A rare word's is mostly noise, which makes it stick out.
 */
function trustIn({ points, frequencies, misfit }: Embedding, { halfTrust }: Recipe): Float64Array {
  // Even in an exact matrix, frequency should settle ties.
  const half = Math.max(halfTrust * misfit, 1e-7) * sum(frequencies) / points.cols;
  return frequencies.map((frequency) => frequency && frequency / (frequency + half));
}

/** The anchors, and then the other words that are worth a simplex problem. */
function wordsToSolve(anchors: number[], trust: Float64Array, frequencies: Float64Array, leastTrust: number): number[] {
  const skipped = sum(frequencies.filter((_, word) => trust[word] <= leastTrust));
  const bar = skipped <= MAX_SKIPPED_SHARE * sum(frequencies) ? leastTrust : 0;
  const isAnchor = new Set(anchors);
  return [...anchors, ...[...trust.keys()].filter((word) => !isAnchor.has(word) && trust[word] > bar)];
}

/** Words by topics: each word's frequency, shared by its row of `weights`, or as the topics' sizes if it has none. */
function startingCounts(weights: DenseMatrix, words: number[], frequencies: Float64Array): DenseMatrix {
  const { cols } = weights;
  const sizes = new Float64Array(cols);
  words.forEach((word, row) => {
    for (let topic = 0; topic < cols; topic++) sizes[topic] += weights.values[row * cols + topic] * frequencies[word];
  });
  normalize(sizes);
  const shares = zeros(frequencies.length, cols);
  for (let word = 0; word < shares.rows; word++) shares.values.set(sizes, word * cols);
  words.forEach((word, row) => shares.values.set(rowOf(weights, row), word * cols));
  const counts = scaleRows(shares, frequencies);
  discard(shares.values);
  return counts;
}

function byPrevalence({ topicWord, prevalence, anchors, anchorScores, guides, report }: Model): Model {
  const order = positionsOfLargest(prevalence, prevalence.length);
  const sorted = selectRows(topicWord, order);
  discard(topicWord.values);
  return {
    topicWord: sorted,
    prevalence: Float64Array.from(order, (topic) => prevalence[topic]),
    anchors: order.map((topic) => anchors[topic]),
    anchorScores: order.map((topic) => anchorScores[topic]),
    guides: order.map((topic) => guides?.[topic]),
    report,
  };
}
