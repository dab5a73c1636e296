import { describeMethod } from "../../topics/describe/method_text.ts";
import { formatSetAside } from "../../topics/describe/set_aside_text.ts";
import { hasUsersWork } from "../../topics/model/edit.ts";
import { formatChanges } from "../../topics/update/changes_text.ts";
import type { ShownResult } from "../report/report.ts";
import { type DetailActions, topicDetail } from "./detail.ts";
import { brand, button, counted, goTo, html, keepingFocus, reveal } from "./dom.ts";
import { type Download, downloadButtons } from "./downloads.ts";
import { topicMap } from "./map.ts";
import { measuresCard } from "./measures.ts";
import { allGroups, type Read } from "./plots/groups.ts";
import { selectionCard } from "./plots/selection.ts";
import { type Move, Reader } from "./reader.ts";
import { searchBox } from "./search.ts";
import type { State } from "./state.ts";
import { inPageTerms } from "./terms.ts";
import { themesCard } from "./themes.ts";
import { topicList } from "./topic_list.ts";

/** What the page or the report puts around the viewer. */
export interface Frame extends Pick<DetailActions, "changes"> {
  downloads: Record<string, Download | undefined>;
  /** What the file holds of the documents. */
  holdings?: string;
  /** What the last step did. */
  news?: string;
  /** For documents that are not listed. */
  documentCount?: number;
  latest?(): Promise<State | undefined>;
  addTopic?(): void;
  move?: Move;
}

/** These mean that the result is not quite what was asked for, so they are not folded away with the other notes. */
const PRESSING = new RegExp(
  "^(?:unknown-(?:seeds|words)|(?:stray|assumed|not)-dates|unmatched-ids|other-(?:column|sheets)|skipped-files|" +
    "unreadable-file|fewer-topics)$",
);

/** Its list of documents outlasts a redraw, so that a correction does not lose the reader's place. */
export class Viewer {
  readonly #search = html("div", { class: "contents" });
  readonly #cards = html("div", { class: "contents" });
  readonly tools: HTMLElement = html("div", { class: "tools" });
  readonly main: HTMLElement = html("main", {}, this.#cards);
  readonly element: HTMLElement = html(
    "div",
    { class: "viewer" },
    html("header", { class: "top" }, brand(), this.#search, this.tools),
    this.main,
  );
  #reader?: Reader;

  /** With `isSame`, the topics and the documents are those of the last draw. */
  draw(state: State, frame: Frame, isSame = false): void {
    const { result, title } = state;
    const open = (topic: number): void => {
      state.set("topic", topic);
      reveal(detail);
    };
    const openFromBelow = (topic: number): void => {
      state.set("topic", topic);
      goTo(detail);
    };
    const list = topicList(state, open, frame.addTopic);
    if (!state.documents) this.#reader?.element.remove();
    const reader = this.#reader = state.documents && (this.#reader ?? new Reader());
    const revealWord = (): void => reveal(list);
    const read: Read | undefined = reader && ((topic, grouping, values) => {
      state.set("topic", topic);
      reader.open("topic", [grouping, ...values]);
    });
    const detail = topicDetail(state, { ...frame, revealWord, read, readAll: reader && (() => reader.open("topic")) });
    const cards = [
      result.accuracy && measuresCard(state),
      ...allGroups(state, openFromBelow, read),
      themesCard(state, openFromBelow),
      result.selection && selectionCard(result.selection),
      methodCard(state),
    ].filter((card) => card !== undefined);
    const warnings = result.warnings.filter(({ code }) => !PRESSING.test(code));
    const setAside = result.diagnostics.text?.setAside.map(formatSetAside) ?? [];
    const lines = [...warnings.map(({ message }) => inPageTerms(message)), ...setAside];
    const notes = lines.length > 0 && html(
      "details",
      { class: "notes" },
      html("summary", {}, counted(lines.length, "note") + (setAside.length > 0 ? ", with what was set aside" : "")),
      html("ul", {}, ...lines.map((line) => html("li", {}, line))),
    );
    const about = html(
      "div",
      { class: "about" },
      html("h1", { tabindex: -1, dir: "auto" }, title),
      html("p", { class: "facts" }, summary(result, state.documents?.length ?? frame.documentCount)),
      ...[...cards, reader?.element].map((card) =>
        card && button(`${card.ariaLabel} ↓`, () => goTo(card), { class: "quiet" })
      ),
      notes,
    );
    const top = reader?.element.getBoundingClientRect().top;
    keepingFocus(() => {
      this.#search.replaceChildren(searchBox(state, revealWord));
      this.#cards.replaceChildren(
        about,
        downloadButtons(frame.downloads, frame.latest ?? (() => Promise.resolve(state))),
        html("p", { class: "holdings facts" }, frame.holdings),
        newsBanner(state, frame.news),
        html("div", { class: "overview" }, topicMap(state, open), list),
        detail,
        ...cards,
      );
    });
    if (!reader) return;
    if (reader.element.parentNode !== this.main) this.main.append(reader.element);
    if (isSame && top! < innerHeight) scrollBy(0, reader.element.getBoundingClientRect().top - top!);
    reader.follow(state, frame.move, isSame);
  }
}

function newsBanner(state: State, news?: string): HTMLElement {
  const { changes, warnings } = state.result;
  const lines = html("div", { id: "news" });
  const attributes = { class: "news card", tabindex: -1, "aria-label": "Notices", "aria-describedby": "news" };
  const banner = html("section", attributes, lines);
  const named = <Item extends { topic: number }>(items: Item[] = []): Item[] =>
    items.map((item) => ({ ...item, name: state.names[item.topic] }));
  state.on(["name"], () => {
    const now = changes &&
      { ...changes, renamed: named(changes.renamed), grew: named(changes.grew), faded: named(changes.faded) };
    lines.replaceChildren(
      ...[...news ? [news] : [], ...formatChanges({ ...state.namedResult, changes: now })].map((line) =>
        html("p", { dir: "auto" }, line)
      ),
      ...warnings.filter(({ code }) => PRESSING.test(code)).map(({ code, message }) =>
        html("p", { class: "warning" }, inPageTerms(message) + (code === "fewer-topics" ? whyFewer(state.result) : ""))
      ),
    );
    banner.hidden = lines.childElementCount === 0;
    // It has the names of its time.
    news = undefined;
  });
  return banner;
}

function methodCard({ result, namedModel }: State): HTMLElement {
  const { paragraph, references } = describeMethod(result);
  const byHand = hasUsersWork(namedModel, true) ? " Some topics were named, merged or corrected by hand." : "";
  return html(
    "section",
    { class: "wide card method", "aria-label": "Method", tabindex: -1 },
    html("header", {}, html("h2", {}, "Method")),
    html("p", {}, paragraph + byHand),
    ...references.map((reference) => html("p", { class: "facts" }, reference)),
  );
}

function whyFewer({ diagnostics: { documents, words } }: ShownResult): string {
  return documents && words
    ? `. Topics are made of words that recur together, and only ${counted(words, "word")} in ${
      counted(documents, "document")
    } could be used. More documents, or longer ones, would give more topics.`
    : "";
}

function summary({ topics, diagnostics }: ShownResult, documents?: number): string {
  const { input, text, words, timingsMs, settings: { where } = {} } = diagnostics;
  const count = documents ?? diagnostics.documents;
  const names = new Intl.DisplayNames("en", { type: "language" });
  return [
    counted(topics.length, "topic"),
    typeof count === "number" && counted(count, "document") + (where ? ` where ${[where].flat().join(" and ")}` : ""),
    words && counted(words, "word"),
    input?.textColumn && `text from “${input.textColumn}”`,
    text?.language.split(",").map((code) => names.of(code)).join(" and "),
    timingsMs && `${(timingsMs.total / 1000).toFixed(timingsMs.total < 100 ? 2 : 1)} s`,
  ].filter(Boolean).join(" · ");
}
