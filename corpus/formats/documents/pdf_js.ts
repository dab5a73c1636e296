// PDF.js, and a way to see the streams that it decodes. It has no option that bounds them, and no check ahead of it can
// know what it will make of a file's filters and encryption. So this reaches into one exact version of it.
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every first run would download it.
import { getDocument } from "npm:unpdf@1.7.0/pdfjs"; // Later versions of unpdf do not run on Node 20.
import { lazy } from "../../../core/lazy.ts";

/** The base class of every filter, and of a page's streams joined end to end. */
export interface DecodeStream {
  /** What a filter reads. */
  stream: { peekBytes(length?: number): Uint8Array };
  dict?: { objId?: string; xref?: { pdfManager: { docId: string } } };
  isImageStream: boolean;
  bufferLength: number;
  eof: boolean;
  ensureBuffer(size: number): Uint8Array;
  readBlock(): void;
}

export type Watcher = (stream: DecodeStream) => void;
export type PdfTask = ReturnType<typeof getDocument>;

/** Just enough of a file for PDF.js to make a filter. */
const PROBE = "%PDF-1.5\n1 0 obj<</Filter/AHx/Length 1>>stream\n>\nendstream endobj\nstartxref\n9\n";

/** `watcher` is shown each of the file's streams as it is made, until the task is destroyed. */
export async function openPdf(options: object, watcher: Watcher): Promise<Pick<PdfTask, "promise" | "destroy">> {
  const byFile = await watchers();
  const task = getDocument(options);
  byFile.set(task.docId, watcher);
  return { promise: task.promise, destroy: () => task.destroy().finally(() => byFile.delete(task.docId)) };
}

const watchers = lazy(async () => {
  const [base, byFile] = [await findBaseClass(), new Map<string | undefined, Watcher>()];
  const show = (stream: DecodeStream, { dict }: Partial<DecodeStream> = {}): void =>
    byFile.get(dict?.xref?.pdfManager.docId)?.(stream);
  onFirstSet(base, "dict", (stream) => show(stream, stream));
  onFirstSet(base, "streams", (stream, parts) => show(stream, (parts as DecodeStream[])[0]));
  return byFile;
});

/** The class is not exported, but its constructor sets a field that nothing else has. */
async function findBaseClass(): Promise<object> {
  let filter: object | undefined;
  onFirstSet(Object.prototype, "_rawMinBufferLength", (stream) => filter = Object.getPrototypeOf(stream));
  const task = getDocument({ data: new TextEncoder().encode(PROBE), verbosity: 0 });
  await task.promise.catch(() => task.destroy());
  Reflect.deleteProperty(Object.prototype, "_rawMinBufferLength");
  return Object.getPrototypeOf(filter);
}

function onFirstSet(prototype: object, key: string, listener: (stream: DecodeStream, value: unknown) => void): void {
  Object.defineProperty(prototype, key, {
    configurable: true,
    set(value) {
      listener(Object.defineProperty(this, key, { value, writable: true, enumerable: true }), value);
    },
  });
}
