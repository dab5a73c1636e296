import { formatChanges } from "../../topics/update/changes_text.ts";
import { parseUpdateRequest, UPDATE_OPTIONS } from "../../topics/update/request.ts";
import { updateTopics } from "../../topics/update/update.ts";
import { changeModel, flagsWithModel } from "../fit_run.ts";
import { formatHelp, parseFlags } from "../flags/parsing.ts";
import { print, printNote } from "../io/files.ts";

const USAGE = `update --model MODEL INPUT... --save MODEL [flags]

Gives a saved model the new documents in the INPUTs, and says what is new, what grew and what faded. Topics keep their
ids and names, and a new subject gets a new topic.`;

const UPDATE_FLAGS = flagsWithModel(UPDATE_OPTIONS);

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals } = parseFlags(args, UPDATE_FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, UPDATE_FLAGS)]);
  const result = await changeModel(
    flags,
    positionals,
    (request, context, extras) => updateTopics(parseUpdateRequest(request), context, extras),
  );
  printNote(["", ...formatChanges(result)]);
}
