// What `mine`, `update` and `teach` have in common: all but the fit itself.
import type { Context } from "../topics/context.ts";
import { formatSummary } from "../topics/describe/summary.ts";
import type { Extras, Finished } from "../topics/finish.ts";
import type { FitOptions } from "../topics/request/options.ts";
import type { MineResult } from "../topics/result.ts";
import { UsageError } from "./errors.ts";
import { inCommandTerms, MINE_FLAGS, type MineFlags, READ_FLAGS } from "./flags/tables.ts";
import { printNote, readFile, wantsJson } from "./io/files.ts";
import { Outputs } from "./io/outputs.ts";
import { outputWidth } from "./io/terminal.ts";
import { filesOf } from "./output/files.ts";
import { formatJson } from "./output/json.ts";
import { formatDiagnostics, formatShaky, printNotes } from "./output/notes.ts";
import { startProgress } from "./progress/start.ts";
import type { Work } from "./progress/time_left.ts";
import { readAndRun } from "./read_job.ts";

/** Makes topics of a request that has been read, and not yet checked. */
export type Fit = (request: object, context: Context, extras: Extras) => Promise<Finished>;

/** `model` is the file that an update starts from. */
type FitFlags = MineFlags & { model?: string };

export function claimOutputs(flags: FitFlags, inputs: string[]): Promise<Outputs> {
  return Outputs.claim({ ...flags, out: resultPath(flags) }, [...inputs, ...othersOf(flags), flags.vocab]);
}

function othersOf({ stopwords, keep, seeds, metadata, vectors }: FitFlags): (string | undefined)[] {
  return [stopwords, keep, seeds, metadata, vectors];
}

const WITH_MODEL = [
  "metadata",
  "vectors",
  "threads",
  "json",
  "out",
  "docTopics",
  "export",
  "review",
  "report",
  "noReportText",
  "setAside",
  "saveVectors",
  "force",
  "help",
] as const;
const MODEL_FLAGS = {
  model: ["MODEL", "The file that --save has written"],
  save: ["MODEL", "Write the changed model, which may replace --model"],
  ...READ_FLAGS,
} as const;

/** The flags of a command that changes a model, and takes these `options` of a fit. */
export function flagsWithModel<Option extends keyof typeof MINE_FLAGS>(
  options: readonly Option[],
): typeof MODEL_FLAGS & Pick<typeof MINE_FLAGS, Option | typeof WITH_MODEL[number]> {
  const shared = Object.fromEntries([...options, ...WITH_MODEL].map((name) => [name, MINE_FLAGS[name]]));
  const include = ["LIST", "Add to the JSON any of matrix,documents,model,tree", "repeats"];
  return { ...MODEL_FLAGS, ...shared, include } as unknown as ReturnType<typeof flagsWithModel<Option>>;
}

/** `fitAndShow`, with the model that the flags name in the request. */
export async function changeModel(flags: FitFlags, inputs: string[], fit: Fit): Promise<MineResult> {
  if (!flags.model) throw new UsageError("Found no --model, wanted the file that mine --save has written");
  if (inputs.length === 0) throw new UsageError("Found no input, wanted files, folders or - for standard input");
  if (flags.model === "-" && inputs.includes("-")) {
    throw new UsageError("Found - twice, but standard input can be read only once");
  }
  const outputs = await claimOutputs(flags, inputs);
  const model = (await import("../topics/model/model_file.ts")).loadModel(await readFile(flags.model), flags.model);
  const { result } = await fitAndShow(
    flags,
    inputs,
    outputs,
    (request, ...rest) => fit({ ...request, model }, ...rest),
  );
  if (!flags.save && !result.model) printNote(["The updated model was not written; --save MODEL keeps it"]);
  return result;
}

/** Reads the inputs, fits them, and prints and writes all that the flags ask for. */
export async function fitAndShow(flags: FitFlags, inputs: string[], outputs: Outputs, fit: Fit): Promise<Finished> {
  using bar = await startProgress(workOf(flags, {}));
  const kept = { keepsRows: writesRows(flags), keepsModel: Boolean(flags.save || flags.report) };
  const { options, ...finished } = await inCommandTerms(
    flags,
    () =>
      readAndRun(
        flags,
        { inputs, others: othersOf(flags), outputs },
        bar,
        async ({ request, options, source, context }) => {
          bar?.expect(workOf(flags, { ...request, ...options }));
          return { ...await fit({ ...request, ...options }, context, { source, ...kept }), options };
        },
      ),
  );
  const fittedAt = performance.now();
  const { files, warnings } = await filesOf(flags, inputs, finished, options, bar?.follow("write"));
  const result = { ...finished.result, warnings };
  const [path, width] = [resultPath(flags), outputWidth()];
  if (path) {
    files.push({
      path,
      content: wantsJson(flags) ? formatJson(result) : [await formatTopics(result, flags, Infinity)],
    });
  }
  // Each view is loaded only when it is needed, to keep the start quick.
  const views = (result.groupings || result.tree) && await import("./output/analyses.ts");
  const table = flags.out || flags.json ? "" : await formatTopics(result, flags, width);
  function* printed(): Generator<string> {
    bar?.[Symbol.dispose]();
    if (!flags.out) yield* flags.json ? formatJson(result) : [table, ...views?.formatAnalyses(result, width) ?? []];
  }
  await outputs.write(files, printed());
  // The process's clock starts with the process.
  const times = {
    startMs: Math.max(fittedAt - result.diagnostics.timingsMs.total, 0),
    writeMs: performance.now() - fittedAt,
  };
  // Programs read a plain output, so what it has no place for goes to standard error.
  const isPlain = flags.out ? !wantsJson(flags) : !flags.json && width === Infinity;
  const answers = isPlain ? [...views?.formatAnalysisNotes(result) ?? [], ...formatShaky(result.topics)] : [];
  printNotes([...formatDiagnostics(result, times), ...answers], warnings, files);
  return finished;
}

/** The table of names, but in a pipe or a file the classic method has the summary of its own. */
async function formatTopics(
  { topics, diagnostics }: MineResult,
  { model, uci }: FitFlags,
  width: number,
): Promise<string> {
  if (width === Infinity && !model && (uci || diagnostics.method === "classic")) return formatSummary(topics);
  const { formatTable, formatPlainTable } = await import("./output/topic_table.ts");
  return width === Infinity ? formatPlainTable(topics) : formatTable(topics, width);
}

function writesRows({ docTopics, report, review, export: exports }: MineFlags): boolean {
  return Boolean(docTopics || report || review || exports);
}

function resultPath({ out, uci }: MineFlags): string | undefined {
  return out ?? (uci && `topics_${uci}.txt`);
}

/** The options have not been checked yet, where they come from a file. */
function workOf(
  flags: MineFlags,
  options: { [Name in keyof FitOptions]?: unknown },
): Work {
  const { method, topics, include, by } = options;
  const isTagged = writesRows(flags) || by !== undefined ||
    (Array.isArray(include) && include.some((part) => part === "documents" || part === "tree"));
  return {
    method: method === "classic" ? "classic" : "refined",
    choosesTopicCount: topics === "auto",
    checksStability: Array.isArray(include) && include.includes("stability"),
    tagsAll: isTagged,
  };
}
