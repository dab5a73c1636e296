// The fields for the options, and how a job's failure is shown beside them.
import { megabytes } from "../../core/errors.ts";
import { DEFAULT_ENCODERS } from "../../meaning/defaults.ts";
import { BROWSER_BUILD } from "../../meaning/onnx.ts";
import { button, field, html } from "../client/dom.ts";
import { inPageTerms, OPTION_LABELS } from "../client/terms.ts";
import type { Options } from "../engine/protocol.ts";
import { JobError } from "./engine.ts";

function option(name: string, control: HTMLElement): HTMLElement {
  control.setAttribute("name", name);
  return field(OPTION_LABELS[name], control);
}

const text = (name: string, placeholder = "automatic"): HTMLElement =>
  option(name, html("input", { placeholder, autocapitalize: "off", autocomplete: "off", dir: "auto" }));

function choice(name: string, values: readonly string[]): HTMLElement {
  const options = values.map((value) => html("option", {}, value));
  return option(name, html("select", {}, html("option", { value: "" }, "automatic"), ...options));
}

function toggle(name: string, value: string): HTMLElement {
  return html("label", { class: "switch" }, html("input", { type: "checkbox", name, value }), OPTION_LABELS[name]);
}

export const mainFields = (): HTMLElement[] => [text("topics", "20 or auto"), text("by", "date, team…")];

/** The options that take time, each with what it costs. */
export function switches(): HTMLElement[] {
  const [english, other] = [DEFAULT_ENCODERS.english, DEFAULT_ENCODERS.multilingual]
    .map(({ bytes }) => megabytes(bytes + BROWSER_BUILD.bytes));
  const meaning = "Also follows what the texts mean, which helps most with short ones. The first time, it downloads " +
    `a language model: ${english} for English, or ${other} for other languages. Your text stays here.`;
  const stability = "Finds the topics again in other samples of the documents, and marks those that often come back " +
    "changed as shaky. It takes a few times as long.";
  return [["meaning", "true", meaning], ["include", "stability", stability]].map(([name, value, caption]) =>
    html("div", {}, toggle(name, value), html("p", { class: "caption tight" }, caption))
  );
}

export function readingFields(formats: readonly string[]): HTMLElement[] {
  return [
    ...["textColumn", "idColumn", "sheet", "delimiter", "quote"].map((name) => text(name)),
    text("encoding", "utf-8"),
    choice("inputFormat", formats),
    choice("matrix", ["counts", "cooccurrence"]),
    toggle("noHeader", "true"),
  ];
}

export function fittingFields(): HTMLElement[] {
  const seeds = html("textarea", {
    rows: 2,
    placeholder: "Words to build a topic around. One topic a line, as name: word, word",
    dir: "auto",
  });
  return [
    text("language"),
    text("stopwords", "the language's"),
    text("maxVocab", "all"),
    text("sample", "all"),
    choice("backend", ["cpu", "gpu"]),
    toggle("noPhrases", "true"),
    option("seeds", seeds),
  ];
}

export function moreOptions(fields: HTMLElement[]): HTMLDetailsElement {
  return html("details", { class: "options" }, html("summary", {}, "More options"), html("div", {}, ...fields));
}

export function optionsIn(form: HTMLFormElement): Options {
  const entered = [...new FormData(form)].map((
    [name, value],
  ) => [name, name === "delimiter" ? value : String(value).trim()]);
  return Object.fromEntries(
    entered.filter(([name, value]) => value !== "" && Object.hasOwn(OPTION_LABELS, name as string)),
  );
}

export function fillIn(form: HTMLFormElement, options: Options): void {
  for (const name of Object.keys(OPTION_LABELS)) {
    const control = form.elements.namedItem(name) as HTMLInputElement | null;
    if (control?.type === "checkbox") control.checked = name in options;
    else if (control) control.value = options[name] ?? "";
  }
}

export function explain(thrown: Error): string {
  return thrown instanceof JobError && thrown.code
    ? inPageTerms(thrown.message)
    : `That did not work: ${thrown.message}`;
}

/** Says in `place` what went wrong, and goes to the field that would mend it. A choice of columns is put as a question. */
export function showFailure(thrown: Error, form: HTMLFormElement, place: HTMLElement): void {
  const choices = thrown instanceof JobError && thrown.choices;
  const control = form.elements.namedItem(choices ? "textColumn" : /`(\w+)`/.exec(thrown.message)?.[1] ?? "");
  if (choices && control instanceof HTMLInputElement) {
    const answer = (label: (Node | string)[], value: string): HTMLElement => {
      const made = button(undefined, () => (control.value = value, form.requestSubmit()));
      made.append(...label);
      return made;
    };
    const answers = choices.map(({ name, number, samples }) =>
      answer(
        [html("b", { dir: "auto" }, name), ...samples.map((sample) => html("span", { dir: "auto" }, sample))],
        String(number),
      )
    );
    const all = answer([html("b", {}, "All of these together")], choices.map(({ number }) => number).join(","));
    place.replaceChildren(
      html("fieldset", { class: "choices" }, html("legend", {}, "Which column holds the text?"), ...answers, all),
    );
    return answers[0].focus();
  }
  place.replaceChildren(html("p", { class: "error" }, explain(thrown)));
  if (!(control instanceof HTMLElement)) return;
  control.closest("details")?.setAttribute("open", "");
  control.focus();
}
