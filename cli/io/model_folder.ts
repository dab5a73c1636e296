import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Limits } from "../../core/limits.ts";
import { decodeModel } from "../../topics/model/model_file.ts";
import { ResourceError } from "../errors.ts";

const ENDING = /\.kedge$/i;

/**
 * The models in a folder, each under its file's name, with its ending and without. One that does not open is an error, so
 * that it shows when the service starts.
 */
export function readModelFolder(folder: string, limits: Limits): Map<string, Uint8Array> {
  let files: [name: string, bytes: Uint8Array][];
  try {
    files = readdirSync(folder).filter((name) => ENDING.test(name) && !name.startsWith("."))
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, Deno.readFileSync(join(folder, name))]);
  } catch (cause) {
    throw new ResourceError(`read KEDGE_MODELS, ${folder}`, cause as Error);
  }
  for (const [name, bytes] of files) decodeModel(bytes, limits, join(folder, name));
  return new Map([...files.map(([name, bytes]): typeof files[0] => [name.replace(ENDING, ""), bytes]), ...files]);
}
