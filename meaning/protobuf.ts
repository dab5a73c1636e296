// Just enough of Protocol Buffers to change part of a message and leave the rest as it is, without its schema.
import { joinBytes } from "../corpus/bytes/pieces.ts";

/** A whole number, or the bytes of a string or of another message. */
export type Field = [number: number, value: number | Uint8Array];
export type Draft = [number: number, value: number | string | Uint8Array | Draft[]];

export function fieldsOf(message: Uint8Array): Field[] {
  let at = 0;
  function varint(): number {
    let value = 0;
    for (let scale = 1, byte = 128; byte > 127; scale *= 128) value += ((byte = message[at++]) & 127) * scale;
    return value;
  }
  const fields: Field[] = [];
  while (at < message.length) {
    const [key, value] = [varint(), varint()];
    const isBytes = key % 8 === 2;
    if (isBytes ? at + value > message.length : key % 8 !== 0) throw new Error("its weights are not whole ONNX");
    fields.push([key >> 3, isBytes ? message.subarray(at, at += value) : value]);
  }
  return fields;
}

export function valuesOf<Value extends Field[1] = Uint8Array>(fields: Field[], wanted: number): Value[] {
  return fields.filter(([number]) => number === wanted).map(([, value]) => value as Value);
}

export function textsOf(fields: Field[], wanted: number): string[] {
  return valuesOf(fields, wanted).map((bytes) => new TextDecoder().decode(bytes));
}

export const messageOf = (fields: Draft[]): Uint8Array => joinBytes(piecesOf(fields));

/** Joined only at the end, since one piece can be hundreds of megabytes. */
function piecesOf(fields: Draft[]): Uint8Array[] {
  return fields.flatMap(([number, value]) => {
    if (typeof value === "number") return [varintOf(8 * number), varintOf(value)];
    const pieces = Array.isArray(value)
      ? piecesOf(value)
      : [typeof value === "string" ? new TextEncoder().encode(value) : value];
    return [varintOf(8 * number + 2), varintOf(pieces.reduce((total, { length }) => total + length, 0)), ...pieces];
  });
}

function varintOf(value: number): Uint8Array {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) + 128);
  return Uint8Array.of(...bytes, Number(rest));
}
