// Whole numbers under 2^53 as text: seven bits to a byte, the lowest first, in base64.
import { fromUint8Array, toUint8Array } from "js-base64";

export function packNumbers(numbers: ArrayLike<number>): string {
  const bytes = new Uint8Array(8 * numbers.length);
  let size = 0;
  for (let at = 0; at < numbers.length; at++) {
    let rest = numbers[at];
    for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[size++] = 128 + rest % 128;
    bytes[size++] = rest;
  }
  return fromUint8Array(bytes.subarray(0, size));
}

export function unpackNumbers(packed: string): Float64Array {
  const bytes = toUint8Array(packed);
  const numbers = new Float64Array(bytes.length);
  let [count, unit] = [0, 1];
  for (const byte of bytes) {
    numbers[count] += byte % 128 * unit;
    if (byte >= 128) unit *= 128;
    else [count, unit] = [count + 1, 1];
  }
  return numbers.subarray(0, count);
}
