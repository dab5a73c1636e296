// `infer -`: records in, and tagged rows out, as they come.
import { listSome, type Warning } from "../core/errors.ts";
import { startJob } from "../topics/context.ts";
import { formatNoTopic } from "../topics/describe/no_topic_text.ts";
import { inferTopics } from "../topics/infer.ts";
import { loadModel } from "../topics/model/model_file.ts";
import { programCsv } from "../topics/rows/csv.ts";
import { metadataKeys } from "../topics/rows/table.ts";
import { PreparedModel } from "../topics/tag/prepared_model.ts";
import type { FlagValues } from "./flags/parsing.ts";
import { type INFER_FLAGS, optionsFrom, threadsFrom } from "./flags/tables.ts";
import { batchRuntime, readInBatches } from "./io/batches.ts";
import { print, readFile } from "./io/files.ts";
import { formatSource, printNotes } from "./output/notes.ts";

const MOST_LATE_FIELDS = 20;

export async function inferAsFilter(flags: FlagValues<typeof INFER_FLAGS>): Promise<void> {
  const runtime = batchRuntime(threadsFrom(flags));
  const { fit, read } = await optionsFrom(flags, runtime.limits);
  const model = loadModel(await readFile(flags.model!), flags.model);
  const extras = { prepared: new PreparedModel(model), keepsRows: true, isListed: false };
  const input = { model, vocab: flags.vocab, read, paths: { inputs: ["-"], others: [flags.model] } };
  const late = new Set<string>();
  /** The first batch settles the header. */
  let header: { keys?: string[] } | undefined;
  let [withTopic, without] = [0, 0];
  /** The largest batch speaks for all. */
  let largest = { length: -1, warnings: [] as Warning[] };

  const { source, warnings } = await readInBatches(input, runtime, async (request) => {
    const inferred = await inferTopics({ ...request, encoder: fit.encoder }, startJob(runtime), extras);
    const { result, collection: { length, documents }, tags } = inferred;
    using _ = tags;
    const found = flags.brief ? [] : metadataKeys(documents?.metadata);
    const skipped = header ? 1 : 0;
    const { keys } = header ??= { keys: found };
    for (const key of found ?? []) if (keys?.includes(key) === false && late.size < MOST_LATE_FIELDS) late.add(key);
    print(programCsv(model.names, tags.rows(), flags.brief ? "brief" : keys).drop(skipped));
    withTopic += tags.counts.reduce((a, b) => a + b);
    without += tags.noTopic.documents;
    if (length > largest.length) largest = { length, warnings: result.warnings };
  });
  if (late.size > 0) {
    const message = `The fields ${listSome([...late])} first came after the header was written, and have no columns; ` +
      "write to a file with --out to keep them";
    warnings.push({ code: "late-fields", message });
  }
  const noTopic = { documents: without, share: without && without / (withTopic + without) };
  printNotes([...formatSource(source), formatNoTopic(noTopic)], [...warnings, ...largest.warnings], []);
}
