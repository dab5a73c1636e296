// The dialogs in which a topic is steered, added, merged or chosen.
import { nameKey } from "../../topics/dataset/labels.ts";
import { button, field, html } from "../client/dom.ts";
import { leadingWords, type NamedSeeds, seedsOf } from "../client/seeds.ts";
import type { State } from "../client/state.ts";
import { previewOf } from "../client/topic_list.ts";
import { openDialog } from "./dialog.ts";
import { JobError } from "./engine.ts";
import type { JobMonitor } from "./progress.ts";

const SUGGESTED = 12;
const MOST_NAME_LENGTH = 80;

const nameInput = (value: string): HTMLInputElement =>
  html("input", { required: true, maxlength: MOST_NAME_LENGTH, dir: "auto", pattern: ".*\\S.*", value });

/** The name that was typed, unless a topic other than those that it is for has it. */
function freeName(state: State, { value }: HTMLInputElement, topics: number[]): string {
  if (!state.isTaken(value, topics)) return value.trim();
  throw new JobError({
    code: "taken-name",
    message: `Another topic is called “${value.trim()}”. Choose another name.`,
  });
}

/** With no `topic`, it adds one. `apply` gets no seeds where they are to be removed. */
export function openSeedDialog(
  state: State,
  topic: number | undefined,
  apply: (seeds: NamedSeeds | undefined, monitor: JobMonitor) => Promise<void>,
): void {
  const isNew = topic === undefined;
  const name = nameInput(isNew ? "" : state.names[topic]);
  const words = html("textarea", { required: true, rows: 2, dir: "auto", autocapitalize: "off", spellcheck: "false" });
  const offered = isNew ? [] : [...new Set([...seedsOf(state, topic), ...leadingWords(state, topic, SUGGESTED)])];
  const typed = (): string[] => splitSeeds(words.value, offered);
  const mark = (): void => chips.forEach((chip, at) => chip.ariaPressed = String(typed().includes(offered[at])));
  const toggle = (word: string): void => {
    const now = typed();
    words.value = (now.includes(word) ? now.filter((other) => other !== word) : [...now, word]).join(", ");
    mark();
  };
  const chips = offered.map((word) => button(html("bdi", {}, word), () => toggle(word), { class: "chip" }));
  words.value = isNew ? "" : seedsOf(state, topic).join(", ");
  words.oninput = mark;
  mark();

  const form = openDialog({
    title: isNew ? "Add a topic" : "Edit seeds",
    help: `Seeds are words that a topic is built around. ${isNew ? "Give a few that are typical of it. " : ""}` +
      "The topics are then found again, and those that you have named, merged or labelled keep their rows.",
    fields: [
      field("Name", name),
      field("Seed words, with commas between them", words),
      !isNew && html("div", { class: "also", role: "group", "aria-label": "Suggested seeds" }, ...chips),
    ],
    verb: "Refit",
    submit: async (monitor) =>
      await apply({ name: freeName(state, name, isNew ? [] : [topic]), words: typed() }, monitor),
    other: !isNew && state.result.topics[topic].seeds
      ? ["Remove seeds", (monitor) => apply(undefined, monitor)]
      : undefined,
  });
  words.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  if (isNew) return;
  words.focus();
  words.selectionStart = words.value.length;
}

export function openMergeDialog(
  state: State,
  apply: (other: number, name: string, monitor: JobMonitor) => Promise<void>,
): void {
  const { topic, names } = state;
  const partner = html(
    "select",
    {},
    ...names.flatMap((name, id) => id === topic ? [] : html("option", { value: id }, `${id} · ${name}`)),
  );
  const name = nameInput("");
  partner.onchange = () => {
    // Until it is typed in, a field follows its default.
    name.defaultValue = `${names[topic]} & ${names[Number(partner.value)]}`.slice(0, MOST_NAME_LENGTH);
  };
  partner.dispatchEvent(new Event("change"));
  openDialog({
    title: "Merge topics",
    help:
      "The two become one topic, whose share of each document is the sum of theirs. Every other share stays as it is.",
    fields: [field(`Merge “${names[topic]}” with`, partner), field("Name", name)],
    verb: "Merge them",
    submit: async (monitor) =>
      await apply(Number(partner.value), freeName(state, name, [topic, Number(partner.value)]), monitor),
  });
}

/** `apply` gets a topic, −1 for none, or the name of a new one. Enter takes the first that is listed. */
export function openTopicChooser(
  { names, order, result: { topics } }: State,
  title: string,
  apply: (choice: number | string, monitor: JobMonitor) => Promise<void>,
): void {
  const input = html("input", { maxlength: MOST_NAME_LENGTH, dir: "auto", autocomplete: "off", autofocus: true });
  const list = html("div", { class: "choices" });
  let [offered, chosen]: [(number | string)[], (number | string)?] = [[]];
  input.oninput = () => {
    const [typed, key] = [input.value.replace(/\p{Cc}/gu, " ").trim(), nameKey(input.value)];
    const keyOf = (topic: number): string => nameKey(names[topic] ?? "No topic");
    const found = [...order, -1].filter((topic) => keyOf(topic).includes(key))
      .sort((a, b) => Number(keyOf(b) === key) - Number(keyOf(a) === key));
    offered = key && (found.length === 0 || keyOf(found[0]) !== key) ? [...found, typed] : found;
    list.replaceChildren(...offered.map((choice) => {
      const label = typeof choice === "string" ? `New topic “${choice}”` : names[choice] ?? "No topic";
      const made = button(html("b", { dir: "auto" }, label), () => (chosen = choice, form.requestSubmit()));
      if (typeof choice === "number" && choice >= 0) {
        made.append(html("span", { dir: "auto" }, previewOf(topics[choice])));
      }
      return made;
    }));
  };
  input.dispatchEvent(new Event("input"));
  const form = openDialog({
    title,
    help: "Type to find a topic, or to name a new one.",
    fields: [field("Topic", input), list],
    verb: "Take the first",
    submit(monitor) {
      const choice = chosen ?? offered[0];
      chosen = undefined;
      return apply(choice, monitor);
    },
  });
  form.onkeydown = (event) => {
    const stops = [input, ...list.querySelectorAll("button")];
    const next = stops[stops.indexOf(event.target as typeof input) + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? NaN)];
    if (next) event.preventDefault();
    next?.focus();
  };
}

/** Parts `text` at commas and the like, but not within any of the words `whole`. */
function splitSeeds(text: string, whole: string[]): string[] {
  const separator = /[,;\n，、；]/;
  const marked = whole.filter((word) => separator.test(word) && text.includes(word));
  const rest = marked.reduce((rest, word) => rest.replaceAll(word, ""), text);
  return [...new Set([...rest.split(separator).map((word) => word.trim()).filter(Boolean), ...marked])];
}
