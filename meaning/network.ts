import type { Bytes } from "./files.ts";
import type { Engine } from "./onnx.ts";
import { quantize } from "./quantize.ts";
import type { Settings } from "./settings.ts";

const TUNING = {
  // Threads that spin between products would take cores from other programs.
  session: { intra_op: { allow_spinning: "0" } },
  // On the CPU, this version's fused operation takes four times as long as its parts.
  optimization: { disable_specified_optimizers: "LayerNormFusionL1;LayerNormFusionL2" },
};

/** Gives a vector for each of some passages of one length, which therefore need no padding. */
export type Network = (passages: number[][]) => Promise<Float64Array[]>;

export async function loadNetwork(
  { onnx, threads, provider }: Engine,
  weights: Bytes,
  { pooling }: Settings,
): Promise<Network> {
  onnx.env.logLevel = "fatal";
  onnx.env.wasm.numThreads = threads;
  const options = { executionProviders: [provider], intraOpNumThreads: threads, logSeverityLevel: 4 };
  // WebGPU has no products in 8 bits. The runtime writes into the options that it is given.
  const session = provider === "webgpu"
    ? await onnx.InferenceSession.create(weights, options)
    : await onnx.InferenceSession.create(quantize(weights), { ...options, extra: structuredClone(TUNING) });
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
