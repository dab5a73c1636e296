import { describe } from "../../core/errors.ts";
import { modelHash } from "../../routes/model_hash.ts";
import { startJob } from "../../topics/context.ts";
import { loadModel } from "../../topics/model/model_file.ts";
import { Pass } from "../../topics/summing/pass.ts";
import { encodeSums } from "../../topics/summing/sums.ts";
import { UsageError } from "../errors.ts";
import { formatHelp, parseFlags } from "../flags/parsing.ts";
import { inCommandTerms, MINE_FLAGS, optionsFrom, READ_FLAGS, threadsFrom } from "../flags/tables.ts";
import { batchRuntime, readInBatches } from "../io/batches.ts";
import { print, readFile } from "../io/files.ts";
import { Outputs } from "../io/outputs.ts";
import { formatSource, printNotes } from "../output/notes.ts";

const USAGE = `pass --model MODEL INPUT... --out SUMS [flags]

Divides the words of one partition of a corpus among the topics of MODEL, and writes the counts, which merge adds up.`;

const PASS_FLAGS = {
  model: ["MODEL", "The state that this pass starts from: any saved model"],
  out: ["SUMS", "The file to write the counts to"],
  newWords: ["SHARE", "Also count the words that the model lacks, in this share of the documents, from 0 to 1"],
  threads: MINE_FLAGS.threads,
  ...READ_FLAGS,
  force: MINE_FLAGS.force,
  help: [null, "Show this"],
} as const;

export async function run(args: string[], program: string): Promise<void> {
  const { flags, positionals: inputs } = parseFlags(args, PASS_FLAGS);
  if (flags.help) return print([formatHelp(`Usage: ${program} ${USAGE}`, PASS_FLAGS)]);
  const { model: path, out, newWords = "0", threads, ...reading } = flags;
  if (!path) throw new UsageError("Found no --model, wanted the file that mine --save or merge --save has written");
  if (!out) throw new UsageError("Found no --out, wanted a file to write the counts to");
  if (inputs.length === 0) throw new UsageError("Found no input, wanted files, folders or - for standard input");
  const share = Number(newWords || NaN);
  if (!(share >= 0 && share <= 1)) {
    throw new UsageError(`--new-words is ${describe(newWords)}, wanted a share from 0 to 1`);
  }

  const claimed = await Outputs.claim(flags, [...inputs, flags.vocab], ["sums"]);
  const runtime = batchRuntime(threadsFrom({ threads }));
  await inCommandTerms(flags, async () => {
    const { read } = await optionsFrom(reading, runtime.limits);
    const file = await readFile(path);
    const model = loadModel(file, path);
    const pass = new Pass(model, modelHash(file), share);
    const paths = { inputs, others: [path], outputs: claimed };
    const { source, warnings } = await readInBatches(
      { model, vocab: flags.vocab, read, paths },
      runtime,
      (request) => pass.add(request, startJob(runtime)),
    );
    const outputs = [{ path: out, content: [encodeSums(pass.sums)] }];
    await claimed.write(outputs);
    printNotes(formatSource(source), warnings, outputs);
  });
}
