// A line with an optional band. Marks are placed by percentages, so text keeps its size at any width.
import { html, styled, svg } from "../dom.ts";
import type { Tick } from "./scales.ts";

/** All from 0 to 1, from the lower left. */
export interface Point {
  x: number;
  y: number;
  band?: [low: number, high: number];
  /** The line does not reach it from the point before. */
  isAfterGap?: boolean;
}

export interface Chart {
  label: string;
  points: Point[];
  /** At most about `count` ticks. */
  xTicks(count: number): Tick[];
  yTicks: Tick[];
  /** A point in words. */
  describe(point: number): string;
  /** The point that is described while no other is pointed at. */
  resting: number;
  /** A line across the chart, with a name. */
  marker?: Tick;
}

const TICK_SPACE = 78;
/** More dots than this would hide the line. */
const MAX_DOTS = 40;

/** The line and its band alone. They stretch to fill their parent. */
export function curve(points: Point[], hasDots = false): SVGElement {
  const at = (x: number, y: number): string => `${(1000 * x).toFixed(1)},${(1000 * (1 - y)).toFixed(1)}`;
  const runs: Point[][] = [];
  for (const point of points) {
    if (runs.length === 0 || point.isAfterGap) runs.push([]);
    runs.at(-1)!.push(point);
  }
  const outline = (run: Point[]): string =>
    [...run.map(({ x, band }) => at(x, band![1])), ...run.toReversed().map(({ x, band }) => at(x, band![0]))].join(" ");
  const lone = runs.filter(({ length }) => length === 1);
  const path = (name: string, parts: string[]): SVGElement =>
    svg("path", { class: name, d: parts.map((part) => `M${part}`).join("") });
  const hasBand = points[0].band !== undefined;
  return svg(
    "svg",
    { class: "curve", viewBox: "0 0 1000 1000", preserveAspectRatio: "none", "aria-hidden": "true" },
    hasBand && path("band", runs.map(outline)),
    // A band needs two points to have a width.
    hasBand && path("whiskers", lone.map(outline)),
    path("trace", runs.map((run) => run.map(({ x, y }) => at(x, y)).join(" "))),
    path("dots", (hasDots ? points : lone.flat()).map(({ x, y }) => `${at(x, y)}h0.01`)),
  );
}

/** The pointer and the arrow keys move along the points. To a screen reader it is a slider that speaks each one. */
export function lineChart({ label, points, xTicks, yTicks, describe, resting, marker }: Chart): HTMLElement {
  const readout = html("p", { class: "readout", "aria-hidden": "true" });
  const [cursor, xAxis] = [html("i", { class: "cursor" }), html("div", { class: "x-axis" })];
  const area = html(
    "div",
    {
      class: "area",
      tabindex: 0,
      role: "slider",
      "aria-label": label,
      "aria-valuemin": 1,
      "aria-valuemax": points.length,
    },
    ...yTicks.map(([y, text]) => styled(html("div", { class: "rule" }, html("span", {}, text)), { y })),
    marker && styled(html("div", { class: "marker" }, html("span", {}, marker[1])), { x: marker[0] }),
    curve(points, points.length <= MAX_DOTS),
    cursor,
    xAxis,
  );
  let current = resting;
  const show = (point: number): void => {
    current = Math.min(Math.max(point, 0), points.length - 1);
    styled(cursor, { x: points[current].x, y: points[current].y });
    area.ariaValueNow = String(current + 1);
    area.ariaValueText = readout.textContent = describe(current);
  };
  show(resting);
  area.onpointermove = area.onpointerdown = ({ clientX }) => {
    const { left, width } = area.getBoundingClientRect();
    const distances = points.map(({ x }) => Math.abs(left + x * width - clientX));
    show(distances.indexOf(Math.min(...distances)));
  };
  area.onpointerleave = ({ pointerType }) => pointerType === "mouse" && show(resting);
  area.onkeydown = (event) => {
    const steps = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, Home: -Infinity, End: Infinity };
    if (!Object.hasOwn(steps, event.key)) return;
    event.preventDefault();
    show(current + steps[event.key as keyof typeof steps]);
  };
  new ResizeObserver(() => {
    const ticks = xTicks(Math.max(Math.floor(area.clientWidth / TICK_SPACE), 2));
    xAxis.replaceChildren(...ticks.map(([x, text]) => styled(html("span", {}, text), { x })));
  }).observe(area);
  return html("div", { class: "chart" }, readout, area);
}
