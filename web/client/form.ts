import { FORMATS } from "../../corpus/formats/parser.ts";
import type { Report } from "../html.ts";
import { brand, button, html } from "./dom.ts";
import { sampleFile } from "./sample.ts";
import { Refusal, requestTopics } from "./service.ts";
import { inPageTerms, OPTION_LABELS } from "./terms.ts";

/** For each phase: what it is called, and about how much of the time has passed at its start and its end. */
const PHASES: Record<string, [label: string, from: number, to: number]> = {
  queue: ["Waiting for a worker", 0, 0],
  read: ["Reading", 0.03, 0.3],
  trim: ["Counting words", 0.3, 0.35],
  embedding: ["Placing words", 0.35, 0.5],
  anchors: ["Picking anchor words", 0.5, 0.55],
  weights: ["Mixing topics", 0.55, 0.62],
  refinement: ["Refining topics", 0.62, 0.85],
  documents: ["Placing documents", 0.85, 1],
};

function field(label: string, control: HTMLElement): HTMLElement {
  return html("label", { class: "field" }, html("span", {}, label), control);
}

function option(name: string, control: HTMLElement): HTMLElement {
  control.setAttribute("name", name);
  return field(OPTION_LABELS[name], control);
}

function moreOptions(token: HTMLInputElement): HTMLDetailsElement {
  const text = (name: string, placeholder = "automatic"): HTMLElement =>
    option(name, html("input", { placeholder, autocapitalize: "off" }));
  const choice = (name: string, values: readonly string[]): HTMLElement =>
    option(
      name,
      html(
        "select",
        {},
        html("option", { value: "" }, "automatic"),
        ...values.map((value) => html("option", {}, value)),
      ),
    );
  const fields = [
    ...["textColumn", "idColumn", "language", "delimiter", "quote"].map((name) => text(name)),
    text("encoding", "utf-8"),
    choice("inputFormat", FORMATS),
    choice("matrix", ["counts", "cooccurrence"]),
    option("maxVocab", html("input", { type: "number", min: 1, placeholder: "all" })),
    field("Access token", token),
    html(
      "label",
      { class: "switch" },
      html("input", { type: "checkbox", name: "noHeader", value: "true" }),
      OPTION_LABELS.noHeader,
    ),
  ];
  return html("details", { class: "options" }, html("summary", {}, "More options"), html("div", {}, ...fields));
}

/** The page on which the input is chosen. It keeps what was entered, for another try. */
export function inputForm(onReport: (report: Report) => void): HTMLElement {
  const picker = html("input", { type: "file", multiple: true });
  const chosen = html("b", {}, "Drop files here, or choose them");
  const zone = html(
    "label",
    { class: "drop" },
    picker,
    chosen,
    html("span", {}, "CSV, JSON, text, Markdown or counts; zip and gzip too"),
  );
  const pasted = html("textarea", { rows: 4, placeholder: "One document on each line", dir: "auto" });
  const topics = html("input", { type: "number", min: 1, placeholder: "20" });
  const token = html("input", { type: "password", autocomplete: "off", placeholder: "if needed" });
  const options = moreOptions(token);
  const [bar, phase] = [html("progress", { "aria-label": "Progress" }), html("span", { role: "status" })];
  let running: AbortController | undefined;
  const busy = html(
    "div",
    { class: "busy", hidden: true },
    phase,
    button("Cancel", () => running?.abort(), { class: "quiet" }),
    bar,
  );
  const error = html("p", { class: "error", role: "alert" });
  let files: File[] = [];

  function choose(given: File[]): void {
    files = given;
    chosen.textContent = files.length === 0 ? "Drop files here, or choose them" : titleOf(files);
    if (files.length > 0) pasted.value = "";
  }

  async function run(): Promise<void> {
    const input = files.length > 0 ? files : pasted.value.trim() ? [new File([pasted.value], "Pasted text")] : [];
    error.textContent = input.length === 0 ? "Choose a file, paste some text, or try the sample." : "";
    if (input.length === 0) return;
    running?.abort();
    const own = running = new AbortController();
    busy.hidden = false;
    phase.textContent = "Sending";
    bar.removeAttribute("value");
    const entered = [...new FormData(form)].filter((pair): pair is [string, string] => pair[1] !== "");
    try {
      const result = await requestTopics({
        files: input,
        options: Object.fromEntries(entered),
        token: token.value.trim(),
        signal: own.signal,
        onProgress(progress) {
          const [label, from, to] = PHASES[progress.phase] ?? [];
          if (!label) return;
          if (phase.textContent !== label) phase.textContent = label;
          bar.value = from + (to - from) * progress.share;
        },
      });
      onReport({ title: titleOf(input), result });
    } catch (thrown) {
      if (!own.signal.aborted) explain(thrown as Error);
    } finally {
      if (running === own) busy.hidden = true;
    }
  }

  /** Shows what went wrong, and goes to the field that would mend it. */
  function explain(thrown: Error): void {
    const isLocked = thrown instanceof Refusal && thrown.code === "unauthorized";
    const detail = thrown instanceof Refusal ? inPageTerms(thrown.message) : `The request failed: ${thrown.message}`;
    error.textContent = isLocked ? "This service needs its access token." : detail;
    const control = isLocked ? token : form.elements.namedItem(/`(\w+)`/.exec(thrown.message)?.[1] ?? "");
    if (!(control instanceof HTMLElement)) return;
    options.open ||= options.contains(control);
    control.focus();
  }

  const trySample = (): void => {
    const { value } = token;
    form.reset();
    token.value = value;
    topics.value = "6";
    choose([sampleFile()]);
    run();
  };
  const actions = [html("button", { class: "primary" }, "Find topics"), button("Try a sample", trySample)];
  const form = html(
    "form",
    { class: "card" },
    zone,
    field("Or paste text", pasted),
    html("div", { class: "actions" }, option("topics", topics), ...actions),
    busy,
    error,
    options,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  pasted.oninput = () => choose([]);
  picker.onchange = () => {
    choose([...picker.files!]);
    // So that choosing the same file again, once it is mended, counts as a change.
    picker.value = "";
    run();
  };

  const lead = "See what they are about, and which is about what. The same documents give the same topics every time.";
  const links = html(
    "p",
    { class: "facts" },
    "Nothing that you send is stored. For programs, see ",
    html("a", { href: "openapi.json" }, "the API"),
    ".",
  );
  const page = html(
    "main",
    { class: "start" },
    brand(),
    html("h1", { tabindex: -1 }, "Find the topics in your documents"),
    html("p", { class: "lead" }, lead),
    form,
    links,
  );
  page.ondragover = (event) => {
    if (!event.dataTransfer!.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  };
  page.ondragleave = () => zone.classList.remove("over");
  page.ondrop = (event) => {
    if (event.dataTransfer!.files.length === 0) return;
    event.preventDefault();
    zone.classList.remove("over");
    choose([...event.dataTransfer!.files]);
    run();
  };
  return page;
}

function titleOf(files: File[]): string {
  return files.length === 1 ? files[0].name : `${files.length} files`;
}
