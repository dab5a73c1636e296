// Rewrites an ONNX model so that its products with weights run in 8 bits. The quantized models on the hub give a whole
// batch one scale, which makes a vector depend on the other texts and costs accuracy. Here each token has its own.
import { CONTRIB, GRAPH, GraphWriter, LAST_AXIS, MODEL, NODE, OPSET, TENSOR, TYPE } from "./graph.ts";
import { type Draft, type Field, fieldsOf, messageOf, textsOf, valuesOf } from "./protobuf.ts";

/** With larger weights, AVX2's sum of two products could overflow its 16 bits. */
const MOST_WEIGHT = 64;
const MOST_INPUT = 127;
/** The tokens that frame a passage round badly, and make up too much of one that is shorter. That stays in 32 bits. */
const FEWEST_TOKENS = 12n;

interface Product {
  node: Field;
  input: string;
  matrix: string;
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
  const start = new GraphWriter("kedge");
  const whole = (value: bigint): string => start.tensor(TYPE.int64, [1], BigInt64Array.of(value));
  const tokens = start.node("Gather", [start.node("Shape", ["input_ids"]), whole(1n)]);
  const isShort = start.node("Less", [tokens, whole(FEWEST_TOKENS)]);
  const changes = new Map(
    productsIn(graph).map((product) => {
      const [choice, exact] = [new GraphWriter(product.output), new GraphWriter(`${product.output}/32`)];
      exact.node("MatMul", [product.input, product.matrix]);
      const branches = [
        exact.asAttribute("then_branch"),
        inEightBits(product, versions.get("")!).asAttribute("else_branch"),
      ];
      choice.node("If", [isShort], branches, product.output);
      return [product.node, choice.fields];
    }),
  );
  return messageOf([
    ...model.filter(([number]) => number !== MODEL.graph),
    [MODEL.graph, [...start.fields, ...graph.flatMap((field) => changes.get(field) ?? [field])]],
    ...versions.has(CONTRIB) ? [] : [[MODEL.opset, [[OPSET.domain, CONTRIB], [OPSET.version, 1]]] as Draft],
  ]);
}

/** The products with a matrix of 32-bit weights. */
function productsIn(graph: Field[]): Product[] {
  const tensors = new Map(
    valuesOf(graph, GRAPH.initializer).map(fieldsOf).map((tensor) => [textsOf(tensor, TENSOR.name)[0], tensor]),
  );
  return graph.filter(([number]) => number === GRAPH.node).flatMap((node) => {
    const fields = fieldsOf(node[1] as Uint8Array);
    const [[input, matrix], [output]] = [textsOf(fields, NODE.input), textsOf(fields, NODE.output)];
    const tensor = tensors.get(matrix);
    if (textsOf(fields, NODE.type)[0] !== "MatMul" || !tensor) return [];
    const [[rows, cols], [data]] = [valuesOf<number>(tensor, TENSOR.dims), valuesOf(tensor, TENSOR.data)];
    return data?.length === 4 * rows * cols ? [{ node, input, matrix, output, rows, cols, data }] : [];
  });
}

function inEightBits({ input, output, rows, cols, data }: Product, version: number): GraphWriter {
  const graph = new GraphWriter(`${output}/8`);
  const { rowSizes, values, steps } = roundMatrix(new Float32Array(new Uint8Array(data).buffer), rows, cols);
  const evened = graph.node("Mul", [input, graph.tensor(TYPE.float32, [rows], rowSizes)]);
  const sizes = graph.node("Abs", [evened]);
  const largest = version >= 18
    ? graph.node("ReduceMax", [sizes, graph.tensor(TYPE.int64, [1], BigInt64Array.of(-1n))])
    : graph.node("ReduceMax", [sizes], [LAST_AXIS]);
  const step = graph.tensor(TYPE.float32, [], Float32Array.of(1 / MOST_INPUT));
  const zero = graph.tensor(TYPE.uint8, [], Uint8Array.of(MOST_INPUT + 1));
  const rounded = graph.node("QuantizeLinear", [graph.node("Div", [evened, largest]), step, zero]);
  const [matrix, scales] = [graph.tensor(TYPE.int8, [rows, cols], values), graph.tensor(TYPE.float32, [cols], steps)];
  const product = graph.node("MatMulIntegerToFloat", [rounded, matrix, step, scales, zero], [[NODE.domain, CONTRIB]]);
  graph.node("Mul", [product, largest]);
  return graph;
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
