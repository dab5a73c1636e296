// All the documents, to be read: by topic, group and search.
import { formatNoTopic } from "../../topics/describe/no_topic_text.ts";
import type { Listing, Query } from "../report/document_table.ts";
import type { Row } from "../report/report.ts";
import { documentCard } from "./document_card.ts";
import { button, counted, field, figure, goTo, html, keepingFocus } from "./dom.ts";
import type { State } from "./state.ts";
import { term } from "./terms.ts";

const PAGE = 20;
const TYPING_MS = 150;

/** Asks where some rows belong, and tells `onMoved` at once: a topic, or −1. */
export type Move = (rows: Row[], onMoved: (topic: number) => void) => void;

export class Reader {
  readonly #ofTopic = html("option", { value: "topic" });
  readonly #scope = html(
    "select",
    {},
    this.#ofTopic,
    html("option", { value: "none" }, "No topic"),
    html("option", { value: "all" }, "All documents"),
  );
  readonly #group = html("select");
  readonly #groupField = field("Group or period", this.#group);
  readonly #search = html("input", { type: "search", dir: "auto", placeholder: "a phrase, another, “just so”" });
  readonly #count = html("span", { class: "facts", role: "status" });
  readonly #offers = html("span", { class: "contents" });
  readonly #caption = html("p", { class: "caption" });
  readonly #list = html("div", { class: "documents" });
  readonly #more = button("Show more", () => this.#find(PAGE, this.#held()), { hidden: true });
  readonly element: HTMLElement = html(
    "section",
    { class: "wide card reader", "aria-label": "Documents", tabindex: -1 },
    html("header", {}, html("h2", {}, "Documents"), this.#count, this.#offers),
    html(
      "div",
      { class: "filters" },
      field("Topic", this.#scope),
      this.#groupField,
      field("Search the documents", this.#search),
    ),
    this.#caption,
    this.#list,
    this.#more,
  );
  #state!: State;
  #move?: Move;
  #listing?: Listing;
  /** The documents that are open. */
  readonly #opened = new Set<number>();
  /** The document whose likes are listed, and where the reader was before. */
  #like?: { id: string; position: number; from: { position: number; held: number[]; search: string } };
  #latest = 0;

  constructor() {
    let typing: ReturnType<typeof setTimeout>;
    this.#search.oninput = () => (clearTimeout(typing), typing = setTimeout(() => this.#find(), TYPING_MS));
    this.#group.onchange = () => this.#find();
    this.#scope.onchange = () => this.#restart();
  }

  /** With `isSame`, the documents that are listed stay where they are, and show their new tags. */
  follow(state: State, move: Move | undefined, isSame: boolean): void {
    [this.#state, this.#move] = [state, move];
    const [{ groupings = [], noTopic }, group] = [state.result, this.#group.value];
    this.#groupField.hidden = groupings.length === 0;
    if (!isSame) {
      this.#listing = undefined;
      this.#group.replaceChildren(
        html("option", { value: "" }, "Any"),
        ...groupings.map(({ column, values }, at) => {
          const options = values.map(({ value }) => [value, JSON.stringify([at, value])])
            .map(([label, value]) => html("option", { value, selected: value === group }, label));
          return html("optgroup", { label: column }, ...options);
        }),
      );
    }
    this.#caption.replaceChildren(
      "Each has its share of its topic, its ",
      term("confidence"),
      " and its ",
      term("fit"),
      ". ",
    );
    if (noTopic?.documents) {
      this.#caption.append(
        `${formatNoTopic(noTopic)}.`,
        button("Read those", () => this.open("none"), { class: "quiet" }),
      );
    }
    let { topic } = state;
    state.on(["topic", "name"], () => {
      this.#ofTopic.textContent = state.names[state.topic];
      // A list that is not of the chosen topic has no reason to change.
      if (topic !== (topic = state.topic) && this.#scope.value === "topic") this.#restart();
      else if (this.#listing && state === this.#state) this.#draw();
    });
    if (isSame && this.#listing) this.#find(0, this.#held());
    else this.#restart();
  }

  /** Lists the chosen topic's documents, or those of none, and brings them into view. */
  open(scope: "topic" | "none", group?: Query["group"]): void {
    const value = group ? JSON.stringify(group) : "";
    if (![...this.#group.options].some((option) => option.value === value)) {
      this.#group.append(html("option", { value }, `${group![1]} to ${group!.at(-1)}`));
    }
    [this.#scope.value, this.#group.value, this.#search.value] = [scope, value, ""];
    this.#restart();
    goTo(this.element);
  }

  #restart(): void {
    this.#like = this.#listing = undefined;
    this.#find();
  }

  #held(): number[] {
    return this.#listing?.rows.map(({ position }) => position) ?? [];
  }

  #query(): Query {
    const [scope, group] = [this.#scope.value, this.#group.value];
    return {
      topic: this.#like || scope === "all" ? undefined : scope === "none" ? null : this.#state.topic,
      like: this.#like?.position,
      search: this.#search.value,
      group: group ? JSON.parse(group) : undefined,
    };
  }

  async #find(count = PAGE, held: number[] = []): Promise<void> {
    const own = ++this.#latest;
    this.#list.ariaBusy = "true";
    if (this.#list.childElementCount === 0) this.#count.textContent = "Reading the documents…";
    const listing = await this.#state.documents!.find({ ...this.#query(), held, count }).catch((error: Error) => error);
    if (own !== this.#latest) return;
    this.#list.ariaBusy = "false";
    if (listing instanceof Error) {
      return void (this.#count.textContent = `The documents could not be listed: ${listing.message}`);
    }
    if (held.length === 0 && !this.#like) this.#opened.clear();
    this.#listing = listing;
    this.#draw();
    if (count > 0 && held.length > 0) this.#list.children[held.length]?.querySelector("summary")?.focus();
  }

  #draw(): void {
    const [{ rows, total, hasMore, found, apart }, { topic, search }, like] = [
      this.#listing!,
      this.#query(),
      this.#like,
    ];
    const cards = rows.map((row) => {
      const { id, position } = row;
      const card = documentCard(this.#state, row, {
        topic: topic ?? undefined,
        found,
        isOpen: this.#opened.has(position),
        showSimilar: () => {
          this.#like = { id, position, from: like?.from ?? { position, held: this.#held(), search: search! } };
          this.#search.value = "";
          this.#find();
          goTo(this.element);
        },
      });
      card.addEventListener("toggle", () => card.open ? this.#opened.add(position) : this.#opened.delete(position));
      card.querySelector("summary")!.dataset.key = `row ${position}`;
      const move = this.#move && Boolean(row.text?.trim()) &&
        button("Move", () => this.#moveRows([row]), {
          class: "quiet",
          "aria-label": `Move ${id}`,
          "data-key": `move ${position}`,
        });
      return html("div", { class: "row" }, card, move);
    });
    const offer = (label: string, onClick: () => void): HTMLElement => button(label, onClick, { class: "quiet" });
    const offers = [
      like && offer("Back to the list", () => this.#goBack()),
      Boolean(apart) && offer(`Add ${figure(apart!)} with these words apart`, () => {
        this.#search.value = search!.replace(/("[^"]*"|[^\s,]+)[\s,]+(?=\S)/g, "$1, ");
        this.#find();
      }),
      found && topic !== undefined && offer("Search all the documents", () => {
        this.#scope.value = "all";
        this.#find();
      }),
      this.#move && found && total > 1 && offer(`Move all ${figure(total)}`, async () => {
        const all = await this.#state.documents!.find(this.#query());
        this.#moveRows(all.rows.filter(({ text }) => text?.trim()));
      }),
    ];
    keepingFocus(() => {
      this.#list.replaceChildren(...cards);
      this.#offers.replaceChildren(...offers.flatMap((one) => one || []));
    });
    this.#more.hidden = !hasMore;
    const order = topic === null ? ", the worst fit first" : topic === undefined ? "" : ", the strongest first";
    this.#count.textContent = counted(total, "document") + (like ? ` like ${like.id}, the nearest first` : order);
  }

  #moveRows(rows: Row[]): void {
    const texts = new Set(rows.map(({ text }) => text));
    this.#move!(rows, (topic) => {
      for (const row of this.#listing?.rows.filter(({ text }) => texts.has(text)) ?? []) {
        Object.assign(row, { tags: [] }, topic < 0 ? { topic: null, confidence: null } : { topic, confidence: 1 });
      }
      // The dialog gives the focus back first.
      setTimeout(() => this.#listing && this.#draw());
    });
  }

  async #goBack(): Promise<void> {
    const { position, held, search } = this.#like!.from;
    [this.#like, this.#search.value] = [undefined, search];
    await this.#find(0, held);
    const summary = this.#list.children[held.indexOf(position)]?.querySelector("summary");
    summary?.focus({ preventScroll: true });
    summary?.scrollIntoView({ block: "center" });
  }
}
