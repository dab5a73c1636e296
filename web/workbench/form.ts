// The start page, on which the input is chosen.
import { brand, button, field, html } from "../client/dom.ts";
import type { Input, Options } from "../engine/protocol.ts";
import { chosenIn, type Dropped, takeDrops, titleOf, toInput } from "./dropping.ts";
import {
  fillIn,
  fittingFields,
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

export function startPage(
  formats: readonly string[],
  kept: Summary[],
  begin: (input: Input, options: Options, monitor: JobMonitor) => Promise<void>,
): HTMLElement {
  const picker = html("input", { type: "file", multiple: true });
  const folderPicker = html("input", { type: "file", webkitdirectory: true, hidden: true });
  const chosen = html("b", {}, INVITATION);
  const kinds = "Workbooks, CSV, Parquet, JSON, PDF, Word, web pages, mail, text or zip; a saved report or model too";
  const pasted = html("textarea", { rows: 3, placeholder: "One document on each line", dir: "auto" });
  const progress = new ProgressBar();
  const trouble = html("div", { role: "alert" });
  let input: Input | undefined;
  /** The last try. What was entered for it was about its input, and would only garble another. */
  let tried: { title: string; options: Options } | undefined;

  function forgetAnswers(title: string): void {
    if (!tried || tried.title === title) return;
    fillIn(
      form,
      Object.fromEntries(Object.entries(optionsIn(form)).filter(([name, value]) => tried!.options[name] !== value)),
    );
    tried = undefined;
  }

  async function run(getInput: () => Promise<Input | undefined>): Promise<void> {
    trouble.replaceChildren();
    try {
      await progress.follow(async (monitor) => {
        const given = await getInput();
        if (!given?.items.length) {
          return trouble.append(
            html(
              "p",
              { class: "error" },
              given ? "That folder is empty." : "Choose a file, paste some text, or try the sample.",
            ),
          );
        }
        tried = { title: titleOf(given), options: optionsIn(form) };
        await begin(given, tried.options, monitor);
      });
    } catch (thrown) {
      showFailure(thrown as Error, form, trouble);
    }
  }

  const choose = (dropped: Dropped | Promise<Dropped>, options?: Options): Promise<void> =>
    run(async () => {
      input = await toInput(await dropped);
      [chosen.textContent, pasted.value] = [titleOf(input), ""];
      forgetAnswers(titleOf(input));
      const { include, meaning } = optionsIn(form);
      if (options) fillIn(form, { ...include && { include }, ...meaning && { meaning }, ...options });
      return input;
    });
  const asDropped = (file: File): Dropped => [{ path: file.name, file }];
  const form = html(
    "form",
    { class: "card" },
    html("label", { class: "drop" }, picker, chosen, html("span", {}, kinds)),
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
      button("Try a sample", () => choose(asDropped(sampleFile()), SAMPLE_OPTIONS)),
    ),
    ...switches(),
    progress.element,
    trouble,
    moreOptions([...readingFields(formats), ...fittingFields()]),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    run(async () => pasted.value.trim() ? await toInput(asDropped(new File([pasted.value], "Pasted text"))) : input);
  };
  pasted.oninput = () => {
    [input, chosen.textContent] = [undefined, INVITATION];
    forgetAnswers("Pasted text");
  };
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
