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
export {
  exportRows,
  indexDocuments,
  infer,
  type InferSettings,
  mine,
  type MineSettings,
  readInput,
  readMetadata,
  teach,
  update,
} from "./runtimes/library.ts";
export type { DocumentIndex, SimilarDocument, SimilarQuery } from "./topics/ask/similar.ts";
export { type Change, listChanges } from "./topics/ask/groups/findings.ts";
export { describeMethod } from "./topics/describe/method_text.ts";
export type { ExportFormat } from "./topics/rows/formats.ts";
export type { Exported } from "./topics/rows/result_export.ts";
export { editModel, type ModelEdits } from "./topics/model/edit.ts";
export { loadModel, saveModel } from "./topics/model/model_file.ts";
export type { FitOptions, Seed } from "./topics/request/options.ts";
export type { InferRequest, MineRequest } from "./topics/request/request.ts";
export type * from "./topics/result.ts";
export type { TeachRequest } from "./topics/teach/request.ts";
export type { UpdateRequest } from "./topics/update/request.ts";
export * as steps from "./topics/steps.ts";
export { formatSummary } from "./topics/describe/summary.ts";
export type { TopicModel } from "./topics/model/topic_model.ts";
