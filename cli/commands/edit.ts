import { describe, printable } from "../../core/errors.ts";
import { leadingWords } from "../../topics/describe/leading_words.ts";
import { editModel, findTopic, hasUsersWork, topicFinder } from "../../topics/model/edit.ts";
import { encodeModel, loadModel } from "../../topics/model/model_file.ts";
import type { TopicModel } from "../../topics/model/topic_model.ts";
import { UsageError } from "../errors.ts";
import { formatHelp, parseFlags } from "../flags/parsing.ts";
import { FORCE_FLAG, inCommandTerms } from "../flags/tables.ts";
import { print, printNote, readFile } from "../io/files.ts";
import { Outputs } from "../io/outputs.ts";
import { align } from "../output/table.ts";

const USAGE = `edit --model MODEL [--rename TOPIC=NAME]... [--merge TOPIC,TOPIC]... [--remove TOPIC]... --save MODEL

Renames, merges and removes a saved model's topics, with no refit, and lists them. A TOPIC is an id or a name from before
the edit. With --model alone, it only lists them.`;

const EDIT_FLAGS = {
  model: ["MODEL", "The file that --save has written"],
  rename: ["TOPIC=NAME", "Give a topic a name of your own; repeat it for more", "repeats"],
  merge: ["TOPIC,TOPIC", "Make one topic of two or more, under the lowest id; repeat it for more", "repeats"],
  remove: ["TOPIC", "Give its documents their next topic, or none; repeat it for more", "repeats"],
  save: ["MODEL", "Write the edited model, which may replace --model"],
  force: FORCE_FLAG,
  json: [null, "List the topics as JSON"],
  help: [null, "Show this"],
} as const;

const LISTED_WORDS = 6;

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals: [stray] } = parseFlags(args, EDIT_FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, EDIT_FLAGS)]);
  const { model: path, rename = [], merge = [], remove = [], save } = flags;
  if (!path) throw new UsageError("Found no --model, wanted the file that mine --save has written");
  if (stray !== undefined) {
    throw new UsageError(`Found ${describe(stray)}, wanted only flags; put a value that has spaces in quotes`);
  }
  if (save === "-" || (!save && rename.length + merge.length + remove.length > 0)) {
    throw new UsageError("Found no file for --save, wanted one to write the edited model to");
  }
  const outputs = await Outputs.claim(flags, []);
  const model = await inCommandTerms(flags, async () => {
    const before = loadModel(await readFile(path), path);
    return editModel(before, {
      rename: parseRenames(rename, before.names),
      merge: merge.map((value) => parseMerge(value, before.names)),
      remove: remove.map((value) => findTopic(before.names, value, "remove")),
    });
  });
  const { names, prevalence } = model;
  const topics = names.map((name, id) => ({ id, name, prevalence: prevalence[id] }));
  await outputs.write(
    save ? [{ path: save, content: [encodeModel(model)] }] : [],
    flags.json ? [`${JSON.stringify({ topics, isEdited: hasUsersWork(model) })}\n`] : formatList(model),
  );
  if (save) printNote([`Wrote ${save}`]);
}

function parseRenames(values: string[], known: string[]): Record<string, string> {
  const names = new Map<number, string>();
  for (const value of values) {
    const [, topic, name] = /^([^=]+)=(.*)$/s.exec(value) ?? [];
    if (!topic) throw new UsageError(`--rename is ${describe(value)}, wanted a topic's id and its name, as 3=Billing`);
    const id = findTopic(known, topic, "rename");
    if (names.has(id)) throw new UsageError(`--rename names topic ${id} twice, wanted each topic once`);
    names.set(id, name);
  }
  return Object.fromEntries(names);
}

/** A name can have commas too, so the longest run that is one is taken. */
function parseMerge(value: string, names: string[]): number[] {
  const [pieces, find, ids] = [value.split(","), topicFinder(names), [] as number[]];
  while (pieces.length > 0) {
    const length = pieces.findLastIndex((_, at) => at === 0 || find(pieces.slice(0, at + 1).join()) !== undefined) + 1;
    ids.push(findTopic(names, pieces.splice(0, length).join(), "merge"));
  }
  return ids;
}

/** A line for each topic: its id, its name, its share and its likeliest words. */
function formatList(model: TopicModel): string[] {
  const rows = leadingWords(model, LISTED_WORDS).likeliest.map((words, id) => [
    String(id),
    printable(model.names[id]),
    `${(100 * model.prevalence[id]).toFixed(1)}%`,
    printable(words.map((word) => model.vocabulary[word]).join(", ")),
  ]);
  return align(rows, "rlrl").map((line) => `${line}\n`);
}
