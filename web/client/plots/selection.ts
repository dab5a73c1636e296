// The evidence by which the number of topics was chosen.
import type { Selection } from "../../../topics/result.ts";
import { counted, html } from "../dom.ts";
import { pictureButtons } from "../pictures.ts";
import { type Chart, lineChart } from "./line_chart.ts";
import { roundTicks, type Tick } from "./scales.ts";

/** Past some way beyond the choice there is only noise, which would squeeze the part that matters. */
const SHOWN = { timesChosen: 4, least: 24 };
/** Eigenvalues further down than this many powers of ten are rounding. */
const MOST_DECADES = 5;

export function selectionCard({ topics: chosen, reason, curve: whole }: Selection): HTMLElement {
  const curve = whole.slice(0, Math.max(SHOWN.timesChosen * chosen, SHOWN.least));
  const place = (topics: number): number => (topics - 0.5) / curve.length;
  const xTicks = (count: number): Tick[] =>
    roundTicks(1, curve.length, count).filter(Number.isInteger).map((topics) => [place(topics), String(topics)]);
  const figure = (label: string, heights: number[], rest: Pick<Chart, "yTicks" | "describe">): HTMLElement =>
    html(
      "figure",
      {},
      html("figcaption", {}, label),
      lineChart({
        label,
        points: curve.map(({ topics }, at) => ({ x: place(topics), y: heights[at] })),
        xTicks,
        resting: chosen - 1,
        marker: [place(chosen), `${chosen} chosen`],
        ...rest,
      }),
      html("p", { class: "caption" }, "Number of topics"),
    );

  const decades = Math.min(Math.max(Math.ceil(-Math.log10(curve.at(-1)!.eigenvalue)), 1), MOST_DECADES);
  const strength = figure(
    "Strength of each added topic (eigenvalue, log scale)",
    curve.map(({ eigenvalue }) => Math.max(1 + Math.log10(eigenvalue) / decades, 0)),
    {
      yTicks: Array.from({ length: decades + 1 }, (_, down): Tick => [1 - down / decades, `${100 / 10 ** down}%`])
        .reverse(),
      describe: (at) =>
        `At ${counted(at + 1, "topic")}: ${Number((100 * curve[at].eigenvalue).toPrecision(2))}% of the strongest`,
    },
  );
  // By chance a share can pass 1, or fall below 0.
  const heldOut = curve[0].heldOut !== null && figure(
    "How much of it is found again in held-out documents",
    curve.map(({ heldOut }) => Math.min(Math.max(heldOut!, 0), 1)),
    {
      yTicks: [0, 25, 50, 75, 100].map((share) => [share / 100, `${share}%`]),
      describe: (at) => `At ${counted(at + 1, "topic")}: ${Math.round(100 * curve[at].heldOut!)}% found again`,
    },
  );
  const pair = html("div", {}, html("p", {}, reason), html("div", { class: "pair" }, strength, heldOut));
  const title = `Why ${counted(chosen, "topic")}`;
  return html(
    "section",
    { class: "wide card selection", "aria-label": title, tabindex: -1 },
    html("header", {}, html("h2", {}, title), pictureButtons(() => title, pair)),
    pair,
  );
}
