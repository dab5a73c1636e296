// The topics over time.
import { listChanges } from "../../../topics/ask/groups/findings.ts";
import { peakGroup, tellingGroups } from "../../../topics/ask/groups/peak.ts";
import type { Group, Groups } from "../../../topics/result.ts";
import { button, counted, html, percent, tinted } from "../dom.ts";
import { countText, intervalText, shareText } from "./interval.ts";
import { curve, lineChart, type Point } from "./line_chart.ts";
import { shareAxis, type TimeAxis, timeAxis } from "./scales.ts";

/** How high a topic's chart must go. A period of a few documents would flatten the rest, so it may run off the top. */
function reach({ values }: Groups, topic: number): number {
  return Math.max(...tellingGroups(values).map(({ high }) => high[topic]));
}

/** The line leaves out such a period, which is a lone dot. Its interval would fill the chart. */
function pointsOf({ values }: Groups, { places, gaps }: TimeAxis, topic: number, top: number): Point[] {
  const telling = new Set(tellingGroups(values));
  const scaled = (shares: number[]): number => Math.min(shares[topic] / top, 1);
  return values.map((group, at) => ({
    x: places[at],
    y: scaled(group.shares),
    band: telling.has(group) ? [scaled(group.low), scaled(group.high)] : [0, 0],
    isAfterGap: gaps[at] || !telling.has(group) || !telling.has(values[at - 1]),
  }));
}

export function trendChart(groups: Groups, topic: number): HTMLElement {
  const time = timeAxis(groups.values, groups.period!);
  const { top, ticks } = shareAxis(reach(groups, topic));
  const spike = groups.spikes?.find((spike) => spike.topic === topic);
  return lineChart({
    label: `This topic's share in each ${groups.period}`,
    points: pointsOf(groups, time, topic, top),
    xTicks: time.ticks,
    yTicks: ticks,
    marker: spike && [time.places[groups.values.findIndex(({ value }) => value === spike.from)], "spike"],
    resting: groups.values.indexOf(peakGroup(groups.values, topic)),
    describe(at) {
      const group = groups.values[at];
      const share = `${shareText(group, topic)} (${intervalText(group, topic)})`;
      const count = countText(group, topic);
      return `${group.value}: ${share}; ${count ? `${count} of ` : ""}${counted(group.documents, "document")}`;
    },
  });
}

/** One topic over time: in all the documents, or in those that have one value of another column. */
export interface Series {
  name: string;
  topic: number;
  within?: string;
  onClick?(): void;
}

/** What chance does not explain in a topic's course, in a word or two each. */
export function coursesOf(groups: Groups, topic: number, isAbout = (_within?: string): boolean => true): string[] {
  const marks = { spike: "▲ spike", step: "↕ step", rising: "↗ rising", falling: "↘ falling" };
  const kinds = listChanges(groups, []).filter((change) => change.topic === topic && isAbout(change.within)).map((
    { kind },
  ) => kind);
  // A result of the first release has only these lists.
  const listed = groups.spikes ? [] : (["rising", "falling"] as const).filter((kind) => groups[kind]?.includes(topic));
  return [...new Set([...kinds, ...listed])].map((kind) => marks[kind]);
}

/** A small chart for each series, all over the same dates. */
export function trendGrid(groups: Groups, series: Series[], isShared: boolean): HTMLElement {
  const periodOf = ({ value, parts, within }: Group): string => parts?.[Number(parts[0] === within)] ?? value;
  const dated = groups.values.toSorted((a, b) => a.start! < b.start! ? -1 : 1);
  const owns = series.map(({ within }) => ({
    ...groups,
    values: groups.values.filter((group) => group.within === within),
  }));
  const tops = series.map(({ topic }, at) => reach(owns[at], topic));
  const cells = series.map(({ name, topic, within, onClick }, at) => {
    const [own, heading] = [owns[at], html("b", { dir: "auto" }, name)];
    const [peak, time] = [peakGroup(own.values, topic), timeAxis(own.values, groups.period!, groups.values)];
    const cell = onClick ? button(heading, onClick, { "data-key": `trend ${topic}` }) : html("div", {}, heading);
    cell.append(
      html("span", { class: "number" }, `peak ${percent(peak.shares[topic])} in ${periodOf(peak)}`),
      html("span", { class: "plot" }, curve(pointsOf(own, time, topic, isShared ? Math.max(...tops) : tops[at]))),
      html(
        "span",
        { class: "ends", "aria-hidden": "true" },
        ...[dated[0], dated.at(-1)!].map((end) => html("span", {}, periodOf(end))),
      ),
      html("span", { class: "number" }, coursesOf(groups, topic, (other) => other === within).join("  ")),
    );
    return tinted(cell, topic);
  });
  return html("div", { class: "trends" }, ...cells);
}
