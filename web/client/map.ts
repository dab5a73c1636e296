// All the topics at once, as a map that can be zoomed.
// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every user would download these.
import { select } from "npm:d3-selection@3.0.1";
import { zoom } from "npm:d3-zoom@3.0.1";
import { isShaky } from "../../topics/ask/shaky.ts";
import { button, html, percent, svg, tinted } from "./dom.ts";
import { pictureButtons } from "./pictures.ts";
import { layOut, MAP } from "./plots/layout.ts";
import type { State } from "./state.ts";

/** In pixels of the screen. A name that would be smaller gives way to the topic's number. */
const LEAST_FONT = 11;
const FEWEST_LETTERS = 4;
const ZOOM = { most: 12, step: 1.6 };

interface Transform {
  k: number;
  x: number;
  y: number;
}

export function topicMap(state: State, open: (topic: number) => void): HTMLElement {
  const { topics } = state.result;
  const parts = layOut(state).map((bubble, topic) => {
    const [title, label, circle, share] = [svg("title"), svg("text"), svg("circle"), svg("circle", { class: "share" })];
    const group = svg("g", {}, title, circle, share, label);
    group.classList.toggle("shaky", isShaky(topics[topic]));
    group.onclick = () => open(topic);
    return { group: tinted(group, topic), title, label, circle, share, bubble };
  });
  const name = "A map of the topics. The list below has the same topics.";
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${MAP.width} ${MAP.height}`, role: "img", "aria-label": name },
    ...parts.map(({ group }) => group),
  );
  let transform: Transform = { k: 1, x: 0, y: 0 };

  function draw(): void {
    const pixels = picture.clientWidth / MAP.width || 1;
    parts.forEach(({ group, title, label, circle, share, bubble }, topic) => {
      const radius = transform.k * bubble.radius;
      group.setAttribute(
        "transform",
        `translate(${transform.x + transform.k * bubble.x} ${transform.y + transform.k * bubble.y})`,
      );
      circle.setAttribute("r", String(radius));
      share.setAttribute(
        "r",
        String(state.word === undefined ? 0 : radius * Math.sqrt(state.model.usesIn(state.word, state.forms)[topic])),
      );
      const { lines, size } = fitLabel(state.names[topic], topic, radius * pixels);
      label.setAttribute("font-size", String(size / pixels));
      label.replaceChildren(
        ...lines.map((line, row) =>
          svg("tspan", { x: 0, y: size / pixels * (1.1 * (row - (lines.length - 1) / 2) + 0.35) }, line)
        ),
      );
      title.textContent = `${state.names[topic]}: ${percent(topics[topic].prevalence)}${
        isShaky(topics[topic]) ? ", shaky" : ""
      }`;
      group.classList.toggle("chosen", topic === state.topic);
      group.classList.toggle("following", state.word !== undefined);
    });
  }
  state.on(["topic", "name", "word"], draw);
  new ResizeObserver(draw).observe(picture);

  const extent = [[0, 0], [MAP.width, MAP.height]];
  const zooming = zoom().extent(extent).translateExtent(extent).scaleExtent([1, ZOOM.most])
    // The wheel and one finger scroll the page, until the map has been zoomed.
    .filter((event: WheelEvent & TouchEvent) =>
      event.type === "wheel" ? event.ctrlKey : transform.k > 1 || event.touches?.length > 1
    )
    .on("zoom", (event: { transform: Transform }) => {
      transform = event.transform;
      draw();
    });
  const selection = select(picture).call(zooming).on("dblclick.zoom", null);
  const key = html("ol", { class: "key" });
  state.on(["name"], () =>
    key.replaceChildren(...state.order.map((topic) => {
      const name = html("span", { dir: "auto" }, `${state.names[topic]} · ${percent(topics[topic].prevalence)}`);
      return tinted(html("li", {}, html("span", { class: "badge" }, String(topic)), name), topic);
    })));
  const meaning = `Size is share of the text. Neighbours share words.${
    topics.some(isShaky) ? " Dashed topics are shaky." : ""
  }`;
  const frame = html(
    "div",
    {},
    picture,
    html("div", { class: "for-picture" }, key, html("p", { class: "caption" }, meaning)),
  );
  return html(
    "figure",
    { class: "map card" },
    frame,
    html(
      "figcaption",
      {},
      button("+", () => selection.call(zooming.scaleBy, ZOOM.step), { "aria-label": "Zoom in" }),
      button("−", () => selection.call(zooming.scaleBy, 1 / ZOOM.step), { "aria-label": "Zoom out" }),
      html("span", {}, meaning),
      pictureButtons(() => `Topics of ${state.title}`, frame),
    ),
  );
}

/** As much of a name as can be read, on up to three lines; or else the topic's number, or nothing. Sizes are in pixels. */
function fitLabel(name: string, topic: number, radius: number): { lines: string[]; size: number } {
  const ems = (line: string): number => [...line].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 1 : 0.57), 0);
  const fit = (text: string, rows: number): { lines: string[]; size: number } => {
    const lines = [""];
    for (const word of text.match(/[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+\s*/g) ?? []) {
      if (lines.at(-1) && lines.length < rows && ems(lines.at(-1)!) + ems(word) / 2 > ems(text) / rows) lines.push("");
      lines[lines.length - 1] += word;
    }
    const trimmed = lines.map((line) => line.trim());
    const fitting = 1.85 * radius / Math.hypot(Math.max(...trimmed.map(ems)), lines.length);
    return { lines: trimmed, size: Math.min(Math.max(15, radius / 3.2), fitting) };
  };
  const letters = [...name];
  for (let length = letters.length; length >= Math.min(letters.length, FEWEST_LETTERS); length--) {
    const text = length === letters.length ? name : `${letters.slice(0, length).join("").replace(/[\s,]+$/, "")}…`;
    const [best] = [1, 2, 3].map((rows) => fit(text, rows)).sort((a, b) => b.size - a.size);
    if (best.size >= LEAST_FONT) return best;
  }
  return { lines: radius >= 8 ? [String(topic)] : [], size: LEAST_FONT };
}
