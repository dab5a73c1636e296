// A model knows each row that it has read by a hash of its cells. The next row just like it has the next number, and so on.
// Models keep these hashes, so they may never change.
import { exportLead } from "../../corpus/formats/own_files.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import { hashRuns, scramble } from "../../corpus/text/repeats/hashing.ts";
import type { Shards } from "../../solvers/matrix/shards.ts";
import { packNumbers, unpackNumbers } from "./packing.ts";

/** An input, before any metadata is joined to it, with its rows' `hashes` if they have been worked out. */
export type Rows = ({ documents: Documents } | CountedRows) & { hashes?: Float64Array };
type CountedRows = { counts: Shards; vocabulary: string[]; ids?: readonly (string | number)[]; documents?: never };

/** An export's shares are this far from adding up at most. */
const ROUNDING = 1e-4;
/** Saving a file again can change its line ends and spaces, and an export guards a cell with an apostrophe. */
const [SPACE, APOSTROPHE] = [32, 39];
/** Rows with no id repeat by chance. Beyond what the model's own repeats predict, up to this share of a batch may. */
const BY_CHANCE = { margin: 0.1, most: 0.9 };

/** A model's `known` rows, once it has read these too. It keeps the gaps between their hashes. */
export function rememberRows(rows: Rows, known = ""): string {
  const [earlier, fresh] = [hashesIn(known), rows.hashes ?? hashCells(rows)];
  const all = new Float64Array(earlier.length + fresh.length);
  all.set(earlier);
  all.set(fresh, earlier.length);
  let last = -1;
  return packNumbers(all.sort().map((hash) => -last + (last = Math.max(hash, last + 1))));
}

/** Marks each row that the model has read, or that an earlier file of the same input has. */
export function findKnownRows(rows: Rows, hashes: Float64Array, known = ""): Uint8Array {
  const earlier = hashesIn(known);
  const fileStarts = new Set(rows.documents?.fileStarts);
  const [inFile, inInput] = [new Map<number, number>(), new Set<number>()];
  let [ofModel, repeats] = [0, earlier.filter((hash, at) => hash === earlier[at - 1] + 1).length];
  const isKnown = Uint8Array.from(hashes, (hash, row) => {
    if (fileStarts.has(row)) inFile.clear();
    const before = inFile.get(hash) ?? 0;
    inFile.set(hash, before + 1);
    if (inInput.size === inInput.add(hash + before).size) return 1;
    const wasRead = holds(earlier, hash + before);
    ofModel += Number(wasRead);
    repeats += Number(before > 0 && !wasRead);
    return Number(wasRead);
  });
  const { ids = [] } = rows.documents ?? rows;
  const expected = 2 * repeats / (earlier.length + hashes.length) + BY_CHANCE.margin;
  const isChance = ofModel <= earlier.length / 2 && !ids.some((id, row) => isKnown[row] && id !== undefined) &&
    isKnown.reduce((a, b) => a + b, 0) < Math.min(expected, BY_CHANCE.most) * hashes.length;
  return isChance ? isKnown.fill(0) : isKnown;
}

function hashesIn(known: string): Float64Array {
  let last = -1;
  return unpackNumbers(known).map((gap) => last += gap);
}

function holds(rising: Float64Array, value: number): boolean {
  let low = 0;
  for (let high = rising.length; low < high;) {
    if (rising[(low + high) >> 1] < value) low = ((low + high) >> 1) + 1;
    else high = (low + high) >> 1;
  }
  return rising[low] === value;
}

/** By row, 44 bits. The cells' hashes are added up, so the order and the names of the columns do not matter. */
export function hashCells(rows: Rows): Float64Array {
  const { ids = [] } = rows.documents ?? rows;
  const hashes = new Float64Array(rows.documents ? rows.documents.length : rows.counts.rows);
  const halves = new Int32Array(2);
  const add = (low: number, high: number): void => {
    halves[0] += scramble(low);
    halves[1] += scramble(high ^ low);
  };
  const addCell = (cell: unknown): void => {
    const text = typeof cell === "object" && cell !== null ? JSON.stringify(cell) : String(cell ?? "");
    let low = 0, high = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code <= SPACE || code === APOSTROPHE) continue;
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high ^ high >>> 15 ^ code, 0x2c1b3c6d);
    }
    add(low, high);
  };
  const endRow = (row: number): void => {
    addCell(ids[row]);
    hashes[row] = (halves[0] >>> 0) * 2 ** 12 + (halves[1] >>> 20);
    halves.fill(0);
  };
  if (rows.documents) {
    const { documents } = rows;
    const starts = documents.fileStarts.length > 0 ? documents.fileStarts : [0];
    starts.forEach((first, file) => {
      const end = starts[file + 1] ?? documents.length;
      const added = addedColumns(documents, first, end);
      for (let row = first; row < end; row++) {
        const fields = documents.metadata[row];
        addCell(documents.text(row));
        for (const key in fields) if (!added.includes(key)) addCell(fields[key]);
        endRow(row);
      }
    });
    return hashes;
  }
  const words = hashRuns(rows.vocabulary);
  let done = 0;
  for (const { rows: count, offsets, indices, values } of rows.counts) {
    for (let row = 0; row < count; row++) {
      for (let at = offsets[row]; at < offsets[row + 1]; at++) add(words[indices[at]] + 1024 * values[at], values[at]);
      endRow(done++);
    }
  }
  return hashes;
}

/** If some documents are from an export: the columns that it starts with, and the shares at its end, which add up to 1. */
function addedColumns(documents: Documents, first: number, end: number): string[] {
  const names = first < end && documents.row(first)?.names || [];
  const lead = exportLead(names);
  if (lead === 0) return [];
  const rows = documents.metadata.slice(first, end).filter((fields) => fields?.[names.at(-1)!] !== "");
  let [start, missing] = [names.length, rows.length];
  while (start > 0 && missing > ROUNDING * rows.length) {
    start--;
    for (const fields of rows) missing -= Number(String(fields?.[names[start]]).replace(",", "."));
  }
  return names.filter((_, at) => at < lead || (at >= start && Math.abs(missing) <= ROUNDING * rows.length));
}
