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

function infoOf(path: string): Promise<Deno.FileInfo | undefined> {
  return Deno.stat(path).catch(() => undefined);
}

export async function firstExisting(paths: string[]): Promise<string | undefined> {
  for (const path of paths) if (await infoOf(path)) return path;
}

/** Fails now, and not after a long fit, if `path` cannot be written or is one of the `inputs`. */
export async function checkOutput(path: string, inputs: string[]): Promise<void> {
  const refuse = (reason: string): ResourceError => new ResourceError(`write ${path}`, reason);
  if (!(await infoOf(dirname(path)))?.isDirectory) throw refuse(`there is no folder ${dirname(path)}`);
  const info = await infoOf(path);
  if (info?.isDirectory) throw refuse("it is a folder");
  if (!info?.isFile) return;
  const target = await Deno.realPath(path);
  for (const input of inputs) {
    if (await Deno.realPath(input).catch(() => undefined) === target) throw refuse("it is also an input");
  }
}

/** Writes a file whole or not at all, by renaming a finished copy over it. */
export async function writeWhole(path: string, text: Iterable<string>): Promise<void> {
  const info = await infoOf(path);
  let draft: string | undefined;
  try {
    // A device or a pipe must not be replaced, and a link must go on pointing where it did.
    const target = info?.isFile ? await Deno.realPath(path) : path;
    if (!info || info.isFile) draft = join(dirname(target), `.${basename(target)}.${crypto.randomUUID()}.tmp`);
    {
      using file = await Deno.open(draft ?? target, { write: true, create: true, mode: info?.mode ?? undefined });
      for (const piece of text) writeAll(file, piece);
    }
    if (draft) await Deno.rename(draft, target);
  } catch (cause) {
    if (draft) await Deno.remove(draft).catch(() => {});
    throw new ResourceError(`write ${path}`, cause);
  }
}

export function writeAll(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = new TextEncoder().encode(text);
  for (let written = 0; written < bytes.length;) written += stream.writeSync(bytes.subarray(written));
}

/** Writes to standard output. A reader that leaves early, as `head` does, is no error. */
export function print(text: Iterable<string>): void {
  try {
    for (const piece of text) writeAll(Deno.stdout, piece);
  } catch (cause) {
    if (!(cause instanceof Deno.errors.BrokenPipe)) throw new ResourceError("write to standard output", cause);
  }
}
