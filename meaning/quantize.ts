// Rewrites an ONNX model so that its products with weights run in 8 bits. The quantized models on the hub give a whole
// batch one scale, which makes a vector depend on the other texts and costs accuracy. Here each token has its own.
import { groupBy } from "../core/portable.ts";
import { type Draft, type Field, fieldsOf, messageOf, textsOf, valuesOf } from "./protobuf.ts";

// The numbers of fields and types in onnx.proto.
const MODEL = { graph: 7, opset: 8 };
const OPSET = { domain: 1, version: 2 };
const GRAPH = { node: 1, initializer: 5 };
const NODE = { input: 1, output: 2, type: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, ints: 8, type: 20 };
const TENSOR = { dims: 1, type: 2, name: 8, data: 9 };
const TYPE = { float32: 1, uint8: 2, int8: 3, int64: 7, ints: 7 };
const CONTRIB = "com.microsoft";

/** With larger weights, AVX2's sum of two products could overflow its 16 bits. */
const MOST_WEIGHT = 64;
const MOST_INPUT = 127;

interface Product {
  /** The fields of the graph that it replaces. */
  node: Field;
  tensor: Field;
  input: string;
  output: string;
  rows: number;
  cols: number;
  data: Uint8Array;
}

export function quantize(weights: Uint8Array): Uint8Array {
  const model = fieldsOf(weights);
  const versions = new Map(
    valuesOf(model, MODEL.opset).map(fieldsOf)
      .map((opset) => [textsOf(opset, OPSET.domain)[0] ?? "", valuesOf<number>(opset, OPSET.version)[0]]),
  );
  const graph = fieldsOf(valuesOf(model, MODEL.graph)[0]);
  const changes = new Map<Field, Draft[]>();
  for (const product of productsIn(graph)) {
    changes.set(product.node, inEightBits(product, versions.get("")!)).set(product.tensor, []);
  }
  return messageOf([
    ...model.filter(([number]) => number !== MODEL.graph),
    [MODEL.graph, graph.flatMap((field) => changes.get(field) ?? [field])],
    ...versions.has(CONTRIB) ? [] : [[MODEL.opset, [[OPSET.domain, CONTRIB], [OPSET.version, 1]]] as Draft],
  ]);
}

/** The products with a matrix of 32-bit weights that nothing else uses. */
function productsIn(graph: Field[]): Product[] {
  const all = (wanted: number): { field: Field; fields: Field[] }[] =>
    graph.filter(([number]) => number === wanted).map((field) => ({ field, fields: fieldsOf(field[1] as Uint8Array) }));
  const nodes = all(GRAPH.node);
  const uses = groupBy(nodes.flatMap(({ fields }) => textsOf(fields, NODE.input)), (name) => name);
  const tensors = new Map(all(GRAPH.initializer).map((tensor) => [textsOf(tensor.fields, TENSOR.name)[0], tensor]));
  return nodes.flatMap(({ field: node, fields }) => {
    const [[input, matrix], [output]] = [textsOf(fields, NODE.input), textsOf(fields, NODE.output)];
    const tensor = tensors.get(matrix);
    if (textsOf(fields, NODE.type)[0] !== "MatMul" || !tensor || uses.get(matrix)!.length > 1) return [];
    const [[rows, cols], [data]] = [valuesOf<number>(tensor.fields, TENSOR.dims), valuesOf(tensor.fields, TENSOR.data)];
    return data?.length === 4 * rows * cols ? [{ node, tensor: tensor.field, input, output, rows, cols, data }] : [];
  });
}

/** The nodes and tensors that take the place of a product. */
function inEightBits({ input, output, rows, cols, data }: Product, version: number): Draft[] {
  const fields: Draft[] = [];
  const newName = (): string => `${output}/8-bit/${fields.length}`;
  function tensor(type: number, dims: number[], { buffer }: ArrayBufferView): string {
    const name = newName();
    const shape = dims.map((size): Draft => [TENSOR.dims, size]);
    const bytes = new Uint8Array(buffer);
    fields.push([GRAPH.initializer, [...shape, [TENSOR.type, type], [TENSOR.name, name], [TENSOR.data, bytes]]]);
    return name;
  }
  function node(type: string, inputs: string[], more: Draft[] = [], name = newName()): string {
    const taken = inputs.map((input): Draft => [NODE.input, input]);
    fields.push([GRAPH.node, [...taken, [NODE.output, name], [NODE.type, type], ...more]]);
    return name;
  }

  const { rowSizes, values, steps } = roundMatrix(new Float32Array(new Uint8Array(data).buffer), rows, cols);
  const evened = node("Mul", [input, tensor(TYPE.float32, [rows], rowSizes)]);
  const sizes = node("Abs", [evened]);
  const largest = version >= 18
    ? node("ReduceMax", [sizes, tensor(TYPE.int64, [1], BigInt64Array.of(-1n))])
    : node("ReduceMax", [sizes], [
      [NODE.attribute, [[ATTRIBUTE.name, "axes"], [ATTRIBUTE.ints, -1], [ATTRIBUTE.type, TYPE.ints]]],
    ]);
  const step = tensor(TYPE.float32, [], Float32Array.of(1 / MOST_INPUT));
  const zero = tensor(TYPE.uint8, [], Uint8Array.of(MOST_INPUT + 1));
  const rounded = node("QuantizeLinear", [node("Div", [evened, largest]), step, zero]);
  const inputs = [rounded, tensor(TYPE.int8, [rows, cols], values), step, tensor(TYPE.float32, [cols], steps), zero];
  node("Mul", [node("MatMulIntegerToFloat", inputs, [[NODE.domain, CONTRIB]]), largest], [], output);
  return fields;
}

/**
 * Writes each weight as its row's size, times a whole number, times its column's step. A few of the input's features are
 * huge and have tiny weights, so moving the rows' sizes to the input evens out both.
 */
function roundMatrix(
  matrix: Float32Array,
  rows: number,
  cols: number,
): { rowSizes: Float32Array; values: Int8Array; steps: Float32Array } {
  const [rowSizes, values, steps] = [new Float32Array(rows), new Int8Array(matrix.length), new Float32Array(cols)];
  for (let row = 0; row < rows; row++) {
    const weights = matrix.subarray(row * cols, (row + 1) * cols);
    rowSizes[row] = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0)) || 1;
    for (let col = 0; col < cols; col++) {
      steps[col] = Math.max(steps[col], Math.abs(weights[col] /= rowSizes[row]) / MOST_WEIGHT);
    }
  }
  for (let at = 0; at < matrix.length; at++) values[at] = Math.round(matrix[at] / steps[at % cols]);
  return { rowSizes, values, steps };
}
