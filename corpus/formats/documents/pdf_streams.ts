// PDF.js inflates a stream to any size, and reads past damage in silence. So the streams are inflated here first.
import { damagedFile, KedgeError } from "../../../core/errors.ts";
import { checkNesting } from "../../../core/limits.ts";
import { Inflater } from "../../bytes/inflating.ts";
import { joinBytes, latin1 } from "../../bytes/pieces.ts";
import type { Reading } from "../reading.ts";

/** Readers look this far for the marks at a file's start and end. */
const MARK_BYTES = 1024;
const DICTIONARY_BYTES = 2048;
/** PDF.js takes headers that zlib refuses, so each stream gets this one. */
const ZLIB_HEADER = Uint8Array.of(0x78, 0x9c);

/** Pays for what a PDF's streams inflate to, and returns the signs of damage. Images are never unpacked. */
export async function checkStreams(bytes: Uint8Array, reading: Reading): Promise<Error[]> {
  if (!latin1(bytes.subarray(0, MARK_BYTES)).includes("%PDF-")) {
    const reason = bytes.length === 0 ? "it is empty" : "it does not start as one does";
    throw damagedFile(reading.name, "PDF", new Error(reason));
  }
  const end = bytes.findLastIndex(Boolean) + 1;
  const faults = find(bytes, "%%EOF", end - MARK_BYTES) < 0 ? [new Error("its end is missing")] : [];
  const isEncrypted = find(bytes, "/Encrypt", 0) >= 0;
  for (let from = 0, at; (at = find(bytes, "stream", from)) >= 0;) {
    const before = latin1(bytes.subarray(Math.max(at - DICTIONARY_BYTES, from), at));
    from = at + "stream".length;
    if (!before.trimEnd().endsWith(">>")) continue;
    await reading.checkpoint();
    const start = from + (bytes[from] === 13 && bytes[from + 1] === 10 ? 2 : 1);
    const stop = find(bytes, "endstream", start);
    const stream = bytes.subarray(start, from = stop < 0 ? bytes.length : stop);
    const dictionary = before.slice(Math.max(before.lastIndexOf(" obj"), 0));
    if (/\/Subtype\s*\/Image|\/Type\s*\/EmbeddedFile/.test(dictionary)) continue;
    const filters = dictionary.match(/\/(?:FlateDecode|Fl|ASCII85Decode|A85)\b/g) ?? [];
    checkNesting(filters.length, reading.limits.nesting, reading.name);
    try {
      filters.reduce(
        (data, filter, step) =>
          filter.includes("85") ? fromAscii85(data) : inflate(data, reading, step + 1 < filters.length),
        stream,
      );
    } catch (error) {
      if (error instanceof KedgeError) throw error;
      // Only PDF.js can make sense of an encrypted stream.
      if (faults.length === 0 && !isEncrypted) faults.push(new Error("a part of it cannot be unpacked"));
    }
  }
  return faults;
}

function find(bytes: Uint8Array, word: string, from: number): number {
  const first = word.charCodeAt(0);
  for (let at = bytes.indexOf(first, Math.max(from, 0)); at >= 0; at = bytes.indexOf(first, at + 1)) {
    let length = 1;
    while (length < word.length && bytes[at + length] === word.charCodeAt(length)) length++;
    if (length === word.length) return at;
  }
  return -1;
}

/** What comes out is kept only if another filter follows. Some writers leave an empty stream unfinished. */
function inflate(data: Uint8Array, { allowance, name }: Reading, keeps: boolean): Uint8Array {
  const pieces: Uint8Array[] = [];
  for (const piece of new Inflater("zlib").push(joinBytes([ZLIB_HEADER, data.subarray(2)]), data.length > 8)) {
    allowance.spend(piece.length, name);
    if (keeps) pieces.push(piece);
  }
  return joinBytes(pieces);
}

/** Five letters for four bytes, and z for four zeros. */
function fromAscii85(data: Uint8Array): Uint8Array {
  const letters = latin1(data).replace(/^\s*<~|~[^]*|\s/g, "").replaceAll("z", "!!!!!");
  const words = new DataView(new ArrayBuffer(4 * Math.ceil(letters.length / 5)));
  for (let at = 0; at < letters.length; at += 5) {
    const group = [...letters.slice(at, at + 5).padEnd(5, "u")];
    words.setUint32(at / 5 * 4, group.reduce((value, letter) => 85 * value + letter.charCodeAt(0) - 33, 0));
  }
  return new Uint8Array(words.buffer, 0, Math.floor(letters.length * 4 / 5));
}
