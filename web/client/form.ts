import type { Report } from "../html.ts";
import { brand, button, field, html } from "./dom.ts";
import { ProgressBar } from "./progress.ts";
import { sampleFile } from "./sample.ts";
import { type Order, Refusal, requestTopics } from "./service.ts";
import { explainFailure, OPTION_LABELS } from "./terms.ts";

const SAMPLE_COLUMN = "date";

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
    ...["textColumn", "idColumn", "sheet", "language", "delimiter", "quote"].map((name) => text(name)),
    text("encoding", "utf-8"),
    choice("inputFormat", document.querySelector<HTMLMetaElement>("meta[name=formats]")!.content.split(" ")),
    choice("matrix", ["counts", "cooccurrence"]),
    option("maxVocab", html("input", { type: "number", min: 1, placeholder: "all" })),
    field("Access token", token),
    html(
      "label",
      { class: "switch" },
      html("input", { type: "checkbox", name: "noHeader", value: "true" }),
      OPTION_LABELS.noHeader,
    ),
    option("seeds", html("textarea", { rows: 2, placeholder: "One topic a line, as name: word, word", dir: "auto" })),
  ];
  return html("details", { class: "options" }, html("summary", {}, "More options"), html("div", {}, ...fields));
}

function stabilitySwitch(): HTMLElement {
  const meaning = "Finds the topics again in other samples of the documents, and marks those that often come back " +
    "changed as shaky. It takes a few times as long.";
  const box = html("input", { type: "checkbox", name: "include", value: "stability", "aria-describedby": "stability" });
  return html(
    "div",
    {},
    html("label", { class: "switch" }, box, OPTION_LABELS.include),
    html("p", { id: "stability", class: "caption" }, meaning),
  );
}

/** The page on which the input is chosen. It keeps what was entered, for another try. */
export function inputForm(onReport: (report: Report, order: Order) => void): HTMLElement {
  const picker = html("input", { type: "file", multiple: true });
  const chosen = html("b", {}, "Drop files here, or choose them");
  const zone = html(
    "label",
    { class: "drop" },
    picker,
    chosen,
    html("span", {}, "Workbooks, CSV, Parquet, JSON, PDF, Word, web pages, mail or text; zip too"),
  );
  const pasted = html("textarea", { rows: 4, placeholder: "One document on each line", dir: "auto" });
  const topics = html("input", {
    placeholder: "20 or auto",
    list: "counts",
    autocomplete: "off",
    autocapitalize: "off",
  });
  const counts = html(
    "datalist",
    { id: "counts" },
    ...["auto", "5", "10", "20", "50"].map((value) => html("option", { value })),
  );
  const by = html("input", { placeholder: "date, team…", autocapitalize: "off", dir: "auto" });
  const token = html("input", { type: "password", autocomplete: "off", placeholder: "if needed" });
  const options = moreOptions(token);
  const progress = new ProgressBar();
  const error = html("p", { class: "error", role: "alert" });
  let files: File[] = [];
  let sample: File | undefined;

  function choose(given: File[]): void {
    // The sample's column would only be an error in the person's own input.
    if (sample && files[0] === sample && by.value === SAMPLE_COLUMN) by.value = "";
    files = given;
    chosen.textContent = files.length === 0 ? "Drop files here, or choose them" : titleOf(files);
    if (files.length > 0) pasted.value = "";
  }

  async function run(): Promise<void> {
    const input = files.length > 0 ? files : pasted.value.trim() ? [new File([pasted.value], "Pasted text")] : [];
    error.textContent = input.length === 0 ? "Choose a file, paste some text, or try the sample." : "";
    if (input.length === 0) return;
    const entered = [...new FormData(form)].map((
      [name, value],
    ) => [name, name === "delimiter" ? value : String(value).trim()]);
    const order = {
      files: input,
      options: Object.fromEntries(entered.filter(([, value]) => value !== "")),
      token: token.value.trim(),
    };
    try {
      const result = await progress.follow((watch) => requestTopics(order, watch));
      if (result) onReport({ title: titleOf(input), result }, order);
    } catch (thrown) {
      explain(thrown as Error);
    }
  }

  /** Shows what went wrong, and goes to the field that would mend it. */
  function explain(thrown: Error): void {
    const isLocked = thrown instanceof Refusal && thrown.code === "unauthorized";
    error.textContent = explainFailure(thrown);
    const control = isLocked ? token : form.elements.namedItem(/`(\w+)`/.exec(thrown.message)?.[1] ?? "");
    if (!(control instanceof HTMLElement)) return;
    options.open ||= options.contains(control);
    control.focus();
  }

  const trySample = (): void => {
    const stability = form.elements.namedItem("include") as HTMLInputElement;
    const kept = [token.value, stability.checked] as const;
    form.reset();
    [token.value, stability.checked] = kept;
    topics.value = "6";
    choose([sample = sampleFile()]);
    by.value = SAMPLE_COLUMN;
    run();
  };
  const actions = [html("button", { class: "primary" }, "Find topics"), button("Try a sample", trySample)];
  const form = html(
    "form",
    { class: "card" },
    zone,
    field("Or paste text", pasted),
    html("div", { class: "actions" }, option("topics", topics), option("by", by), ...actions),
    stabilitySwitch(),
    counts,
    progress.element,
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
