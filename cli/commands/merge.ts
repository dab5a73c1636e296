import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { modelHash } from "../../routes/model_hash.ts";
import { encodeModel, loadModel } from "../../topics/model/model_file.ts";
import { partsOf } from "../../topics/model/topic_model.ts";
import { nextState } from "../../topics/summing/next_state.ts";
import { addSums, decodeSums, emptySums, encodeSums, type PassSums } from "../../topics/summing/sums.ts";
import { UsageError } from "../errors.ts";
import { formatHelp, parseFlags } from "../flags/parsing.ts";
import { FORCE_FLAG } from "../flags/tables.ts";
import { print, readFile } from "../io/files.ts";
import { Outputs } from "../io/outputs.ts";
import { printNotes } from "../output/notes.ts";

const USAGE = `merge SUMS... (--out SUMS | --model MODEL --save MODEL) [flags]

Adds up the counts that pass has written. With those of a whole corpus, it makes the next model.`;

const MERGE_FLAGS = {
  out: ["SUMS", "Write the sum, which can be merged again"],
  model: ["MODEL", "The model that the passes started from"],
  save: ["MODEL", "Write the next model, which may replace --model"],
  newNames: [null, "Name a topic again where its name no longer fits its words"],
  force: FORCE_FLAG,
  help: [null, "Show this"],
} as const;

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals: inputs } = parseFlags(args, MERGE_FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, MERGE_FLAGS)]);
  const { out, save, model: path } = flags;
  if (inputs.length === 0) throw new UsageError("Found no input, wanted the files that pass has written");
  if (!out && !save) throw new UsageError("Found neither --out nor --save, wanted a file to write");
  if (save && !path) throw new UsageError("Found no --model, wanted the one that the passes started from");
  const claimed = await Outputs.claim(flags, inputs, ["sums"]);

  const file = path === undefined ? undefined : await readFile(path);
  const model = file && loadModel(file, path);
  let sums: PassSums | undefined = model &&
    emptySums(modelHash(file), model.vocabulary.length, partsOf(model).prior.length);
  for (const input of inputs) {
    const read = decodeSums(await readFile(input), input);
    if (sums) addSums(sums, read, input);
    else sums = read;
  }
  const outputs = out ? [{ path: out, content: [encodeSums(sums!)] }] : [];
  if (save) {
    outputs.push({ path: save, content: [encodeModel(nextState(model!, sums!, HIGHEST_LIMITS, !!flags.newNames))] });
  }
  await claimed.write(outputs);
  printNotes([], [], outputs);
}
