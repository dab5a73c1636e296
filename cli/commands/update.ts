import { loadModel } from "../../topics/model/model_file.ts";
import { formatChanges } from "../../topics/update/changes_text.ts";
import { parseUpdateRequest, UPDATE_OPTIONS } from "../../topics/update/request.ts";
import { updateTopics } from "../../topics/update/update.ts";
import { UsageError } from "../errors.ts";
import { claimOutputs, fitAndShow } from "../fit_run.ts";
import { formatHelp, parseFlags } from "../flags/parsing.ts";
import { MINE_FLAGS, READ_FLAGS } from "../flags/tables.ts";
import { print, printNote, readFile } from "../io/files.ts";

const USAGE = `update --model MODEL INPUT... --save MODEL [flags]

Teaches a saved model the new documents in the INPUTs, and says what is new, what grew and what faded. Topics keep their
ids and names, and a new subject gets a new topic.`;

const SHARED = [
  "metadata",
  "vectors",
  ...UPDATE_OPTIONS,
  "threads",
  "json",
  "out",
  "docTopics",
  "export",
  "report",
  "noReportText",
  "setAside",
  "saveVectors",
  "force",
] as const;

const UPDATE_FLAGS = {
  model: ["MODEL", "The file that --save has written"],
  ...READ_FLAGS,
  ...Object.fromEntries(SHARED.map((name) => [name, MINE_FLAGS[name]])) as Pick<
    typeof MINE_FLAGS,
    typeof SHARED[number]
  >,
  include: ["LIST", "Add to the JSON any of matrix,documents,model,tree", "repeats"],
  save: ["MODEL", "Write the updated model, which may replace --model"],
  help: MINE_FLAGS.help,
} as const;

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals } = parseFlags(args, UPDATE_FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, UPDATE_FLAGS)]);
  if (!flags.model) throw new UsageError("Found no --model, wanted the file that mine --save has written");
  if (positionals.length === 0) throw new UsageError("Found no input, wanted files, folders or - for standard input");
  if (flags.model === "-" && positionals.includes("-")) {
    throw new UsageError("Found - twice, but standard input can be read only once");
  }
  const outputs = await claimOutputs(flags, positionals);
  const model = loadModel(await readFile(flags.model), flags.model);
  const { result } = await fitAndShow(
    flags,
    positionals,
    outputs,
    (request, context, extras) => updateTopics(parseUpdateRequest({ ...request, model }), context, extras),
  );
  const unsaved = flags.save || result.model ? [] : ["The updated model was not written; --save MODEL keeps it"];
  printNote(["", ...formatChanges(result), ...unsaved]);
}
