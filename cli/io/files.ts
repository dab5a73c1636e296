import { printable } from "../../core/errors.ts";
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

/** Whether `--out` gets JSON. */
export function wantsJson({ out, json }: { out?: string; json?: true }): boolean {
  return out !== undefined && (json || /\.json$/i.test(out));
}

interface Sink {
  writeSync(bytes: Uint8Array): number;
}

export function writeAll(sink: Sink, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  for (let written = 0; written < bytes.length;) written += sink.writeSync(bytes.subarray(written));
}

export function* inBatches(pieces: Iterable<string | Uint8Array>): Generator<Uint8Array> {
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

/** Writes to standard output. If its reader has left, as `head` does, there is nothing more to do, and that is no error. */
export function print(text: Iterable<string>): void {
  try {
    for (const bytes of inBatches(text)) writeAll(Deno.stdout, bytes);
  } catch (cause) {
    if (cause instanceof Deno.errors.BrokenPipe) Deno.exit();
    throw new ResourceError("write to standard output", cause);
  }
}

/** Writes lines to standard error. A failure there must not turn the status of a command whose files are written. */
export function printNote(lines: string[]): void {
  try {
    writeAll(Deno.stderr, `${lines.map(printable).join("\n")}\n`);
  } catch {
    // There is nowhere left to say so.
  }
}
