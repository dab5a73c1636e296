import { mineTopics } from "../../topics/mine.ts";
import { parseRequest } from "../../topics/request/request.ts";
import { claimOutputs, fitAndShow } from "../fit_run.ts";
import { formatHelp, parseFlags } from "../flags/parsing.ts";
import { MINE_FLAGS } from "../flags/tables.ts";
import { print } from "../io/files.ts";

const USAGE = `mine INPUT... [flags]

Finds the topics in files, folders or standard input (-): tables (CSV, xlsx, Parquet, JSON),
documents (PDF, docx, HTML, mail, text) or counts, plain, gzip or in a zip.`;

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals } = parseFlags(args, MINE_FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, MINE_FLAGS)]);
  await fitAndShow(
    flags,
    positionals,
    await claimOutputs(flags, positionals),
    (request, context, extras) => mineTopics(parseRequest(request, context.runtime.limits), context, extras),
  );
}
