// All the topics at once: as a map, and as a list that also serves the keyboard.
import { isShaky, SHAKY_MEANING } from "../../topics/analysis/shaky.ts";
import { button, html, percent, styled, svg, tinted } from "./dom.ts";
import { layOut, MAP } from "./plots/layout.ts";
import type { State } from "./state.ts";

export function topicMap(state: State, open: (topic: number) => void): HTMLElement {
  const { topics } = state.result;
  const parts = layOut(state.model, topics.map(({ prevalence }) => prevalence)).map(({ x, y, radius }, topic) => {
    const [title, label, share] = [
      svg("title"),
      svg("text"),
      svg("circle", { class: "share", r: 0 }),
    ];
    const group = svg("g", { transform: `translate(${x} ${y})` }, title, svg("circle", { r: radius }), share, label);
    group.classList.toggle("shaky", isShaky(topics[topic]));
    group.onclick = () => open(topic);
    return { group: tinted(group, topic), title, label, share, radius };
  });
  state.on(["topic", "label", "word"], () =>
    parts.forEach(({ group, title, label, share, radius }, topic) => {
      const name = state.names[topic];
      const { lines, size } = fitLabel(name, topic, radius);
      label.setAttribute("font-size", String(size));
      label.replaceChildren(...lines.map((line, row) =>
        svg("tspan", { x: 0, y: size * (1.1 * (row - (lines.length - 1) / 2) + 0.35) }, line)
      ));
      title.textContent = `${name}: ${percent(topics[topic].prevalence)}${isShaky(topics[topic]) ? ", shaky" : ""}`;
      group.classList.toggle("chosen", topic === state.topic);
      group.classList.toggle("following", state.word !== undefined);
      share.setAttribute(
        "r",
        String(state.word === undefined ? 0 : radius * Math.sqrt(state.model.belonging(state.word, topic))),
      );
    }));
  const label = "A map of the topics. The list below has the same topics.";
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${MAP.width} ${MAP.height}`, role: "img", "aria-label": label },
    ...parts.map(({ group }) => group),
  );
  return html(
    "figure",
    { class: "map card" },
    picture,
    html(
      "figcaption",
      {},
      "Size is share of the text. Neighbours share words.",
      topics.some(isShaky) && " Dashed topics are shaky.",
    ),
  );
}

/** A name on one line or two, whichever can be larger; or else the topic's number, or nothing. */
function fitLabel(name: string, topic: number, radius: number): { lines: string[]; size: number } {
  const ems = (line: string): number => [...line].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 1 : 0.57), 0);
  const fit = (terms: string[]): { lines: string[]; size: number } => {
    const words = terms[0].split(" ");
    const half = Math.ceil(words.length / 2);
    const halves = terms.length === 1 && words.length > 1
      ? [[words.slice(0, half).join(" "), words.slice(half).join(" ")]]
      : [];
    return [terms, ...halves].map((lines) => {
      const fitting = 1.85 * radius / Math.hypot(Math.max(...lines.map(ems)), lines.length);
      return { lines, size: Math.min(Math.max(15, radius / 3.2), fitting) };
    }).sort((a, b) => b.size - a.size)[0];
  };
  // A term to a line, and as many of them as can be read.
  const terms = name.split(", ");
  const best = [3, 2].map((count) => fit(terms.slice(0, count))).find(({ size }) => size >= 12) ??
    fit(terms.slice(0, 1));
  return best.size >= 8 ? best : { lines: radius >= 9 ? [String(topic)] : [], size: 11 };
}

export function topicList(state: State, open: (topic: number) => void, add?: () => void): HTMLElement {
  const { model, result } = state;
  const heading = html("h2", { "aria-live": "polite" });
  const list = html("ol");
  const rows = result.topics.map((topic) => {
    const { id, words, seeds, isNew } = topic;
    const [name, share, bar] = [
      html("b", { dir: "auto" }),
      html("span", { class: "number" }),
      html("i", { class: "bar" }),
    ];
    const preview = html(
      "span",
      { class: "preview", dir: "auto" },
      words.slice(0, 7).map(({ word }) => word).join(", "),
    );
    const opener = tinted(button(html("span", { class: "badge" }, String(id)), () => open(id)), id);
    const marks = [
      seeds && html("small", {}, "seeded"),
      isNew && html("small", {}, "new"),
      isShaky(topic) && html("small", { class: "caution", title: SHAKY_MEANING }, "shaky"),
    ];
    opener.append(html("span", { class: "title" }, name, ...marks), preview, share, bar);
    return { id, item: html("li", {}, opener), opener, name, share, bar };
  });
  let shown = rows;

  state.on(["word"], () => {
    const { word } = state;
    const shareOf = (topic: number): number =>
      word === undefined ? result.topics[topic].prevalence : model.belonging(word, topic);
    shown = word === undefined
      ? rows
      : rows.filter(({ id }) => shareOf(id) >= 0.005).sort((a, b) => shareOf(b.id) - shareOf(a.id));
    const largest = Math.max(...shown.map(({ id }) => shareOf(id)));
    for (const { id, share, bar } of shown) {
      share.textContent = percent(shareOf(id));
      styled(bar, { part: shareOf(id) / largest });
    }
    heading.textContent = word === undefined ? "Topics" : `Where “${model.vocabulary[word]}” is used`;
    list.replaceChildren(...shown.map(({ item }) => item));
  });
  state.on(["topic", "label", "word"], () => {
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
  const clear = button("Show all", () => state.set("word", undefined), { class: "quiet" });
  state.on(["word"], () => clear.hidden = state.word === undefined);
  const header = html("header", {}, heading, clear, add && button("Add a topic", add, { class: "quiet" }));
  return html("nav", { class: "topics card", "aria-label": "Topics" }, header, list);
}
