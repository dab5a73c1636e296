import process from "node:process";

/** Goes on from `before`. Loading node:zlib takes a twentieth of a small run, so it waits until it is needed. */
export function crc32(bytes: Uint8Array, before = 0): number {
  return process.getBuiltinModule("node:zlib").crc32(bytes, before);
}
