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
  const frame = html("div", {}, picture);
  return html(
    "figure",
    { class: "map card" },
    frame,
    html(
      "figcaption",
      {},
      button("+", () => selection.call(zooming.scaleBy, ZOOM.step), { "aria-label": "Zoom in" }),
      button("−", () => selection.call(zooming.scaleBy, 1 / ZOOM.step), { "aria-label": "Zoom out" }),
      html(
        "span",
        {},
        "Size is share of the text. Neighbours share words.",
        topics.some(isShaky) && " Dashed topics are shaky.",
      ),
      pictureButtons(() => `Topics of ${state.title}`, frame),
    ),
  );
}

/** A name on one line or two, whichever can be larger; or else the topic's number, or nothing. All sizes are in pixels. */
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
  return best.size >= LEAST_FONT ? best : { lines: radius >= 8 ? [String(topic)] : [], size: LEAST_FONT };
}
