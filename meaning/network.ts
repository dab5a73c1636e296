// Runs the model on ONNX Runtime, whose native and WebAssembly builds have one interface.
import type { Bytes } from "./files.ts";
import { quantize } from "./quantize.ts";
import type { Settings } from "./settings.ts";

/** The part of ONNX Runtime that Kedge uses. Importing its own types would make every user download it. */
export interface Onnx {
  Tensor: new (type: "int64", data: BigInt64Array, dims: number[]) => unknown;
  InferenceSession: {
    create(weights: Uint8Array, options: object): Promise<{
      inputNames: string[];
      outputNames: string[];
      run(inputs: object, outputs: string[]): Promise<Record<string, { data: Float32Array; dims: number[] }>>;
    }>;
  };
}

export interface Engine {
  onnx: Onnx;
  /** For its sessions. */
  options: object;
  /** WebGPU has no products in 8 bits. */
  isGpu?: boolean;
}

/** Gives a vector for each of some passages of one length, which therefore need no padding. */
export type Network = (passages: number[][]) => Promise<Float64Array[]>;

export async function loadNetwork(
  { onnx, options, isGpu }: Engine,
  weights: Bytes,
  { pooling }: Settings,
): Promise<Network> {
  const session = await onnx.InferenceSession.create(isGpu ? weights : quantize(weights), {
    logSeverityLevel: 4,
    ...options,
  });
  const [output] = session.outputNames;
  return async (passages) => {
    const { length } = passages[0];
    const ids = BigInt64Array.from(passages.flat(), BigInt);
    const inputs = session.inputNames.map((name) => {
      const values = name === "input_ids" ? ids : new BigInt64Array(ids.length).fill(BigInt(name === "attention_mask"));
      return [name, new onnx.Tensor("int64", values, [passages.length, length])];
    });
    const { data, dims } = (await session.run(Object.fromEntries(inputs), [output]))[output];
    if (dims.length !== 3) throw new Error(`its first output, ${output}, is not a vector for each token`);
    const [width, pooled] = [dims[2], pooling === "cls" ? 1 : length];
    return passages.map((_, passage) => {
      const sum = new Float64Array(width);
      for (let token = 0, at = passage * length * width; token < pooled; token++) {
        for (let i = 0; i < width; i++) sum[i] += data[at++];
      }
      return sum;
    });
  };
}
