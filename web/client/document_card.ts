// One document in a list, with its topic's words marked.
import { mainTopic } from "../../topics/model/topic_model.ts";
import type { Row } from "../report/report.ts";
import { escapePattern, wholeWords } from "../report/text_search.ts";
import { button, html, percent, tinted } from "./dom.ts";
import type { State } from "./state.ts";

const HIGHLIGHTED = 80;
/** Until a document is opened, only this much of it is laid out. */
const PREVIEW_LENGTH = 700;
const LEAST_OTHER_SHARE = 0.05;

export interface Card {
  /** The topic whose share and words are shown. Left out, the document's own. */
  topic?: number;
  /** The share of that topic, for a document whose shares are not at hand. */
  share?: number;
  /** A pattern, to mark in place of the topic's words. */
  found?: string;
  isOpen?: boolean;
  showSimilar?(): void;
}

export function documentCard(state: State, row: Pick<Row, "id"> & Partial<Row>, card: Card): HTMLDetailsElement {
  const { id, text = "", metadata = {}, topics, fit, confidence, skipped, tags = [] } = row;
  const topic = row.topic ?? card.topic ?? (topics ? mainTopic(topics) : undefined);
  const share = card.share ?? topics?.[topic!];
  const pattern = new RegExp(`(${card.found || wordPattern(state, topic)})`, "iu");
  const body = html("span", { class: "text", dir: "auto" });
  const write = (shown: string): void => {
    body.replaceChildren();
    shown.split(pattern).forEach((part, at) => body.append(at % 2 === 1 ? html("mark", {}, part) : part));
  };
  write(card.isOpen ? text : text.slice(0, PREVIEW_LENGTH));
  const fields = Object.entries(metadata).flatMap(([key, value]) => [
    html("dt", {}, key),
    html("dd", { dir: "auto" }, typeof value === "string" ? value : JSON.stringify(value)),
  ]);
  const others = [...topics?.entries() ?? []].filter(([other, share]) => other !== topic && share >= LEAST_OTHER_SHARE)
    .map(([other, share]) =>
      tinted(
        button(`${state.names[other]} ${percent(share)}`, () => state.set("topic", other), { class: "chip" }),
        other,
      )
    );
  const isElsewhere = topic !== undefined && (topic !== card.topic || row.topic === null);
  const named = isElsewhere ? `${row.topic === null ? "nearest: " : ""}${state.names[topic]} ` : "";
  const evidence = tags.filter(({ evidence }) => evidence && evidence !== text.trim()).flatMap((
    { topic, evidence },
  ) => [
    html("dt", { dir: "auto" }, state.names[topic]),
    html("dd", { dir: "auto" }, html("q", {}, evidence)),
  ]);
  const line = html(
    "span",
    { class: "line" },
    html("bdi", {}, id),
    topic !== undefined && html("span", { class: isElsewhere ? "chip" : "number" }, named + percent(share ?? 0)),
    typeof confidence === "number" && html("span", { class: "number" }, `confidence ${percent(confidence)}`),
    fit !== undefined &&
      html(
        "span",
        { class: row.topic === null ? "number caution" : "number" },
        skipped ?? `fit ${fit.toFixed(2)}${row.topic === null ? ", no topic" : ""}`,
      ),
  );
  const details = html(
    "details",
    { open: card.isOpen },
    html("summary", {}, line, text !== "" && body),
    evidence.length + fields.length > 0 && html("dl", {}, ...evidence, ...fields),
    others.length > 0 && html("p", { class: "also" }, "Also about", ...others),
    topics && card.showSimilar && button("Similar documents", card.showSimilar, { class: "quiet" }),
  );
  details.ontoggle = () => details.open && text.length > PREVIEW_LENGTH && write(text);
  return topic === undefined ? details : tinted(details, topic);
}

/** Finds a topic's own words in a text, in any case, and phrases before their parts. */
function wordPattern({ model, forms }: State, topic: number | undefined): string {
  const own = topic === undefined ? [] : model.rank(topic, 0.4, HIGHLIGHTED).map(({ word }) => model.vocabulary[word]);
  const choices = own.flatMap((word) => forms.get(word) ?? word).sort((a, b) => b.length - a.length)
    .map((word) => escapePattern(word).replaceAll(" ", "[\\s-]+").replaceAll("'", "['’]"));
  return wholeWords(choices.join("|") || "(?!)");
}
