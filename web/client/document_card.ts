// One document in a list, with its topic's words marked.
import { UNSPACED } from "../../corpus/text/folding.ts";
import { mainTopic } from "../../topics/model/topic_model.ts";
import { escapePattern } from "../report/document_table.ts";
import type { Row } from "../report/report.ts";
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
  /** More words to mark. */
  marked?: string[];
  isOpen?: boolean;
  showSimilar?(): void;
}

export function documentCard(state: State, row: Pick<Row, "id"> & Partial<Row>, card: Card): HTMLElement {
  const { id, text = "", metadata = {}, topics, fit, skipped } = row;
  const topic = card.topic ?? (topics ? mainTopic(topics) : undefined);
  const share = card.share ?? topics?.[topic!];
  const pattern = wordPattern(state, topic, card.marked);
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
  const named = card.topic === undefined && topic !== undefined
    ? `${row.topic === null ? "nearest: " : ""}${state.names[topic]} `
    : "";
  const line = html(
    "span",
    { class: "line" },
    html("bdi", {}, id),
    share !== undefined && html("span", { class: "number" }, named + percent(share)),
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
    fields.length > 0 && html("dl", {}, ...fields),
    others.length > 0 && html("p", { class: "also" }, "Also about", ...others),
    topics && card.showSimilar && button("Similar documents", card.showSimilar, { class: "quiet" }),
  );
  details.ontoggle = () => details.open && text.length > PREVIEW_LENGTH && write(text);
  return topic === undefined ? details : tinted(details, topic);
}

/** Finds a topic's own words in a text, in any case, and phrases before their parts. */
function wordPattern({ model, forms }: State, topic: number | undefined, more: string[] = []): RegExp {
  const own = topic === undefined ? [] : model.rank(topic, 0.4, HIGHLIGHTED).map(({ word }) => model.vocabulary[word]);
  const choices = [...own.flatMap((word) => forms.get(word) ?? word), ...more].filter(Boolean).sort((a, b) =>
    b.length - a.length
  )
    .map((word) => escapePattern(word).replaceAll(" ", "[\\s-]+").replaceAll("'", "['’]"));
  // Scripts without spaces have no edges to their words.
  const spaced = `(?:(?!${UNSPACED.source})[\\p{L}\\p{M}\\p{N}])`;
  return new RegExp(`(?<!${spaced})(${choices.join("|") || "(?!)"})(?!${spaced})`, "iu");
}
