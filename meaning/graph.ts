// Writes parts of an ONNX graph.
import type { Draft } from "./protobuf.ts";

// The numbers of fields and types in onnx.proto.
export const MODEL = { graph: 7, opset: 8 };
export const OPSET = { domain: 1, version: 2 };
export const GRAPH = { node: 1, name: 2, initializer: 5, output: 12 };
export const NODE = { input: 1, output: 2, type: 4, attribute: 5, domain: 7 };
export const TENSOR = { dims: 1, type: 2, name: 8, data: 9 };
export const TYPE = { float32: 1, uint8: 2, int8: 3, int64: 7, graph: 5, ints: 7 };
const ATTRIBUTE = { name: 1, graph: 6, ints: 8, type: 20 };
const VALUE = { name: 1 };

/** The domain of ONNX Runtime's own operations. */
export const CONTRIB = "com.microsoft";
export const LAST_AXIS: Draft = [NODE.attribute, [[ATTRIBUTE.name, "axes"], [ATTRIBUTE.ints, -1], [
  ATTRIBUTE.type,
  TYPE.ints,
]]];

/** `tensor` and `node` each add a value to `fields`, and return its name. */
export class GraphWriter {
  readonly fields: Draft[] = [];
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  tensor(type: number, dims: number[], { buffer }: ArrayBufferView): string {
    const [name, data] = [this.#nameOf(this.fields.length), new Uint8Array(buffer)];
    const shape = dims.map((size): Draft => [TENSOR.dims, size]);
    this.fields.push([GRAPH.initializer, [...shape, [TENSOR.type, type], [TENSOR.name, name], [TENSOR.data, data]]]);
    return name;
  }

  node(type: string, inputs: string[], more: Draft[] = [], name: string = this.#nameOf(this.fields.length)): string {
    const taken = inputs.map((input): Draft => [NODE.input, input]);
    this.fields.push([GRAPH.node, [...taken, [NODE.output, name], [NODE.type, type], ...more]]);
    return name;
  }

  /** As a branch of another graph's node, whose output is the last value here. */
  asAttribute(name: string): Draft {
    const output: Draft = [GRAPH.output, [[VALUE.name, this.#nameOf(this.fields.length - 1)]]];
    const graph: Draft[] = [...this.fields, [GRAPH.name, this.#name], output];
    return [NODE.attribute, [[ATTRIBUTE.name, name], [ATTRIBUTE.graph, graph], [ATTRIBUTE.type, TYPE.graph]]];
  }

  #nameOf(value: number): string {
    return `${this.#name}/kedge-${value}`;
  }
}
