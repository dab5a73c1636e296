// `infer -`: records in, and tagged rows out, as they come.
import { listSome, type Warning } from "../core/errors.ts";
import { startJob } from "../topics/context.ts";
import { formatNoTopic } from "../topics/describe/no_topic_text.ts";
import { Matcher, matchRequest } from "../topics/infer.ts";
import { briefCsv, type CsvLines, documentsCsv, metadataKeys } from "../topics/rows/documents_csv.ts";
import type { MatchedCollection } from "../topics/tag/matched_collection.ts";
import { loadModel } from "../topics/model/model_file.ts";
import type { FlagValues } from "./flags/parsing.ts";
import { type INFER_FLAGS, optionsFrom, threadsFrom } from "./flags/tables.ts";
import { batchRuntime, readInBatches } from "./io/batches.ts";
import { print, readFile } from "./io/files.ts";
import { formatSource, printNotes } from "./output/notes.ts";

const MOST_LATE_FIELDS = 20;

export async function inferAsFilter(flags: FlagValues<typeof INFER_FLAGS>): Promise<void> {
  const runtime = batchRuntime(threadsFrom(flags));
  const { read } = await optionsFrom(flags, runtime.limits);
  const model = loadModel(await readFile(flags.model!), flags.model);
  const matcher = new Matcher(model);
  const paths = { inputs: ["-"], others: [flags.model] };
  const late = new Set<string>();
  let [csv, keys]: [CsvLines?, string[]?] = [];
  let [withTopic, without] = [0, 0];
  /** The largest batch speaks for all. */
  let largest = { length: -1, warnings: [] as Warning[] };

  function* rowsOf(collection: MatchedCollection): Generator<string> {
    const found = flags.brief ? [] : metadataKeys(collection.documents?.metadata ?? []);
    if (!csv) yield (csv = flags.brief ? briefCsv(model) : documentsCsv(model, keys = found)).header;
    for (const key of found ?? []) if (keys?.includes(key) === false && late.size < MOST_LATE_FIELDS) late.add(key);
    for (const entry of collection.entries()) {
      if (entry.topic !== null) withTopic++;
      yield csv.row(entry);
    }
  }
  const { source, warnings } = await readInBatches(
    { model, vocab: flags.vocab, read, paths },
    runtime,
    async (request) => {
      const context = startJob(runtime);
      const collection = await matchRequest(request, context, matcher);
      print(rowsOf(collection));
      without += collection.noTopic().documents;
      collection.warnOfUnsettled(context.warnings);
      if (collection.length > largest.length) largest = { length: collection.length, warnings: context.warnings };
    },
  );
  if (late.size > 0) {
    const message = `The fields ${listSome([...late])} first came after the header was written, and have no columns; ` +
      "write to a file with --out to keep them";
    warnings.push({ code: "late-fields", message });
  }
  const noTopic = { documents: without, share: without && without / (withTopic + without) };
  printNotes([...formatSource(source), formatNoTopic(noTopic)], [...warnings, ...largest.warnings], []);
}
