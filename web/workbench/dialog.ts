import { button, html } from "../client/dom.ts";
import { showFailure } from "./option_fields.ts";
import { type JobMonitor, ProgressBar } from "./progress.ts";

export type Job = (monitor: JobMonitor) => Promise<void>;

export interface Dialog {
  title: string;
  help: string;
  fields: (HTMLElement | false)[];
  /** What its main button says, and does. */
  verb: string;
  submit(monitor: JobMonitor, form: HTMLFormElement): Promise<void>;
  /** Another button, and its job. */
  other?: [label: string, job: Job];
}

/** It closes when its job is done, and stays, with the reason, if that throws. */
export function openDialog({ title, help, fields, verb, submit, other }: Dialog): HTMLFormElement {
  const trouble = html("div", { role: "alert" });
  const progress = new ProgressBar();
  async function run(job: Job): Promise<void> {
    trouble.replaceChildren();
    try {
      await progress.follow((monitor) => job(monitor).then(() => dialog.close()));
    } catch (thrown) {
      showFailure(thrown as Error, form, trouble);
    }
  }
  const form = html(
    "form",
    {},
    html("h2", {}, title),
    html("p", { class: "facts" }, help),
    ...fields,
    trouble,
    html(
      "footer",
      {},
      progress.element,
      html(
        "div",
        { class: "buttons" },
        button("Close", () => dialog.close()),
        other && button(other[0], () => run(other[1])),
        html("button", { class: "primary" }, verb),
      ),
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    run((monitor) => submit(monitor, form));
  };
  const dialog = html("dialog", { class: "card", "aria-label": title }, form);
  function leave(): void {
    removeEventListener("hashchange", leave);
    progress.cancel();
    dialog.close();
    dialog.remove();
  }
  dialog.onclose = leave;
  addEventListener("hashchange", leave);
  document.body.append(dialog);
  dialog.showModal();
  return form;
}

export function askToDownload(help: string): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const submit = (): Promise<void> => Promise.resolve(resolve(true));
  const form = openDialog({ title: "Download a language model?", help, fields: [], verb: "Download it", submit });
  form.closest("dialog")!.addEventListener("close", () => resolve(false));
  return promise;
}
