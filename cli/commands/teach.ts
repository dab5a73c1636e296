import { plural } from "../../core/errors.ts";
import { parseTeachRequest, TEACH_OPTIONS } from "../../topics/teach/request.ts";
import { teachTopics } from "../../topics/teach/teach.ts";
import { changeModel, flagsWithModel } from "../fit_run.ts";
import { formatHelp, parseFlags } from "../flags/parsing.ts";
import { print, printNote } from "../io/files.ts";

const USAGE = `teach --model MODEL INPUT... --save MODEL [flags]

Changes a saved model's topics as you say. The INPUTs are a review file that you have filled in, the corpus, or both.`;

const TEACH_FLAGS = {
  ...flagsWithModel(TEACH_OPTIONS),
  labels: ["COLUMN", "The column with the right topics' names; default correct_topic"],
  seeds: ["FILE", "Add topics around your words: one a line, as name: word, word"],
  split: ["TOPIC[=N]", "Split a topic, by its id or name, in N; default 2; may repeat", "repeats"],
  acceptLabels: [null, "Take a label of one row as a new topic, though it looks like a slip"],
} as const;

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals } = parseFlags(args, TEACH_FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, TEACH_FLAGS)]);
  const { lessons, topics } = await changeModel(
    flags,
    positionals,
    (request, context, extras) => teachTopics(parseTeachRequest(request, context.runtime.limits), context, extras),
  );
  const { rows, corrected, newTopics } = lessons!;
  printNote([
    ...rows > 0 ? [`Learned ${plural(rows, "label")}, of which ${corrected} changed a row's topic`] : [],
    ...newTopics.map((id) => `New: ${topics[id].name} (topic ${id}), in ${plural(topics[id].documents!, "document")}`),
  ]);
}
