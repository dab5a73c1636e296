// NumPy's file of one array, as numpy.lib.format sets it out. It is read in blocks, since it can outweigh all else.
import { describe, KedgeError } from "../../core/errors.ts";
import { checkLimit, type Limits } from "../../core/limits.ts";
import { UNIT } from "../../solvers/nearest.ts";
import { FileBytes, type InputFile } from "../bytes/file_bytes.ts";
import { Allowance } from "../bytes/inflating.ts";
import { latin1 } from "../bytes/pieces.ts";
import { toVector, type Vector } from "../vectors.ts";

const MAGIC = "\x93NUMPY";
const ARRAYS = { "<f2": "Float16Array", "<f4": "Float32Array", "<f8": "Float64Array", "|i1": "Int8Array" } as const;
const BLOCK_ROWS = 4096;

export async function readVectors(file: InputFile, limits: Limits): Promise<Vector[]> {
  const refuse = (found: string, wanted: string): KedgeError =>
    new KedgeError("invalid-vectors", `${file.name} ${found}; wanted ${wanted}`);
  const bytes = await FileBytes.open(file, file.name, new Allowance(limits));
  const { size, read } = await bytes.ranges().finally(() => bytes.close());
  const head = latin1(bytes.head);
  if (!head.startsWith(MAGIC)) throw refuse("is no .npy file", "one array, as numpy.save writes it");
  const start = head.indexOf("\n", 10) + 1;
  const field = (key: string): string =>
    new RegExp(`'${key}': *(\\(.*?\\)|[^,}]*)`).exec(head.slice(0, start))?.[1] ?? "";
  const [type, shape] = [field("descr").replaceAll("'", ""), field("shape")];
  const Numbers = Object.hasOwn(ARRAYS, type) && globalThis[ARRAYS[type as "<f4"]];
  if (!Numbers) throw refuse(`holds the type ${describe(type)}`, 'floats, as astype("float32") gives them');
  const [rows, cols, more] = shape.match(/\d+/g)?.map(Number) ?? [];
  if (!cols || more !== undefined) throw refuse(`has the shape ${shape}`, "a row of numbers for each document");
  checkLimit(cols, limits.dimensions, `numbers in each row of ${file.name}`);
  const width = Numbers.BYTES_PER_ELEMENT;
  if (size !== start + rows * cols * width) {
    throw refuse(`has ${size - start} bytes of numbers`, `the ${rows * cols * width} of its shape ${shape}`);
  }
  const run = async (first: number, count: number): Promise<Float32Array> =>
    new Numbers((await read(start + first * width, start + (first + count) * width)).slice().buffer);

  const [vectors, row] = [[] as Vector[], new Float64Array(cols)];
  // That is how pandas hands a table to NumPy.
  const isByColumn = field("fortran_order") === "True";
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, rows - first);
    const runs = isByColumn
      ? await Promise.all(Array.from(row, (_, col) => run(col * rows + first, count)))
      : [await run(first * cols, count * cols)];
    for (let at = 0; at < count; at++) {
      if (isByColumn) runs.forEach((column, col) => row[col] = column[at]);
      else row.set(runs[0].subarray(at * cols, (at + 1) * cols));
      vectors.push(toVector(row, () => `row ${first + at + 1} in ${file.name}`, limits));
    }
  }
  return vectors;
}

export function* writeVectors(vectors: readonly Vector[]): Generator<Uint8Array> {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${vectors.length}, ${vectors[0]?.length ?? 0}), }`;
  // The spaces tell the file from the user's own, since NumPy puts none there.
  yield Uint8Array.from(
    `${MAGIC}\x01\x00\x76\x00${header.replace("{", "{  ").padEnd(117)}\n`,
    (byte) => byte.charCodeAt(0),
  );
  for (const vector of vectors) yield new Uint8Array(new Float32Array(vector).map((whole) => whole / UNIT).buffer);
}
