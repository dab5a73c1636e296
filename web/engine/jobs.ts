// All that the page asks of the engine. Each method is one job, and is told all that it needs, so none depends on another.
import { KedgeError } from "../../core/errors.ts";
import { follow } from "../../core/progress.ts";
import { planAnalyses } from "../../topics/ask/analyses.ts";
import type { Context } from "../../topics/context.ts";
import { describeModel } from "../../topics/describe/inferred.ts";
import { tagAndAsk } from "../../topics/finish.ts";
import { mineTopics } from "../../topics/mine.ts";
import { editModel } from "../../topics/model/edit.ts";
import { loadModel, modelInBase64 } from "../../topics/model/model_file.ts";
import { partsOf, type TopicModel } from "../../topics/model/topic_model.ts";
import { optionsFromText } from "../../topics/request/option_text.ts";
import type { FitOptions } from "../../topics/request/options.ts";
import { parseRequest } from "../../topics/request/request.ts";
import { checkShares } from "../../topics/resource_estimates.ts";
import { programCsv } from "../../topics/rows/csv.ts";
import { exportFile } from "../../topics/rows/export.ts";
import type { ExportFormat } from "../../topics/rows/formats.ts";
import { metadataKeys } from "../../topics/rows/table.ts";
import type { MatchedCollection } from "../../topics/tag/matched_collection.ts";
import { PreparedModel } from "../../topics/tag/prepared_model.ts";
import { type Applied, tag } from "../../topics/tag/tag.ts";
import { parseUpdateRequest } from "../../topics/update/request.ts";
import { updateTopics } from "../../topics/update/update.ts";
import { DocumentTable, type Listing, type Query } from "../report/document_table.ts";
import { type Report, reportPieces, type Shell, type ShownResult } from "../report/report.ts";
import { contentsOf, rowsOf } from "../report/rows.ts";
import { InputReader, readSaved } from "./inputs.ts";
import type { Download, Input, Names, Options, Outcome, Snapshot, View } from "./protocol.ts";
import { findSuccessors } from "./successors.ts";

/** What a snapshot is a picture of. The table is made when its documents are first listed. */
type Shown = Applied & { table?: DocumentTable };
type Origin = Pick<Snapshot, "sources" | "options">;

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

export class Jobs {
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
    const prepared = new PreparedModel(model);
    const topics = "report" in saved ? result.topics : await describeModel(prepared, undefined, context);
    const snapshot = await this.#apply(context, { sources: [], options: {} }, { ...result, topics }, prepared);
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
    const prepared = new PreparedModel(model);
    const [oldIds, ids] = [partsOf(earlier).topics, partsOf(model).topics];
    const topics = (await describeModel(prepared, collection, context)).map((topic) => {
      const olds = new Set(oldIds.filter((_, part) => ids[part] === topic.id));
      const { stability, isNew, coherence } = snapshot.result.topics[[...olds][0]];
      return olds.size === 1 ? { ...topic, stability, isNew, coherence } : { ...topic, coherence: null };
    });
    const result = { ...snapshot.result, topics, changes: undefined, selection: undefined };
    return { snapshot: await this.#apply(context, snapshot, result, prepared, collection), names };
  }

  /** The same topics, by other columns. */
  async regroup(context: Context, view: View, options: Options): Promise<Outcome> {
    const { model, collection } = await this.#show(context, view);
    if (options.by && !collection?.documents) {
      throw new KedgeError("invalid-option", "`by` needs documents with other columns");
    }
    const { snapshot: { sources, result }, names } = view;
    return {
      snapshot: await this.#apply(context, { sources, options }, result, new PreparedModel(model), collection),
      names,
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
    const prepared = new PreparedModel(model);
    const collection = await this.#read(context, prepared, sources, [...view.inputs, input]);
    const described = await describeModel(prepared, collection, context);
    const topics = described.map((topic) => ({ ...topic, isNew: result.topics[topic.id].isNew }));
    const snapshot = await this.#apply(context, { sources, options }, { ...result, topics }, prepared, collection);
    return { snapshot, names: view.names };
  }

  async find(context: Context, view: View, query: Query): Promise<Listing> {
    const shown = await this.#show(context, view);
    if (!shown.table) {
      const [collection, topics] = [shown.collection!, shown.model.names.length];
      checkShares(collection.length, topics, context.runtime.limits);
      const table = new DocumentTable(collection.length, topics, (position) => collection.text(position));
      const { by } = fitOptionsOf(view.snapshot.options, context);
      for (const row of rowsOf(shown, by, "text")) table.add({ ...row, text: undefined });
      shown.table = table;
    }
    return shown.table.find(query);
  }

  async csv(context: Context, view: View): Promise<Download> {
    const { collection, tags } = await this.#show(context, view);
    const keys = metadataKeys(collection!.documents?.metadata);
    return await toDownload(programCsv(modelOf(view).names, tags!.rows(), keys), context);
  }

  async exportRows(context: Context, view: View, format: ExportFormat): Promise<Download> {
    const { collection, tags } = await this.#show(context, view);
    const { length, documents } = collection!;
    const source = { result: named(view), length, documents, rows: await tags!.rowsWithTags() };
    return await toDownload(await exportFile(source, format, context.warnings), context);
  }

  async report(context: Context, view: View, title: string, shell: Shell): Promise<Download> {
    const shown = await this.#show(context, view);
    const { snapshot: { forms, options }, names } = view;
    const contents = contentsOf(shown);
    if (contents?.isCut) {
      const message = "The documents' text is too long for one file, so the report has the topics without it";
      context.warnings.push({ code: "large-report", message });
    }
    const rows = rowsOf(shown, fitOptionsOf(options, context).by, contents?.holds);
    return await toDownload(
      reportPieces(shell, rows, { title, result: named(view), forms, names, options, contents }),
      context,
    );
  }

  async #fit(context: Context, sources: Snapshot["sources"], inputs: Input[], options: Options): Promise<Outcome> {
    const { request, source, warnings } = await this.#reader.readAll(sources, inputs, context);
    context.warnings.push(...warnings);
    const { include = [], ...checked } = parseRequest(
      { ...request, ...fitOptionsOf(options, context) },
      context.runtime.limits,
    );
    context.phases.start("read");
    const { result, ...applied } = await mineTopics({ ...checked, include: [...include, "tree", "model"] }, context, {
      source,
      keepsRows: true,
    });
    return { snapshot: this.#snapshot({ sources, options }, { ...result, documents: undefined }, applied), names: {} };
  }

  /** Tags the documents anew, and gives a result the model, the counts, the groups and the tree that follow. */
  async #apply(
    context: Context,
    origin: Origin,
    { groupings: _groupings, effects: _effects, ...given }: ShownResult,
    prepared: PreparedModel,
    collection?: MatchedCollection,
  ): Promise<Snapshot> {
    const own = { ...context, warnings: [...given.warnings] };
    const by = collection && fitOptionsOf(origin.options, context).by;
    const analyse = await planAnalyses(collection?.documents, { by, include: ["tree"] }, own);
    const { tags, answers } = await tagAndAsk(given.topics, prepared, collection, { analyse, keepsRows: true }, own);
    const warnings = [...new Map(own.warnings.map((warning) => [warning.message, warning])).values()];
    const { model } = prepared;
    return this.#snapshot(origin, { ...given, ...answers, model: modelInBase64(model), warnings }, {
      model,
      collection,
      tags,
    });
  }

  #snapshot({ sources, options }: Origin, result: ShownResult, shown: Shown): Snapshot {
    const id = crypto.randomUUID();
    const { collection } = this.#keep(id, shown);
    return {
      id,
      sources,
      options,
      result,
      forms: collection && [...collection.forms()],
      documents: collection?.length,
    };
  }

  /** After a reload, the documents are read and tagged again. */
  async #show(context: Context, { snapshot, inputs }: View): Promise<Shown> {
    const known = this.#shown.get(snapshot.id);
    if (known) return this.#keep(snapshot.id, known);
    const model = loadModel(snapshot.result.model!);
    if (snapshot.documents === undefined) return { model };
    const prepared = new PreparedModel(model);
    const collection = await this.#read(context, prepared, snapshot.sources, inputs);
    const tags = await follow(tag(prepared, collection, context.runtime), context.phases.start("documents"));
    return this.#keep(snapshot.id, { model, collection, tags });
  }

  /** What there was to warn of was said when each source was first read. */
  async #read(
    context: Context,
    prepared: PreparedModel,
    sources: Snapshot["sources"],
    inputs: Input[],
  ): Promise<MatchedCollection> {
    const { request } = await this.#reader.readAll(sources, inputs, context);
    return await prepared.read(request, { ...context, warnings: [] });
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
async function toDownload(pieces: Iterable<string | Uint8Array>, { phases, warnings }: Context): Promise<Download> {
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
  return { blob: new Blob([...blobs, ...held]), notes: warnings.map(({ message }) => message) };
}
