// Which subjects of a batch are new. Candidates come of an ordinary fit of the rows that have surging words.
import { shardedStatistics } from "../../../corpus/statistics.ts";
import type { Backend } from "../../../solvers/backend.ts";
import { addScaled, columnOf, dot, sum } from "../../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../../solvers/matrix/leaders.ts";
import { mapShards, type Sharded, Shards } from "../../../solvers/matrix/shards.ts";
import { mapEntries, rowSums, type SparseMatrix, withoutEmptyRows } from "../../../solvers/matrix/sparse.ts";
import { type Context, Phases } from "../../context.ts";
import { inFull } from "../../dataset/landmark_words.ts";
import { DOCUMENT_RECIPE, NEW_TOPICS } from "../../recipe.ts";
import { documentEvidence } from "../refined/document_evidence.ts";
import { fitRefined } from "../refined/refined.ts";
import type { Batch, Past } from "./batch.ts";
import type { Surges } from "./surges.ts";

const { clustering } = DOCUMENT_RECIPE;
/** Each row goes whole to one candidate. Two candidates of one subject then share its words, and are known by that. */
const BY_WHOLE_ROWS = {
  ...DOCUMENT_RECIPE,
  clustering: {
    ...clustering,
    longest: Infinity,
    fewestDocuments: 0,
    loosening: { ...clustering.loosening, passesPerToken: 0 },
  },
};

/** By word, the counts of each new topic, the largest first. */
export async function findNewTopics(
  batch: Batch,
  past: Past,
  surges: Surges,
  backend: Backend,
  { runtime }: Context,
): Promise<Float64Array[]> {
  const { fewestDocuments, leastSize, most } = NEW_TOPICS;
  if (!isSure([...batch.df.keys()], batch, surges)) return [];
  using novel = new Shards(novelRows(batch, surges), runtime);
  if (novel.rows < fewestDocuments) return [];
  const evidence = documentEvidence(novel, shardedStatistics(novel).tf, BY_WHOLE_ROWS);
  if (evidence.rows().used < fewestDocuments) return [];
  const wanted = Math.min(Math.floor(Math.sqrt(novel.rows / fewestDocuments)), most);
  const options = { wanted, needed: 0, seeded: [], spares: 0, isText: false };
  const { counts } = await fitRefined(evidence, options, backend, new Phases(runtime));
  let subjects = Array.from({ length: counts.cols }, (_, topic) => columnOf(counts, topic))
    .filter((uses) => isNewSubject(inFull(uses, batch.vocabulary), batch, past, surges));
  for (let topic = 0; topic < past.counts.cols && subjects.length > 0; topic++) {
    const old = inFull(columnOf(past.counts, topic), batch.vocabulary);
    subjects = subjects.filter((uses) => !(cosine(inFull(uses, batch.vocabulary), old) > NEW_TOPICS.sameAsOld));
  }
  const least = Math.max(fewestDocuments / batch.counts.rows, leastSize / past.counts.cols) * sum(batch.tf);
  return mergeAlike(subjects, surges).filter((uses) => sum(uses) >= least).sort((a, b) => sum(b) - sum(a));
}

/** The rows that are rich in surging words. */
function novelRows({ counts }: Batch, { excess, evidence }: Surges): Sharded<SparseMatrix> {
  const novelty = excess.map((share, word) => evidence[word] >= NEW_TOPICS.hint ? share : 0);
  return mapShards(counts, (shard) => {
    const [lengths, novel] = [shard, mapEntries(shard, (count, _, word) => count * novelty[word])].map(rowSums);
    return withoutEmptyRows(
      mapEntries(shard, (count, row) => novel[row] >= NEW_TOPICS.novelRow * lengths[row] ? count : 0),
    );
  });
}

/**
 * Whether a candidate topic, given by its `uses` of each word, rests on words of its own. Those surge, and most of the
 * documents that have ever had them are in this batch. A known subject that has grown, or that comes all at once, has few.
 */
function isNewSubject(uses: Float64Array, batch: Batch, { spread }: Past, surges: Surges): boolean {
  const [{ df }, { evidence }] = [batch, surges];
  const likeliest = positionsOfLargest(uses, NEW_TOPICS.words);
  const own = likeliest.filter((word) => evidence[word] > 0 && df[word] >= NEW_TOPICS.timesEver * spread[word]);
  const total = (words: number[]): number => words.reduce((all, word) => all + uses[word], 0);
  return total(own) >= NEW_TOPICS.ownShare * total(likeliest) && isSure(own, batch, surges);
}

/** Once it has competed with the old topics, enough of a topic's likeliest words must be what those do not explain. */
export function isStillNew(uses: Float64Array, { excess }: Surges): boolean {
  const likeliest = positionsOfLargest(uses, NEW_TOPICS.words);
  const total = (share: (word: number) => number): number =>
    likeliest.reduce((all, word) => all + uses[word] * share(word), 0);
  return total((word) => excess[word]) >= NEW_TOPICS.unexplained * total(() => 1);
}

/** A word of few documents can surge by chance, and many words of one subject share their documents. */
function isSure(words: number[], { df }: Batch, { evidence }: Surges): boolean {
  const { documents, evidence: needed } = NEW_TOPICS.together;
  return words.some((word) => evidence[word] >= 1) ||
    words.reduce((all, word) => df[word] >= documents ? all + evidence[word] : all, 0) >= needed;
}

/** Common words can make any two alike, so they are compared by what the old topics do not explain. */
function mergeAlike(subjects: Float64Array[], surges: Surges): Float64Array[] {
  const news = subjects.map((uses) => uses.map((count, word) => count * surges.excess[word]));
  let best = { likeness: NEW_TOPICS.alike, kept: -1, absorbed: -1 };
  news.forEach((a, absorbed) =>
    news.slice(0, absorbed).forEach((b, kept) => {
      const likeness = cosine(a, b);
      if (likeness > best.likeness) best = { likeness, kept, absorbed };
    })
  );
  if (best.kept < 0) return subjects;
  addScaled(subjects[best.kept], subjects[best.absorbed], 1);
  return mergeAlike(subjects.filter((_, at) => at !== best.absorbed), surges);
}

function cosine(a: Float64Array, b: Float64Array): number {
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}
