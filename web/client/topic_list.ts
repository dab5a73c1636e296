// All the topics at once, as a list that also serves the keyboard.
import { isShaky, SHAKY_MEANING } from "../../topics/ask/shaky.ts";
import type { Topic } from "../../topics/result.ts";
import { button, counted, html, percent, styled, tinted } from "./dom.ts";
import { coursesOf } from "./plots/trends.ts";
import type { State } from "./state.ts";

export const previewOf = ({ words }: Topic): string => words.slice(0, 7).map(({ word }) => word).join(", ");

export function topicList(state: State, open: (topic: number) => void, add?: () => void): HTMLElement {
  const { model, result: { topics, groupings = [] } } = state;
  const heading = html("h2", { "aria-live": "polite" });
  const list = html("ol");
  const rows = topics.map((topic) => {
    const { id, seeds, isNew } = topic;
    const [name, share, bar] = [
      html("b", { dir: "auto" }),
      html("span", { class: "number" }),
      html("i", { class: "bar" }),
    ];
    const preview = html(
      "span",
      { class: "preview", dir: "auto" },
      previewOf(topic),
    );
    const opener = tinted(button(html("span", { class: "badge" }, String(id)), () => open(id), { "data-key": id }), id);
    const marks = [
      seeds && html("small", {}, "seeded"),
      isNew && html("small", {}, "new"),
      ...[...new Set(groupings.flatMap((groups) => coursesOf(groups, id)))].map((course) => html("small", {}, course)),
      isShaky(topic) && html("small", { class: "caution", title: SHAKY_MEANING }, "shaky"),
    ];
    opener.append(html("span", { class: "title" }, name, ...marks), preview, share, bar);
    return { id, item: html("li", {}, opener), opener, name, share, bar };
  });
  let shown = rows;

  state.on(["word"], () => {
    const { word } = state;
    const shareOf = (topic: number): number =>
      word === undefined ? topics[topic].documents ?? topics[topic].prevalence : model.usesIn(word, state.forms)[topic];
    const isCount = word === undefined && topics[0].documents !== undefined;
    shown = word === undefined
      ? state.order.map((topic) => rows[topic])
      : rows.filter(({ id }) => shareOf(id) >= 0.005).sort((a, b) => shareOf(b.id) - shareOf(a.id));
    const largest = Math.max(...shown.map(({ id }) => shareOf(id)));
    for (const { id, share, bar } of shown) {
      share.textContent = isCount ? shareOf(id).toLocaleString("en") : percent(shareOf(id));
      share.title = isCount ? counted(shareOf(id), "document") : "";
      styled(bar, { part: shareOf(id) / largest });
    }
    heading.textContent = isCount
      ? "Topics, by documents"
      : word === undefined
      ? "Topics"
      : `Where “${model.vocabulary[word]}” is used`;
    list.replaceChildren(...shown.map(({ item }) => item));
  });
  state.on(["topic", "name", "word"], () => {
    const stop = shown.find(({ id }) => id === state.topic) ?? shown[0];
    for (const row of rows) {
      row.name.textContent = state.names[row.id];
      row.opener.ariaCurrent = String(row.id === state.topic);
      row.opener.tabIndex = row === stop ? 0 : -1;
    }
  });
  state.on(["topic"], () => {
    // Only the list scrolls, and not the page.
    const [row, frame] = [rows[state.topic].item, list].map((element) => element.getBoundingClientRect());
    if (row.height > 0) list.scrollTop += Math.min(row.top - frame.top, 0) + Math.max(row.bottom - frame.bottom, 0);
  });
  list.onkeydown = (event) => {
    const at = shown.findIndex(({ opener }) => opener === document.activeElement);
    const places: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: shown.length - 1 };
    const next = shown[places[event.key]];
    if (!next) return;
    event.preventDefault();
    state.set("topic", next.id);
    next.opener.focus();
  };
  const showAll = (): void => {
    state.set("word", undefined);
    // The button is gone now.
    rows[state.topic].opener.focus();
  };
  const clear = button("Show all", showAll, { class: "quiet" });
  state.on(["word"], () => clear.hidden = state.word === undefined);
  const header = html("header", {}, heading, clear, add && button("Add a topic", add, { class: "quiet" }));
  return html("nav", { class: "topics card", "aria-label": "Topics" }, header, list);
}
