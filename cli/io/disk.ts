import { join, sep } from "node:path";
import type { OnProgress } from "../../core/progress.ts";
import { type InputFile, type InputFolder, isClutter } from "../../corpus/folders.ts";
import { ResourceError } from "../errors.ts";

const PIECE_BYTES = 2 ** 18;

function infoOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

/** Whether a path is a file whose fit would keep a second thread busy. */
export function isLargeFile(path: string): boolean {
  return (infoOf(path)?.size ?? 0) > 150_000;
}

/** Hands out files and folders for reading, and keeps a list of those that were read. */
export class Disk {
  readonly pathsRead: string[] = [];
  readonly #onProgress?: OnProgress;
  /** Of all that `open` has handed out. A pipe's size is not known, which keeps the share at 0. */
  readonly #bytes = { read: 0, total: 0 };

  /** `onProgress` is told how much has been read. It costs a look at each file of a folder. */
  constructor(onProgress?: OnProgress) {
    this.#onProgress = onProgress;
  }

  /** A file, a folder, or standard input for `-`. */
  open(path: string): InputFile | InputFolder {
    const info = path === "-" ? undefined : infoOf(path);
    if (!info?.isDirectory) {
      this.#bytes.total += info?.isFile ? info.size : Infinity;
      return this.file(path);
    }
    try {
      return { name: path.replaceAll(sep, "/"), files: [...this.#walk(path, "", new Set())] };
    } catch (cause) {
      throw new ResourceError(`list ${path}`, cause);
    }
  }

  find(path: string): InputFile | undefined {
    return infoOf(path)?.isFile ? this.file(path) : undefined;
  }

  file(path: string, name: string = path === "-" ? "Standard input" : path.replaceAll(sep, "/")): InputFile {
    return { name, stream: () => this.#read(path) };
  }

  *#read(path: string): Generator<Uint8Array> {
    this.pathsRead.push(path);
    try {
      using file = path === "-" ? undefined : Deno.openSync(path);
      const info = file?.statSync();
      // A folder may hold a million small files.
      const size = info?.isFile && info.size > 0 ? Math.min(info.size, PIECE_BYTES) : PIECE_BYTES;
      while (true) {
        const piece = new Uint8Array(size);
        const length = (file ?? Deno.stdin).readSync(piece);
        if (length === null) return;
        yield length === size ? piece : piece.slice(0, length);
        this.#bytes.read += length;
        this.#onProgress?.(Math.min(this.#bytes.read / this.#bytes.total, 1));
      }
    } catch (cause) {
      throw new ResourceError(`read ${path}`, cause);
    }
  }

  /** Follows links, but enters no folder twice. */
  *#walk(folder: string, prefix: string, seen: Set<string>): Generator<InputFile> {
    const real = Deno.realPathSync(folder);
    if (seen.has(real)) return;
    seen.add(real);
    for (const entry of [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1)) {
      if (isClutter(entry.name)) continue;
      const path = join(folder, entry.name);
      const info = entry.isSymlink ? infoOf(path) : entry;
      if (info?.isDirectory) yield* this.#walk(path, `${prefix}${entry.name}/`, seen);
      else if (info?.isFile ?? true) {
        if (this.#onProgress) this.#bytes.total += infoOf(path)?.size ?? 0;
        yield this.file(path, prefix + entry.name);
      }
    }
  }
}
