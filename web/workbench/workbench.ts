// One piece of work on show: the viewer or the review, with the tools that change it.
import { textKey } from "../../topics/dataset/labels.ts";
import { button, html, keepingFocus, show } from "../client/dom.ts";
import { type Download, fileStem, saveFile } from "../client/downloads.ts";
import { State } from "../client/state.ts";
import { type Frame, Viewer } from "../client/viewer.ts";
import { type Download as Made, isAsStored, type View } from "../engine/protocol.ts";
import type { PageParts } from "../html.ts";
import type { ShownResult } from "../report/report.ts";
import { type ActionContext, addRows, changeOptions, merge, move, remove, split, steer } from "./actions.ts";
import { chosenIn, type Dropped, takeDrops } from "./dropping.ts";
import type { Engine } from "./engine.ts";
import { explain } from "./option_fields.ts";
import { type JobMonitor, ProgressBar } from "./progress.ts";
import { Review } from "./review.ts";
import type { Revision, Work } from "./work.ts";

const SAVES = {
  saved: "",
  copied: "Another tab has changed this work too. So that both are kept, yours goes on as a copy.",
  shortened: "This browser's storage was cleared. Your work is saved again, but its earlier steps cannot be undone.",
  failed: "This browser could not keep your work, so it will be lost when the page closes. Save it as a file.",
};

export class Workbench {
  readonly work: Work;
  readonly #engine: Engine;
  readonly #parts: PageParts;
  readonly #startAfresh: (dropped: Promise<Dropped>) => void;
  readonly #viewer = new Viewer();
  #review?: Review;
  readonly #learning = new ProgressBar();
  readonly #saving = new ProgressBar();
  readonly #deed = html("p", { role: "status" });
  readonly #notice = html("p", { class: "error", role: "alert" });
  readonly #undo = button("Undo", () => this.#move(-1), { title: "Ctrl+Z" });
  readonly #redo = button("Redo", () => this.#move(1), { title: "Ctrl+Shift+Z" });
  #view!: View;
  /** What is on the screen, and of which snapshot. It is stale while a later step is being worked out. */
  #drawn?: { context: ActionContext; snapshot: string; isStale: boolean };
  #renaming?: Revision;
  #draws = 0;
  isUnsaved = false;

  constructor(work: Work, engine: Engine, parts: PageParts, startAfresh: (dropped: Promise<Dropped>) => void) {
    [this.work, this.#engine, this.#parts, this.#startAfresh] = [work, engine, parts, startAfresh];
    const { element } = this.#viewer;
    element.append(
      html("div", { class: "status" }, this.#deed, this.#notice, this.#learning.element, this.#saving.element),
    );
    takeDrops(element, (dropped) => this.#act((context) => addRows(context, dropped))());
  }

  /** Puts the work on the page, at the screen that the address names. */
  async show(): Promise<void> {
    if (!this.#isOnShow()) return;
    const { element, main } = this.#viewer;
    this.#review?.element.remove();
    this.#review = location.hash.endsWith("/review") ? new Review() : undefined;
    main.hidden = this.#review !== undefined;
    element.classList.toggle("reviewing", main.hidden);
    if (this.#review) main.after(this.#review.element);
    [element.inert, this.#deed.textContent] = [false, ""];
    show(element, `${this.work.title} · Kedge`);
    onkeydown = (event) => this.#press(event);
    this.#drawn &&= { ...this.#drawn, snapshot: "" };
    await this.#draw();
  }

  async save(): Promise<void> {
    const wasOnShow = this.#isOnShow(), { id } = this.work;
    const outcome = await this.work.save().catch(() => "failed" as const);
    if (wasOnShow) history.replaceState(null, "", location.hash.replace(id, this.work.id));
    if (outcome !== "saved" || this.isUnsaved) this.#notice.textContent = SAVES[outcome];
    this.isUnsaved = outcome === "failed";
    onbeforeunload = this.isUnsaved ? (event) => event.preventDefault() : null;
    this.#showHistory();
  }

  #isOnShow(): boolean {
    return this.#viewer.element.isConnected && !this.#viewer.element.inert ||
      location.hash.startsWith(`#${this.work.id}`);
  }

  /** Shows the step that the work is at. With the same snapshot, only tags and names change, and the screen keeps still. */
  async #draw(news?: string): Promise<void> {
    const own = ++this.#draws;
    const screen = this.#review?.element ?? this.#viewer.main;
    const isSame = this.#drawn?.snapshot === this.work.step.snapshot;
    if (this.#drawn) this.#drawn.isStale = true;
    // The topics on the screen may now have other numbers.
    screen.inert = !isSame;
    this.#showHistory();
    let result: ShownResult | undefined;
    try {
      const view = await this.work.view();
      if (own !== this.#draws) return;
      this.#view = view;
      if (isSame) this.#review?.advance();
      this.#learning.cancel();
      result = isAsStored(view)
        ? view.snapshot.result
        : await this.#learning.follow((monitor) => this.#engine.call("show", monitor, view));
    } catch (thrown) {
      this.#notice.textContent = explain(thrown as Error);
    }
    // The person has gone on, or elsewhere, while this step was worked out.
    if (own !== this.#draws || !this.#isOnShow()) return;
    if (!result) {
      this.#notice.textContent ||= "Your corrections are kept, but the tags on show have yet to follow them.";
    }
    if (this.#view?.snapshot.id !== this.work.step.snapshot || (!result && isSame)) return;

    const context = this.#contextOf(result ?? this.#view.snapshot.result, isSame);
    this.#drawn = { context, snapshot: this.#view.snapshot.id, isStale: !result };
    screen.inert = false;
    keepingFocus(() => this.#viewer.tools.replaceChildren(...this.#tools()));
    if (this.#review) this.#review.follow(context, isSame);
    else this.#viewer.draw(context.state, { ...this.#frame(context), news }, isSame);
    if (this.#review && news) this.#deed.textContent = news;
    if (isSame) return;
    scrollTo(0, 0);
    if (this.#review) this.#review.focus();
    else if (![this.#undo, this.#redo].some((one) => one.matches(":focus"))) {
      screen.querySelector<HTMLElement>(news ? ".news" : "h1")!.focus({ preventScroll: true });
    }
  }

  #contextOf(result: ShownResult, isSame: boolean): ActionContext {
    const [{ snapshot: { forms, documents }, names }, before] = [this.#view, this.#drawn?.context.state];
    const state = new State(
      { title: this.work.title, result, forms, names },
      documents === undefined ? undefined : {
        length: documents,
        find: (query) => this.#engine.call("find", {}, this.#view, query),
      },
    );
    state.topic = isSame ? before!.topic : Math.min(this.work.step.topic, state.names.length - 1);
    state.word = isSame ? before!.word : undefined;
    state.distinctness = before?.distinctness ?? state.distinctness;
    state.onRenamed = (topic, before, amends) => {
      if (amends && this.#renaming === this.work.step) this.work.retract();
      const deed = `Renamed “${before}” to “${state.names[topic]}”.`;
      this.#renaming = undefined;
      this.#decide(before !== state.names[topic] && { names: state.givenNames, deed, topic });
      if (before !== state.names[topic]) this.#renaming = this.work.step;
    };
    return {
      engine: this.#engine,
      formats: this.#parts.formats,
      state,
      view: () => this.#view,
      startAfresh: this.#startAfresh,
      commit: async ({ snapshot, cautions = [] }, deed, topic = 0, input) => {
        this.work.add({ snapshot: snapshot.id, names: {}, deed, topic }, snapshot, ...input ? [input] : []);
        this.#deed.textContent = this.#notice.textContent = "";
        await this.save();
        // Its dialog is to close first, or it would keep the focus.
        setTimeout(() => this.#draw([deed, ...cautions].join(" ")));
      },
      label: (labels, deed) => {
        this.#decide({ names: this.#view.names, labels, deed, topic: state.topic });
        this.#deed.textContent = deed;
        this.#review?.advance();
        this.#draw();
      },
    };
  }

  /** A step that needs no new snapshot. */
  #decide(step: Omit<Revision, "snapshot"> | false): void {
    const { snapshot } = this.#view;
    if (step) this.work.add({ ...step, snapshot: snapshot.id });
    this.#view = { ...this.#view, ...this.work.decisions(snapshot) };
    this.#deed.textContent = "";
    this.#showHistory();
    this.save();
  }

  /** Once the screen has caught up with the steps. Nothing, if that was cancelled. */
  async #latest(): Promise<ActionContext | undefined> {
    if (this.#drawn?.isStale !== false) await this.#draw();
    return this.#drawn?.isStale ? undefined : this.#drawn?.context;
  }

  #act(action: (context: ActionContext) => void): () => void {
    return () => void this.#latest().then((context) => context && action(context));
  }

  #tools(): HTMLElement[] {
    const { snapshot: { sources, documents } } = this.#view;
    const link = (label: string, path: string, name?: string): HTMLElement =>
      html("a", { href: `#${path}`, class: name }, label);
    if (this.#review) return [this.#undo, this.#redo, link("Back to the topics", this.work.id, "primary")];
    const picker = html("input", { type: "file", multiple: true, hidden: true });
    picker.onchange = () => {
      const dropped = Promise.resolve(chosenIn(picker));
      this.#act((context) => addRows(context, dropped, true))();
    };
    return [
      documents !== undefined && link("Review the tags", `${this.work.id}/review`, "primary"),
      this.#undo,
      this.#redo,
      sources.length > 0 && button("Options", this.#act(changeOptions)),
      button("Add rows", () => picker.click(), { title: "Or drop them on the page" }),
      picker,
      link("New", "new"),
    ].filter((tool) => tool !== false);
  }

  #frame(context: ActionContext): Frame {
    const [engine, { title }, { sources, documents }] = [this.#engine, this.work, this.#view.snapshot];
    const [hasRows, areSeveral] = [documents !== undefined, context.state.names.length > 1];
    const saving = (ending: string, make: (monitor: JobMonitor) => Promise<Made>): Download => async () => {
      try {
        const made = await this.#saving.follow(make);
        if (made) saveFile(`${fileStem(title)}-topics.${ending}`, made.blob);
        if (made?.notes.length) this.#notice.textContent = made.notes.join(". ");
      } catch (thrown) {
        this.#notice.textContent = explain(thrown as Error);
      }
    };
    return {
      downloads: {
        Report: saving("html", (monitor) => engine.call("report", monitor, this.#view, title, this.#parts.report)),
        ...hasRows && {
          Workbook: saving("xlsx", (monitor) => engine.call("exportRows", monitor, this.#view, "xlsx")),
          Rows: saving("rows.csv", (monitor) => engine.call("exportRows", monitor, this.#view, "csv")),
          Shares: saving("csv", (monitor) => engine.call("csv", monitor, this.#view)),
        },
      },
      latest: async () => (await this.#latest())?.state,
      addTopic: sources.length > 0 ? this.#act(steer) : undefined,
      changes: {
        "Edit seeds": sources.length > 0 && this.#act((context) => steer(context, context.state.topic)),
        Merge: areSeveral && this.#act(merge),
        Split: hasRows && this.#act(split),
        Delete: areSeveral && this.#act(remove),
      },
      move: (rows, onMoved) => {
        const keys = new Set(rows.map(({ text }) => textKey(text!)));
        move(context, [...keys].map((key) => ({ key })), rows.length, onMoved);
      },
    };
  }

  #press(event: KeyboardEvent): void {
    if (!this.#viewer.element.isConnected || document.querySelector("dialog")) return;
    if ((event.target as Element).matches("input, textarea, select") || event.altKey) return;
    if (!event.ctrlKey && !event.metaKey) return void (this.#review?.element.inert || this.#review?.press(event));
    if (event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    this.#move(event.shiftKey ? 1 : -1);
  }

  async #move(by: -1 | 1): Promise<void> {
    if (!this.work.canMove(by)) return;
    const { deed, snapshot } = this.work.move(by);
    const news = `${by < 0 ? "Undid" : "Redid"}: ${deed}`;
    const isSame = snapshot === this.work.step.snapshot && snapshot === this.#drawn?.snapshot;
    this.#deed.textContent = isSame ? news : "";
    if (this.#view.snapshot.id === this.work.step.snapshot) {
      this.#view = { ...this.#view, ...this.work.decisions(this.#view.snapshot) };
    }
    this.save();
    await this.#draw(isSame ? undefined : news);
  }

  /** The buttons stay in reach of the keyboard, so that the last Undo does not lose the focus. */
  #showHistory(): void {
    this.#undo.ariaDisabled = String(!this.work.canMove(-1));
    this.#redo.ariaDisabled = String(!this.work.canMove(1));
  }
}
