// The topics in each group, as tables with the plot inside their cells, so that a screen reader gets the numbers.
import { GROUPS } from "../../../topics/ask/groups/constants.ts";
import type { Group, Groups } from "../../../topics/result.ts";
import { button, counted, figure, html, styled, tinted } from "../dom.ts";
import type { State } from "../state.ts";
import { countText, intervalMark, intervalText, shareText } from "./interval.ts";
import { shareAxis } from "./scales.ts";

/** More groups than this do not fit side by side, and more cells make the page slow. */
const MOST = { columns: 50, cells: 5000 };

function scrolling(label: string, table: HTMLElement): HTMLElement {
  return html("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": label }, table);
}

/** One topic: a row for each group. */
export function groupRows({ column, values, level }: Groups, topic: number, isByShare: boolean): HTMLElement {
  const { top, ticks } = shareAxis(Math.max(...values.map(({ high }) => high[topic])));
  // A group of a few documents can have any share by chance.
  const isTelling = ({ documents }: Group): number => Number(documents >= GROUPS.fewestForPeak);
  const byShare = (a: Group, b: Group): number =>
    isTelling(b) - isTelling(a) || (isTelling(a) ? b.shares[topic] - a.shares[topic] : b.low[topic] - a.low[topic]);
  const rows = (isByShare ? values.toSorted(byShare) : values).map((group) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", title: group.value }, html("bdi", {}, group.value)),
      html("td", { class: "track", "aria-hidden": "true" }, intervalMark(group, topic, top)),
      html("td", { class: "share" }, shareText(group, topic)),
      html("td", { class: "number range" }, intervalText(group, topic)),
      html(
        "td",
        { class: "number count" },
        [countText(group, topic), figure(group.documents)].filter(Boolean).join(" of "),
      ),
    )
  );
  const heading = (text: string, name?: string): HTMLElement => html("th", { scope: "col", class: name }, text);
  const axis = html("div", { class: "x-axis" }, ...ticks.map(([x, text]) => styled(html("span", {}, text), { x })));
  const head = html(
    "tr",
    {},
    heading(column),
    html("td", { class: "scale", "aria-hidden": "true" }, axis),
    heading("Share", "share"),
    heading(`${100 * level}% interval`, "range"),
    heading("Documents", "count"),
  );
  const table = html("table", { class: "rows" }, html("thead", {}, head), html("tbody", {}, ...rows));
  return scrolling(`This topic by ${column}`, styled(table, { steps: ticks.length - 1 }));
}

/** Every topic: a row for each, and a column for each group. Returns the table, and a note if some are left out. */
export function groupMatrix(state: State, { column, values }: Groups, open: (topic: number) => void): HTMLElement[] {
  const room = Math.min(MOST.columns, Math.ceil(MOST.cells / state.names.length));
  const largest = new Set(values.toSorted((a, b) => b.documents - a.documents).slice(0, room));
  const shown = values.filter((group) => largest.has(group));
  const top = Math.max(...shown.flatMap(({ high }) => high));
  const cell = (group: Group, topic: number): HTMLElement =>
    html(
      "td",
      { title: `${group.value}: ${intervalText(group, topic)}` },
      html(
        "div",
        {},
        html("span", {}, countText(group, topic), html("small", {}, shareText(group, topic))),
        intervalMark(group, topic, top),
      ),
    );
  const openers = state.names.map((_, topic) => button("", () => open(topic), { dir: "auto" }));
  const rows = state.order.map((topic) =>
    tinted(
      html("tr", {}, html("th", { scope: "row" }, openers[topic]), ...shown.map((group) => cell(group, topic))),
      topic,
    )
  );
  state.on(["topic", "name"], () =>
    openers.forEach((opener, topic) => {
      opener.textContent = state.names[topic];
      opener.ariaCurrent = String(topic === state.topic);
    }));
  const headings = shown.map(({ value, documents }) =>
    html(
      "th",
      { scope: "col", title: value },
      html("bdi", {}, value),
      html("small", {}, counted(documents, "document")),
    )
  );
  const head = html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Topic"), ...headings));
  const table = scrolling(
    `Every topic by ${column}`,
    styled(html("table", { class: "matrix" }, head, html("tbody", {}, ...rows)), { columns: shown.length }),
  );
  const note = html("span", { class: "facts" }, `The ${shown.length} largest of ${values.length} groups`);
  return shown.length < values.length ? [table, note] : [table];
}
