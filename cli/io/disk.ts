import { join, sep } from "node:path";
import { KedgeError } from "../../core/errors.ts";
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
  readonly #watcher: Watcher = {
    buffer: new Uint8Array(PIECE_BYTES),
    onOpen: (path) => this.pathsRead.push(path),
    onBytes: (count) => {
      this.#bytes.read += count;
      this.#onProgress?.(Math.min(this.#bytes.read / this.#bytes.total, 1));
    },
  };

  /** `onProgress` is told how much has been read. It costs a look at each file of a folder. */
  constructor(onProgress?: OnProgress) {
    this.#onProgress = onProgress;
  }

  /** A file, a folder, or standard input for `-`. A folder is listed without the files that are `leftOut`. */
  open(path: string, leftOut: string[] = []): InputFile | InputFolder {
    const info = path === "-" ? undefined : infoOf(path);
    if (!info?.isDirectory) {
      this.#bytes.total += info?.isFile ? info.size : Infinity;
      return this.file(path);
    }
    try {
      const seen = new Set(leftOut.filter(infoOf).map((path) => Deno.realPathSync(path)));
      return { name: path.replaceAll(sep, "/"), files: this.#walk(path, "", seen, []) };
    } catch (cause) {
      throw new ResourceError(`list ${path}`, cause);
    }
  }

  find(path: string): InputFile | undefined {
    return infoOf(path)?.isFile ? this.file(path) : undefined;
  }

  file(path: string): InputFile {
    return new DiskFile(path, path === "-" ? "Standard input" : path.replaceAll(sep, "/"), this.#watcher, false);
  }

  /** Follows links, but enters no folder twice. */
  #walk(folder: string, prefix: string, seen: Set<string>, files: InputFile[]): InputFile[] {
    const real = Deno.realPathSync(folder);
    if (seen.has(real)) return files;
    seen.add(real);
    const start = join(folder, sep);
    for (const entry of [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1)) {
      if (isClutter(entry.name) || seen.has(real + sep + entry.name)) continue;
      const path = start + entry.name;
      const info = entry.isSymlink ? infoOf(path) : entry;
      if (info?.isDirectory) this.#walk(path, `${prefix}${entry.name}/`, seen, files);
      else if (info?.isFile ?? true) {
        if (this.#onProgress) this.#bytes.total += infoOf(path)?.size ?? 0;
        files.push(new DiskFile(path, prefix + entry.name, this.#watcher, true));
      }
    }
    return files;
  }
}

interface Watcher {
  /** Room for a piece. A folder may hold a million small files, and asking for their sizes costs more than a copy. */
  buffer: Uint8Array;
  onOpen(path: string): void;
  onBytes(count: number): void;
}

class DiskFile implements InputFile {
  readonly name: string;
  readonly #path: string;
  readonly #watcher: Watcher;
  readonly #isInFolder: boolean;

  constructor(path: string, name: string, watcher: Watcher, isInFolder: boolean) {
    this.name = name;
    this.#path = path;
    this.#watcher = watcher;
    this.#isInFolder = isInFolder;
  }

  /** A pipe has none. */
  get size(): number | undefined {
    const info = this.#path === "-" ? undefined : infoOf(this.#path);
    return info?.isFile ? info.size : undefined;
  }

  *stream(): Generator<Uint8Array> {
    const { buffer, onOpen, onBytes } = this.#watcher;
    onOpen(this.#path);
    try {
      using file = this.#path === "-" ? undefined : Deno.openSync(this.#path);
      for (let length; (length = (file ?? Deno.stdin).readSync(buffer)) !== null;) {
        yield buffer.slice(0, length);
        onBytes(length);
      }
    } catch (cause) {
      throw this.#failure(cause);
    }
  }

  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> } {
    try {
      using file = Deno.openSync(this.#path);
      file.seekSync(start, Deno.SeekMode.Start);
      const bytes = new Uint8Array(end - start);
      let filled = 0;
      for (let length; filled < bytes.length && (length = file.readSync(bytes.subarray(filled)));) filled += length;
      // A look at how a file starts is no progress.
      if (start > 0) this.#watcher.onBytes(filled);
      return {
        arrayBuffer: () => Promise.resolve(filled < bytes.length ? bytes.buffer.slice(0, filled) : bytes.buffer),
      };
    } catch (cause) {
      throw this.#failure(cause);
    }
  }

  /** The rest of a folder goes on without a file that the system will not hand over. */
  #failure(cause: unknown): Error {
    const error = new ResourceError(`read ${this.#path}`, cause);
    return this.#isInFolder ? new KedgeError("locked-file", error.message, { cause }) : error;
  }
}
