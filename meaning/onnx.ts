// Which ONNX Runtime runs the encoders. Its native and WebAssembly builds have one interface.

/** From 1.29 on, the native build reports to its makers over the network, where Deno's permissions cannot stop it. */
export const ONNX_VERSION = "1.27.0";

/** The build for browsers is too large to be part of the page, which fetches these files and checks their hashes. */
export const BROWSER_BUILD = {
  url: `https://cdn.jsdelivr.net/npm/onnxruntime-web@${ONNX_VERSION}/dist`,
  bytes: 24e6,
  files: {
    "ort.webgpu.bundle.min.mjs": "3a18c7f261e05d44a15b2eef18a28e5f53c044d5d140bcea6066baf1f09c8b53",
    "ort-wasm-simd-threaded.asyncify.wasm": "7e83cd6cee77e478bc96a7e91b198144fb5e4126287daf1f9b54bb195ebcd55a",
  },
};

/** The part that Kedge uses. Importing its own types would make every user download it. */
export interface Onnx {
  env: { logLevel: string; wasm: { numThreads: number; wasmBinary?: Uint8Array } };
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
  threads: number;
  provider: "cpu" | "webgpu";
}
