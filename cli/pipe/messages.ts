// What the process and its caller say to each other. A message is the length of its JSON in four bytes, that JSON, and
// then the bytes of each array that the JSON lists under `arrays`.
import { writeAll } from "../io/files.ts";

/** By NumPy's names. */
const TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };

async function read(length: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  for (let filled = 0; filled < length;) filled += await Deno.stdin.read(bytes.subarray(filled)) ?? Deno.exit();
  return bytes.buffer;
}

/** Ends the process if its caller has gone, as `send` does. */
export async function receive<Message>(): Promise<Message> {
  const [length] = new Uint32Array(await read(4));
  const { arrays, ...message } = JSON.parse(new TextDecoder().decode(await read(length)));
  for (const [name, type, bytes] of arrays as [string, keyof typeof TYPES, number][]) {
    message[name] = new TYPES[type](await read(bytes));
  }
  return message;
}

export function send(message: object): void {
  const found = Object.entries(message).filter(([, value]) => ArrayBuffer.isView(value));
  const arrays = found.map(([name, array]) => {
    const [type] = Object.entries(TYPES).find(([, type]) => array instanceof type)!;
    return [name, type, array.byteLength];
  });
  const taken = Object.fromEntries(found.map(([name]) => [name, undefined]));
  const json = new TextEncoder().encode(JSON.stringify({ ...message, ...taken, arrays }));
  try {
    for (const { buffer, byteOffset, byteLength } of [Uint32Array.of(json.length), json, ...found.map(([, a]) => a)]) {
      writeAll(Deno.stdout, new Uint8Array(buffer, byteOffset, byteLength));
    }
  } catch {
    Deno.exit();
  }
}

/** What is large is sent only when it is asked for, so that a call can fail at any point and leave nothing in the pipe. */
export function ask<Message>(need: "model" | "documents"): Promise<Message> {
  send({ need });
  return receive();
}
