// PDF.js unpacks a stream to any size, and reads past damage in silence. So each stream is watched as it is unpacked.
import { KedgeError } from "../../../core/errors.ts";
import { Inflater } from "../../bytes/inflating.ts";
import { joinBytes } from "../../bytes/pieces.ts";
import type { Reading } from "../reading.ts";
import type { DecodeStream, Watcher } from "./pdf_js.ts";

/** PDF.js takes headers that zlib refuses, so each stream gets this one. */
const ZLIB_HEADER = Uint8Array.of(0x78, 0x9c);
/** Some writers leave an empty stream unfinished, within so many bytes. */
const EMPTY_BYTES = 6;

/** Pays for what streams unpack to. PDF.js swallows errors, so `faults` gets a refusal first, or else any damage. */
export function streamWatcher({ allowance, name }: Reading, faults: Error[]): Watcher {
  const paidFor = new Map<string | undefined, number>();
  const onDamage = (reason = "a part of it cannot be unpacked"): unknown => faults[0] ??= new Error(reason);
  return (stream) => {
    const { ensureBuffer, constructor: { name: kind } } = stream;
    let size = 0;
    stream.ensureBuffer = (wanted) => {
      if (wanted > size) {
        // A form is unpacked again for each page that shows it.
        const paid = paidFor.get(stream.dict?.objId) ?? 0;
        const fresh = Math.max(wanted - paid, 0);
        try {
          allowance.spend(fresh, name);
          allowance.repeat(wanted - size - fresh, name);
        } catch (refusal) {
          faults.unshift(refusal as Error);
          throw refusal;
        }
        paidFor.set(stream.dict?.objId, paid + fresh);
        size = wanted;
      }
      return ensureBuffer.call(stream, wanted);
    };
    // It would hand the whole stream to the runtime's own decompressor.
    Object.defineProperty(stream, "isAsync", { value: false });
    if (kind === "FlateStream") inflateStrictly(stream, onDamage);
    // These decoders take all their memory at once. No text needs those for images.
    if (kind === "BrotliStream" || stream.isImageStream) {
      const refuse = (): never => {
        if (!stream.isImageStream) onDamage("a part of it uses Brotli, which Kedge does not read in a PDF");
        throw new Error(`A ${kind} is not unpacked`);
      };
      Object.assign(stream, { readBlock: refuse, decodeImage: refuse });
    }
  };
}

/** zlib finds damage that PDF.js does not, and then leaves it to save what it can. */
function inflateStrictly(stream: DecodeStream, onDamage: () => void): void {
  const { readBlock } = stream;
  // PDF.js takes a stream with a wrong header for an empty one.
  const [method, flags] = stream.stream.peekBytes(2);
  if (flags !== undefined && (method % 16 !== 8 || (256 * method + flags) % 31 !== 0)) onDamage();
  stream.readBlock = () => {
    const packed = stream.stream.peekBytes();
    try {
      for (const piece of new Inflater("zlib").push(joinBytes([ZLIB_HEADER, packed]), packed.length > EMPTY_BYTES)) {
        stream.ensureBuffer(stream.bufferLength + piece.length).set(piece, stream.bufferLength);
        stream.bufferLength += piece.length;
      }
      stream.eof = true;
    } catch (error) {
      if (error instanceof KedgeError) throw error;
      onDamage();
      Object.assign(stream, { readBlock, bufferLength: 0 });
    }
  };
}
