import type { Basis, Columns } from "../../solvers/backend.ts";
import { leadingColumns, mirrorUpper } from "../../solvers/matrix/dense.ts";
import type { SymmetricMatrix } from "../../solvers/matrix/row_matrix.ts";
import { identity } from "../../solvers/matrix/sparse.ts";
import type { Workspace } from "../device/workspace.ts";
import { multiplySegments, scaleQuads } from "../kernels/blocks.ts";
import { addParts, allocateParts, type Block, denseCuts, uploadBlocks, uploadSharded } from "../matrices/blocks.ts";
import { multiplyMatrices, readTiles, type Tile, tilesBetween } from "../matrices/tiles.ts";

export function deviceBasis(workspace: Workspace, matrix: SymmetricMatrix, { width, fill }: Columns): Basis {
  const columns = new Float32Array(matrix.diagonal.length * width);
  fill(columns);
  const quads = width / 4;
  const cuts = denseCuts(workspace, matrix.diagonal.length, width);
  const { rowCuts: middleCuts, byRow: right, byCol } = uploadSharded(
    workspace,
    matrix.factor,
    cuts,
    width,
    matrix.isGram,
  );
  // The identity only moves rows from the middle's tiles to the block's.
  const left = matrix.isGram ? byCol : uploadBlocks(workspace, identity(matrix.factor.rows), cuts, middleCuts).byRow;
  const parts = allocateParts(workspace, [...left, ...right], width);
  const factors = workspace.upload(matrix.diagonal);
  const mixes = workspace.allocate(width * width);
  const middle = tilesBetween(workspace, middleCuts, width);
  let current = tilesBetween(workspace, cuts, width, columns);
  let previous = tilesBetween(workspace, cuts, width);

  /** out = blocks · other − (diagonal + shift) · own, or without that last term. */
  function multiplyBlocks(blocks: Block[], other: Tile[], out: Tile[], own?: Tile[], shift = 0): void {
    out.forEach(({ buffer, ...span }, tile) => {
      const start = own ? { sign: -1, source: own[tile].buffer } : { sign: 0, source: factors };
      workspace.run(scaleQuads, span.rows * quads, { ...span, ...start, shift, quads, factors, out: buffer });
    });
    for (const block of blocks) {
      workspace.run(multiplySegments, block.segments * quads, {
        ...block,
        quads,
        other: other[block.colTile].buffer,
        parts,
      });
      addParts(workspace, block, parts, out);
    }
  }

  const unread: GPUBuffer[] = [];
  let trip: Promise<ArrayBuffer[]>;

  /** Reads a buffer and frees it. Those that are asked for in one turn share a round trip. */
  async function collect(square: GPUBuffer): Promise<ArrayBuffer> {
    const place = unread.push(square) - 1;
    if (place === 0) trip = Promise.resolve().then(() => workspace.read(...unread.splice(0)));
    const bytes = (await trip)[place];
    workspace.release(square);
    return bytes;
  }

  return {
    multiply(shift) {
      [previous, current] = [current, previous];
      multiplyBlocks(right, previous, middle);
      multiplyBlocks(left, middle, current, previous, shift);
    },
    async gram(block) {
      const [first, second] = [block === "current" ? current : previous, block === "previous" ? previous : current];
      const square = workspace.allocate(width * width);
      first.forEach(({ buffer, rows }, tile) =>
        multiplyMatrices(workspace, {
          rows: width,
          cols: width,
          depth: rows,
          a: { buffer, rowStep: 1, colStep: width },
          b: { buffer: second[tile].buffer, rowStep: width },
          out: { buffer: square, rowStep: width },
          keep: tile > 0,
        })
      );
      return mirrorUpper(leadingColumns(new Float32Array(await collect(square)), width, width));
    },
    combine({ values }) {
      [previous, current] = [current, previous];
      workspace.write(mixes, new Float32Array(values));
      previous.forEach(({ buffer, rows }, tile) =>
        multiplyMatrices(workspace, {
          rows,
          cols: width,
          depth: width,
          a: { buffer, rowStep: width },
          b: { buffer: mixes, rowStep: width },
          out: { buffer: current[tile].buffer, rowStep: width },
        })
      );
    },
    read: (count) => readTiles(workspace, current, count),
    [Symbol.dispose]: () => workspace[Symbol.dispose](),
  };
}
