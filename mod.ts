/**
 * Kedge finds the topics in documents by the anchor-word method.
 *
 * ```ts
 * import { mine } from "@kedge/kedge";
 *
 * const { topics } = await mine({ documents: ["cat dog pet", "tax bank loan"], topics: 2 });
 * ```
 *
 * @module
 */
export type { DocumentInput, MatrixInput } from "./corpus/corpus.ts";
export { KedgeError, type Warning } from "./core/errors.ts";
export type { InputFile, InputFolder } from "./corpus/folders.ts";
export type { ReadOptions, Source } from "./corpus/formats/parser.ts";
export { readUci } from "./corpus/formats/counts/uci.ts";
export type { Progress } from "./core/progress.ts";
export type { Scratch, ScratchFile } from "./core/scratch.ts";
export { infer, type InferSettings, mine, type MineSettings, readInput } from "./runtimes/library.ts";
export { loadModel, saveModel } from "./topics/model/model_file.ts";
export type { FitOptions, Seed } from "./topics/request/options.ts";
export type { InferRequest, MineRequest } from "./topics/request/request.ts";
export type {
  Diagnostics,
  DocumentTopics,
  Group,
  Groups,
  InferResult,
  MineResult,
  Selection,
  Topic,
  TypicalDocument,
  WeightedWord,
} from "./topics/result.ts";
export * as steps from "./topics/steps.ts";
export { formatSummary } from "./topics/describe/summary.ts";
export type { TopicModel } from "./topics/model/topic_model.ts";
