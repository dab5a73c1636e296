import { type DenseMatrix, normalize, rowOf, sum, zeros } from "../matrix/dense.ts";
import { stackRows } from "../matrix/sparse.ts";
import type { ClusterPass, Pass, Passes, RefinementProblem } from "../refinement/pass.ts";

export function referenceRefinement({ shards, earlier, start, seedCredits }: RefinementProblem): Passes {
  const counts = stackRows(shards, shards.rows, shards.nonZeros);
  const [damped, lengths] = (["damped", "lengths"] as const).map((name) =>
    Array.from(shards, (shard) => [...shard[name]]).flat()
  );
  const topics = start.cols;
  let byRow = mapCells(zeros(counts.rows, topics), (_, row) => lengths[row] / topics);
  let byCol = start;
  let before = start;
  let moved: Float64Array = new Float64Array(topics);

  /** Returns N′ with its credits, and the topics' totals. M starts again from zero, and N from the earlier counts. */
  function startPass({ momentum, colPrior }: Pass | ClusterPass): { cols: DenseMatrix; totals: Float64Array } {
    const change = mapCells(byCol, (count, col, topic) => count - before.values[col * topics + topic]);
    moved = sumColumns(change, Math.abs);
    const cols = mapCells(byCol, (count, col, t) => Math.max(count + momentum * change.values[col * topics + t], 0));
    const totals = sumColumns(cols, (count, _, topic) => count + colPrior[topic]);
    for (const { col, topic, value } of seedCredits) cols.values[col * topics + topic] += value;
    [before, byCol, byRow] = [byCol, zeros(counts.cols, topics), zeros(counts.rows, topics)];
    byCol.values.set(earlier?.values ?? []);
    return { cols, totals };
  }

  function handOut(row: number, col: number, value: number, shares: Float64Array): void {
    for (let topic = 0; topic < topics; topic++) {
      byRow.values[row * topics + topic] += value * shares[topic];
      byCol.values[col * topics + topic] += value * shares[topic];
    }
  }

  function run(pass: Pass): void {
    const { values, holdsColumns, leaveOut, rowPrior, rowBonus, rowDiscount, colPrior, trace = 0 } = pass;
    const kept = mapCells(byRow, (count, row, topic) => Number(count >= (trace - rowBonus[topic]) * lengths[row]));
    const rows = mapCells(
      byRow,
      (count, row, topic) => Math.max(count - rowDiscount, 0) + lengths[row] * rowBonus[topic],
    );
    const { cols, totals } = startPass(pass);
    for (let row = 0; row < counts.rows; row++) {
      for (let entry = counts.offsets[row]; entry < counts.offsets[row + 1]; entry++) {
        const col = counts.indices[entry];
        const shares = new Float64Array(topics);
        for (let round = 0; round < 2; round++) {
          for (let topic = 0; topic < topics; topic++) {
            const own = leaveOut * shares[topic];
            const inRow = Math.max(rows.values[row * topics + topic] - own, 0) + rowPrior[topic];
            const inCol = Math.max(cols.values[col * topics + topic] - own, 0) + colPrior[topic];
            shares[topic] = kept.values[row * topics + topic] * inRow * inCol / totals[topic];
          }
          normalize(shares);
        }
        handOut(row, col, values === "damped" ? damped[entry] : counts.values[entry], shares);
      }
    }
    if (holdsColumns) byCol = before;
  }

  function cluster(pass: ClusterPass): void {
    const { leaveOut, rowPrior, colPrior, trust } = pass;
    const rows = byRow;
    const { cols, totals: sizes } = startPass(pass);
    normalize(sizes);
    for (let row = 0; row < counts.rows; row++) {
      if (lengths[row] === 0) continue;
      const [first, end] = [counts.offsets[row], counts.offsets[row + 1]];
      const logs = rowPrior.map(Math.log);
      for (let entry = first; entry < end; entry++) {
        const [others, own] = [rowOf(cols, counts.indices[entry]), leaveOut * damped[entry]];
        const total = Math.max(sum(others) - own, 0) + sum(colPrior);
        for (let topic = 0; topic < topics; topic++) {
          const count = Math.max(others[topic] - own * rows.values[row * topics + topic] / lengths[row], 0);
          logs[topic] += Math.log1p(
            trust * Math.min(damped[entry], 1) ** 2 * (count + colPrior[topic]) / total / sizes[topic],
          );
        }
      }
      const highest = Math.max(...logs);
      const chances = logs.map((log) => Math.exp(log - highest));
      normalize(chances);
      for (let entry = first; entry < end; entry++) handOut(row, counts.indices[entry], damped[entry], chances);
    }
  }

  return {
    run,
    cluster,
    tally: () =>
      Promise.resolve({
        totals: sumColumns(byRow, (count) => count),
        reach: sumColumns(byRow, (count, row) => count && lengths[row] * count / (count + lengths[row] / topics)),
        moved,
      }),
    read: () => Promise.resolve(byCol),
    [Symbol.dispose]() {},
  };
}

type CellFunction = (value: number, row: number, col: number) => number;

function mapCells(matrix: DenseMatrix, change: CellFunction): DenseMatrix {
  const { cols, values } = matrix;
  return { ...matrix, values: values.map((value, entry) => change(value, Math.floor(entry / cols), entry % cols)) };
}

function sumColumns(matrix: DenseMatrix, term: CellFunction): Float64Array {
  const sums = new Float64Array(matrix.cols);
  for (let row = 0; row < matrix.rows; row++) {
    rowOf(matrix, row).forEach((value, col) => sums[col] += term(value, row, col));
  }
  return sums;
}
