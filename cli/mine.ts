import { KedgeError } from "../corpus/errors.ts";
import { mineUntyped } from "../topics/mine.ts";
import type { FitOptions } from "../topics/options.ts";
import type { MineResult } from "../topics/result.ts";
import { formatSummary, printable } from "../topics/summary.ts";
import { UsageError } from "./errors.ts";
import { checkOutput, print, writeWhole } from "./files.ts";
import { formatHelp, parseFlags, parseWhole } from "./flags.ts";
import { readInput } from "./input.ts";
import { inFlagTerms, MINE_FLAGS, type MineFlags, optionsFrom } from "./mine_flags.ts";
import { ProgressLine } from "./progress.ts";
import { formatDiagnostics, formatJson, formatTable } from "./views.ts";

const USAGE = `Usage: deno task mine [INPUT] [flags]

Finds the topics in INPUT: a UCI Bag of Words file or a JSON request, plain or gzip, or - for standard input.`;

export async function run(args: string[]): Promise<void> {
  const { flags, positionals } = parseFlags(args, MINE_FLAGS);
  if (flags.help) return print([formatHelp(USAGE, MINE_FLAGS)]);
  const options = await optionsFrom(flags);
  const file = flags.out ?? (flags.uci && `topics_${flags.uci}.txt`);
  const result = await fit(flags, positionals, options, file).catch((error) => {
    throw reword(error, options);
  });

  const summary = (): string[] => [formatSummary(result.topics)];
  if (flags.out) {
    await writeWhole(flags.out, flags.json || /\.json$/i.test(flags.out) ? formatJson(result) : summary());
  } else {
    if (file) await writeWhole(file, summary());
    if (flags.json) print(formatJson(result));
    else print(Deno.stdout.isTerminal() ? [formatTable(result.topics, Deno.consoleSize().columns || 80)] : summary());
  }
  const warnings = result.warnings.map(({ message }) => `Warning: ${inFlagTerms(message)}`);
  const notes = [...formatDiagnostics(result), ...warnings, ...file ? [`Wrote ${file}`] : []];
  console.error("%s", notes.map(printable).join("\n"));
}

async function fit(flags: MineFlags, paths: string[], options: FitOptions, output?: string): Promise<MineResult> {
  const startedAt = performance.now();
  const threads = flags.threads === undefined ? undefined : parseWhole(flags.threads, "--threads", 1, 1024);
  using progress = new ProgressLine();
  progress.show({ phase: "read", share: 0 });
  const input = await readInput(flags, paths);
  if (output) await checkOutput(output, [...input.paths, ...flags.stopwords ? [flags.stopwords] : []]);
  const isObject = typeof input.request === "object" && input.request !== null && !Array.isArray(input.request);
  const result = await mineUntyped(isObject ? { ...input.request as object, ...options } : input.request, {
    threads,
    startedAt,
    isOnlyFit: true,
    onProgress: (update) => progress.show(update),
  });
  return { ...result, warnings: [...input.warnings, ...result.warnings] };
}

/** Names flags in place of options. A flag that does not suit the input or the machine is a wrong call. */
function reword(error: unknown, flagged: FitOptions): unknown {
  if (!(error instanceof KedgeError)) return error;
  if (error.code !== "invalid-option" && error.code !== "gpu-unavailable") {
    return new KedgeError(error.code, inFlagTerms(error.message));
  }
  const isFromFlag = Object.keys(flagged).some((option) => error.message.startsWith(`\`${option}\``));
  return isFromFlag ? new UsageError(inFlagTerms(error.message)) : error;
}
