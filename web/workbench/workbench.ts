// One piece of work on show: the viewer, with the tools that change it.
import { button, html, show } from "../client/dom.ts";
import { type Download, fileStem, saveFile } from "../client/downloads.ts";
import { State } from "../client/state.ts";
import { viewer } from "../client/viewer.ts";
import type { Download as Made, Outcome, View } from "../engine/protocol.ts";
import type { PageParts } from "../html.ts";
import { type ActionContext, addRows, changeOptions, merge, steer } from "./actions.ts";
import { chosenIn, takeDrops } from "./dropping.ts";
import type { Engine } from "./engine.ts";
import { explain } from "./option_fields.ts";
import { type JobMonitor, ProgressBar } from "./progress.ts";
import type { Work } from "./work.ts";

const NOT_KEPT = "This browser could not keep your work, so it will be lost when the page closes. Save it as a file.";

export class Workbench {
  readonly #work: Work;
  readonly #engine: Engine;
  readonly #parts: PageParts;
  readonly #progress = new ProgressBar();
  readonly #notice = html("p", { class: "error", role: "alert" });
  readonly #history = {
    undo: button("Undo", () => this.#move(-1)),
    redo: button("Redo", () => this.#move(1)),
  };
  #view!: View;
  #state?: State;

  constructor(work: Work, engine: Engine, parts: PageParts) {
    this.#work = work;
    this.#engine = engine;
    this.#parts = parts;
  }

  /** Shows the step that the work is at. `focused` gets the focus, if the page has it. */
  async draw(news?: string, focused?: HTMLElement): Promise<void> {
    const { snapshot, names } = this.#view = await this.#work.view();
    // The person has gone elsewhere while this step was saved or read.
    if (location.hash !== `#${this.#work.id}`) return;
    const { result, forms, documents } = snapshot;
    // Each call copies its view, and listing needs none of the words.
    const slim = { ...snapshot, forms: undefined, result: { ...result, topics: [] } };
    const state = new State(
      { title: this.#work.title, result, forms, names },
      documents === undefined ? undefined : {
        length: documents,
        find: (query) => this.#engine.call("find", {}, { ...this.#view, snapshot: slim }, query),
      },
    );
    state.topic = Math.min(this.#work.step.topic, state.names.length - 1);
    state.distinctness = this.#state?.distinctness ?? state.distinctness;
    state.onRenamed = (topic, before) => this.#rename(topic, before);
    this.#state = state;
    const context: ActionContext = {
      engine: this.#engine,
      formats: this.#parts.formats,
      state,
      view: () => this.#view,
      commit: async (outcome, deed, topic = 0, input) => {
        this.#work.add(outcome, deed, topic, input);
        await this.#save();
        await this.draw([deed, ...cautionsOf(outcome)].join(" "));
      },
    };
    const mayRefit = snapshot.sources.length > 0;
    const picker = html("input", { type: "file", multiple: true, hidden: true });
    picker.onchange = () => addRows(context, chosenIn(picker));
    const page = viewer(state, {
      news,
      tools: [
        ...Object.values(this.#history),
        mayRefit && button("Options", () => changeOptions(context)),
        button("Add rows", () => picker.click(), { title: "Or drop them on the page" }),
        picker,
        html("a", { href: "#new" }, "New"),
      ],
      status: html("div", { class: "status" }, this.#progress.element, this.#notice),
      downloads: this.#downloads(documents !== undefined),
      steer: mayRefit ? (topic) => steer(context, topic) : undefined,
      merge: () => merge(context),
    });
    takeDrops(page, (dropped) => addRows(context, dropped));
    this.#showHistory();
    show(page, `${this.#work.title} · Kedge`);
    (focused ?? page.querySelector<HTMLElement>(news ? ".news" : "h1"))!.focus({ preventScroll: true });
  }

  async #save(): Promise<void> {
    const isKept = await this.#work.save().then(() => true, () => false);
    this.#notice.textContent = isKept ? "" : NOT_KEPT;
    globalThis.onbeforeunload = isKept ? null : (event) => event.preventDefault();
  }

  /** For a first step, which has been added already. */
  async start(): Promise<void> {
    await this.#save();
    await this.draw();
  }

  #rename(topic: number, before: string): void {
    const { givenNames: names, names: all } = this.#state!;
    this.#view = { ...this.#view, names };
    this.#work.add(this.#view, `Renamed “${before}” to “${all[topic]}”.`, topic);
    this.#showHistory();
    this.#save();
  }

  async #move(by: -1 | 1): Promise<void> {
    if (!this.#work.canMove(by)) return;
    const { deed } = this.#work.move(by);
    this.#save();
    await this.draw(`${by < 0 ? "Undid" : "Redid"}: ${deed}`, by < 0 ? this.#history.undo : this.#history.redo);
  }

  /** The buttons stay in reach of the keyboard, so that the last Undo does not lose the focus. */
  #showHistory(): void {
    this.#history.undo.ariaDisabled = String(!this.#work.canMove(-1));
    this.#history.redo.ariaDisabled = String(!this.#work.canMove(1));
  }

  #downloads(hasDocuments: boolean): Record<string, Download | undefined> {
    const [engine, { title }] = [this.#engine, this.#work];
    const saving = (ending: string, make: (monitor: JobMonitor) => Promise<Made>): Download => async () => {
      try {
        const made = await this.#progress.follow(make);
        if (made) saveFile(`${fileStem(title)}-topics.${ending}`, made.blob);
        if (made?.notes.length) this.#notice.textContent = made.notes.join(". ");
      } catch (thrown) {
        this.#notice.textContent = explain(thrown as Error);
      }
    };
    return {
      Report: saving("html", (monitor) => engine.call("report", monitor, this.#view, title, this.#parts.report)),
      ...hasDocuments && {
        Workbook: saving("xlsx", (monitor) => engine.call("exportRows", monitor, this.#view, "xlsx")),
        Rows: saving("rows.csv", (monitor) => engine.call("exportRows", monitor, this.#view, "csv")),
        CSV: saving("csv", (monitor) => engine.call("csv", monitor, this.#view)),
      },
    };
  }
}

function cautionsOf({ changed = [], lost = [] }: Outcome): string[] {
  return [
    ...changed.map((name) => `“${name}” has changed much; check that its name still suits it.`),
    ...lost.map((name) => `There is no topic left for “${name}”.`),
  ];
}
