import CRC32 from "crc-32";

/** Goes on from `before`. */
export function crc32(bytes: Uint8Array, before = 0): number {
  return CRC32.buf(bytes, before | 0) >>> 0;
}
