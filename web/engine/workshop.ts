// All that the page asks of the engine. Each method is one job, and is told all that it needs, so none depends on another.
import { KedgeError } from "../../core/errors.ts";
import { toDocuments } from "../../corpus/text/documents.ts";
import { planAnalyses } from "../../topics/ask/analyses.ts";
import type { Context } from "../../topics/context.ts";
import { exportFile } from "../../topics/rows/export.ts";
import type { ExportFormat } from "../../topics/rows/formats.ts";
import { Matcher } from "../../topics/infer.ts";
import { mineTopics } from "../../topics/mine.ts";
import { formatDocumentsCsv } from "../../topics/rows/documents_csv.ts";
import { editModel } from "../../topics/model/edit.ts";
import { loadModel, modelInBase64 } from "../../topics/model/model_file.ts";
import { partsOf, type TopicModel } from "../../topics/model/topic_model.ts";
import { optionsFromText } from "../../topics/request/option_text.ts";
import type { FitOptions } from "../../topics/request/options.ts";
import { parseRequest } from "../../topics/request/request.ts";
import { parseUpdateRequest } from "../../topics/update/request.ts";
import { updateTopics } from "../../topics/update/update.ts";
import type { Listing, Query } from "../report/document_table.ts";
import { contentsFor, type Report, reportPieces, type Shell, type ShownResult } from "../report/report.ts";
import { textLengthOf } from "../report/shared_names.ts";
import { InputReader, readSaved } from "./inputs.ts";
import type { Input, Names, Options, Outcome, Snapshot, View } from "./protocol.ts";
import { completeResult, describeModel, type Shown, tabulate } from "./shown.ts";
import { findSuccessors } from "./successors.ts";

/** Topics whose leading words overlap less than this have changed enough to tell of. */
const SAME_TOPIC = 0.6;
/** The documents of so many snapshots stay at hand, so that one step back and forth takes no time. */
const KEPT = 2;

const NO_RESULT: ShownResult = { topics: [], diagnostics: {}, warnings: [] };

function fitOptionsOf(options: Options, { runtime }: Context): FitOptions {
  return optionsFromText(Object.entries(options), runtime.limits).fit;
}

function modelOf({ snapshot, names }: View): TopicModel {
  return editModel(snapshot.result.model!, { rename: names });
}

export class Workshop {
  readonly #reader = new InputReader();
  readonly #shown = new Map<string, Shown>();

  /** The topics of some documents, or those of a model or a report. */
  async open(context: Context, input: Input, options: Options): Promise<Outcome> {
    const saved = await readSaved(input, context);
    if (!saved) return await this.#fit(context, [{ input: input.id, options }], [input], options);
    const report: Report = "report" in saved ? saved.report : { title: input.items[0].name, result: NO_RESULT };
    const { title, result, forms, names = {}, options: own = {} } = report;
    const model = loadModel("model" in saved ? saved.model : result.model ?? "", input.items[0].name);
    if ("documents" in saved && saved.documents) {
      const sources = [{ input: input.id, options: {} }];
      return {
        title,
        names,
        snapshot: { id: crypto.randomUUID(), sources, options: own, result, forms, documents: saved.documents.length },
      };
    }
    const topics = "report" in saved ? result.topics : await describeModel({ model }, context);
    const snapshot = await this.#snapshot(context, { sources: [], options: {} }, { ...result, topics }, { model });
    return { title, names, snapshot: { ...snapshot, forms } };
  }

  /** Fits the same documents again. Names and merges go to the new topics that are most like their old ones. */
  async refit(context: Context, view: View, options: Options, replaced?: number): Promise<Outcome> {
    const { snapshot: { sources }, inputs, names } = view;
    const before = modelOf(view);
    const firstRead = sources.map((source, at) => at === 0 ? { ...source, options } : source);
    // A merged topic is fitted as its parts, and merged again.
    const merged = partsOf(before).topics.length - before.names.length;
    const counted: Options = /^\d+$/.test(options.topics ?? "")
      ? { topics: String(Number(options.topics) + merged) }
      : {};
    const fitted = await this.#fit(context, firstRead, inputs, { ...options, ...counted });
    const { topics, model: file } = fitted.snapshot.result;
    const after = loadModel(file!);

    const seeded = new Map(topics.filter(({ seeds }) => seeds).map(({ name, id }) => [name, id]));
    const free = topics.filter(({ seeds }) => !seeds).map(({ id }) => id);
    const old = [...before.names.keys()].filter((topic) => topic !== replaced && !seeded.has(before.names[topic]));
    const successors = Map.groupBy(findSuccessors(before, old, after, free), ({ topic }) => topic);
    const named = old.filter((topic) => topic in names);
    const kept = named.filter((topic) => successors.has(topic));
    const rename = Object.fromEntries(kept.map((topic) => [successors.get(topic)![0].next, names[topic]]));
    const merge = [...successors.values()].filter(({ length }) => length > 1).map((parts) =>
      parts.map(({ next }) => next)
    );
    const outcome = await this.edit(
      context,
      { snapshot: { ...fitted.snapshot, options }, inputs, names: rename },
      merge,
    );
    return {
      ...outcome,
      changed: kept.filter((topic) => successors.get(topic)![0].overlap < SAME_TOPIC).map((topic) => names[topic]),
      lost: named.filter((topic) => !successors.has(topic)).map((topic) => names[topic]),
    };
  }

  /** Merges with no refit. To name a merged topic, the view names just one of its parts. */
  async edit(context: Context, view: View, merge: number[][]): Promise<Outcome> {
    const { snapshot, names: given } = view;
    const earlier = loadModel(snapshot.result.model!);
    const model = editModel(earlier, { rename: withRoomFor(given, earlier.names), merge });
    const names = Object.fromEntries(Object.values(given).map((name) => [model.names.indexOf(name), name]));
    if (merge.length === 0) {
      const topics = snapshot.result.topics.map((topic) =>
        topic.id in given ? topic : { ...topic, name: model.names[topic.id] }
      );
      return { snapshot: { ...snapshot, result: { ...snapshot.result, topics } }, names };
    }
    const { collection } = await this.#show(context, view);
    const shown = collection
      ? await tabulate(collection.under(model), fitOptionsOf(snapshot.options, context).by, context)
      : { model };
    const [oldIds, ids] = [partsOf(earlier).topics, partsOf(model).topics];
    const topics = (await describeModel(shown, context)).map((topic) => {
      const olds = new Set(oldIds.filter((_, part) => ids[part] === topic.id));
      const { stability, isNew, coherence } = snapshot.result.topics[[...olds][0]];
      return olds.size === 1 ? { ...topic, stability, isNew, coherence } : { ...topic, coherence: null };
    });
    const result = { ...snapshot.result, topics, changes: undefined, selection: undefined };
    return { snapshot: await this.#snapshot(context, snapshot, result, shown), names };
  }

  /** The same topics, by other columns. */
  async regroup(context: Context, view: View, options: Options): Promise<Outcome> {
    const { collection } = await this.#show(context, view);
    const { by } = fitOptionsOf(options, context);
    if (by && !collection?.documents) throw new KedgeError("invalid-option", "`by` needs documents with other columns");
    const shown = await tabulate(collection!, by, context);
    return {
      snapshot: await this.#snapshot(context, { ...view.snapshot, options }, view.snapshot.result, shown),
      names: view.names,
    };
  }

  /** Teaches the model new rows, and then shows the old rows and the new together. */
  async update(context: Context, view: View, input: Input, read: Options): Promise<Outcome> {
    const { request, source, warnings } = await this.#reader.read(input, read, context);
    context.warnings.push(...warnings);
    const { documents, counts, vocabulary, ids } = request;
    const checked = parseUpdateRequest({ documents, counts, vocabulary, ids, model: modelOf(view) });
    const { result, model } = await updateTopics(checked, context, { source });
    const { options } = view.snapshot;
    const sources = [...view.snapshot.sources, { input: input.id, options: read }];
    const shown = await this.#apply(context, model, { sources, options }, [...view.inputs, input]);
    const topics = (await describeModel(shown, context)).map((topic) => ({
      ...topic,
      isNew: result.topics[topic.id].isNew,
    }));
    return {
      snapshot: await this.#snapshot(context, { sources, options }, { ...result, topics }, shown),
      names: view.names,
    };
  }

  async find(context: Context, view: View, query: Query): Promise<Listing> {
    return (await this.#show(context, view)).table!.find(query);
  }

  async csv(context: Context, view: View): Promise<Blob> {
    const { table, collection } = await this.#show(context, view);
    return await toBlob(formatDocumentsCsv(modelOf(view), table!, collection!.documents?.metadata ?? []), context);
  }

  async exportRows(context: Context, view: View, format: ExportFormat): Promise<{ blob: Blob; notes: string[] }> {
    const { table, collection } = await this.#show(context, view);
    const { length, documents } = collection!;
    const pieces = await exportFile(
      { result: named(view), length, documents, entries: () => table! },
      format,
      context.warnings,
    );
    return { blob: await toBlob(pieces, context), notes: context.warnings.map(({ message }) => message) };
  }

  async report(context: Context, view: View, title: string, shell: Shell): Promise<{ blob: Blob; notes: string[] }> {
    const { table = [], collection } = await this.#show(context, view);
    const { snapshot: { forms, options }, names } = view;
    const result = named(view);
    const contents = collection &&
      contentsFor(collection.length, result.topics.length, textLengthOf(collection.documents));
    const rows = Iterator.from(contents?.holds === "nothing" ? [] : table)
      .map((row) => contents!.holds === "text" ? row : { ...row, text: undefined, metadata: undefined });
    const blob = await toBlob(
      reportPieces(shell, rows, () => ({ title, result, forms, names, options, contents })),
      context,
    );
    return {
      blob,
      notes: contents?.isCut
        ? ["The documents' text is too long for one file, so the report has the topics without it"]
        : [],
    };
  }

  async #fit(context: Context, sources: Snapshot["sources"], inputs: Input[], options: Options): Promise<Outcome> {
    const { request, source, warnings } = await this.#reader.readAll(sources, inputs, context);
    context.warnings.push(...warnings);
    const { by, ...checked } = parseRequest({ ...request, ...fitOptionsOf(options, context) }, context.runtime.limits);
    // So that a wrong column is found before the fit.
    if (by) {
      await planAnalyses(toDocuments(checked.documents!, context.runtime.limits), { by }, { ...context, warnings: [] });
    }
    context.phases.start("read");
    const { result, model, collection } = await mineTopics(checked, context, { source, tagsLater: true });
    const shown = collection ? await tabulate(collection, fitOptionsOf(options, context).by, context) : { model };
    return { snapshot: await this.#snapshot(context, { sources, options }, result, shown), names: {} };
  }

  async #snapshot(
    context: Context,
    { sources, options }: Pick<Snapshot, "sources" | "options">,
    given: ShownResult,
    shown: Shown,
  ): Promise<Snapshot> {
    const result = await completeResult(given, shown, fitOptionsOf(options, context).by, context);
    const id = crypto.randomUUID();
    this.#keep(id, shown);
    return {
      id,
      sources,
      options,
      result,
      forms: shown.collection && [...shown.collection.forms()],
      documents: shown.collection?.length,
    };
  }

  /** After a reload, the documents are read and tagged again. */
  async #show(context: Context, { snapshot, inputs }: View): Promise<Shown> {
    const known = this.#shown.get(snapshot.id);
    if (known) return this.#keep(snapshot.id, known);
    const model = loadModel(snapshot.result.model!);
    return snapshot.documents === undefined
      ? { model }
      : this.#keep(snapshot.id, await this.#apply(context, model, snapshot, inputs));
  }

  async #apply(
    context: Context,
    model: TopicModel,
    { sources, options }: Pick<Snapshot, "sources" | "options">,
    inputs: Input[],
  ): Promise<Shown> {
    const { request } = await this.#reader.readAll(sources, inputs, context);
    return await tabulate(await new Matcher(model).match(request, context), fitOptionsOf(options, context).by, context);
  }

  #keep(id: string, shown: Shown): Shown {
    this.#shown.delete(id);
    this.#shown.set(id, shown);
    for (const oldest of [...this.#shown.keys()].slice(0, -KEPT)) this.#shown.delete(oldest);
    return shown;
  }
}

/** With another name for each topic that would otherwise have one of those given. */
function withRoomFor(given: Names, names: string[]): Names {
  const taken = new Set(Object.values(given).map((name) => name.toLowerCase()));
  const moved = names.flatMap((name, topic) =>
    !(topic in given) && taken.has(name.toLowerCase()) ? [[topic, `${name} (${topic})`]] : []
  );
  return { ...Object.fromEntries(moved), ...given };
}

function named(view: View): ShownResult {
  const { result } = view.snapshot;
  const model = modelOf(view);
  const topics = result.topics.map((topic) => ({ ...topic, name: model.names[topic.id] }));
  return { ...result, topics, model: modelInBase64(model) };
}

/** In parts of a few megabytes, which the browser can keep out of this thread's memory. */
async function toBlob(pieces: Iterable<string | Uint8Array>, { phases }: Context): Promise<Blob> {
  phases.start("export");
  const blobs: Blob[] = [];
  let [held, length]: [BlobPart[], number] = [[], 0];
  for (const piece of pieces) {
    held.push(piece as BlobPart);
    if ((length += piece.length) < 2 ** 20) continue;
    blobs.push(new Blob(held));
    [held, length] = [[], 0];
    await phases.checkpoint();
  }
  return new Blob([...blobs, ...held]);
}
