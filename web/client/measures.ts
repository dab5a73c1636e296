// How right the tags are, and how many documents each topic truly has, by the random rows that a person has checked.
import { figure, html, styled, tinted } from "./dom.ts";
import { pictureButtons } from "./pictures.ts";
import type { State } from "./state.ts";

export function measuresCard(state: State): HTMLElement {
  const { topics, accuracy } = state.result;
  const whole = (share: number): number => Math.round(100 * share);
  const verdict = accuracy
    ? [
      html("b", {}, `${whole(accuracy.value)}% of the tags are right`),
      ` (${whole(accuracy.low)}–${whole(accuracy.high)}%), by ${figure(accuracy.rows)} checked at random.`,
    ]
    : ["Check some rows to measure the tags."];
  const top = Math.max(...topics.map(({ estimate }) => estimate?.high ?? 0));
  const body = html("tbody");
  state.on(["name"], () =>
    body.replaceChildren(...state.order.map((topic) => {
      const { documents = 0, estimate } = topics[topic];
      const { value = 0, low = 0, high = 0 } = estimate ?? {};
      const mark = styled(html("i", { class: "interval" }), { share: value / top, low: low / top, high: high / top });
      const row = html(
        "tr",
        {},
        html("th", { scope: "row" }, html("bdi", {}, state.names[topic])),
        html("td", { class: "count" }, figure(documents)),
        html("td", { class: "share" }, estimate ? figure(value) : "?"),
        html("td", { class: "number range" }, estimate && `${figure(low)}–${figure(high)}`),
        html("td", { class: "track", "aria-hidden": "true" }, estimate && mark),
      );
      return tinted(row, topic);
    })));
  const headings = [["Topic"], ["Tagged", "count"], ["Truly", "share"], ["95% interval", "range"]]
    .map(([text, name]) => html("th", { scope: "col", class: name }, text));
  const head = html("thead", {}, html("tr", {}, ...headings, html("td", { class: "scale", "aria-hidden": "true" })));
  const table = styled(html("table", { class: "rows" }, head, body), { steps: 1 });
  const chart = html(
    "div",
    {},
    html("p", { class: "verdict" }, ...verdict),
    html("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": "Documents by topic" }, table),
    html(
      "p",
      { class: "caption" },
      "“Truly” corrects the count for wrong tags. The intervals narrow as more rows are checked.",
    ),
  );
  return html(
    "section",
    { class: "wide card measures", "aria-label": "Checked counts", tabindex: -1 },
    html(
      "header",
      {},
      html("h2", {}, "Checked counts"),
      pictureButtons(() => `Checked counts of ${state.title}`, chart),
    ),
    chart,
  );
}
