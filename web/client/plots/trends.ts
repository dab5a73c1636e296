// The topics over time.
import { peakGroup, tellingGroups } from "../../../topics/ask/groups/peak.ts";
import type { Groups } from "../../../topics/result.ts";
import { button, counted, html, percent, tinted } from "../dom.ts";
import type { State } from "../state.ts";
import { intervalText, shareText } from "./interval.ts";
import { curve, lineChart, type Point } from "./line_chart.ts";
import { shareAxis, type TimeAxis, timeAxis } from "./scales.ts";

/** How high a topic's chart must go. A tiny period's interval would flatten the rest, so it may run off the top. */
function reach({ values }: Groups, topic: number): number {
  return Math.max(
    ...values.map(({ shares }) => shares[topic]),
    ...tellingGroups(values).map(({ high }) => high[topic]),
  );
}

function pointsOf({ values }: Groups, { places, gaps }: TimeAxis, topic: number, top: number): Point[] {
  return values.map(({ shares, low, high }, at) => ({
    x: places[at],
    y: shares[topic] / top,
    band: [low[topic] / top, Math.min(high[topic] / top, 1)],
    isAfterGap: gaps[at],
  }));
}

export function trendChart(groups: Groups, topic: number): HTMLElement {
  const time = timeAxis(groups.values, groups.period!);
  const { top, ticks } = shareAxis(reach(groups, topic));
  return lineChart({
    label: `This topic's share in each ${groups.period}`,
    points: pointsOf(groups, time, topic, top),
    xTicks: time.ticks,
    yTicks: ticks,
    resting: groups.values.indexOf(peakGroup(groups.values, topic)),
    describe(at) {
      const group = groups.values[at];
      const share = `${shareText(group, topic)} (${intervalText(group, topic)})`;
      return `${group.value}: ${share} in ${counted(group.documents, "document")}`;
    },
  });
}

/** A small chart for each topic. Returns the grid, and the switch that goes with it. */
export function trendGrid(state: State, groups: Groups, open: (topic: number) => void): [HTMLElement, HTMLElement] {
  const { values } = groups;
  const time = timeAxis(values, groups.period!);
  const isShared = html("input", { type: "checkbox", checked: true });
  const cells = state.names.map((_, topic) => {
    const peak = peakGroup(values, topic);
    const course = groups.rising?.includes(topic) ? "↗ rising" : groups.falling?.includes(topic) ? "↘ falling" : "";
    const [name, plot] = [html("b", { dir: "auto" }), html("span", { class: "plot" })];
    const cell = tinted(button(name, () => open(topic)), topic);
    cell.append(
      html("span", { class: "number" }, `peak ${percent(peak.shares[topic])} in ${peak.value}`),
      plot,
      html(
        "span",
        { class: "ends", "aria-hidden": "true" },
        ...[values[0], values.at(-1)!].map(({ value }) => html("span", {}, value)),
      ),
      html("span", { class: "number" }, course),
    );
    return { cell, name, plot, top: reach(groups, topic) };
  });
  const draw = (): void => {
    const shared = Math.max(...cells.map(({ top }) => top));
    cells.forEach(({ plot, top }, topic) =>
      plot.replaceChildren(curve(pointsOf(groups, time, topic, isShared.checked ? shared : top)))
    );
  };
  isShared.onchange = draw;
  draw();
  state.on(["topic", "name"], () =>
    cells.forEach(({ cell, name }, topic) => {
      name.textContent = state.names[topic];
      cell.ariaCurrent = String(topic === state.topic);
    }));
  return [
    html("div", { class: "trends" }, ...state.order.map((topic) => cells[topic].cell)),
    html("label", { class: "switch" }, isShared, "Same scale for all"),
  ];
}
