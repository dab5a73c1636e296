import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";

/** The entries of a sparse matrix that lie in one block of a grid, in their own order. */
export interface HostBlock {
  rowTile: number;
  colTile: number;
  /** Where each of the block's rows starts among its entries, and then how many those are. */
  offsets: Uint32Array;
  /** Counted from the block's first column. */
  cols: Uint32Array;
  /** The block's part of a list that has a number for each entry of the matrix. */
  pick(values: Float64Array): Float32Array;
}

type Entries = Omit<HostBlock, "rowTile" | "colTile">;

/** Each list of cuts rises from 0 to the matrix's size, and tile i lies between cuts i and i + 1. */
export function* cutIntoBlocks(matrix: SparseMatrix, rowCuts: number[], colCuts: number[]): Generator<HostBlock> {
  for (let rowTile = 0; rowTile + 1 < rowCuts.length; rowTile++) {
    const offsets = matrix.offsets.subarray(rowCuts[rowTile], rowCuts[rowTile + 1] + 1);
    const blocks = colCuts.length > 2 ? cutRows(matrix, offsets, colCuts) : [wholeRows(matrix, offsets)];
    for (const [colTile, entries] of blocks.entries()) {
      if (entries.cols.length > 0) yield { rowTile, colTile, ...entries };
    }
  }
}

/** The usual case needs only copies, which matters because the card waits while the host does this. */
function wholeRows({ indices }: SparseMatrix, offsets: Uint32Array): Entries {
  const [from, to] = [offsets[0], offsets.at(-1)!];
  return {
    offsets: offsets.map((offset) => offset - from),
    cols: indices.slice(from, to),
    pick: (values) => new Float32Array(values.subarray(from, to)),
  };
}

function cutRows({ cols, indices }: SparseMatrix, offsets: Uint32Array, colCuts: number[]): Entries[] {
  const tileOf = new Uint32Array(cols);
  for (let tile = 0; tile + 1 < colCuts.length; tile++) tileOf.fill(tile, colCuts[tile], colCuts[tile + 1]);
  const sizes = new Uint32Array(colCuts.length - 1);
  for (let entry = offsets[0], end = offsets.at(-1)!; entry < end; entry++) sizes[tileOf[indices[entry]]]++;
  const blocks = Array.from(sizes, (size) => ({
    offsets: new Uint32Array(offsets.length),
    cols: new Uint32Array(size),
    sources: new Uint32Array(size),
  }));

  sizes.fill(0);
  for (let row = 1; row < offsets.length; row++) {
    for (let entry = offsets[row - 1]; entry < offsets[row]; entry++) {
      const tile = tileOf[indices[entry]];
      blocks[tile].cols[sizes[tile]] = indices[entry] - colCuts[tile];
      blocks[tile].sources[sizes[tile]++] = entry;
    }
    for (let tile = 0; tile < blocks.length; tile++) blocks[tile].offsets[row] = sizes[tile];
  }
  return blocks.map(({ sources, ...block }) => ({ ...block, pick: (values) => gather(values, sources) }));
}

function gather(values: Float64Array, sources: Uint32Array): Float32Array {
  const picked = new Float32Array(sources.length);
  for (let cell = 0; cell < sources.length; cell++) picked[cell] = values[sources[cell]];
  return picked;
}
