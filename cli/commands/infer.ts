import { formatNoTopic } from "../../topics/describe/no_topic_text.ts";
import { inferTopics } from "../../topics/infer.ts";
import { loadModel } from "../../topics/model/model_file.ts";
import { withoutFitOptions } from "../../topics/request/option_text.ts";
import { parseInferRequest } from "../../topics/request/request.ts";
import { PreparedModel } from "../../topics/tag/prepared_model.ts";
import { UsageError } from "../errors.ts";
import { type FlagValues, formatHelp, parseFlags } from "../flags/parsing.ts";
import { inCommandTerms, INFER_FLAGS } from "../flags/tables.ts";
import { print, readFile, wantsJson } from "../io/files.ts";
import { Outputs } from "../io/outputs.ts";
import { outputWidth } from "../io/terminal.ts";
import { formatDocumentsTable } from "../output/documents.ts";
import { formatEstimates } from "../output/estimates.ts";
import { filesOf, rowsAsCsv } from "../output/files.ts";
import { formatJson } from "../output/json.ts";
import { formatSource, printNotes } from "../output/notes.ts";
import { startProgress } from "../progress/start.ts";
import { readAndRun } from "../read_job.ts";

const USAGE = `infer --model MODEL INPUT... [flags]

Gives each document of the INPUTs its shares of the topics in MODEL, which mine --save has written.`;

type InferFlags = FlagValues<typeof INFER_FLAGS>;

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals } = parseFlags(args, INFER_FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, INFER_FLAGS)]);
  if (!flags.model) throw new UsageError("Found no --model, wanted the file that mine --save has written");
  if (positionals.length === 0) throw new UsageError("Found no input, wanted files, folders or - for standard input");
  if (
    positionals.join() === "-" && showsRows(flags) && !flags.metadata && !flags.setAside && !flags.vectors &&
    !flags.saveVectors && !flags.where && !flags.unit && !Deno.stdout.isTerminal()
  ) {
    const { inferAsFilter } = await import("../infer_filter.ts");
    return await inCommandTerms(flags, () => inferAsFilter(flags));
  }

  const outputs = await Outputs.claim(flags, [...positionals, flags.metadata, flags.vocab, flags.vectors], [
    "result",
    "docTopics",
  ]);
  await inCommandTerms(flags, () => inferAndShow(flags, positionals, outputs));
}

const isJson = (flags: InferFlags): boolean => flags.json || wantsJson(flags);

/** Each document's topics are printed unless something else was asked for. */
function showsRows({ json, out, docTopics, report, export: exports, by, review, labels }: InferFlags): boolean {
  return ![json, out, docTopics, report, exports, by, review, labels].some(Boolean);
}

async function inferAndShow(flags: InferFlags, inputs: string[], outputs: Outputs): Promise<void> {
  using bar = await startProgress({ tagsAll: true });
  const prepared = new PreparedModel(loadModel(await readFile(flags.model!), flags.model));
  const paths = { inputs, others: [flags.model, flags.metadata, flags.vectors], outputs };
  const { job: { options, source, context }, ...inferred } = await readAndRun(flags, paths, bar, async (job) => {
    const request = parseInferRequest({ ...withoutFitOptions(job.request), ...job.options, model: prepared.model });
    return { job, ...await inferTopics(request, job.context, { prepared, keepsRows: true, isListed: isJson(flags) }) };
  });
  const { collection, tags } = inferred;
  // Only a report and a workbook show more of a topic than its name. There its share is that of these documents.
  const described = flags.report || flags.export?.some((path) => /\.xlsx$/i.test(path))
    ? await (await import("../../topics/describe/inferred.ts")).describeModel(prepared, collection, context)
    : [];
  const topics = inferred.result.topics.map((topic, id) => ({
    ...described[id],
    ...topic,
    prevalence: tags.meanShares[id],
  }));
  const shown = {
    ...inferred.result,
    topics,
    diagnostics: { ...inferred.result.diagnostics, documents: collection.length, input: source },
  };
  const onProgress = bar?.follow("write");
  const { files, warnings } = await filesOf(flags, inputs, { ...inferred, result: shown }, options, onProgress);
  const [json, csv] = [
    formatJson({ ...inferred.result, warnings }),
    await rowsAsCsv(inferred, flags.brief, onProgress),
  ];
  if (flags.out) files.push({ path: flags.out, content: isJson(flags) ? json : csv });

  const width = outputWidth();
  const views = shown.groupings && await import("../output/analyses.ts");
  function* printed(): Generator<string> {
    if (showsRows(flags) && width === Infinity) yield* csv;
    // What may go to the terminal waits until the bar is wiped.
    bar?.[Symbol.dispose]();
    if (flags.labels && !(flags.json && !flags.out)) yield* formatEstimates(inferred.result);
    if (flags.json && !flags.out) yield* json;
    else if (views && !wantsJson(flags)) yield* views.formatAnalyses(shown, width);
    else if (width < Infinity && showsRows(flags)) yield* formatDocumentsTable(inferred);
  }
  await outputs.write(files, printed());
  const answers = views && width === Infinity && !isJson(flags) ? views.formatAnalysisNotes(shown) : [];
  printNotes([...formatSource(source), formatNoTopic(tags.noTopic), ...answers], warnings, files);
}
