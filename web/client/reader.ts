// All the documents, to be read: by topic, group and search.
import { formatNoTopic } from "../../topics/describe/no_topic_text.ts";
import type { Query } from "../report/document_table.ts";
import { documentCard } from "./document_card.ts";
import { button, counted, field, goTo, html } from "./dom.ts";
import type { DocumentSource, State } from "./state.ts";
import { term } from "./terms.ts";

const PAGE = 20;
const TYPING_MS = 150;

export interface Reader {
  element: HTMLElement;
  /** Lists the chosen topic's documents, or those of none, and brings them into view. */
  open(scope: "topic" | "none"): void;
}

export function documentReader(state: State, source: DocumentSource): Reader {
  const { groupings = [], noTopic } = state.result;
  const ofTopic = html("option", { value: "topic" });
  const scope = html(
    "select",
    {},
    ofTopic,
    html("option", { value: "none" }, "No topic"),
    html("option", { value: "all" }, "All documents"),
  );
  const group = html(
    "select",
    {},
    html("option", { value: "" }, "Any"),
    ...groupings.map(({ column, values }, at) =>
      html(
        "optgroup",
        { label: column },
        ...values.map(({ value }) => html("option", { value: JSON.stringify([at, value]) }, value)),
      )
    ),
  );
  const search = html("input", { type: "search", dir: "auto" });
  const count = html("span", { class: "facts", role: "status" });
  const list = html("div", { class: "documents" });
  const more = button("Show more", () => draw(list.childElementCount));
  const back = button("Back to the list", () => restart(true), { class: "quiet", hidden: true });
  let like: { id: string; position: number } | undefined;
  let latest = 0;

  async function draw(from = 0): Promise<void> {
    const own = ++latest;
    const topic = like || scope.value === "all" ? undefined : scope.value === "none" ? null : state.topic;
    const query: Query = {
      topic,
      like: like?.position,
      search: search.value,
      group: group.value ? JSON.parse(group.value) : undefined,
    };
    list.ariaBusy = "true";
    if (list.childElementCount === 0) count.textContent = "Reading the documents…";
    const listing = await source.find({ ...query, from, count: PAGE }).catch((error: Error) => error);
    if (own !== latest) return;
    list.ariaBusy = "false";
    if (listing instanceof Error) {
      return void (count.textContent = `The documents could not be listed: ${listing.message}`);
    }
    const cards = listing.rows.map((row) =>
      documentCard(state, row, {
        topic: topic ?? undefined,
        marked: search.value.split(/\s+/),
        showSimilar() {
          [like, search.value, back.hidden] = [row, "", false];
          draw();
          goTo(element);
        },
      })
    );
    if (from === 0) list.replaceChildren();
    list.append(...cards);
    if (from > 0) cards[0]?.querySelector("summary")?.focus();
    more.hidden = list.childElementCount >= listing.total;
    const order = like
      ? ` like ${like.id}, the nearest first`
      : topic === null
      ? ", the worst fit first"
      : topic === undefined
      ? ""
      : ", the strongest first";
    count.textContent = counted(listing.total, "document") + order;
  }

  function restart(takesFocus = false): void {
    [like, back.hidden] = [undefined, true];
    draw();
    if (takesFocus) goTo(element);
  }

  const open: Reader["open"] = (wanted) => {
    [scope.value, group.value, search.value] = [wanted, "", ""];
    restart(true);
  };
  const element = html(
    "section",
    { class: "wide card reader", "aria-label": "Documents", tabindex: -1 },
    html("header", {}, html("h2", {}, "Documents"), count, back),
    html(
      "div",
      { class: "filters" },
      field("Topic", scope),
      groupings.length > 0 && field("Group or period", group),
      field("Search the documents", search),
    ),
    html(
      "p",
      { class: "caption" },
      "Each has its share of the topic, and its ",
      term("fit"),
      ". ",
      ...noTopic?.documents
        ? [`${formatNoTopic(noTopic)}.`, button("Read those", () => open("none"), { class: "quiet" })]
        : [],
    ),
    list,
    more,
  );
  let typing: ReturnType<typeof setTimeout>;
  search.oninput = () => (clearTimeout(typing), typing = setTimeout(() => draw(), TYPING_MS));
  group.onchange = () => draw();
  scope.onchange = () => restart();
  state.on(["topic", "name"], () => ofTopic.textContent = state.names[state.topic]);
  state.on(["topic"], () => {
    scope.value = "topic";
    restart();
  });
  return { element, open };
}
