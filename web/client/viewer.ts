import { formatSetAside } from "../../topics/describe/set_aside_text.ts";
import { formatChanges } from "../../topics/update/changes_text.ts";
import type { ShownResult } from "../html.ts";
import { topicDetail } from "./detail.ts";
import { brand, button, counted, html } from "./dom.ts";
import { downloads } from "./downloads.ts";
import { noTopicCard } from "./fit.ts";
import { topicList, topicMap } from "./overview.ts";
import { allGroups } from "./plots/groups.ts";
import { selectionCard } from "./plots/selection.ts";
import { searchBox } from "./search.ts";
import type { State } from "./state.ts";
import type { Action } from "./steering/seed_dialog.ts";
import { inPageTerms } from "./terms.ts";

/** What the service's page can do, and a report cannot. */
export interface Steering {
  back(): void;
  edit(action: Action): void;
  undo?: () => void;
  /** What the last edit did. */
  news?: string;
}

/** These mean that the result is not quite what was asked for, so they are not folded away with the other notes. */
const PRESSING = ["unknown-seeds", "stray-dates", "assumed-dates", "not-dates", "unmatched-ids", "unknown-words"];

export function viewer(title: string, state: State, steering?: Steering): HTMLElement {
  const { result } = state;
  state.forgetListeners();
  const detail = topicDetail(state, steering?.edit);
  const open = (topic: number): void => {
    state.set("topic", topic);
    // On a narrow screen the topic is below the list.
    if (detail.getBoundingClientRect().top > 0.6 * innerHeight) detail.scrollIntoView();
  };
  const openFromBelow = (topic: number): void => {
    state.set("topic", topic);
    goTo(detail);
  };
  const cards = [
    ...allGroups(state, openFromBelow),
    noTopicCard(state),
    result.selection && selectionCard(result.selection),
  ]
    .filter((card) => card !== undefined);
  const warnings = result.warnings.filter(({ code }) => !PRESSING.includes(code));
  const setAside = result.diagnostics.text?.setAside.map(formatSetAside) ?? [];
  const lines = [...warnings.map(({ message }) => inPageTerms(message)), ...setAside];
  const notes = lines.length > 0 && html(
    "details",
    { class: "notes" },
    html("summary", {}, counted(lines.length, "note") + (setAside.length > 0 ? ", with what was set aside" : "")),
    html("ul", {}, ...lines.map((line) => html("li", {}, line))),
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
      steering && button("Change input", steering.back),
    ),
    html(
      "main",
      {},
      html(
        "div",
        { class: "about" },
        html("h1", { tabindex: -1, dir: "auto" }, title),
        html("p", { class: "facts" }, summary(result)),
        ...cards.map((card) => button(`${card.ariaLabel} ↓`, () => goTo(card), { class: "quiet" })),
        notes,
      ),
      newsBanner(result, steering),
      html(
        "div",
        { class: "overview" },
        topicMap(state, open),
        topicList(state, open, steering && (() => steering.edit("add"))),
      ),
      detail,
      ...cards,
    ),
  );
}

function goTo(card: HTMLElement): void {
  card.focus({ preventScroll: true });
  card.scrollIntoView();
}

function newsBanner(result: ShownResult, { news, undo }: Partial<Steering> = {}): HTMLElement | undefined {
  const changes = result.changes ? formatChanges(result) : [];
  const pressing = result.warnings.filter(({ code }) => PRESSING.includes(code));
  if (!news && changes.length + pressing.length === 0) return undefined;
  return html(
    "section",
    { class: "news card", tabindex: -1, "aria-label": "Notices", "aria-describedby": "news" },
    html(
      "div",
      { id: "news" },
      news && html("p", {}, news),
      ...changes.map((line) => html("p", { dir: "auto" }, line)),
      ...pressing.map(({ message }) => html("p", { class: "warning" }, inPageTerms(message))),
    ),
    undo && button("Undo", undo),
  );
}

function summary({ topics, documents, diagnostics }: ShownResult): string {
  const { input, text, words, timingsMs } = diagnostics;
  const count = documents?.length ?? diagnostics.documents;
  const names = new Intl.DisplayNames("en", { type: "language" });
  return [
    counted(topics.length, "topic"),
    typeof count === "number" && counted(count, "document"),
    words && counted(words, "word"),
    input?.textColumn && `text from “${input.textColumn}”`,
    text?.language.split(",").map((code) => names.of(code)).join(" and "),
    timingsMs && `${(timingsMs.total / 1000).toFixed(timingsMs.total < 100 ? 2 : 1)} s`,
  ].filter(Boolean).join(" · ");
}
