// Where the plots of groups and trends go, and what is said about them.
import type { Groups } from "../../../topics/result.ts";
import { counted, html } from "../dom.ts";
import type { State } from "../state.ts";
import { groupMatrix, groupRows } from "./group_tables.ts";
import { trendChart, trendGrid } from "./trends.ts";

/** More categories than this are easier to read by share than by name. */
const FEW = 12;

/** One or two periods make no trend. */
const isTrend = ({ period, values }: Groups): boolean => period !== null && values.length > 2;

function groupsOf({ result: { groups } }: State): Groups | undefined {
  return groups?.values.length ? groups : undefined;
}

/** For the chosen topic. */
export function topicGroups(state: State): HTMLElement | undefined {
  const groups = groupsOf(state);
  if (!groups) return undefined;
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
  );
  return html("div", { class: "topic-groups" }, header, plot);
}

/** For every topic. */
export function allGroups(state: State, open: (topic: number) => void): HTMLElement | undefined {
  const groups = groupsOf(state);
  if (!groups) return undefined;
  const { column, period, level, leftOut } = groups;
  const [plot, aside] = isTrend(groups) ? trendGrid(state, groups, open) : groupMatrix(state, groups, open);
  const caption = [
    `Each topic's mean share of the documents in each ${period ?? "group"}.`,
    `${isTrend(groups) ? "Bands" : "Lines"} are ${
      100 * level
    }% intervals, which take the topics as given and the documents as independent.`,
    leftOut > 0 && `Left out, for want of a value or of known words: ${counted(leftOut, "document")}.`,
  ];
  const title = `Topics by ${column}`;
  return html(
    "section",
    { class: "wide card groups", "aria-label": title, tabindex: -1 },
    html("header", {}, html("h2", {}, title), aside),
    plot,
    html("p", { class: "caption" }, caption.filter(Boolean).join(" ")),
  );
}
