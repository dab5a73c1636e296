// Each job hands a call to the functions that the command and the service use. Most runs need few, so they load late.
import { describe } from "../../core/errors.ts";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import { modelHash } from "../../routes/model_hash.ts";
import type { Finished } from "../../topics/finish.ts";
import { inferTopics } from "../../topics/infer.ts";
import { mineTopics } from "../../topics/mine.ts";
import { hasUsersWork } from "../../topics/model/edit.ts";
import { encodeModel } from "../../topics/model/model_file.ts";
import { partsOf, wordMatrixOf } from "../../topics/model/topic_model.ts";
import { withoutFitOptions } from "../../topics/request/option_text.ts";
import { fitOptionsSchema } from "../../topics/request/options.ts";
import { type MineRequest, parseInferRequest, parseRequest } from "../../topics/request/request.ts";
import type { InferResult, Topic } from "../../topics/result.ts";
import { UsageError } from "../errors.ts";
import type { Fit } from "../fit_run.ts";
import { flagName, parseFlags } from "../flags/parsing.ts";
import { MINE_FLAGS, optionsFrom, threadsFrom } from "../flags/tables.ts";
import { Outputs } from "../io/outputs.ts";
import { batches, readGiven } from "./input.ts";
import { sendRows, type Wanted } from "./rows.ts";
import type { Call, Job } from "./session.ts";
import { type Edit, edit, topicsOf, withoutCells } from "./topics.ts";

type RowsCall = Call & { wanted?: Wanted };

async function learn(call: RowsCall, { context, bar, open, learned }: Job, fit: Fit): Promise<object> {
  bar.expect({ method: "refined", choosesTopicCount: call.options.topics === "auto", tagsAll: Boolean(call.wanted) });
  // Learning writes over the model that it is given.
  const earlier = call.modelId && { model: encodeModel((await open()).model) };
  const { request, source } = await readGiven(call, context, bar);
  const finished = await fit({ ...request, ...earlier }, context, { source, keepsRows: true });
  if (call.wanted) await sendRows(finished, call.wanted, bar.follow("write"));
  const { model, result, collection } = finished;
  // An update counts only its own batch, and a lesson may have had only a few of the model's rows.
  const isFew = earlier && 2 * collection!.countTokens().known < model.history.tokens;
  const topics = result.topics.map((topic) => ({
    ...topic,
    documents: model.history.tally?.topics[topic.id] ?? (isFew ? undefined : topic.documents),
  }));
  const file = encodeModel(model);
  learned.set(modelHash(file), finished);
  return { result: { ...result, topics }, model: file };
}

function areSameTexts(first?: Documents, second?: Documents): boolean {
  return !!first && !!second && first.length === second.length && first.vectors.length + second.vectors.length === 0 &&
    first.ids.every((_, at) => first.isText(at) === second.isText(at) && first.text(at) === second.text(at));
}

async function apply(call: Call, { context, open }: Job, read: MineRequest): Promise<Required<Finished<InferResult>>> {
  const prepared = await open();
  // A file may be a request for a fit. The call's own options stay, and are checked.
  const own = Object.entries(read).filter(([name]) => name in call.options);
  const request = parseInferRequest({ ...withoutFitOptions(read), ...Object.fromEntries(own), model: prepared.model });
  return await inferTopics(request, context, { prepared, keepsRows: true, isListed: false });
}

export const JOBS = {
  fit: (call: RowsCall, job: Job) =>
    learn(call, job, (request, ...rest) => mineTopics(parseRequest(request, HIGHEST_LIMITS), ...rest)),

  async update(call: Call, job: Job) {
    const { parseUpdateRequest } = await import("../../topics/update/request.ts");
    const { updateTopics } = await import("../../topics/update/update.ts");
    return await learn(call, job, (request, ...rest) => updateTopics(parseUpdateRequest(request), ...rest));
  },

  async teach(call: Call, job: Job) {
    const { parseTeachRequest } = await import("../../topics/teach/request.ts");
    const { teachTopics } = await import("../../topics/teach/teach.ts");
    return await learn(
      call,
      job,
      (request, ...rest) => teachTopics(parseTeachRequest(request, HIGHEST_LIMITS), ...rest),
    );
  },

  async infer(call: RowsCall & { picks?: boolean }, job: Job) {
    const { request } = await readGiven(call, job.context, job.bar);
    const last = job.learned.get(call.modelId!);
    const isPlain = call.wanted && !call.paths && Object.keys(call.options).length === 0;
    const tagged = isPlain && areSameTexts(last?.collection?.documents, request.documents as Documents)
      ? last as Required<Finished>
      : await apply(call, job, request);
    if (!call.wanted) return { result: tagged.result };
    await sendRows(tagged, call.wanted, job.bar.follow("write"));
    const picked = call.picks ? (await import("../../topics/rows/review.ts")).pickForReview(tagged) : [];
    return { picked: picked.map(({ document, picked }) => [document, picked]) };
  },

  /** With `topics`, it has no documents but their typical ones. */
  async report(call: Call & { topics?: Topic[]; noReportText?: true }, job: Job) {
    const { reportContent } = await import("../output/report.ts");
    const { describeModel } = await import("../../topics/describe/inferred.ts");
    const prepared = await job.open();
    const request = call.topics ? undefined : (await readGiven(call, job.context, job.bar)).request;
    const inferred = request && await apply(call, job, request);
    const topics = call.topics?.map(withoutCells) ?? (await describeModel(prepared, inferred!.collection, job.context))
      .map((topic, id) => ({ ...topic, ...inferred!.result.topics[id], prevalence: inferred!.tags.meanShares[id] }));
    const result = {
      warnings: [],
      ...inferred?.result,
      topics,
      diagnostics: { ...inferred?.result.diagnostics, documents: inferred?.collection.length },
    };
    const pieces = await reportContent(
      { model: prepared.model, ...inferred, result },
      request?.by,
      call,
      call.paths ?? [],
    );
    return { html: await new Blob([...pieces]).bytes() };
  },

  describe: async (_: Call, { open }: Job) => ({ result: { topics: topicsOf((await open()).model) } }),

  async edit(call: Call & Edit & { topics: Topic[] }, { open }: Job) {
    const [model, topics] = edit((await open()).model, call, call.topics);
    return { result: { topics }, model: encodeModel(model) };
  },

  /** Words by topics. */
  async matrix(_: Call, { open }: Job) {
    const { isLandmark } = await import("../../topics/dataset/landmark_words.ts");
    const { withoutLandmarks } = await import("../../topics/describe/shown_words.ts");
    const { model } = await open();
    const { values } = withoutLandmarks(wordMatrixOf(model), model.vocabulary).wordTopic;
    const weights = values.filter((_, at) => !isLandmark(model.vocabulary[Math.floor(at / model.names.length)]));
    return { vocabulary: model.vocabulary.filter((word) => !isLandmark(word)), weights };
  },

  /** Writes a report or a model, as the command would. With neither, it only checks that a new model could go there. */
  async save({ path, force, html, modelId }: Call & { path: string; force?: true; html?: Uint8Array }, { open }: Job) {
    const model = modelId ? (await open()).model : undefined;
    // A model with work of the user's in it may replace another such, and a fresh fit may not.
    const origin = {
      ...model && hasUsersWork(model, true) && { model: path },
      ...model?.origins.some(({ seeds }) => seeds) && { seeds: path },
    };
    const outputs = await Outputs.claim(html ? { report: path, force } : { save: path, force, ...origin }, []);
    const content = html ?? (model && encodeModel(model));
    if (content) await outputs.write([{ path, content: [content] }]);
    return {};
  },

  async pass({ modelId, newWords }: Call & { newWords: number }, { context, open }: Job) {
    const { Pass } = await import("../../topics/summing/pass.ts");
    const { encodeSums } = await import("../../topics/summing/sums.ts");
    const { model } = await open();
    const pass = new Pass(model, modelId!, newWords);
    for await (const documents of batches()) await pass.add({ model, documents }, context);
    return { sums: encodeSums(pass.sums) };
  },

  async add({ first, second }: Call & { first: Uint8Array; second: Uint8Array }) {
    const { addSums, decodeSums, encodeSums } = await import("../../topics/summing/sums.ts");
    const sums = decodeSums(first, "`first`");
    addSums(sums, decodeSums(second, "`second`"), "`second`");
    return { sums: encodeSums(sums) };
  },

  async merge(call: Call & { sums: Uint8Array; newNames: boolean }, { open }: Job) {
    const { addSums, decodeSums, emptySums } = await import("../../topics/summing/sums.ts");
    const { nextState } = await import("../../topics/summing/next_state.ts");
    const { model: before } = await open();
    const sums = emptySums(call.modelId!, before.vocabulary.length, partsOf(before).prior.length);
    addSums(sums, decodeSums(call.sums, "`sums`"), "`sums`");
    const model = nextState(before, sums, HIGHEST_LIMITS, call.newNames);
    return { result: { topics: topicsOf(model) }, model: encodeModel(model) };
  },

  example: async () => ({ documents: await (await import("../io/example.ts")).readExample() }),

  /** The options that some flags of `mine` stand for. */
  async options({ flags }: Call & { flags: string[] }) {
    const { flags: given, positionals } = parseFlags(flags, MINE_FLAGS);
    const others = Object.keys(given).filter((name) => !Object.hasOwn(fitOptionsSchema.shape, name)).map(flagName);
    const stray = [...others, ...positionals].find((flag) => !["--no-clean", "--no-stem", "--threads"].includes(flag));
    if (stray) throw new UsageError(`Found ${describe(stray)}, wanted only the options of a fit`);
    return { options: { ...(await optionsFrom(given, HIGHEST_LIMITS)).fit, threads: threadsFrom(given) } };
  },
};
