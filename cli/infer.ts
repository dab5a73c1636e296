import { listDocuments, matchRequest } from "../topics/infer.ts";
import { loadModel } from "../topics/model_file.ts";
import { isOption } from "../topics/option_text.ts";
import { formatCollectionCsv, formatDocumentsTable } from "./document_views.ts";
import { UsageError } from "./errors.ts";
import { type Output, print, readFile, writeWhole } from "./files.ts";
import { inCommandTerms, INFER_FLAGS, optionsFrom } from "./flag_tables.ts";
import { formatHelp, parseFlags } from "./flags.ts";
import { readInput } from "./input.ts";
import { formatSource, printNotes } from "./notes.ts";
import { formatJson } from "./views.ts";

const USAGE = `Usage: deno task infer --model MODEL INPUT... [flags]

Gives each document of the INPUTs its shares of the topics in MODEL, which mine --save has written.`;

export async function run(args: string[]): Promise<void> {
  const { flags, positionals } = parseFlags(args, INFER_FLAGS);
  if (flags.help) return print([formatHelp(USAGE, INFER_FLAGS)]);
  const { model: modelPath, out, docTopics } = flags;
  if (!modelPath) throw new UsageError("Found no --model, wanted the file that mine --save has written");
  if (positionals.length === 0) throw new UsageError("Found no input, wanted files, folders or - for standard input");

  await inCommandTerms(flags, async () => {
    const { read } = await optionsFrom(flags);
    const model = loadModel(await readFile(modelPath), modelPath);
    const input = await readInput(flags, read, { inputs: positionals, others: [modelPath], outputs: [out, docTopics] });
    const { collection, warnings: found } = matchRequest({ ...withoutFitOptions(input.request), model });
    const warnings = [...input.warnings, ...found];

    const json = (): Iterable<string> => formatJson({ documents: listDocuments(collection), warnings });
    const csv = (): Iterable<string> => formatCollectionCsv(collection);
    const outputs: Output[] = [];
    if (out) outputs.push({ path: out, content: flags.json || /\.json$/i.test(out) ? json() : csv() });
    if (docTopics) outputs.push({ path: docTopics, content: csv() });
    await writeWhole(outputs);
    if (flags.json && !out) print(json());
    else if (outputs.length === 0) print(Deno.stdout.isTerminal() ? formatDocumentsTable(collection) : csv());
    printNotes(formatSource(input.source), warnings, outputs);
  });
}

/** So that the JSON file that a model was fitted to can be given as it is. */
function withoutFitOptions(request: object): object {
  return Object.fromEntries(Object.entries(request).filter(([key]) => !isOption(key)));
}
