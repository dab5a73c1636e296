import { formatSetAside } from "../../topics/describe/set_aside_text.ts";
import { formatChanges } from "../../topics/update/changes_text.ts";
import type { ShownResult } from "../report/report.ts";
import { topicDetail } from "./detail.ts";
import { brand, button, counted, goTo, html, reveal } from "./dom.ts";
import { type Download, downloadButtons } from "./downloads.ts";
import { topicMap } from "./map.ts";
import { allGroups } from "./plots/groups.ts";
import { selectionCard } from "./plots/selection.ts";
import { documentReader } from "./reader.ts";
import { searchBox } from "./search.ts";
import type { State } from "./state.ts";
import { inPageTerms } from "./terms.ts";
import { themesCard } from "./themes.ts";
import { topicList } from "./topic_list.ts";

/** What the page or the report puts around the viewer. */
export interface Frame {
  downloads: Record<string, Download | undefined>;
  status: HTMLElement;
  tools?: (HTMLElement | false)[];
  /** What the last step did. */
  news?: string;
  /** For documents that are not listed. */
  documentCount?: number;
  /** With no topic, it adds one. */
  steer?(topic?: number): void;
  merge?(): void;
}

/** These mean that the result is not quite what was asked for, so they are not folded away with the other notes. */
const PRESSING = ["unknown-seeds", "stray-dates", "assumed-dates", "not-dates", "unmatched-ids", "unknown-words"];

export function viewer(
  state: State,
  { downloads, status, tools = [], news, documentCount, steer, merge }: Frame,
): HTMLElement {
  const { result, title } = state;
  const open = (topic: number): void => {
    state.set("topic", topic);
    reveal(detail);
  };
  const openFromBelow = (topic: number): void => {
    state.set("topic", topic);
    goTo(detail);
  };
  const list = topicList(state, open, steer && (() => steer()));
  const reader = state.documents && documentReader(state, state.documents);
  const revealWord = (): void => reveal(list);
  const detail = topicDetail(state, { steer, merge, revealWord, readAll: reader && (() => reader.open("topic")) });
  const cards = [
    ...allGroups(state, openFromBelow),
    themesCard(state, openFromBelow),
    result.selection && selectionCard(result.selection),
    reader?.element,
  ].filter((card) => card !== undefined);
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
      searchBox(state, revealWord),
      tools.length > 0 && html("div", { class: "tools" }, ...tools),
    ),
    html(
      "main",
      {},
      html(
        "div",
        { class: "about" },
        html("h1", { tabindex: -1, dir: "auto" }, title),
        html("p", { class: "facts" }, summary(result, state.documents?.length ?? documentCount)),
        ...cards.map((card) => button(`${card.ariaLabel} ↓`, () => goTo(card), { class: "quiet" })),
        notes,
      ),
      downloadButtons(state, downloads),
      status,
      newsBanner(result, news),
      html(
        "div",
        { class: "overview" },
        topicMap(state, open),
        list,
      ),
      detail,
      ...cards,
    ),
  );
}

function newsBanner(result: ShownResult, news?: string): HTMLElement | undefined {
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
  );
}

function summary({ topics, diagnostics }: ShownResult, documents?: number): string {
  const { input, text, words, timingsMs } = diagnostics;
  const count = documents ?? diagnostics.documents;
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
