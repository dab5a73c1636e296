import { follow } from "../../core/progress.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { startJob } from "../../topics/context.ts";
import { matchRequest } from "../../topics/infer.ts";
import { loadModel } from "../../topics/model/model_file.ts";
import { isOption } from "../../topics/request/option_text.ts";
import { parseInferRequest } from "../../topics/request/request.ts";
import { UsageError } from "../errors.ts";
import { formatHelp, parseFlags } from "../flags/parsing.ts";
import { inCommandTerms, INFER_FLAGS, optionsFrom } from "../flags/tables.ts";
import { type Output, print, readFile, wantsJson, writeWhole } from "../io/files.ts";
import { readArguments } from "../io/input.ts";
import { openScratchFile } from "../io/scratch.ts";
import { formatCollectionCsv, formatDocumentsTable } from "../output/documents.ts";
import { formatJson } from "../output/json.ts";
import { formatSource, printNotes } from "../output/notes.ts";
import { startProgress } from "../progress/start.ts";

const USAGE = `infer --model MODEL INPUT... [flags]

Gives each document of the INPUTs its shares of the topics in MODEL, which mine --save has written.`;

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals } = parseFlags(args, INFER_FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, INFER_FLAGS)]);
  const { model: modelPath, out, docTopics } = flags;
  if (!modelPath) throw new UsageError("Found no --model, wanted the file that mine --save has written");
  if (positionals.length === 0) throw new UsageError("Found no input, wanted files, folders or - for standard input");

  const { source, warnings, collection, outputs, rest } = await inCommandTerms(flags, async () => {
    const isListed = flags.json || wantsJson(flags);
    using bar = await startProgress({ listsIn: isListed ? "documents" : "write" });
    const runtime = createRuntime({ scratch: openScratchFile });
    const { read } = await optionsFrom(flags, runtime.limits);
    const model = loadModel(await readFile(modelPath), modelPath);
    const paths = { inputs: positionals, others: [modelPath], outputs: [out, docTopics] };
    const input = await readArguments(flags, read, paths, runtime, bar?.follow("read"));
    const { warnings } = input;
    const request = parseInferRequest({ ...withoutFitOptions(input.request), model });
    const collection = await matchRequest(request, { ...startJob(runtime), warnings });

    const documents = isListed ? await follow(collection.list(runtime.limits), bar?.follow("documents")) : undefined;
    collection.warnOfUnsettled(warnings);
    const json = documents && formatJson({ documents, warnings });
    const csv = (): Iterable<string> => formatCollectionCsv(collection, documents, bar?.follow("write"));
    const outputs: Output[] = [];
    if (out) outputs.push({ path: out, content: json ?? csv() });
    if (docTopics) outputs.push({ path: docTopics, content: csv() });
    await writeWhole(outputs);
    const showsRows = !json && outputs.length === 0;
    if (showsRows && !Deno.stdout.isTerminal()) print(csv());
    const table = showsRows && Deno.stdout.isTerminal() ? formatDocumentsTable(collection) : undefined;
    return { source: input.source, warnings, collection, outputs, rest: out ? undefined : json ?? table };
  });
  // What may go to the terminal waits until the bar is wiped.
  if (rest) print(rest);
  collection.warnOfUnsettled(warnings);
  printNotes(formatSource(source), warnings, outputs);
}

/** So that the JSON file that a model was fitted to can be given as it is. */
function withoutFitOptions(request: object): object {
  return Object.fromEntries(Object.entries(request).filter(([key]) => !isOption(key)));
}
