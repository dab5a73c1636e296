import { basename } from "node:path";
import { type Fit, fit } from "../topics/mine.ts";
import { saveModel } from "../topics/model_file.ts";
import { formatSummary } from "../topics/summary.ts";
import { formatCollectionCsv } from "./document_views.ts";
import { UsageError } from "./errors.ts";
import { type Output, print, writeWhole } from "./files.ts";
import { inCommandTerms, MINE_FLAGS, type MineFlags, optionsFrom } from "./flag_tables.ts";
import { formatHelp, parseFlags, parseWhole } from "./flags.ts";
import { formatGroups } from "./group_views.ts";
import { readInput } from "./input.ts";
import { formatDiagnostics, printNotes } from "./notes.ts";
import { ProgressLine } from "./progress.ts";
import { formatJson, formatTable } from "./views.ts";

const USAGE = `Usage: deno task mine INPUT... [flags]

Finds the topics in files, folders or standard input (-): CSV, JSON, text or counts, plain, gzip or in a zip.`;

export async function run(args: string[]): Promise<void> {
  const { flags, positionals } = parseFlags(args, MINE_FLAGS);
  if (flags.help) return print([formatHelp(USAGE, MINE_FLAGS)]);
  const { out, save, docTopics, report } = flags;
  const file = out ?? (flags.uci && `topics_${flags.uci}.txt`);
  const fitted = await inCommandTerms(flags, () => readAndFit(flags, positionals, file));
  const { result, model, collection } = fitted;

  const summary = (): string[] => [formatSummary(result.topics)];
  const outputs: Output[] = [];
  if (file) {
    outputs.push({ path: file, content: out && (flags.json || /\.json$/i.test(out)) ? formatJson(result) : summary() });
  }
  if (save) outputs.push({ path: save, content: [saveModel(model)] });
  if (docTopics) outputs.push({ path: docTopics, content: formatCollectionCsv(collection!, result.documents) });
  if (report) {
    outputs.push({
      path: report,
      content: (await import("./report.ts")).formatReport(fitted, titleOf(flags, positionals)),
    });
  }
  await writeWhole(outputs);
  if (!out && flags.json) print(formatJson(result));
  else if (!out) {
    print(Deno.stdout.isTerminal() ? [formatTable(result.topics, Deno.consoleSize().columns || 80)] : summary());
    if (result.groups) {
      print([formatGroups(result, Deno.stdout.isTerminal() ? Deno.consoleSize().columns || 80 : Infinity)]);
    }
  }
  printNotes(formatDiagnostics(result), result.warnings, outputs);
}

async function readAndFit(flags: MineFlags, inputs: string[], file?: string): Promise<Fit> {
  const startedAt = performance.now();
  const options = await optionsFrom(flags);
  const threads = flags.threads === undefined ? undefined : parseWhole(flags.threads, "--threads", 1, 1024);
  using progress = new ProgressLine();
  progress.show({ phase: "read", share: 0 });
  const outputs = [file, flags.save, flags.docTopics, flags.report];
  const { request, source, warnings } = await readInput(flags, options.read, {
    inputs,
    others: [flags.stopwords],
    outputs,
  });
  if (flags.docTopics && "cooccurrence" in request) {
    throw new UsageError("--doc-topics needs documents or counts, and the input is cooccurrence");
  }
  return await fit({ ...request, ...options.fit }, {
    threads,
    startedAt,
    isOnlyFit: true,
    input: source && { source, warnings },
    onProgress: (update) => progress.show(update),
  });
}

function titleOf({ example, uci }: MineFlags, inputs: string[]): string {
  if (example) return "State of the Union addresses";
  return uci ?? (inputs.length === 1 && inputs[0] !== "-" ? basename(inputs[0]) : "Topics");
}
