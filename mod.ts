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
export { readUci } from "./corpus/uci.ts";
export { mine, type MineSettings } from "./topics/mine.ts";
export type { FitOptions } from "./topics/options.ts";
export type { MineRequest } from "./topics/request.ts";
export type { Diagnostics, MineResult, Topic, WeightedWord } from "./topics/result.ts";
export * as steps from "./topics/steps.ts";
export { formatSummary } from "./topics/summary.ts";
