// The changes to the topics that take the engine. Each opens a dialog, and ends in a step.
import { counted, html } from "../client/dom.ts";
import { formatSeeds, type NamedSeeds } from "../client/seeds.ts";
import type { State } from "../client/state.ts";
import type { Input, Options, Outcome, View } from "../engine/protocol.ts";
import { openDialog } from "./dialog.ts";
import { type Dropped, titleOf, toInput } from "./dropping.ts";
import { type Engine, JobError } from "./engine.ts";
import { fillIn, fittingFields, mainFields, moreOptions, optionsIn, readingFields, switches } from "./option_fields.ts";
import { openMergeDialog, openSeedDialog } from "./seed_dialog.ts";

export interface ActionContext {
  engine: Engine;
  formats: readonly string[];
  state: State;
  view(): View;
  /** Adds a step, and shows it at a topic. */
  commit(outcome: Outcome, deed: string, topic?: number, input?: Input): Promise<void>;
}

const quoted = (name: string): string => `“${name}”`;

function seededTopics({ names, result }: State, except?: number): NamedSeeds[] {
  return result.topics.flatMap(({ id, seeds }) => seeds && id !== except ? [{ name: names[id], words: seeds }] : []);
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
    // A topic that loses its seeds keeps its name.
    const names = own ? view().names : { ...view().names, [topic!]: state.names[topic!] };
    const outcome = await engine.call("refit", monitor, { ...view(), names }, options, own && topic);
    const { topics, warnings } = outcome.snapshot.result;
    if (!own) {
      const freed = Object.keys(outcome.names).map(Number).find((id) => outcome.names[id] === state.names[topic!]);
      return await commit(outcome, `Removed the seeds of ${quoted(state.names[topic!])}.`, freed);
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
    const { [other]: _, ...names } = { ...view().names, [topic]: name };
    const outcome = await engine.call("edit", monitor, { ...view(), names }, [[topic, other]]);
    const [first, second] = [topic, other].map((id) => quoted(state.names[id]));
    await commit(outcome, `Merged ${first} and ${second} into ${quoted(name)}.`, Math.min(topic, other));
  });
}

export function changeOptions(context: ActionContext): void {
  const { engine, formats, state, view, commit } = context;
  const before = optionsNow(context, seededTopics(state));
  const form = openDialog({
    title: "Options",
    help:
      "Another “By column” leaves the topics as they are. Any other change finds them again, and your names go to the topics that are most like their old ones.",
    fields: [
      html("div", { class: "actions" }, ...mainFields()),
      ...switches(),
      moreOptions([...readingFields(formats), ...fittingFields()]),
    ],
    verb: "Apply",
    async submit(monitor, form) {
      const options = optionsIn(form);
      const changed = Object.keys({ ...before, ...options }).filter((name) => before[name] !== options[name]);
      if (changed.length === 0) return;
      if (changed.join() === "by") {
        const deed = options.by ? `Grouped by ${quoted(options.by)}.` : "Removed the groups.";
        return await commit(await engine.call("regroup", monitor, view(), options), deed, state.topic);
      }
      const outcome = await engine.call("refit", monitor, view(), options);
      await commit(outcome, `Found ${counted(outcome.snapshot.result.topics.length, "topic")} with other options.`);
    },
  });
  fillIn(form, before);
}

export function addRows({ engine, formats, view, commit }: ActionContext, dropped: Dropped | Promise<Dropped>): void {
  const copied = Promise.resolve(dropped).then(toInput);
  openDialog({
    title: "Add rows",
    help: "The topics learn from the new rows, and keep their numbers and names. A new subject gets a new topic.",
    fields: [moreOptions(readingFields(formats))],
    verb: "Update",
    async submit(monitor, form) {
      const input = await copied;
      const outcome = await engine.call("update", monitor, view(), input, optionsIn(form));
      await commit(
        outcome,
        `Added the rows of ${titleOf(input)}.`,
        outcome.snapshot.result.changes!.newTopics[0],
        input,
      );
    },
  }).requestSubmit();
}
