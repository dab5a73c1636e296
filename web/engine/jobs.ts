// All that the page asks of the engine. Each method is one job, and is told all that it needs, so none depends on another.
import { LRUCache } from "lru-cache";
import { KedgeError, plural } from "../../core/errors.ts";
import { follow } from "../../core/progress.ts";
import { planAnalyses, withMetadata } from "../../topics/ask/analyses.ts";
import type { Context } from "../../topics/context.ts";
import { describeModel } from "../../topics/describe/inferred.ts";
import { tagAndAsk } from "../../topics/finish.ts";
import { mineTopics } from "../../topics/mine.ts";
import { editModel } from "../../topics/model/edit.ts";
import { loadModel, modelInBase64 } from "../../topics/model/model_file.ts";
import { unpackTaught } from "../../topics/model/taught.ts";
import type { TopicModel } from "../../topics/model/topic_model.ts";
import type { FitOptions, QUESTIONS } from "../../topics/request/options.ts";
import { provenanceOf } from "../../topics/request/provenance.ts";
import { parseRequest } from "../../topics/request/request.ts";
import { checkShares } from "../../topics/resource_estimates.ts";
import type { Topic } from "../../topics/result.ts";
import { programCsv } from "../../topics/rows/csv.ts";
import { exportFile } from "../../topics/rows/export.ts";
import type { ExportFormat } from "../../topics/rows/formats.ts";
import { pickForReview } from "../../topics/rows/review.ts";
import { metadataKeys } from "../../topics/rows/table.ts";
import { withTags } from "../../topics/tag/evidence.ts";
import type { MatchedCollection } from "../../topics/tag/matched_collection.ts";
import { PreparedModel } from "../../topics/tag/prepared_model.ts";
import { type Applied, tag } from "../../topics/tag/tag.ts";
import { addTopics, type Course, startCourse } from "../../topics/teach/course.ts";
import { parseUpdateRequest } from "../../topics/update/request.ts";
import { updateTopics } from "../../topics/update/update.ts";
import { DocumentTable, type Listing, type Query } from "../report/document_table.ts";
import { type Label, type Report, reportPieces, type Row, type Shell, type ShownResult } from "../report/report.ts";
import { contentsOf, rowsOf } from "../report/rows.ts";
import { TextSearch } from "../report/text_search.ts";
import { carry, ownTopics, topicsOfRows } from "./carry.ts";
import { InputReader, optionsOf, readSaved } from "./inputs.ts";
import { learn, placeLabels, someRows, tryOnSample, withLabels, withoutLabels } from "./labels.ts";
import {
  type Download,
  type Input,
  isAsStored,
  type Options,
  type Outcome,
  type Picked,
  type Snapshot,
  type View,
} from "./protocol.ts";

/** What a view is a picture of. The table is made when its documents are first listed. */
type Shown = Applied & { result: ShownResult; prepared: PreparedModel; table?: DocumentTable; hasGroups?: boolean };
type Origin = Pick<Snapshot, "sources" | "options" | "labels">;

/** A model that is yet to be applied. `ids` has what became of each topic of the `earlier` result. */
interface Change {
  model: TopicModel;
  topics?: Topic[];
  collection?: MatchedCollection;
  earlier: ShownResult;
  ids?: (number | undefined)[];
}

/** A person is told of a topic that keeps less than this share of its rows in a refit. */
const KEPT_ROWS = 0.7;
/** So many rows of a review are sent ahead. */
const PICKS = 12;

const NO_RESULT: ShownResult = { topics: [], diagnostics: {}, warnings: [] };

const sampleOf = ({ labels }: View): Label[] => labels.filter(({ isRandom }) => isRandom);
const keyOf = ({ snapshot, labels }: View): string => JSON.stringify([snapshot.id, labels]);

export class Jobs {
  readonly #reader = new InputReader();
  /** Two, so that one step back and forth takes no time. */
  readonly #shown = new LRUCache<string, Shown>({ max: 2 });
  /** For the snapshot that is being corrected: what all its corrections start from, and what the last ones gave. */
  #taught?: { id: string; course: Course; lessons?: string; learned?: Pick<Change, "model" | "topics"> };
  readonly #searches = new WeakMap<object, TextSearch>();

  /** The topics of some documents, or those of a model or a report. */
  async open(context: Context, input: Input, options: Options): Promise<Outcome> {
    const saved = await readSaved(input, context);
    if (!saved) {
      const { sources, ...shown } = await this.#fit(context, [{ input: input.id, options }], [input], options);
      return { snapshot: this.#snapshot({ sources, options, labels: [] }, shown) };
    }
    const report: Report = "report" in saved ? saved.report : { title: input.items[0].name, result: NO_RESULT };
    const { title, result, forms, names, labels } = report;
    // The command's report has these only among its settings.
    const { where, unit } = result.diagnostics.settings ?? {};
    const own = {
      ...where && { where: [where].flat().join("; ") },
      ...unit && { unit: String(unit) },
      ...report.options,
    };
    const model = loadModel("model" in saved ? saved.model : result.model ?? "", input.items[0].name);
    if ("documents" in saved && saved.documents) {
      const [id, sources] = [crypto.randomUUID(), [{ input: input.id, options: {} }]];
      const documents = saved.documents.length;
      return { title, names, snapshot: { id, sources, options: own, labels, result, forms, documents } };
    }
    const change = { model, earlier: result, topics: "report" in saved ? result.topics : undefined };
    const { snapshot } = await this.#step(context, { sources: [], options: {}, labels: [] }, change);
    return { title, names, snapshot: { ...snapshot, forms } };
  }

  /** The snapshot's result once its labels are learned. */
  async show(context: Context, view: View): Promise<ShownResult> {
    return (await this.#show(context, view)).result;
  }

  /** Does ahead of time what the first correction would wait for. */
  async prepare(context: Context, view: View): Promise<void> {
    await this.#courseOf(context, view);
  }

  /** Fits the documents again. If it `keeps` a person's own topics, they stay with their rows. */
  async refit(context: Context, view: View, options: Options, keeps: boolean, spare?: number): Promise<Outcome> {
    const before = await this.#modelOf(context, view);
    const own = keeps ? ownTopics(before) : new Map<number, number>();
    const asked = /^\d+$/.test(options.topics ?? "") ? Number(options.topics) : undefined;
    if (asked && asked < own.size) {
      const message = `You have named, merged or labelled ${plural(own.size, "topic")}, and \`topics\` is ${asked}. ` +
        "Ask for more, merge or delete some first, or turn off `keeps`";
      throw new KedgeError("invalid-option", message);
    }
    // A merged topic is fitted as its parts.
    const parts = spare ?? [...own.values()].reduce((total, parts) => total + parts - 1, 0);
    const { sources, ...fitted } = await this.#fit(
      context,
      view.snapshot.sources.map((source, at) => at === 0 ? { input: source.input, options } : source),
      view.inputs,
      asked ? { ...options, topics: String(asked + parts) } : options,
    );
    const [origin, { collection }] = [{ sources, options, labels: keeps ? sampleOf(view) : [] }, fitted];
    const lost = (topic: number): string => `There is no topic left for “${before.names[topic]}”.`;
    if (!collection || !keeps || (own.size === 0 && !before.history.taught)) {
      return { snapshot: this.#snapshot({ ...origin, labels: [] }, fitted), cautions: [...own.keys()].map(lost) };
    }
    const rows = await this.#read(context, new PreparedModel(before), origin, view.inputs);
    const blind = withoutLabels(before, origin.labels, rows);
    const was = await topicsOfRows(blind, rows, context);
    const { model, ids, fittedIds } = await carry({ before: blind, own, rows, was }, fitted.model, collection, context);
    const excess = model.names.length - (asked ?? Infinity);
    // Parts can come back as one topic, and so leave room for more than were asked for.
    if (excess > 0 && parts > 0) return await this.refit(context, view, options, keeps, Math.max(parts - excess, 0));
    origin.labels = renumber(origin.labels, (topic) => ids.get(topic));
    const { snapshot, tags } = await this.#step(context, origin, {
      model,
      collection,
      earlier: fitted.result,
      ids: fittedIds,
    });
    const now = Array.from(tags!.rows(), ({ topic }) => topic);
    const cautions = [...own.keys()].flatMap((topic) => {
      if (!ids.has(topic)) return lost(topic);
      const old = now.filter((_, row) => was[row] === topic);
      const kept = old.filter((next) => next === ids.get(topic)).length;
      return kept >= KEPT_ROWS * old.length
        ? []
        : `“${before.names[topic]}” kept ${kept} of its ${old.length} rows; check that its name still suits it.`;
    });
    if (asked && model.names.length < asked) {
      cautions.push(`The others of the ${asked} were parts of your own topics. To divide one of those, split it.`);
    }
    return { snapshot, cautions };
  }

  /** Makes one topic of two, with no refit. */
  async merge(context: Context, view: View, pair: number[], name: string): Promise<Outcome> {
    const model = editModel(await this.#modelOf(context, view), { merge: [pair], rename: { [pair[0]]: name } });
    return await this.#without(context, view, model, Math.max(...pair), Math.min(...pair));
  }

  async remove(context: Context, view: View, topic: number): Promise<Outcome> {
    return await this.#without(
      context,
      view,
      editModel(await this.#modelOf(context, view), { remove: [topic] }),
      topic,
    );
  }

  /** The sample's rows of that topic could now be of any piece, so they are to be checked again. */
  async split(context: Context, view: View, topic: number, pieces: number): Promise<Outcome> {
    const course = await this.#startFrom(context, view, []);
    const learned = await learn(course, { splits: new Map([[topic, pieces]]) }, context);
    const labels = renumber(sampleOf(view), (own) => own === topic ? undefined : own);
    return await this.#revise(context, view, { ...learned, collection: course.collection }, labels);
  }

  /** Adds a topic, which starts from the rows that have these keys. */
  async add(context: Context, view: View, name: string, keys: number[]): Promise<Outcome> {
    const lessons = keys.map((key) => ({ key, topic: view.snapshot.result.topics.length }));
    const course = addTopics(await this.#startFrom(context, view, lessons), [{ name }], context);
    const labels = sampleOf(view).filter(({ key }) => !keys.includes(key));
    return await this.#revise(
      context,
      view,
      { ...await learn(course, {}, context), collection: course.collection },
      labels,
    );
  }

  /** The same topics, in other rows or by other columns. */
  async ask(context: Context, view: View, options: Options): Promise<Outcome> {
    const { prepared, collection: rows, result } = await this.#show(context, view);
    const origin = { ...view.snapshot, options, labels: sampleOf(view) };
    const isSame = options.where === view.snapshot.options.where;
    parseRequest({
      ...(await this.#reader.readAll(origin.sources, view.inputs, context)).request,
      ...questionsOf(options, context),
    }, context.runtime.limits);
    const collection = isSame ? rows : await this.#read(context, prepared, origin, view.inputs, context.warnings);
    const earlier = { ...result, warnings: [...result.warnings, ...context.warnings] };
    return {
      snapshot: (await this.#step(context, origin, { model: await this.#modelOf(context, view), collection, earlier }))
        .snapshot,
    };
  }

  /** Teaches the model the rows that are new, and then shows the old rows and the new together. */
  async update(context: Context, view: View, input: Input, options: Options): Promise<Outcome> {
    const [{ snapshot }, inputs] = [view, [...view.inputs, input]];
    const sources: Snapshot["sources"] = [...snapshot.sources, { input: input.id, options, skipsKnown: true }];
    const { last: { request, source, warnings }, known } = await this.#reader.readAll(sources, inputs, context);
    context.warnings.push(...warnings);
    const { documents, counts, vocabulary, ids } = request;
    if (documents?.length === 0) {
      throw new KedgeError("not-enough-data", `All ${plural(known, "row")} are here already, so none was added`);
    }
    const before = await this.#modelOf(context, view);
    const checked = parseUpdateRequest({ documents, counts, vocabulary, ids, model: before });
    const { result, model } = await updateTopics(checked, context, { source });
    sources.at(-1)!.textColumn = source?.textColumn;
    // The sample's rows keep their labels, but say nothing of the new ones.
    const origin = { sources, options: snapshot.options, labels: [] };
    const collection = await this.#read(context, new PreparedModel(model), origin, inputs);
    return {
      snapshot: (await this.#step(context, origin, { model, collection, earlier: result })).snapshot,
      cautions: [
        ...known > 0 ? [`Passed over ${plural(known, "row")} that the work had already.`] : [],
        ...sampleOf(view).length > 0
          ? ["Your labels are kept. To measure the tags of all the rows, review again."]
          : [],
      ],
    };
  }

  async find(context: Context, view: View, query: Query): Promise<Listing> {
    const shown = await this.#show(context, view);
    // Sorting rows into groups takes longer than all the rest.
    if (!shown.table || (query.group && !shown.hasGroups)) {
      const [collection, { length: topics }] = [shown.collection!, shown.model.names];
      checkShares(collection.length, topics, context.runtime.limits);
      const search = this.#searches.get(collection) ??
        new TextSearch(
          collection.length,
          (row) => collection.text(row),
          collection.forms(),
          shown.model.text?.languages,
        );
      this.#searches.set(collection, search);
      const table = new DocumentTable(topics, search);
      const by = query.group && optionsOf(view.snapshot.options, context).fit.by;
      for (const row of rowsOf(shown, by, "topics")) table.add(row);
      [shown.table, shown.hasGroups] = [table, Boolean(by)];
    }
    const listing = shown.table.find(query);
    return { ...listing, rows: await whole(shown, listing.rows, context) };
  }

  /** The next rows to check. Those of the sample that have lost their labels come first. */
  async review(context: Context, view: View, skipped: number[]): Promise<Picked[]> {
    const shown = await this.#show(context, view);
    const again = view.labels.filter(({ topic }) => topic === undefined);
    const rows = again.length > 0 ? [...shown.tags!.rows()] : [];
    const positions = placeLabels(again.map(({ key }) => ({ key, topic: -1 })), shown.collection!);
    const picks = [
      ...positions.map(({ rows: [position] }) => ({ ...rows[position], position, picked: "again" as const })),
      ...pickForReview(shown as Required<Shown>).map(({ row, document, picked }) => ({
        ...row,
        position: document,
        picked,
      })),
    ];
    return await whole(shown, picks.filter(({ position }) => !skipped.includes(position)).slice(0, PICKS), context);
  }

  async csv(context: Context, view: View): Promise<Download> {
    const { collection, tags } = await this.#show(context, view);
    const keys = metadataKeys(collection!.documents?.metadata);
    return await toDownload(programCsv((await this.#modelOf(context, view)).names, tags!.rows(), keys), context);
  }

  async exportRows(context: Context, view: View, format: ExportFormat): Promise<Download> {
    const { collection, tags } = await this.#show(context, view);
    const { length, documents } = collection!;
    const source = { result: await this.#named(context, view), length, documents, rows: await tags!.rowsWithTags() };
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
    const tagged = contents?.holds === "text" ? await shown.tags!.rowsWithTags() : undefined;
    const rows = rowsOf(shown, optionsOf(options, context).fit.by, contents?.holds, undefined, tagged);
    const report = { title, result: await this.#named(context, view), forms, names, options, contents };
    return await toDownload(reportPieces(shell, rows, { ...report, labels: sampleOf(view) }), context);
  }

  async #fit(
    context: Context,
    given: Snapshot["sources"],
    inputs: Input[],
    options: Options,
  ): Promise<Shown & Pick<Snapshot, "sources">> {
    const { request, source, warnings } = await this.#reader.readAll(given, inputs, context);
    context.warnings.push(...warnings);
    const { include = [], ...checked } = parseRequest(
      { ...request, ...optionsOf(options, context).fit },
      context.runtime.limits,
    );
    context.phases.start("read");
    const { result, ...applied } = await mineTopics({ ...checked, include: [...include, "tree", "model"] }, context, {
      source,
      keepsRows: true,
    });
    const sources = given.with(0, { ...given[0], textColumn: source?.textColumn });
    return {
      ...applied,
      sources,
      prepared: new PreparedModel(applied.model),
      result: { ...result, documents: undefined },
    };
  }

  /** A step to a model that lacks the topic that is `gone`, whose rows went to its `heir` or to any other. */
  #without(context: Context, view: View, model: TopicModel, gone: number, heir?: number): Promise<Outcome> {
    const ids = view.snapshot.result.topics.map(({ id }) => id === gone ? heir : id - Number(id > gone));
    return this.#revise(context, view, { model, ids }, renumber(sampleOf(view), (topic) => ids[topic]));
  }

  /** A step that changes which topics there are, and so outdates what was said of their number and of an update. */
  async #revise(context: Context, view: View, change: Omit<Change, "earlier">, labels: Label[]): Promise<Outcome> {
    const { collection, result: { changes: _changes, selection: _selection, ...result } } = await this.#show(
      context,
      view,
    );
    const earlier = { ...result, warnings: result.warnings.filter(({ code }) => code !== "fewer-topics") };
    return {
      snapshot: (await this.#step(context, { ...view.snapshot, labels }, { collection, earlier, ...change })).snapshot,
    };
  }

  async #step(context: Context, origin: Origin, change: Change): Promise<Shown & { snapshot: Snapshot }> {
    const shown = await this.#apply(context, origin, change);
    return { ...shown, snapshot: this.#snapshot(origin, shown) };
  }

  /** Tags the documents anew, and gives the result the model, the counts, the groups and the measures that follow. */
  async #apply(context: Context, { options, labels = [] }: Origin, change: Change): Promise<Shown> {
    const { collection, ids, earlier: { groupings: _groupings, effects: _effects, accuracy: _accuracy, ...earlier } } =
      change;
    const { model, measure } = collection
      ? await tryOnSample(change.model, labels, options.where, collection, context)
      : { model: change.model, measure: undefined };
    const prepared = new PreparedModel(model);
    const described = (change.topics ?? await describeModel(prepared, collection, context)).map((topic) => {
      const [old, other] = earlier.topics.filter(({ id }) => (ids ? ids[id] : id) === topic.id);
      return other ? { ...topic, coherence: null } : { ...topic, stability: old?.stability, isNew: old?.isNew };
    });
    const own = { ...context, warnings: [...earlier.warnings] };
    const questions = collection && questionsOf(options, context);
    const analyse = await planAnalyses(collection?.documents, { ...questions, include: ["tree"] }, own);
    const { tags, answers } = await tagAndAsk(described, prepared, collection, { analyse, keepsRows: true }, own);
    const warnings = [...new Map(own.warnings.map((warning) => [warning.message, warning])).values()];
    const { accuracy, estimates } = measure?.(tags!) ?? {};
    const topics = answers.topics.map((topic) => ({ ...topic, estimate: estimates?.[topic.id] }));
    const { where: _where, unit: _unit, ...settings } = earlier.diagnostics.settings ?? {};
    const diagnostics = {
      ...earlier.diagnostics,
      ...questions && { settings: { ...settings, ...provenanceOf(questions).settings } },
    };
    const rows = unpackTaught(withoutLabels(model, collection ? labels : [], collection!).history.taught).size;
    const lessons = rows > 0 ? { rows } : undefined;
    const result = {
      ...earlier,
      ...answers,
      topics,
      accuracy,
      diagnostics,
      lessons,
      model: modelInBase64(model),
      warnings,
    };
    return { model, prepared, collection, tags, result };
  }

  #snapshot({ sources, options, labels = [] }: Origin, shown: Shown): Snapshot {
    const { result, collection } = shown;
    const forms = collection && [...collection.forms()];
    const snapshot = {
      id: crypto.randomUUID(),
      sources,
      options,
      labels,
      result,
      forms,
      documents: collection?.length,
    };
    this.#shown.set(keyOf({ snapshot, labels } as View), shown);
    return snapshot;
  }

  /** A view is its snapshot and then all its labels at once, so it does not depend on their order or on a reload. */
  async #show(context: Context, view: View): Promise<Shown> {
    const { snapshot, inputs, labels } = view;
    const { result } = snapshot;
    let shown = this.#shown.get(keyOf(view));
    if (shown) return shown;
    if (isAsStored(view)) {
      const prepared = new PreparedModel(loadModel(result.model!));
      shown = { model: prepared.model, prepared, result };
      if (snapshot.documents !== undefined) {
        shown.collection = await this.#read(context, prepared, snapshot, inputs);
        shown.tags = await follow(tag(prepared, shown.collection, context.runtime), context.phases.start("documents"));
      }
    } else {
      const taught = await this.#courseOf(context, view);
      const { course, course: { collection } } = taught;
      const [lessons, sample] = [labels.filter(({ isRandom }) => !isRandom), sampleOf(view)];
      const key = JSON.stringify(lessons);
      if (lessons.length > 0 && taught.lessons !== key) {
        const before = withLabels(withoutLabels(course.before, sample, collection), lessons, collection);
        [taught.learned, taught.lessons] = [await learn({ ...course, before }, {}, context), key];
      }
      const learned = lessons.length > 0 ? taught.learned! : { model: course.before, topics: result.topics };
      shown = await this.#apply(context, { ...snapshot, labels: sample }, { ...learned, collection, earlier: result });
    }
    this.#shown.set(keyOf(view), shown);
    return shown;
  }

  /** It reads the rows as the model reads any, and not as the fit did, since a reload could not bring that back. */
  async #courseOf(context: Context, { snapshot, inputs }: View) {
    const { id, result } = snapshot;
    if (this.#taught?.id === id) return this.#taught;
    const prepared = new PreparedModel(loadModel(result.model!));
    const course = await startCourse(prepared, await this.#read(context, prepared, snapshot, inputs), context);
    return this.#taught = { id, course };
  }

  /** A course from the topics on show, which is not told the sample's labels. */
  async #startFrom(context: Context, view: View, lessons: Label[]): Promise<Course> {
    const collection = (await this.#show(context, view)).collection!;
    const blind = withoutLabels(await this.#modelOf(context, view), sampleOf(view), collection);
    const course = await startCourse(new PreparedModel(blind), collection, context);
    return { ...course, before: withLabels(blind, lessons, collection) };
  }

  async #modelOf(context: Context, view: View): Promise<TopicModel> {
    const model = isAsStored(view) ? view.snapshot.result.model! : (await this.#show(context, view)).model;
    return editModel(model, { rename: view.names });
  }

  async #named(context: Context, view: View): Promise<ShownResult> {
    const [{ result }, model] = [await this.#show(context, view), await this.#modelOf(context, view)];
    const topics = result.topics.map((topic) => ({ ...topic, name: model.names[topic.id] }));
    return { ...result, topics, model: modelInBase64(model) };
  }

  /** What there was to warn of was said when each source was first read. */
  async #read(
    context: Context,
    prepared: PreparedModel,
    { sources, options }: Origin,
    inputs: Input[],
    warnings: Context["warnings"] = [],
  ): Promise<MatchedCollection> {
    const { request } = await this.#reader.readAll(sources, inputs, context);
    const kept = await withMetadata({ ...request, where: questionsOf(options, context).where }, {
      ...context,
      warnings,
    });
    return await prepared.read(kept, { ...context, warnings: [] });
  }
}

function questionsOf(options: Options, context: Context): Pick<FitOptions, typeof QUESTIONS[number]> {
  const { by, where, unit } = optionsOf(options, context).fit;
  return { by, where, unit };
}

/** A label whose topic has no new id is asked for again. */
function renumber(labels: Label[], idOf: (topic: number) => number | undefined): Label[] {
  return labels.map((label) => label.topic! >= 0 ? { ...label, topic: idOf(label.topic!) } : label);
}

/** Some rows with their text, their other columns and their evidence. */
async function whole<Own extends Row & { position: number }>(
  { prepared, collection }: Shown,
  rows: Own[],
  { runtime }: Context,
): Promise<Own[]> {
  const some = someRows(collection!, rows.map(({ position }) => position));
  const lookup = some.documents && await prepared.lookupFor(some.documents);
  const filled = rows.map((row, at) => ({ ...row, text: some.text(at), metadata: some.metadata(at) }));
  return [...withTags(filled, prepared, some, lookup, runtime)] as Own[];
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
