import { columnSums, type DenseMatrix, padRows } from "../../solvers/matrix/dense.ts";
import type { ClusterPass, Pass, RefinementProblem } from "../../solvers/refinement/pass.ts";
import type { Priors, Refinement, Round } from "../../solvers/refinement/rounds.ts";
import type { Workspace } from "../device/workspace.ts";
import { addParts, allocateParts, type Block, transposeCells, unpack } from "../matrices/blocks.ts";
import type { LendCounts } from "../matrices/counts.ts";
import { readTiles, type Tile, tilesBetween } from "../matrices/tiles.ts";
import * as clustering from "../kernels/clustering.ts";
import { WIDE } from "../kernels/common.ts";
import * as kernels from "../kernels/refinement.ts";
import * as ruling from "../kernels/rounds.ts";
import { followOnDevice } from "./rounds.ts";

/** The rows or the columns of the counts. */
interface Side {
  ownSide: number;
  inputs: Tile[];
  sums: Tile[];
}

type Operands = Block & Record<"quads" | "ownSide", number> & Record<"sides" | "own" | "other", GPUBuffer>;

/** A pass weighs each entry once. WGSL has no atomics on floats, so its shares are summed by row for M, and by column for N. */
export function deviceRefinement(workspace: Workspace, lendCounts: LendCounts, problem: RefinementProblem): Refinement {
  const { shards, earlier, start, seedCredits } = problem;
  const topics = start.cols;
  const quads = Math.ceil(topics / 4);
  const width = 4 * quads;
  const { rowCuts, colCuts, blocks, lengths } = lendCounts(workspace, shards, width);
  const { byRow, byCol } = unpack(workspace, blocks);
  const startingCols = padRows(start, width, new Float32Array(shards.cols * width));

  const rows: Side = {
    ownSide: kernels.SIDES.rows,
    inputs: tilesBetween(workspace, rowCuts, width),
    sums: tilesBetween(workspace, rowCuts, width),
  };
  const cols: Side = {
    ownSide: kernels.SIDES.cols,
    inputs: tilesBetween(workspace, colCuts, width),
    sums: tilesBetween(workspace, colCuts, width, startingCols),
  };
  const before = tilesBetween(workspace, colCuts, width);
  before.forEach(({ buffer }, i) => workspace.copy(cols.sums[i].buffer, buffer));
  const base = earlier && tilesBetween(workspace, colCuts, width, padRows(earlier, width, startingCols.slice()));
  const colSizes = tilesBetween(workspace, colCuts, 1);
  const rowLengths = tilesBetween(workspace, rowCuts, 1, lengths);
  rows.sums.forEach(({ buffer: sums, rows }, i) =>
    workspace.run(kernels.startRows, rows * topics, { rows, width, topics, lengths: rowLengths[i].buffer, sums })
  );
  const parts = allocateParts(workspace, [...byRow, ...byCol], width);
  const mostCells = byRow.reduce((most, { count }) => Math.max(most, count), 0);
  const [factors, colFactors] = [0, 1].map(() => workspace.allocate(2 * mostCells));
  const bandsIn = ({ rows }: Tile): number => Math.ceil(rows / kernels.BAND_ROWS);
  const bands = workspace.allocate(2 * width * Math.max(...[...rows.sums, ...cols.sums].map(bandsIn)));
  const [given, priors, sides, colTotals, rowTotals] = [3, 3, 4, 2, 2].map((count) =>
    workspace.allocate(count * width)
  );
  const earlierSizes = earlier ? workspace.upload(columnSums(earlier)) : workspace.allocate(topics);

  const tileCredits = cols.inputs.map(({ firstRow, rows }) => {
    const own = seedCredits.filter(({ col }) => col >= firstRow && col < firstRow + rows);
    return {
      count: own.length,
      places: workspace.upload(Uint32Array.from(own, ({ col, topic }) => (col - firstRow) * width + topic)),
      values: workspace.upload(Float32Array.from(own, ({ value }) => value)),
    };
  });

  /** Adds up the two rows that each band of a tile has written. */
  function addBands(tile: Tile, out: GPUBuffer): void {
    const [length, keep] = [2 * quads, Number(tile.firstRow > 0)];
    workspace.run(kernels.addBands, length, { count: bandsIn(tile), length, keep, bands, out });
  }

  const operandsOf = (block: Block, { ownSide, inputs }: Side, opposite: Side): Operands => (
    { ...block, quads, ownSide, sides, own: inputs[block.rowTile].buffer, other: opposite.inputs[block.colTile].buffer }
  );

  function share(block: Block, side: Side, opposite: Side, factors: GPUBuffer): void {
    workspace.run(kernels.shareSegments, block.segments * quads, {
      ...operandsOf(block, side, opposite),
      factors,
      parts,
    });
    addParts(workspace, block, parts, side.sums);
  }

  function tallyRows(): void {
    rows.sums.forEach((tile, i) => {
      const arrays = { sums: tile.buffer, lengths: rowLengths[i].buffer, bands };
      workspace.run(kernels.tallyRows, bandsIn(tile) * quads, { ...arrays, rows: tile.rows, quads, topics });
      addBands(tile, rowTotals);
    });
  }

  function setPriors({ given: vectors, rules }: Pick<Round, "given" | "rules">): void {
    const values = new Float32Array(3 * width).fill(-1);
    values.set(vectors?.colPrior ?? [], kernels.PRIORS.col * width);
    values.set(vectors?.rowPrior ?? [], kernels.PRIORS.row * width);
    values.set(vectors?.rowBonus ?? [], kernels.PRIORS.bonus * width);
    workspace.write(given, values);
    if (rules) tallyRows();
    const { colPrior, rowPrior, rowBonus } = rules ?? {};
    workspace.run(ruling.setPriors, WIDE, {
      ...{ topics, width, given, rowTotals, earlierSizes, priors },
      ...{ most: colPrior?.most ?? -1, colsPerRatio: colPrior ? colPrior.cols / colPrior.ratio : 0 },
      ...{ strength: rowPrior?.strength ?? -1, sizePower: rowPrior?.power ?? 0 },
      ...{ bonus: rowBonus ? rowBonus.scale * rowBonus.share : -1, reachPower: rowBonus?.power ?? 0 },
    });
  }

  /** Sets the columns' inputs and the topics' totals. */
  function startPass(momentum: number, holdsColumns: boolean): void {
    cols.sums.forEach((tile, i) => {
      const arrays = { sums: tile.buffer, before: before[i].buffer, inputs: cols.inputs[i].buffer, priors, bands };
      const sizes = { rows: tile.rows, quads, momentum, keep: Number(holdsColumns) };
      const restart = { base: base?.[i].buffer ?? priors, withBase: Number(!!base && !holdsColumns) };
      workspace.run(kernels.prepareColumns, bandsIn(tile) * quads, { ...arrays, ...sizes, ...restart });
      addBands(tile, colTotals);
      workspace.run(kernels.addSeedCredits, tileCredits[i].count, { ...tileCredits[i], inputs: arrays.inputs });
    });
  }

  function run(pass: Omit<Pass, keyof Priors>): void {
    startPass(pass.momentum, pass.holdsColumns);
    workspace.run(kernels.prepareSides, quads, { quads, priors, totals: colTotals, sides });
    rows.sums.forEach((tile, i) => {
      const arrays = { sums: tile.buffer, lengths: rowLengths[i].buffer, inputs: rows.inputs[i].buffer, priors, sides };
      workspace.run(kernels.prepareRows, tile.rows * quads, {
        ...arrays,
        rows: tile.rows,
        quads,
        discount: pass.rowDiscount,
        trace: pass.trace ?? 0,
      });
    });
    const team = kernels.teamFor(quads);
    byRow.forEach((block, i) => {
      const values = pass.values === "damped" ? block.damped : block.values;
      const settings = { values, team, leaveOut: pass.leaveOut, factors };
      workspace.run(kernels.weighCells, block.count * team, { ...operandsOf(block, rows, cols), ...settings });
      share(block, rows, cols, factors);
      if (pass.holdsColumns) return;
      transposeCells(workspace, byCol[i], 2, factors, colFactors);
      share(byCol[i], cols, rows, colFactors);
    });
  }

  function cluster(pass: Omit<ClusterPass, keyof Priors>): void {
    startPass(pass.momentum, false);
    workspace.run(clustering.prepareLifts, quads, { quads, priors, totals: colTotals, sides });
    cols.inputs.forEach(({ buffer: inputs, rows }, i) =>
      workspace.run(clustering.sumRows, rows, { rows, quads, inputs, totals: colSizes[i].buffer })
    );
    const ofRows = rows.sums.map(({ buffer: sums, rows: count }, i) => (
      { rows: count, quads, priors, sums, lengths: rowLengths[i].buffer, inputs: rows.inputs[i].buffer }
    ));
    for (const tile of ofRows) workspace.run(clustering.startLogs, tile.rows * quads, tile);
    const settings = { leaveOut: pass.leaveOut, trust: pass.trust, quads, sides };
    for (const block of byRow) {
      const [own, other] = [rows.inputs[block.rowTile].buffer, cols.inputs[block.colTile].buffer];
      const totals = colSizes[block.colTile].buffer;
      workspace.run(clustering.weighLifts, block.count, {
        ...block,
        ...settings,
        values: block.damped,
        totals,
        factors,
      });
      const operands = { ...block, quads, own, other, sides, factors, parts };
      workspace.run(clustering.sumLogLifts, block.segments * quads, operands);
      addParts(workspace, block, parts, rows.sums);
    }
    for (const tile of ofRows) workspace.run(clustering.finishLogs, tile.rows, tile);
    for (const block of byCol) {
      const operands = { ...block, quads, chances: rows.inputs[block.colTile].buffer, parts };
      workspace.run(clustering.spreadChances, block.segments * quads, operands);
      addParts(workspace, block, parts, cols.sums);
    }
  }

  const queue = (pass: Round["pass"]): void => "trust" in pass ? cluster(pass) : run(pass);
  const read = (): Promise<DenseMatrix> => readTiles(workspace, cols.sums, topics);
  function runAlone(pass: Pass | ClusterPass): void {
    setPriors({ given: pass });
    queue(pass);
  }

  return {
    run: runAlone,
    cluster: runAlone,
    follow: (...course) => followOnDevice(workspace, { topics, width, colTotals, setPriors, queue, read }, ...course),
    async tally() {
      tallyRows();
      const [ofRows, ofCols] = await workspace.read(rowTotals, colTotals);
      const rowAt = (bytes: ArrayBuffer, row: number): Float64Array =>
        new Float64Array(new Float32Array(bytes, 4 * row * width, topics));
      return { totals: rowAt(ofRows, 0), reach: rowAt(ofRows, 1), moved: rowAt(ofCols, 1) };
    },
    read,
    [Symbol.dispose]: () => workspace[Symbol.dispose](),
  };
}
