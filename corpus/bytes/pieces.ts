export function* slices(bytes: Uint8Array, size: number): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

/** Each byte as the character of its number. `TextDecoder` takes latin1 for windows-1252. */
export function latin1(bytes: Uint8Array): string {
  let text = "";
  for (const slice of slices(bytes, 8192)) text += String.fromCharCode.apply(null, slice as unknown as number[]);
  return text;
}

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(pieces.reduce((total, { length }) => total + length, 0));
  pieces.reduce((at, piece) => (joined.set(piece, at), at + piece.length), 0);
  return joined;
}
