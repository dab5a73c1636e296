// The tree of topics, cut into a few broad themes that open into narrower ones.
import { broadThemes } from "../../topics/ask/themes.ts";
import { button, html, percent, styled, tinted } from "./dom.ts";
import { pictureButtons } from "./pictures.ts";
import type { State } from "./state.ts";

/** With fewer topics there is nothing to group, and a theme of up to this many is not divided further. */
const FEW = 5;

export function themesCard(state: State, open: (topic: number) => void): HTMLElement | undefined {
  const { tree, topics } = state.result;
  if (!tree || topics.length <= FEW) return undefined;
  const shareOf = (id: number): number => (topics[id] ?? tree[id - topics.length]).prevalence;
  const broad = broadThemes(state.names, tree).map(({ id }) => id).sort((a, b) => shareOf(b) - shareOf(a));
  const openers = topics.map(({ id }) => tinted(button("", () => open(id), { class: "chip", dir: "auto" }), id));

  function branch(id: number): HTMLElement {
    const theme = tree![id - topics.length];
    const head = (name: Node | string): HTMLElement =>
      html(
        "div",
        { class: "head" },
        name,
        html("span", { class: "number" }, percent(shareOf(id))),
        styled(html("i"), { part: shareOf(id) / shareOf(broad[0]) }),
      );
    if (!theme) return html("li", {}, head(openers[id]));
    const parts = theme.topics.length > FEW
      ? html("ol", {}, ...theme.children.map(branch))
      : html("p", { class: "also" }, ...theme.topics.map((topic) => openers[topic]));
    return html("li", {}, head(html("b", { dir: "auto" }, theme.name)), parts);
  }

  const list = html("ol", { class: "themes" }, ...broad.map(branch));
  const chart = html(
    "div",
    {},
    list,
    html(
      "p",
      { class: "caption" },
      "Topics that share words and documents, gathered into broader themes. Bars are shares of the text.",
    ),
  );
  state.on(["name"], () => openers.forEach((opener, topic) => opener.textContent = state.names[topic]));
  return html(
    "section",
    { class: "wide card", "aria-label": "Themes", tabindex: -1 },
    html("header", {}, html("h2", {}, "Themes"), pictureButtons(() => "Themes", chart)),
    chart,
  );
}
