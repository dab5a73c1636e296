import type { Report } from "../html.ts";
import { topicDetail } from "./detail.ts";
import { brand, button, html } from "./dom.ts";
import { downloads } from "./downloads.ts";
import { topicList, topicMap } from "./overview.ts";
import { searchBox } from "./search.ts";
import { State } from "./state.ts";
import { inPageTerms } from "./terms.ts";

/** `onBack` is for the service's page, where there is a form to go back to. */
export function viewer({ title, result }: Report, onBack?: () => void): HTMLElement {
  const state = new State(result);
  const detail = topicDetail(state);
  const open = (topic: number): void => {
    state.set("topic", topic);
    // On a narrow screen the topic is below the list.
    if (detail.getBoundingClientRect().top > 0.6 * innerHeight) detail.scrollIntoView();
  };
  const { warnings } = result;
  const notes = warnings.length > 0 && html(
    "details",
    { class: "notes" },
    html("summary", {}, counted(warnings.length, "note")),
    html("ul", {}, ...warnings.map(({ message }) => html("li", {}, inPageTerms(message)))),
  );
  return html(
    "div",
    { class: "viewer" },
    html(
      "header",
      { class: "top" },
      brand(),
      searchBox(state),
      downloads(state, title),
      onBack && button("Change input", onBack),
    ),
    html(
      "main",
      {},
      html(
        "div",
        { class: "about" },
        html("h1", { tabindex: -1, dir: "auto" }, title),
        html("p", { class: "facts" }, summary(result)),
        notes,
      ),
      html("div", { class: "overview" }, topicMap(state, open), topicList(state, open)),
      detail,
    ),
  );
}

function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function summary({ topics, documents, diagnostics }: Report["result"]): string {
  const { input, text, words, timingsMs } = diagnostics;
  const count = documents?.length ?? diagnostics.documents;
  const names = new Intl.DisplayNames("en", { type: "language" });
  return [
    counted(topics.length, "topic"),
    count !== null && counted(count, "document"),
    counted(words, "word"),
    input?.textColumn && `text from “${input.textColumn}”`,
    text?.language.split(",").map((code) => names.of(code)).join(" and "),
    `${(timingsMs.total / 1000).toFixed(timingsMs.total < 100 ? 2 : 1)} s`,
  ].filter(Boolean).join(" · ");
}
