// How well the topics explain the documents, and the documents that none fits.
import { formatNoTopic } from "../../topics/describe/no_topic_text.ts";
import { mainTopic } from "../../topics/model/topic_model.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import { counted, html } from "./dom.ts";
import type { State } from "./state.ts";

const FIT_MEANING =
  "Fit is how well the topics explain a document, from 0 to 1. Half of the model's own documents of " +
  "the same length are above 0.5.";
const MOST_LISTED = 12;

export function fitNote({ fit, topic }: DocumentTopics): HTMLElement {
  const text = `fit ${fit.toFixed(2)}${topic === null ? ", no topic" : ""}`;
  return html("span", { class: topic === null ? "number caution" : "number", title: FIT_MEANING }, text);
}

/** Lists the worst first. */
export function noTopicCard(state: State): HTMLElement | undefined {
  const { noTopic, documents = [] } = state.result;
  if (!noTopic?.documents) return undefined;
  const worst = documents.filter(({ topic, topics }) => topic === null && topics)
    .sort((a, b) => a.fit - b.fit).slice(0, MOST_LISTED);
  const body = html("tbody");
  state.on(["label"], () =>
    body.replaceChildren(...worst.map(({ id, fit, topics }) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, html("bdi", {}, id)),
        html("td", { class: "number" }, fit.toFixed(2)),
        html("td", {}, html("bdi", {}, state.names[mainTopic(topics!)])),
      )
    )));
  const headings = ["Document", "Fit", "Nearest topic"].map((text) => html("th", { scope: "col" }, text));
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body);
  const title = "Documents with no topic";
  const unknown = documents.filter(({ skipped }) => skipped === "no known words").length;
  const caption = [
    "These are about something else, or say too little to tell.",
    unknown > 0 && `Not listed, for having no known words: ${counted(unknown, "document")}.`,
    documents.length > 0 && worst.length < noTopic.documents && "The CSV has them all.",
    worst.length > 0 && FIT_MEANING,
  ];
  return html(
    "section",
    { class: "wide card misfits", "aria-label": title, tabindex: -1 },
    html(
      "header",
      {},
      html("h2", {}, title),
      html("span", { class: "facts" }, formatNoTopic(noTopic)),
    ),
    worst.length > 0 &&
      html("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": "The worst fits" }, table),
    html("p", { class: "caption" }, caption.filter(Boolean).join(" ")),
  );
}
