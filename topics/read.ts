import type { Scratch } from "../core/scratch.ts";
import type { InputFile, InputFolder } from "../corpus/folders.ts";
import type { ReadOptions } from "../corpus/formats/parser.ts";
import { type Input, readFiles } from "../corpus/input.ts";
import { type MineRequest, parseReadOptions, parseRequest } from "./request/request.ts";

/**
 * Reads files, folders and zips, as streams, into a request for `mine` or `infer`. `vocab` has the words of a matrix.
 * With `scratch`, a large matrix of counts is kept there, and the request needs its files for as long as it is used.
 * Throws a `KedgeError` for input that it cannot read, or that could be read in two ways.
 */
export async function readInput(
  inputs: InputFile | InputFolder | readonly (InputFile | InputFolder)[],
  { vocab, scratch, ...options }: ReadOptions & { vocab?: InputFile; scratch?: Scratch } = {},
): Promise<Input<MineRequest>> {
  const input = await readFiles([inputs].flat(), parseReadOptions(options), { vocab, scratch });
  return { ...input, request: parseRequest(input.request) };
}
