import { basename, dirname, join } from "node:path";
import { ResourceError } from "./errors.ts";

/** A file's bytes, or those of standard input for `-`. */
export async function readFile(path: string): Promise<Uint8Array> {
  try {
    return path === "-" ? await new Response(Deno.stdin.readable).bytes() : await Deno.readFile(path);
  } catch (cause) {
    throw new ResourceError(`read ${path}`, cause);
  }
}

/** Undefined where an output's path leads to nothing yet. */
function infoOf(path: string): Promise<Deno.FileInfo | undefined> {
  return Deno.stat(path).catch((cause) => {
    if (cause instanceof Deno.errors.NotFound) return undefined;
    throw new ResourceError(`write ${path}`, cause);
  });
}

/** Fails now, and not after a long fit, if an output cannot be written, or is another output or one of the `inputs`. */
export async function checkOutputs(outputs: (string | undefined)[], inputs: (string | undefined)[]): Promise<void> {
  const targets = new Set<string>();
  for (const path of outputs.filter((path) => path !== undefined)) {
    const refuse = (reason: string): ResourceError => new ResourceError(`write ${path}`, reason);
    const info = await infoOf(path);
    if (!info && !await infoOf(dirname(path))) throw refuse(`there is no folder ${dirname(path)}`);
    if (info?.isDirectory) throw refuse("it is a folder");
    if (info && !info.isFile) continue;
    const target = info ? await Deno.realPath(path) : join(await Deno.realPath(dirname(path)), basename(path));
    if (targets.has(target)) throw refuse("another output goes there too");
    targets.add(target);
    for (const input of info ? inputs : []) {
      if (input && await Deno.realPath(input).catch(() => undefined) === target) throw refuse("it is also an input");
    }
  }
}

export interface Output {
  path: string;
  content: Iterable<string | Uint8Array>;
}

/** Writes all the files whole, or none: each is renamed into its place once every one is finished. */
export async function writeWhole(outputs: Output[]): Promise<void> {
  const drafts: { path: string; draft: string; target: string }[] = [];
  let current = "";
  try {
    for (const { path, content } of outputs) {
      const info = await infoOf(current = path);
      // A device or a pipe must not be replaced, and a link must go on pointing where it did.
      const target = info?.isFile ? await Deno.realPath(path) : path;
      const draft = !info || info.isFile ? join(dirname(target), `.kedge-${crypto.randomUUID()}.tmp`) : undefined;
      if (draft) drafts.push({ path, draft, target });
      using file = await Deno.open(draft ?? target, { write: true, create: true, mode: info?.mode ?? undefined });
      writePieces(file, content);
      if (draft) await file.sync();
    }
    for (const { path, draft, target } of drafts) {
      current = path;
      await Deno.rename(draft, target);
    }
  } catch (cause) {
    for (const { draft } of drafts) await Deno.remove(draft).catch(() => {});
    throw new ResourceError(`write ${current}`, cause);
  }
}

interface Sink {
  writeSync(bytes: Uint8Array): number;
}

export function writeAll(sink: Sink, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  for (let written = 0; written < bytes.length;) written += sink.writeSync(bytes.subarray(written));
}

/** Gathers small pieces of text, since each write is a system call. */
function writePieces(sink: Sink, pieces: Iterable<string | Uint8Array>): void {
  let held = "";
  for (const piece of pieces) {
    if (typeof piece === "string" && (held += piece).length < 2 ** 16) continue;
    writeAll(sink, held);
    held = "";
    if (typeof piece !== "string") writeAll(sink, piece);
  }
  writeAll(sink, held);
}

/** Writes to standard output. A reader that leaves early, as `head` does, is no error. */
export function print(text: Iterable<string>): void {
  try {
    writePieces(Deno.stdout, text);
  } catch (cause) {
    if (!(cause instanceof Deno.errors.BrokenPipe)) throw new ResourceError("write to standard output", cause);
  }
}
