// Where the plots of groups and trends go, and what is said about them.
import type { Groups } from "../../../topics/result.ts";
import { counted, html } from "../dom.ts";
import { pictureButtons } from "../pictures.ts";
import type { State } from "../state.ts";
import { groupMatrix, groupRows } from "./group_tables.ts";
import { trendChart, trendGrid } from "./trends.ts";

/** More categories than this are easier to read by share than by name. */
const FEW = 12;

/** One or two periods make no trend. */
const isTrend = ({ period, values }: Groups): boolean => period !== null && values.length > 2;

function groupingsOf({ result: { groupings = [] } }: State): Groups[] {
  return groupings.filter(({ values }) => values.length > 0);
}

/** For the chosen topic, a plot for each column. */
export function topicGroups(state: State): HTMLElement[] {
  return groupingsOf(state).map((groups) => topicPlot(state, groups));
}

/** For every topic, a card for each column. */
export function allGroups(state: State, open: (topic: number) => void): HTMLElement[] {
  return groupingsOf(state).map((groups) => groupsCard(state, groups, open));
}

function topicPlot(state: State, groups: Groups): HTMLElement {
  const plot = html("div");
  const hasTrend = isTrend(groups);
  const toggle = html("input", { type: "checkbox", checked: !hasTrend && groups.values.length > FEW });
  const draw = (): void =>
    plot.replaceChildren(
      hasTrend && !toggle.checked
        ? trendChart(groups, state.topic)
        : groupRows(groups, state.topic, !hasTrend && toggle.checked),
    );
  toggle.onchange = draw;
  state.on(["topic"], draw);
  const header = html(
    "header",
    {},
    html("h2", {}, "Share by ", html("bdi", {}, groups.column)),
    html(
      "span",
      { class: "facts" },
      hasTrend
        ? `Each ${groups.period}, with a ${100 * groups.level}% interval`
        : counted(groups.values.length, "group"),
    ),
    html("label", { class: "switch" }, toggle, hasTrend ? "As a table" : "Largest first"),
    pictureButtons(() => `${state.names[state.topic]} by ${groups.column}`, plot),
  );
  return html("div", { class: "topic-groups" }, header, plot);
}

function groupsCard(state: State, groups: Groups, open: (topic: number) => void): HTMLElement {
  const { column, period, level, leftOut } = groups;
  const [plot, aside] = isTrend(groups) ? trendGrid(state, groups, open) : groupMatrix(state, groups, open);
  const caption = [
    `Each topic's mean share of the documents in each ${period ?? "group"}.`,
    `${isTrend(groups) ? "Bands" : "Lines"} are ${
      100 * level
    }% intervals, which take the topics as given and the documents as independent.`,
    isTrend(groups) && "A topic is marked as rising or falling only where chance does not explain its slope.",
    leftOut > 0 && `Left out, for want of a value or of known words: ${counted(leftOut, "document")}.`,
  ];
  const title = `Topics by ${column}`;
  return html(
    "section",
    { class: "wide card groups", "aria-label": title, tabindex: -1 },
    html("header", {}, html("h2", {}, title), aside, pictureButtons(() => title, plot)),
    plot,
    html("p", { class: "caption" }, caption.filter(Boolean).join(" ")),
  );
}
