// The dialog in which a topic is steered, merged or added.
import { button, field, html } from "../dom.ts";
import { ProgressBar, type Watch } from "../progress.ts";
import type { State } from "../state.ts";
import { explainFailure } from "../terms.ts";
import type { Edit } from "./refit.ts";
import { leadingWords, seedsOf } from "./seeds.ts";

export type Action = "seeds" | "merge" | "add";

const TEXTS: Record<Action, [title: string, help: string]> = {
  seeds: ["Edit seeds", "The topic is held to these words, and the rest is found again around it."],
  merge: ["Merge topics", "One topic with the seeds of both takes their place, so there is one fewer."],
  add: ["Add a topic", "Give a few words that are typical of it. There will be one topic more."],
};
/** For each topic. It takes more seeds to draw two subjects together than to hold one. */
const WORDS = { suggested: 12, merged: 8 };

/** `apply` runs the fit. The dialog stays, with the reason, if that throws. */
export function openSeedDialog(state: State, action: Action, apply: (edit: Edit, watch: Watch) => Promise<void>): void {
  const { topic, names } = state;
  const [title, help] = TEXTS[action];
  const name = html("input", { required: true, maxlength: 80, dir: "auto", pattern: ".*\\S.*" });
  const words = html("textarea", { required: true, rows: 2, dir: "auto", autocapitalize: "off", spellcheck: "false" });
  const choices = names.flatMap((label, id) => id === topic ? [] : html("option", { value: id }, `${id} · ${label}`));
  const partner = html("select", {}, ...choices);
  const suggestions = html("div", { class: "also", role: "group", "aria-label": "Suggested seeds" });
  const hold = html("input", { type: "checkbox", checked: action === "merge" });
  const error = html("p", { class: "error", role: "alert" });
  const progress = new ProgressBar();

  const replaced = (): number[] => ({ seeds: [topic], merge: [topic, Number(partner.value)], add: [] })[action];
  let offered: [word: string, chip: HTMLElement][] = [];
  const typed = (): string[] => splitSeeds(words.value, offered.map(([word]) => word));
  const mark = (): void => offered.forEach(([word, chip]) => chip.ariaPressed = String(typed().includes(word)));
  const toggle = (word: string): void => {
    const now = typed();
    words.value = (now.includes(word) ? now.filter((other) => other !== word) : [...now, word]).join(", ");
    mark();
  };
  function propose(): void {
    const own = replaced();
    name.value = own.map((topic) => names[topic]).join(" & ").slice(0, 80);
    const seeds = new Set(
      own.flatMap((
        topic,
      ) => [...seedsOf(state, topic), ...leadingWords(state, topic, action === "merge" ? WORDS.merged : 0)]),
    );
    words.value = [...seeds].join(", ");
    offered = [...new Set([...seeds, ...own.flatMap((topic) => leadingWords(state, topic, WORDS.suggested))])]
      .map((word) => [word, button(html("bdi", {}, word), () => toggle(word), { class: "chip" })]);
    suggestions.replaceChildren(...offered.map(([, chip]) => chip));
    mark();
  }
  partner.onchange = propose;
  words.oninput = mark;
  propose();

  async function run(edit: Edit): Promise<void> {
    error.textContent = "";
    try {
      await progress.follow((watch) => apply(edit, watch));
    } catch (thrown) {
      error.textContent = explainFailure(thrown as Error);
    }
  }
  const isSeeded = action === "seeds" && state.result.topics[topic].seeds !== undefined;
  const form = html(
    "form",
    {},
    html("h2", { id: "dialog-title" }, title),
    html("p", { class: "facts" }, help),
    action === "merge" && field(`Merge “${names[topic]}” with`, partner),
    field("Name", name),
    field("Seed words, with commas between them", words),
    action !== "add" && suggestions,
    state.result.topics.some(({ id, seeds }) => !seeds && (action === "add" || id !== topic)) &&
      html("label", { class: "switch" }, hold, "Hold the other topics in place, by seeding them too"),
    progress.element,
    error,
    html(
      "div",
      { class: "buttons" },
      isSeeded && button("Remove seeds", () => run({ replaced: [topic] }), { class: "quiet" }),
      button("Close", () => dialog.close()),
      html("button", { class: "primary" }, "Refit"),
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    run({ replaced: replaced(), seeds: { name: name.value.trim(), words: typed() }, holdsOthers: hold.checked });
  };
  words.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  const dialog = html("dialog", { class: "card", "aria-labelledby": "dialog-title" }, form);
  dialog.onclose = () => {
    progress.cancel();
    dialog.remove();
  };
  document.body.append(dialog);
  dialog.showModal();
  if (action !== "seeds") return;
  words.focus();
  words.selectionStart = words.value.length;
}

/** Parts `text` at commas and the like, but not within any of the words `whole`. */
function splitSeeds(text: string, whole: string[]): string[] {
  const separator = /[,;\n，、；]/;
  const marked = whole.filter((word) => separator.test(word) && text.includes(word));
  const rest = marked.reduce((rest, word) => rest.replaceAll(word, ""), text);
  return [...new Set([...rest.split(separator).map((word) => word.trim()).filter(Boolean), ...marked])];
}
