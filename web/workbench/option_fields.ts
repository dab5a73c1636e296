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

export function toggle(name: string, value: string): HTMLElement {
  return html("label", { class: "switch" }, html("input", { type: "checkbox", name, value }), OPTION_LABELS[name]);
}

export const mainFields =
  (): HTMLElement[] => [text("topics", "20 or auto"), text("by", "date+team…"), text("where", "stars<=2; team=app")];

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
    text("unit", "none"),
    text("language"),
    text("stopwords", "added to the usual"),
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

/** Offers some values in the fields of these names. */
export function suggest(form: HTMLFormElement, values: Record<string, string[]>): void {
  for (const [name, own] of Object.entries(values)) {
    form.append(html("datalist", { id: `${name}-values` }, ...own.map((value) => html("option", { value }))));
    form.querySelector(`[name=${name}]`)?.setAttribute("list", `${name}-values`);
  }
}

/** Takes a field's value for an answer about one input, and one sheet of it. It would only garble another. */
export function markAnswer(form: HTMLFormElement, name: string): void {
  const control = form.elements.namedItem(name) as HTMLInputElement;
  control.dataset.answer = control.value;
  form.oninput = ({ target }) => target === form.elements.namedItem("sheet") && forgetAnswers(form, "[name$=Column]");
}

export function forgetAnswers(form: HTMLFormElement, among = ""): void {
  for (const control of form.querySelectorAll<HTMLInputElement>(`[data-answer]${among}`)) {
    if (control.value === control.dataset.answer) control.value = "";
    delete control.dataset.answer;
  }
}

export function explain(thrown: Error): string {
  return thrown instanceof JobError && thrown.code
    ? inPageTerms(thrown.message)
    : `That did not work: ${thrown.message}`;
}

const QUESTIONS: Record<string, string> = {
  textColumn: "Which column holds the text?",
  sheet: "Which sheet holds the documents?",
  encoding: "The file is not in UTF-8. Which of these reads right?",
};

/** Says in `place` what went wrong, and goes to the field that would mend it. A choice is put as a question. */
export function showFailure(thrown: Error, form: HTMLFormElement, place: HTMLElement): void {
  const question = thrown instanceof JobError ? thrown.question : undefined;
  const control = form.elements.namedItem(question?.option ?? /`(\w+)`/.exec(thrown.message)?.[1] ?? "");
  if (question && control instanceof HTMLInputElement) {
    const answers = question.choices.map(({ value, label, samples = [] }) => {
      const answer = button(html("b", { dir: "auto" }, label), () => {
        control.value = value;
        markAnswer(form, question.option);
        form.requestSubmit();
      });
      answer.append(...samples.map((sample) => html("span", { dir: "auto" }, sample)));
      return answer;
    });
    place.replaceChildren(
      html("fieldset", { class: "choices" }, html("legend", {}, QUESTIONS[question.option]), ...answers),
    );
    answers[0].focus({ preventScroll: true });
  } else {
    const error = html("p", { class: "error" }, explain(thrown));
    place.replaceChildren(error);
    if (control instanceof HTMLElement) {
      control.closest("details")?.setAttribute("open", "");
      control.focus({ preventScroll: true });
    }
  }
  place.scrollIntoView({ block: "nearest" });
}
