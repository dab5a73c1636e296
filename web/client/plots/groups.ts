// Where the plots of groups and trends go, and what is said about them.
import { type Change, listChanges } from "../../../topics/ask/groups/findings.ts";
import type { Groups } from "../../../topics/result.ts";
import { button, counted, html, keepingFocus, tinted } from "../dom.ts";
import { pictureButtons } from "../pictures.ts";
import type { State } from "../state.ts";
import { groupMatrix, groupRows } from "./group_tables.ts";
import { trendChart, trendGrid } from "./trends.ts";

/** More categories than this are easier to read by share than by name. */
const FEW = 12;

/** A crossed date's chart of one topic has room for so many series, and a card for so many changes. */
const MOST = { series: 24, changes: 8 };

const LONE_DOT = "A period with few documents is a lone dot.";

/** Lists a topic's documents in some groups. */
export type Read = (topic: number, grouping: number, values: string[]) => void;

/** One or two periods make no trend. */
const isTrend = ({ period, values }: Groups): boolean =>
  period !== null && new Set(values.map(({ start }) => start)).size > 2;

function groupingsOf({ result: { groupings = [] } }: State): Groups[] {
  return groupings.filter(({ values }) => values.length > 0);
}

/** The other column's values in a crossed date, the commonest first. */
function seriesOf({ values }: Groups): string[] {
  const sizes = new Map<string, number>();
  for (const { within, documents } of values) {
    if (within !== undefined) sizes.set(within, (sizes.get(within) ?? 0) + documents);
  }
  return [...sizes.keys()].sort((a, b) => sizes.get(b)! - sizes.get(a)!);
}

/** For the chosen topic, a plot for each column. */
export function topicGroups(state: State, read?: Read): HTMLElement[] {
  return groupingsOf(state).map((groups) => topicPlot(state, groups, read));
}

/** For every topic, a card for each column. */
export function allGroups(state: State, open: (topic: number) => void, read?: Read): HTMLElement[] {
  return groupingsOf(state).map((groups) => groupsCard(state, groups, open, read));
}

function changeList(state: State, groups: Groups, changes: Change[], read?: Read): HTMLElement {
  const [{ values }, place] = [groups, (wanted: string) => values.findIndex(({ value }) => value === wanted)];
  const items = changes.map(({ topic, within, from, to, sentence }) => {
    const span = values.slice(place(from), place(to) + 1).filter((group) => group.within === within).map(({ value }) =>
      value
    );
    const link = read &&
      button("Read them", () => read(topic, state.result.groupings!.indexOf(groups), span), { class: "quiet" });
    return tinted(html("li", { dir: "auto" }, sentence, link), topic);
  });
  const rest = items.splice(MOST.changes);
  return html(
    "div",
    { class: "changes", hidden: items.length === 0 },
    html("ol", {}, ...items),
    rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), html("ol", {}, ...rest)),
  );
}

function topicPlot(state: State, groups: Groups, read?: Read): HTMLElement {
  const [plot, changes] = [html("div"), html("div")];
  const [hasTrend, series] = [isTrend(groups), seriesOf(groups)];
  const toggle = html("input", { type: "checkbox", checked: !hasTrend && groups.values.length > FEW });
  const meaning = hasTrend
    ? `The topic's share of each ${groups.period}'s documents. A band is a ${100 * groups.level}% interval. ${LONE_DOT}`
    : `The topic's share of each group's documents, with a ${100 * groups.level}% interval.`;
  function draw(): void {
    const { topic } = state;
    plot.replaceChildren(
      !hasTrend || toggle.checked
        ? groupRows(groups, topic, !hasTrend && toggle.checked)
        : series.length > 0
        ? trendGrid(groups, series.slice(0, MOST.series).map((within) => ({ name: within, topic, within })), true)
        : trendChart(groups, topic),
      html("p", { class: "caption for-picture" }, meaning),
    );
  }
  toggle.onchange = draw;
  state.on(["topic"], draw);
  state.on(["topic", "name"], () => {
    const own = listChanges(groups, state.names).filter(({ topic }) => topic === state.topic);
    changes.replaceChildren(changeList(state, groups, own, read));
  });
  const extent = !hasTrend
    ? counted(groups.values.length, "group")
    : `Each ${groups.period}, with a ${100 * groups.level}% interval` +
      (series.length > MOST.series ? `, for the ${MOST.series} largest of ${series.length}` : "");
  const header = html(
    "header",
    {},
    html("h2", {}, "Share by ", html("bdi", {}, groups.column)),
    html("span", { class: "facts" }, extent),
    html("label", { class: "switch" }, toggle, hasTrend ? "As a table" : "Largest first"),
    pictureButtons(() => `“${state.names[state.topic]}” by ${groups.column}`, plot),
  );
  return html("div", { class: "topic-groups" }, header, plot, changes);
}

function groupsCard(state: State, groups: Groups, open: (topic: number) => void, read?: Read): HTMLElement {
  const { column, period, level, leftOut } = groups;
  const [hasTrend, changes] = [isTrend(groups), html("div")];
  const isShared = html("input", { type: "checkbox", checked: true });
  const series = html(
    "select",
    { "aria-label": "Trends of" },
    ...seriesOf(groups).map((value) => html("option", { value }, value)),
  );
  const isCrossed = hasTrend && series.length > 0;
  const [plot, ...aside] = hasTrend
    ? [html("div"), isCrossed && series, html("label", { class: "switch" }, isShared, "Same scale for all")]
    : groupMatrix(state, groups, open);
  function drawTrends(): void {
    const within = isCrossed ? series.value : undefined;
    const all = state.order.map((topic) => ({ name: state.names[topic], topic, within, onClick: () => open(topic) }));
    keepingFocus(() => plot.replaceChildren(trendGrid(groups, all, isShared.checked)));
  }
  isShared.onchange = series.onchange = drawTrends;
  if (hasTrend) state.on(["name"], drawTrends);
  state.on(["name"], () => changes.replaceChildren(changeList(state, groups, listChanges(groups, state.names), read)));
  const caption = [
    hasTrend
      ? `Each topic's mean share of the documents in each ${period}.`
      : `How many documents of each ${period ?? "group"} have each topic, and its mean share of them.`,
    `${hasTrend ? "Bands" : "Lines"} are ${100 * level}% intervals for the share, which take the topics as given.`,
    hasTrend && `${LONE_DOT} A spike, a step or a trend is marked only where chance does not explain it.`,
    leftOut > 0 && `Left out, for want of a value or of known words: ${counted(leftOut, "document")}.`,
  ];
  const title = `Topics by ${column}`;
  const chart = html("div", {}, plot, html("p", { class: "caption" }, caption.filter(Boolean).join(" ")));
  const pictures = pictureButtons(() => isCrossed ? `${title}: ${series.value}` : title, chart);
  return html(
    "section",
    { class: "wide card groups", "aria-label": title, tabindex: -1 },
    html("header", {}, html("h2", {}, title), ...aside, pictures),
    changes,
    chart,
  );
}
