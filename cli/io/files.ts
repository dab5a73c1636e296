import { basename, dirname, join } from "node:path";
import { ResourceError } from "../errors.ts";

/** Small pieces of text are gathered up to this length, since each write is a system call, or for this long. */
const BATCH = { length: 2 ** 16, ms: 50 };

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
    await tryDraft(path, target);
    if (targets.has(target)) throw refuse("another output goes there too");
    targets.add(target);
    for (const input of info ? inputs : []) {
      if (input && await Deno.realPath(input).catch(() => undefined) === target) throw refuse("it is also an input");
    }
  }
}

function draftFor(target: string): string {
  return join(dirname(target), `.kedge-${crypto.randomUUID()}.tmp`);
}

/** Only trying tells whether a folder takes a new file: its mode knows nothing of mounts, quotas or access lists. */
async function tryDraft(path: string, target: string): Promise<void> {
  const draft = draftFor(target);
  await using _interrupts = await removingOnInterrupt(() => removeIfThere(draft));
  try {
    Deno.openSync(draft, { write: true, createNew: true }).close();
  } catch (cause) {
    throw new ResourceError(`write ${path} in the folder ${dirname(target)}`, cause);
  }
  removeIfThere(draft);
}

/** Every draft is made under this, so that an interrupt leaves none behind. */
async function removingOnInterrupt(removeDrafts: () => void): Promise<AsyncDisposable> {
  const listening = (await import("./interrupts.ts")).beforeInterrupt(removeDrafts);
  return {
    async [Symbol.asyncDispose](): Promise<void> {
      // An interrupt that came since the last pause is still heard.
      await new Promise((resolve) => setTimeout(resolve));
      listening[Symbol.dispose]();
    },
  };
}

export interface Output {
  path: string;
  content: Iterable<string | Uint8Array>;
}

/** Whether `--out` gets JSON. */
export function wantsJson({ out, json }: { out?: string; json?: true }): boolean {
  return out !== undefined && (json || /\.json$/i.test(out));
}

/**
 * Writes all the files whole, or none: each is renamed into its place once every one is finished. An interrupt is
 * heeded between the pieces of their content, so no piece may take long to make.
 */
export async function writeWhole(outputs: Output[]): Promise<void> {
  if (outputs.length === 0) return;
  const drafts: { path: string; draft: string; target: string }[] = [];
  const removeDrafts = (): void => drafts.forEach(({ draft }) => removeIfThere(draft));
  await using _interrupts = await removingOnInterrupt(removeDrafts);
  let current = "";
  try {
    for (const { path, content } of outputs) {
      const info = await infoOf(current = path);
      // A device or a pipe must not be replaced, and a link must go on pointing where it did.
      const target = info?.isFile ? await Deno.realPath(path) : path;
      const draft = !info || info.isFile ? draftFor(target) : undefined;
      if (draft) drafts.push({ path, draft, target });
      const options = { write: true, create: true, mode: info?.mode ?? undefined };
      // An interrupt must not find a draft half made, nor wait for a pipe to get its reader.
      using file = draft ? Deno.openSync(draft, options) : await Deno.open(target, options);
      for (const bytes of inBatches(content)) {
        for (let written = 0; written < bytes.length;) written += await file.write(bytes.subarray(written));
      }
      if (draft) await file.sync();
    }
    // With no pause in which an interrupt could part them.
    for (const { path, draft, target } of drafts) {
      current = path;
      Deno.renameSync(draft, target);
    }
  } catch (cause) {
    removeDrafts();
    throw new ResourceError(`write ${current}`, cause);
  }
}

function removeIfThere(path: string): void {
  try {
    Deno.removeSync(path);
  } catch {
    // It was never made, or has been renamed.
  }
}

interface Sink {
  writeSync(bytes: Uint8Array): number;
}

export function writeAll(sink: Sink, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  for (let written = 0; written < bytes.length;) written += sink.writeSync(bytes.subarray(written));
}

function* inBatches(pieces: Iterable<string | Uint8Array>): Generator<Uint8Array> {
  const encoder = new TextEncoder();
  let held = "";
  let since = performance.now();
  for (const piece of pieces) {
    const isText = typeof piece === "string";
    if (isText && (held += piece).length < BATCH.length && performance.now() < since + BATCH.ms) continue;
    yield encoder.encode(held);
    if (!isText) yield piece;
    held = "";
    since = performance.now();
  }
  yield encoder.encode(held);
}

/** Writes to standard output. A reader that leaves early, as `head` does, is no error. */
export function print(text: Iterable<string>): void {
  try {
    for (const bytes of inBatches(text)) writeAll(Deno.stdout, bytes);
  } catch (cause) {
    if (!(cause instanceof Deno.errors.BrokenPipe)) throw new ResourceError("write to standard output", cause);
  }
}
