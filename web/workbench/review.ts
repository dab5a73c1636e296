// The screen on which a person checks one row after another.
import { textKey } from "../../topics/dataset/labels.ts";
import { loadModel } from "../../topics/model/model_file.ts";
import { unpackTaught } from "../../topics/model/taught.ts";
import { button, counted, html, keepingFocus, percent, tinted } from "../client/dom.ts";
import { measuresCard } from "../client/measures.ts";
import { previewOf } from "../client/topic_list.ts";
import type { Picked } from "../engine/protocol.ts";
import type { Label } from "../report/report.ts";
import { escapePattern } from "../report/text_search.ts";
import { type ActionContext, move, topicText } from "./actions.ts";
import { explain } from "./option_fields.ts";

const RIVALS = 4;
const HOW =
  "Every other row is picked at random, and measures the tags. The rest are doubtful ones, which Kedge learns " +
  "from. Stop whenever the intervals are narrow enough for you.";

export class Review {
  readonly #row = html("div", { class: "answers", "aria-live": "polite" });
  readonly #done = html("span", { class: "facts" });
  readonly #card = html(
    "section",
    { class: "wide card", "aria-label": "The row to check", tabindex: -1 },
    html("header", {}, html("h1", {}, "Is this tag right?"), this.#done),
    this.#row,
    html("p", { class: "caption" }, HOW),
  );
  readonly #measures = html("div", { class: "contents" });
  readonly element: HTMLElement = html("main", { class: "review" }, this.#card, this.#measures);
  #context!: ActionContext;
  /** The rows that have been put to the person, so that one comes back when its answer is undone. */
  #seen: Picked[] = [];
  #queue: Picked[] = [];
  readonly #skipped: number[] = [];
  #current?: Picked;
  #asking?: AbortController;
  #note = "";
  /** The keys of the rows that the snapshot has labels for. */
  #earlier = new Set<number>();

  /** With `isSame`, the topics and the documents are those of the last time. */
  follow(context: ActionContext, isSame: boolean): void {
    this.#context = context;
    if (!isSame) {
      [this.#seen, this.#queue, this.#current] = [[], [], undefined];
      this.#earlier = new Set(unpackTaught(loadModel(context.view().snapshot.result.model!).history.taught).keys());
    }
    keepingFocus(() => this.#measures.replaceChildren(measuresCard(context.state)));
    this.#fetch();
    this.advance();
  }

  focus(): void {
    this.#card.focus({ preventScroll: true });
  }

  /** Presses the button whose key it is. */
  press(event: KeyboardEvent): void {
    if (event.key === "Enter" && (event.target as Element).closest("button, a, summary")) return;
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const pressed = [...this.#row.querySelectorAll("button")].find(({ ariaKeyShortcuts }) => ariaKeyShortcuts === key);
    if (pressed) event.preventDefault();
    // A key that is held down would answer rows that nobody has read.
    if (!event.repeat) pressed?.click();
  }

  /** Shows the first row that has no answer. A row stays as it was first shown, so that an answer is to what was read. */
  advance(isUpToDate = false): void {
    // Until an answer is learned, the measures and the rows to come are those from before it.
    this.#measures.ariaBusy = String(!isUpToDate);
    const { labels } = this.#context.view();
    const answered = new Set(labels.flatMap(({ key, topic }) => topic === undefined ? [] : key));
    const isOpen = ({ position, text }: Picked): boolean =>
      !this.#skipped.includes(position) && !answered.has(textKey(text!));
    const open = this.#queue.filter(isOpen);
    const wanted = this.#seen.at(-1)?.picked === "random" ? "doubtful" : "random";
    const row = this.#seen.find(isOpen) ?? open.find(({ picked }) => picked === "again" || picked === wanted) ??
      open[0];
    this.#done.textContent = `${counted(this.#earlier.union(answered).size, "row")} checked`;
    if (row && row === this.#current) return;
    if (row && !this.#seen.includes(row)) this.#seen.push(row);
    if (this.#row.contains(document.activeElement)) this.focus();
    this.#current = row;
    this.#row.replaceChildren(...row ? this.#ask(row) : [html("p", { class: "facts" }, this.#note)]);
  }

  async #fetch(): Promise<void> {
    const { engine, view } = this.#context;
    this.#asking?.abort();
    const [{ signal }, { labels }] = [this.#asking = new AbortController(), view()];
    this.#note = "Picking rows…";
    try {
      await engine.call("prepare", { signal }, view());
      this.#queue = await engine.call("review", { signal }, view(), this.#skipped);
      if (this.#queue.length === 0) this.#note = "There are no more rows to check.";
    } catch (thrown) {
      if (signal.aborted) return;
      this.#note = explain(thrown as Error);
    }
    this.advance(view().labels === labels);
  }

  #ask(row: Picked): HTMLElement[] {
    const { names, result: { topics } } = this.#context.state;
    const { id, text = "", topics: shares, confidence, tags = [], picked } = row;
    const [own, { where }] = [row.topic ?? -1, this.#context.view().snapshot.options];
    const label: Label = { key: textKey(text), ...picked === "random" && { isRandom: true, where } };
    const answer = (topic: number) => (): void => {
      const verb = topic === own ? "Confirmed" : "Changed the tag to";
      this.#context.label([{ ...label, topic }], `${verb} ${topicText(this.#context.state, topic)}.`);
    };
    const choice = (key: string, name: string, onClick: () => void, topic = -1): HTMLElement => {
      const made = button(html("kbd", { "aria-hidden": "true" }, key), onClick, { "aria-keyshortcuts": key });
      made.append(html("b", { dir: "auto" }, name));
      if (topic >= 0) tinted(made, topic).append(html("span", { dir: "auto" }, previewOf(topics[topic])));
      return made;
    };
    const sureness = typeof confidence === "number" ? ` · confidence ${percent(confidence)}` : "";
    const accept = choice("Enter", `Yes: ${names[own] ?? "no topic"}${sureness}`, answer(own), own);
    const further = tags.slice(1).map(({ topic }) => topic);
    const likeliest = [...names.keys()].sort((a, b) => shares ? shares[b] - shares[a] : 0);
    const rivals = [...new Set([own, ...further, ...likeliest])].slice(1, RIVALS + 1);
    const skip = (): void => {
      this.#skipped.push(row.position);
      this.#fetch();
      this.advance();
    };

    const quoted = tags.filter(({ evidence }) => evidence && evidence !== text.trim());
    const pattern = new RegExp(`(${quoted.map(({ evidence }) => escapePattern(evidence!)).join("|") || "(?!)"})`);
    const parts = text.split(pattern).map((part, at) => {
      const { topic } = quoted.find(({ evidence }) => at % 2 === 1 && evidence === part) ?? {};
      return topic === undefined ? part : tinted(html("mark", { title: names[topic] }, part), topic);
    });
    const about = [
      `Row ${id}`,
      quoted.length > 0 && "the evidence is marked",
      further.length > 0 && `also about ${further.map((topic) => `“${names[topic]}”`).join(", ")}`,
      picked === "again" && "asked again, since its topic was split or deleted",
    ];
    return [
      html("blockquote", { dir: "auto", tabindex: 0 }, ...parts),
      html("p", { class: "facts" }, about.filter(Boolean).join(" · ")),
      html("div", { class: "accept" }, accept),
      html(
        "div",
        { class: "rivals" },
        ...rivals.map((topic, at) => choice(`${at + 1}`, names[topic], answer(topic), topic)),
      ),
      html(
        "div",
        { class: "others" },
        choice("O", "Other or new topic", () => move(this.#context, [label], 1)),
        own >= 0 && choice("N", "No topic", answer(-1)),
        choice("S", "Skip", skip),
      ),
    ];
  }
}
