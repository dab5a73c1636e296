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
export { KedgeError, type Warning } from "./corpus/errors.ts";
export type { InputFile, InputFolder } from "./corpus/folders.ts";
export type { ReadOptions, Source } from "./corpus/formats/parser.ts";
export { readUci } from "./corpus/formats/uci.ts";
export type { Scratch, ScratchFile } from "./solvers/scratch.ts";
export type { Group, Groups } from "./topics/groups.ts";
export { infer } from "./topics/infer.ts";
export { mine, type MineSettings } from "./topics/mine.ts";
export { loadModel, saveModel } from "./topics/model_file.ts";
export type { FitOptions, Seed } from "./topics/options.ts";
export { readInput } from "./topics/read.ts";
export type { InferRequest, MineRequest } from "./topics/request.ts";
export type {
  Diagnostics,
  DocumentTopics,
  InferResult,
  MineResult,
  Selection,
  Topic,
  TypicalDocument,
  WeightedWord,
} from "./topics/result.ts";
export * as steps from "./topics/steps.ts";
export { formatSummary } from "./topics/summary.ts";
export type { TopicModel } from "./topics/topic_model.ts";
