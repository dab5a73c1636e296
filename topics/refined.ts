import { type DenseMatrix, discard, normalize, scaleRows, selectRows, sum, zeros } from "../solvers/dense.ts";
import { findAnchors } from "./anchors.ts";
import type { Dataset } from "./dataset.ts";
import { documentEvidence } from "./document_evidence.ts";
import type { Embedding } from "./embedding.ts";
import { emphasizeSeeds, guideCorners, pivotOnCorners, startOnSeeds } from "./guidance.ts";
import { matrixEvidence } from "./matrix_evidence.ts";
import type { Plan } from "./model.ts";
import type { FitOptions } from "./options.ts";
import type { Phases } from "./phases.ts";
import { DOCUMENT_RECIPE, MATRIX_RECIPE, type Recipe } from "./recipe.ts";
import { topicsByPrevalence } from "./recovery.ts";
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
  const { wanted, needed, guides = [] } = options;
  const recipe = { ...dataset.counts ? DOCUMENT_RECIPE : MATRIX_RECIPE, ...changes };
  return {
    method: "refined",
    size: dataset.size,
    async fit(backend) {
      phases.start("cooccurrence");
      const evidence = dataset.counts
        ? documentEvidence(dataset.counts, dataset.statistics.tf, recipe)
        : matrixEvidence(dataset.cooccurrence, Math.max(needed, 1), recipe);
      const embedding = await evidence.embed(backend, wanted, phases.start("embedding"));
      const { points, misfit } = embedding;

      const onAnchors = phases.start("anchors");
      const trust = trustIn(embedding, recipe);
      const trusted = scaleRows(points, trust);
      const corners = guideCorners(points, trust, guides);
      const cornerScores = pivotOnCorners(trusted, corners, guides);
      const { pivots, scores } = await findAnchors(backend, trusted, { ...options, guided: guides.length }, onAnchors);
      backend.release();
      discard(trusted.values);

      const onWeights = phases.start("weights");
      const words = wordsToSolve(pivots, trust, embedding.frequencies, embedding.rows ? recipe.leastTrust : 0);
      // The first rows stand in for the guides' corners.
      const selected = selectRows(points, [...guides.map(() => 0), ...words]);
      selected.values.set(corners.values);
      discard(points.values);
      const placed = backend.loadPoints(selected);
      const vertices = [...Array(guides.length + pivots.length).keys()];
      const { weights, report } = await findWeights(backend, placed, vertices, options, onWeights);
      const ofWords = { ...weights, values: weights.values.subarray(guides.length * weights.cols) };
      const { rows, frequencies } = emphasizeSeeds(embedding, guides);
      const start = startingCounts(ofWords, words, frequencies);
      const pins = startOnSeeds(start, frequencies, guides);
      backend.release();
      discard(selected.values);

      const refined = rows &&
        await refine(backend, { ...rows, start, pins, frequencies }, misfit, recipe, phases.start("refinement"));
      phases.start("topics");
      const { order, ...topics } = topicsByPrevalence(refined?.counts ?? start, refined?.smoothing);
      for (const { values } of new Set([start, refined?.counts ?? start])) discard(values);
      const anchors = [...guides.map(({ words }) => words.reduce((a, b) => trust[b] > trust[a] ? b : a)), ...pivots];
      const anchorScores = [...cornerScores, ...scores];
      return {
        ...topics,
        anchors: order.map((topic) => anchors[topic]),
        anchorScores: order.map((topic) => anchorScores[topic]),
        guides: order.map((topic) => guides[topic]),
        report: { ...report, passes: refined?.passes ?? 0 },
      };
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
  const counts = zeros(frequencies.length, cols);
  const sizes = new Float64Array(cols);
  const unsolved = frequencies.slice();
  const share = (word: number, shares: Float64Array, start: number): void => {
    for (let topic = 0; topic < cols; topic++) {
      counts.values[word * cols + topic] = shares[start + topic] * frequencies[word];
    }
  };
  words.forEach((word, row) => {
    share(word, weights.values, row * cols);
    for (let topic = 0; topic < cols; topic++) sizes[topic] += counts.values[word * cols + topic];
    unsolved[word] = 0;
  });
  normalize(sizes);
  unsolved.forEach((frequency, word) => frequency > 0 && share(word, sizes, 0));
  return counts;
}
