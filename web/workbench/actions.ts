// The changes to the topics that take the engine. Each opens a dialog, and ends in a step.
import { counted, field, html } from "../client/dom.ts";
import { formatSeeds, type NamedSeeds } from "../client/seeds.ts";
import type { State } from "../client/state.ts";
import { sheetsIn } from "../client/terms.ts";
import type { Input, Options, Outcome, View } from "../engine/protocol.ts";
import type { Label } from "../report/report.ts";
import { openDialog } from "./dialog.ts";
import { type Dropped, titleOf, toInput } from "./dropping.ts";
import { type Engine, JobError } from "./engine.ts";
import {
  fillIn,
  fittingFields,
  mainFields,
  markAnswer,
  moreOptions,
  optionsIn,
  readingFields,
  suggest,
  switches,
  toggle,
} from "./option_fields.ts";
import type { JobMonitor } from "./progress.ts";
import { openMergeDialog, openSeedDialog, openTopicChooser } from "./seed_dialog.ts";

export interface ActionContext {
  engine: Engine;
  formats: readonly string[];
  state: State;
  view(): View;
  /** Adds a step, and shows it at a topic. */
  commit(outcome: Outcome, deed: string, topic?: number, input?: Input): Promise<void>;
  /** Adds a step at once, and shows what is learned from it when that is known. */
  label(labels: Label[], deed: string): void;
  startAfresh(dropped: Promise<Dropped>): void;
}

const quoted = (name: string): string => `“${name}”`;

function seededTopics({ names, result }: State, except?: number): NamedSeeds[] {
  return result.topics.flatMap(({ id, seeds }) =>
    seeds?.length && id !== except ? [{ name: names[id], words: seeds }] : []
  );
}

/** The options that would give the topics on show. */
function optionsNow({ state, view }: ActionContext, seeds: NamedSeeds[], more = 0): Options {
  const { seeds: _, ...options } = view().snapshot.options;
  return {
    ...options,
    topics: String(state.names.length + more),
    ...seeds.length > 0 && { seeds: formatSeeds(seeds) },
  };
}

/** With no `topic`, it adds one. */
export function steer(context: ActionContext, topic?: number): void {
  const { engine, state, view, commit } = context;
  openSeedDialog(state, topic, async (own, monitor) => {
    const options = optionsNow(
      context,
      [...seededTopics(state, topic), ...own ? [own] : []],
      topic === undefined ? 1 : 0,
    );
    const name = own?.name ?? state.names[topic!];
    const names = topic === undefined ? view().names : { ...view().names, [topic]: name };
    const outcome = await engine.call("refit", monitor, { ...view(), names }, options, true);
    const { topics, warnings } = outcome.snapshot.result;
    if (!own) {
      return await commit(
        outcome,
        `Removed the seeds of ${quoted(name)}.`,
        topics.find((one) => one.name === name)?.id,
      );
    }
    const steered = topics.find(({ name, seeds }) => seeds && name === own.name);
    if (!steered) {
      const reasons = warnings.filter(({ code }) => code === "unknown-seeds").map(({ message }) => message);
      throw new JobError({ code: "unknown-seeds", message: reasons.join(". ") });
    }
    await commit(
      outcome,
      `${topic === undefined ? "Added" : "Refitted with seeds for"} ${quoted(own.name)}.`,
      steered.id,
    );
  });
}

export function merge({ engine, state, view, commit }: ActionContext): void {
  const { topic } = state;
  openMergeDialog(state, async (other, name, monitor) => {
    const outcome = await engine.call("merge", monitor, view(), [topic, other], name);
    const [first, second] = [topic, other].map((id) => quoted(state.names[id]));
    await commit(outcome, `Merged ${first} and ${second} into ${quoted(name)}.`, Math.min(topic, other));
  });
}

export function split({ engine, state: { topic, names }, view, commit }: ActionContext): void {
  const pieces = html("input", { type: "number", min: 2, max: 20, value: 2, required: true });
  openDialog({
    title: `Split ${quoted(names[topic])}`,
    help:
      "Its rows are divided by their words. The largest piece keeps a name that you gave, and no other topic changes.",
    fields: [field("Pieces", pieces)],
    verb: "Split it",
    async submit(monitor) {
      const outcome = await engine.call("split", monitor, view(), topic, pieces.valueAsNumber);
      const made = outcome.snapshot.result.topics.filter(({ id }) => id === topic || id >= names.length);
      await commit(
        outcome,
        `Split ${quoted(names[topic])} into ${made.map(({ name }) => quoted(name)).join(" and ")}.`,
        topic,
      );
    },
  });
}

export function remove({ engine, state: { topic, names }, view, commit }: ActionContext): void {
  openDialog({
    title: `Delete ${quoted(names[topic])}`,
    help: "Its rows go to their next topic, or to none. No row is deleted.",
    fields: [],
    verb: "Delete it",
    submit: async (monitor) =>
      await commit(await engine.call("remove", monitor, view(), topic), `Deleted ${quoted(names[topic])}.`),
  });
}

/** Asks for the topic of the rows that `labels` are about. `onMoved` is told of one that the model has already. */
export function move(context: ActionContext, labels: Label[], rows: number, onMoved?: (topic: number) => void): void {
  const { engine, state, view, commit, label } = context;
  engine.call("prepare", {}, view()).catch(() => {});
  openTopicChooser(state, `Move ${counted(rows, "row")}`, async (topic, monitor) => {
    if (typeof topic === "string") {
      const outcome = await engine.call("add", monitor, view(), topic, labels.map(({ key }) => key));
      return await commit(
        outcome,
        `Moved ${counted(rows, "row")} to the new topic ${quoted(topic)}.`,
        state.names.length,
      );
    }
    label(labels.map((own) => ({ ...own, topic })), `Moved ${counted(rows, "row")} to ${topicText(state, topic)}.`);
    onMoved?.(topic);
  });
}

export const topicText = ({ names }: State, topic: number): string => topic < 0 ? "no topic" : quoted(names[topic]);

/** The options that leave the topics as they are. */
const QUESTIONS = ["by", "where", "unit"];

export function changeOptions(context: ActionContext): void {
  const { engine, formats, state, view, commit } = context;
  const keeps =
    "Those that you have named, merged or labelled stay with their rows. Without this, all are found afresh.";
  const form = openDialog({
    title: "Options",
    help:
      "Other groups or rows leave the topics as they are. Any other change finds them again, in the rows that you keep.",
    fields: [
      html("div", { class: "actions" }, ...mainFields()),
      html("div", {}, toggle("keeps", "true"), html("p", { class: "caption tight" }, keeps)),
      ...switches(),
      moreOptions([...readingFields(formats), ...fittingFields()]),
    ],
    verb: "Apply",
    other: ["Find topics again", refit],
    async submit(monitor, form) {
      const entered = optionsIn(form);
      const changed = Object.keys({ ...before, ...entered }).filter((name) => before[name] !== entered[name]);
      if (changed.some((name) => !QUESTIONS.includes(name))) return await refit(monitor);
      if (changed.length === 0) return;
      const { keeps: _, ...options } = entered;
      const deed = changed.includes("where")
        ? options.where ? `Kept only the rows where ${options.where}.` : "Brought back all the rows."
        : options.by
        ? `Grouped by ${quoted(options.by)}.`
        : "Removed the groups.";
      await commit(await engine.call("ask", monitor, view(), options), deed, state.topic);
    },
  });
  async function refit(monitor: JobMonitor): Promise<void> {
    const { keeps, ...options } = optionsIn(form);
    const outcome = await engine.call("refit", monitor, view(), options, Boolean(keeps));
    await commit(outcome, `Found ${counted(outcome.snapshot.result.topics.length, "topic")} with other options.`);
  }
  const { topics, warnings, diagnostics: { input } } = state.result;
  const meaning: Options = state.namedModel.meaning?.encoder ? { meaning: "true" } : {};
  fillIn(form, { ...meaning, ...optionsNow(context, seededTopics(state)), keeps: "true" });
  const before = optionsIn(form);
  for (const name of ["textColumn", "idColumn"]) markAnswer(form, name);
  const columns = Object.keys(topics[0].typicalDocuments?.[0]?.metadata ?? {});
  const sheet = [...input?.sheets ?? [], ...warnings.flatMap(({ message }) => sheetsIn(message))];
  suggest(form, { by: columns, unit: columns, textColumn: columns, idColumn: columns, sheet });
}

/** Unless the person `isSure` that the files belong to this work, they are asked. */
export function addRows(context: ActionContext, dropped: Promise<Dropped>, isSure = false): void {
  const { engine, formats, state, view, commit, startAfresh } = context;
  const copied = dropped.then(toInput);
  const form = openDialog({
    title: isSure ? "Add rows" : `Add these rows to ${quoted(state.title)}?`,
    help: "The topics learn from the new rows, and keep their numbers and names. A new subject gets a new topic. " +
      "Rows that are here already are passed over.",
    fields: [moreOptions(readingFields(formats))],
    verb: "Add the rows",
    other: ["Start new work", () => Promise.resolve(startAfresh(dropped))],
    async submit(monitor, form) {
      const input = await copied;
      const outcome = await engine.call("update", monitor, view(), input, optionsIn(form));
      const [topic] = outcome.snapshot.result.changes!.newTopics;
      await commit(outcome, `Added the rows of ${titleOf(input)}.`, topic, input);
    },
  });
  if (isSure) form.requestSubmit();
}
