import type { Warning } from "../../core/errors.ts";
import { follow } from "../../core/progress.ts";
import type { Source } from "../../corpus/formats/parser.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { planAnalyses, withMetadata } from "../../topics/ask/analyses.ts";
import { startJob } from "../../topics/context.ts";
import { formatNoTopic } from "../../topics/describe/no_topic_text.ts";
import { matchRequest, summarize } from "../../topics/infer.ts";
import type { MatchedCollection } from "../../topics/tag/matched_collection.ts";
import { loadModel } from "../../topics/model/model_file.ts";
import { withoutFitOptions } from "../../topics/request/option_text.ts";
import type { FitOptions } from "../../topics/request/options.ts";
import { parseInferRequest } from "../../topics/request/request.ts";
import type { Analyses, DocumentTopics, InferResult, Topic } from "../../topics/result.ts";
import { UsageError } from "../errors.ts";
import { type FlagValues, formatHelp, parseFlags } from "../flags/parsing.ts";
import { inCommandTerms, INFER_FLAGS, optionsFrom, threadsFrom } from "../flags/tables.ts";
import { print, readFile, wantsJson } from "../io/files.ts";
import { readArguments } from "../io/input.ts";
import { type Output, Outputs } from "../io/outputs.ts";
import { openScratchFile } from "../io/scratch.ts";
import { terminalWidth } from "../io/terminal.ts";
import { readMetadataFlag } from "../metadata_flag.ts";
import { formatCollectionCsv, formatDocumentsTable, listIfFew } from "../output/documents.ts";
import { checkExports, exportOutputs } from "../output/exports.ts";
import { formatJson } from "../output/json.ts";
import { formatSource, printNotes } from "../output/notes.ts";
import type { ProgressBar } from "../progress/bar.ts";
import { startProgress } from "../progress/start.ts";

const USAGE = `infer --model MODEL INPUT... [flags]

Gives each document of the INPUTs its shares of the topics in MODEL, which mine --save has written.`;

type InferFlags = FlagValues<typeof INFER_FLAGS>;

interface Inferred {
  source?: Source;
  by?: FitOptions["by"];
  collection: MatchedCollection;
  /** Where an output needs all the documents' topics at once. */
  listed?: DocumentTopics[];
  /** Where an output needs the topics' words and typical documents. */
  described?: Topic[];
  result: Analyses & { topics: Pick<Topic, "id" | "name" | "prevalence">[]; warnings: Warning[] };
}

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals } = parseFlags(args, INFER_FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, INFER_FLAGS)]);
  if (!flags.model) throw new UsageError("Found no --model, wanted the file that mine --save has written");
  if (positionals.length === 0) throw new UsageError("Found no input, wanted files, folders or - for standard input");
  checkExports(flags.export);
  if (
    positionals.join() === "-" && showsRows(flags) && !flags.metadata && !flags.setAside && !Deno.stdout.isTerminal()
  ) {
    const { inferAsFilter } = await import("../infer_filter.ts");
    return await inCommandTerms(flags, () => inferAsFilter(flags));
  }

  const outputs = await Outputs.claim(flags, [...positionals, flags.metadata, flags.vocab], ["result", "docTopics"]);
  await inCommandTerms(flags, () => inferAndShow(flags, positionals, outputs));
}

const isJson = (flags: InferFlags): boolean => flags.json || wantsJson(flags);

/** Each document's topics are printed unless something else was asked for. */
function showsRows({ json, out, docTopics, report, export: exports, by }: InferFlags): boolean {
  return ![json, out, docTopics, report, exports, by].some(Boolean);
}

async function inferAndShow(flags: InferFlags, inputs: string[], outputs: Outputs): Promise<void> {
  using bar = await startProgress({
    listsIn: isJson(flags) || flags.by || flags.report || flags.export ? "documents" : "write",
  });
  const inferred = await readAndInfer(flags, inputs, outputs, bar);
  const { source, collection, result, listed } = inferred;
  const onProgress = bar?.follow("write");
  const csv = (): Iterable<string> => formatCollectionCsv(collection, listed, onProgress, flags.brief);
  const json = (): Iterable<string> => formatJson(toInferResult(result, collection, listed!));
  const files: Output[] = await exportOutputs(flags.export, result, collection, listed, onProgress);
  if (flags.docTopics) files.push({ path: flags.docTopics, content: csv() });
  if (flags.report) files.push({ path: flags.report, content: await formatInferReport(inferred, flags, inputs) });
  if (flags.setAside) {
    files.push(await (await import("../output/set_aside.ts")).setAsideOutput(flags.setAside, collection));
  }
  if (flags.out) files.push({ path: flags.out, content: isJson(flags) ? json() : csv() });

  const width = Deno.stdout.isTerminal() ? terminalWidth() : Infinity;
  const views = result.groupings && await import("../output/analyses.ts");
  function* printed(): Generator<string> {
    if (showsRows(flags) && width === Infinity) yield* csv();
    // What may go to the terminal waits until the bar is wiped.
    bar?.[Symbol.dispose]();
    if (flags.json && !flags.out) yield* json();
    else if (views && !wantsJson(flags)) yield* views.formatAnalyses(result, width);
    else if (width < Infinity && showsRows(flags)) yield* formatDocumentsTable(collection);
  }
  await outputs.write(files, printed());
  const answers = views && width === Infinity && !isJson(flags) ? views.formatAnalysisNotes(result) : [];
  collection.warnOfUnsettled(result.warnings);
  printNotes([...formatSource(source), formatNoTopic(collection.noTopic()), ...answers], result.warnings, files);
}

async function readAndInfer(
  flags: InferFlags,
  inputs: string[],
  outputs: Outputs,
  bar?: ProgressBar,
): Promise<Inferred> {
  const runtime = createRuntime({ threads: threadsFrom(flags), scratch: openScratchFile });
  const { fit: { by }, read } = await optionsFrom(flags, runtime.limits);
  const model = loadModel(await readFile(flags.model!), flags.model);
  const paths = { inputs, others: [flags.model, flags.metadata], outputs };
  const { source, warnings, ...input } = await readArguments(flags, read, paths, runtime, bar?.follow("read"));
  checkExports(flags.export, input.request);
  const joined = flags.metadata && await readMetadataFlag(flags.metadata, read, runtime, warnings);
  const request = parseInferRequest({ ...withoutFitOptions(input.request), ...joined, by, model });
  const context = { ...startJob(runtime), warnings };
  const collection = await matchRequest(await withMetadata(request, context), context);
  const analyse = await planAnalyses(collection.documents, request, context);

  const onProgress = bar?.follow("documents");
  const isListShared = flags.report || flags.export || (flags.by && (flags.docTopics || flags.out));
  let listed: DocumentTopics[] | undefined;
  if (isJson(flags)) listed = await follow(collection.list(), onProgress);
  else if (isListShared) listed = await listIfFew(collection, undefined, onProgress);
  const analyses = await analyse({ model, collection, listed }, onProgress);
  const described = flags.report || flags.export?.some((path) => /\.xlsx$/i.test(path))
    ? await (await import("../../topics/describe/inferred.ts")).describeInferred(collection, context, listed)
    : undefined;
  collection.warnOfUnsettled(warnings);
  const { names, prevalence } = model;
  const topics = described ?? names.map((name, id) => ({ id, name, prevalence: prevalence[id] }));
  return { source, by, collection, listed, described, result: { topics, ...analyses, warnings } };
}

function toInferResult(
  { topics: _, ...rest }: Inferred["result"],
  collection: MatchedCollection,
  documents: DocumentTopics[],
): InferResult {
  const { topics, noTopic } = summarize(collection);
  return { topics, documents, noTopic, ...rest };
}

async function formatInferReport(
  { source, collection, listed, described, result, by }: Inferred,
  flags: InferFlags,
  inputs: string[],
): Promise<Iterable<string>> {
  const { reportContent } = await import("../output/report.ts");
  const diagnostics = { documents: collection.length, input: source };
  const shown = { ...result, topics: described!, noTopic: collection.noTopic(), diagnostics };
  return reportContent({ result: shown, model: collection.model, collection, listed, options: { by } }, flags, inputs);
}
