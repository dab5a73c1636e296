// The start page, on which the input is chosen.
import { brand, button, field, html } from "../client/dom.ts";
import type { Input, Options } from "../engine/protocol.ts";
import { chosenIn, type Dropped, takeDrops, titleOf, toInput } from "./dropping.ts";
import { JobError } from "./engine.ts";
import {
  fillIn,
  fittingFields,
  forgetAnswers,
  mainFields,
  moreOptions,
  optionsIn,
  readingFields,
  showFailure,
  switches,
} from "./option_fields.ts";
import { type JobMonitor, ProgressBar } from "./progress.ts";
import { sampleFile } from "./sample.ts";
import { deleteWork, type Summary } from "./work.ts";

const INVITATION = "Drop files or a folder here, or choose files";
/** The sample is made of stock sentences, any piece of which would pass for a phrase. */
const SAMPLE_OPTIONS = { topics: "6", by: "date", noPhrases: "true" };

/** What has been typed outlasts a reload, until it has given topics. */
function keptDraft(draft?: Options): Options {
  try {
    if (draft) sessionStorage.setItem("draft", JSON.stringify(draft));
    return JSON.parse(sessionStorage.getItem("draft") ?? "{}");
  } catch {
    return {};
  }
}

/** It starts at once on files that were `dropped` elsewhere. */
export function startPage(
  formats: readonly string[],
  kept: Summary[],
  begin: (input: Input, options: Options, monitor: JobMonitor) => Promise<void>,
  { dropped, notice }: { dropped?: Promise<Dropped>; notice?: string },
): HTMLElement {
  const picker = html("input", { type: "file", multiple: true });
  const folderPicker = html("input", { type: "file", webkitdirectory: true, hidden: true });
  const chosen = html("b", {}, INVITATION);
  const kinds = "Workbooks, CSV, Parquet, JSON, PDF, Word, web pages, mail, text or zip; a saved report or model too";
  const pasted = html("textarea", { rows: 2, placeholder: "One document on each line", dir: "auto" });
  const progress = new ProgressBar();
  const trouble = html("div", { role: "alert" }, notice && html("p", { class: "error" }, notice));
  let input: Input | undefined;

  async function run(getInput: () => Promise<Input | undefined>, fixed?: Options): Promise<void> {
    trouble.replaceChildren();
    try {
      await progress.follow(async (monitor) => {
        progress.element.scrollIntoView({ block: "nearest" });
        const given = await getInput();
        if (!given?.items.length) {
          const message = given ? "That folder is empty." : "Choose a file, paste some text, or try the sample.";
          throw new JobError({ code: "no-input", message });
        }
        const options = optionsIn(form);
        const { include, meaning } = options;
        await begin(
          given,
          fixed ? { ...include && { include }, ...meaning && { meaning }, ...fixed } : options,
          monitor,
        );
        if (!fixed) keptDraft(input && pasted.value ? { pasted: pasted.value } : {});
      });
    } catch (thrown) {
      showFailure(thrown as Error, form, trouble);
    }
  }

  const choose = (dropped: Dropped | Promise<Dropped>): Promise<void> =>
    run(async () => {
      input = await toInput(await dropped);
      chosen.textContent = titleOf(input);
      forgetAnswers(form);
      return input;
    });
  const asDropped = (file: File): Dropped => [{ path: file.name, file }];
  const form = html(
    "form",
    { class: "card" },
    html("label", { class: "drop" }, picker, chosen, html("span", {}, kinds)),
    progress.element,
    trouble,
    html(
      "div",
      { class: "buttons tight" },
      button("Choose a folder", () => folderPicker.click(), { class: "quiet" }),
      folderPicker,
    ),
    field("Or paste text", pasted),
    html(
      "div",
      { class: "actions" },
      ...mainFields(),
      html("button", { class: "primary" }, "Find topics"),
      button("Try a sample", () => run(() => toInput(asDropped(sampleFile())), SAMPLE_OPTIONS)),
    ),
    ...switches(),
    moreOptions([...readingFields(formats), ...fittingFields()]),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    run(async () =>
      input ?? (pasted.value.trim() ? await toInput(asDropped(new File([pasted.value], "Pasted text"))) : undefined)
    );
  };
  pasted.oninput = () => {
    [input, chosen.textContent] = [undefined, INVITATION];
    forgetAnswers(form);
  };
  const draft = keptDraft();
  fillIn(form, draft);
  pasted.value = draft.pasted ?? "";
  // An option that is in force must be in sight.
  const folded = form.querySelector("details")!;
  folded.open = Object.keys(draft).some((name) => folded.querySelector(`[name=${name}]`));
  form.addEventListener("input", () => {
    const typed = Object.entries(optionsIn(form)).filter(([name]) =>
      !form.querySelector(`[name=${name}][data-answer]`)
    );
    keptDraft({ ...Object.fromEntries(typed), pasted: pasted.value });
  });
  for (const one of [picker, folderPicker]) one.onchange = () => choose(chosenIn(one));

  const lead = "See what they are about, and which is about what. The same documents give the same topics every time.";
  const page = html(
    "main",
    { class: "start" },
    brand(),
    html("h1", { tabindex: -1 }, "Find the topics in your documents"),
    html("p", { class: "lead" }, lead),
    form,
    html(
      "p",
      { class: "facts" },
      "Your documents never leave this computer. They are read in the browser, which also keeps your work.",
    ),
    kept.length > 0 && keptWork(kept),
  );
  takeDrops(page, choose);
  if (dropped) choose(dropped);
  addEventListener("hashchange", () => progress.cancel(), { once: true });
  return page;
}

function keptWork(kept: Summary[]): HTMLElement {
  const heading = html("h2", { tabindex: -1 }, "Your work");
  const items = kept.map(({ id, title, savedAt }) => {
    const remove = async (): Promise<void> => {
      if (!confirm(`Delete “${title}” and its documents from this browser?`)) return;
      await deleteWork(id);
      item.remove();
      heading.focus();
    };
    const item = html(
      "li",
      {},
      html("a", { href: `#${id}`, dir: "auto" }, title),
      html(
        "span",
        { class: "number" },
        new Date(savedAt).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" }),
      ),
      button("Delete", remove, { class: "quiet", "aria-label": `Delete ${title}` }),
    );
    return item;
  });
  return html("section", { class: "kept card", "aria-label": "Your work" }, heading, html("ol", {}, ...items));
}
