import { compact, trim } from "../../corpus/trimming.ts";
import { type DenseMatrix, rowOf } from "../../solvers/matrix/dense.ts";
import { toDense } from "../../solvers/matrix/row_matrix.ts";
import { fromEntries, type SparseMatrix, toEntries, transpose } from "../../solvers/matrix/sparse.ts";
import { cooccurrence } from "../../topics/learn/classic/cooccurrence.ts";
import type { Recipe } from "../../topics/recipe.ts";
import { readCorpus, trainingPart } from "../corpora.ts";
import { fitAndScore } from "../in_process.ts";
import { formatScores, type Judged, SCORE_NAMES } from "../scores.ts";
import type { Setting } from "../section.ts";
import { printTable } from "../table.ts";
import { UNREFINED } from "./ablation.ts";

const WORDS = 2000;

/** A corpus with only its most frequent words. Every document keeps its place. */
export function cutVocabulary({ counts, labels }: Judged): Judged {
  const trimmed = trim(counts, { maxVocab: WORDS });
  const { cols, indices } = compact({ counts: trimmed, vocabulary: [] }).counts;
  return { counts: fromEntries(counts.rows, cols, { ...toEntries(trimmed), cols: indices }), labels };
}

export function rowsOf(matrix: DenseMatrix): Float64Array[] {
  return Array.from({ length: matrix.rows }, (_, row) => rowOf(matrix, row));
}

/** Σ hhᵀ, as one line of SciPy gives it. */
function rawProducts(counts: SparseMatrix): DenseMatrix {
  const { cols } = counts;
  return toDense({ rows: cols, cols, left: transpose(counts), right: counts, diagonal: new Float64Array(cols) });
}

/** Both methods, given nothing but a co-occurrence matrix. */
export async function compareOnMatrices({ corpora, topics = 30 }: Setting): Promise<void> {
  for (const file of corpora) {
    const corpus = cutVocabulary(readCorpus(file));
    const training = trainingPart(corpus.counts);
    const [usual, raw] = [cooccurrence(training), rawProducts(training)];
    const hollow = { ...raw, values: raw.values.map((value, entry) => entry % (raw.cols + 1) === 0 ? 0 : value) };
    const trials: [string, DenseMatrix, "classic" | "refined", Partial<Recipe>?][] = [
      ["Q, classic", usual, "classic"],
      ["Q, refined", usual, "refined"],
      ["Q, without refinement", usual, "refined", UNREFINED],
      ["Q, without damping bursts", usual, "refined", { burstBar: Infinity }],
      ["Q, without general topics", usual, "refined", { generalShare: 0 }],
      ["raw counts, classic", raw, "classic"],
      ["raw counts, refined", raw, "refined"],
      ["no diagonal, classic", hollow, "classic"],
      ["no diagonal, refined", hollow, "refined"],
    ];
    const rows: string[][] = [];
    for (const [name, matrix, method, recipe] of trials) {
      const trial = await fitAndScore(corpus, { cooccurrence: rowsOf(matrix), topics, method }, recipe);
      rows.push([name, ...formatScores([trial]), trial.seconds.toFixed(2)]);
    }
    printTable(
      `A matrix of ${raw.cols} words of ${file.name}, ${topics} topics`,
      ["", ...SCORE_NAMES, "seconds"],
      rows,
    );
  }
}
