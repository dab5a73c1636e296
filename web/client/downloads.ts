import { encodeModel } from "../../topics/model/model_file.ts";
import { button, html } from "./dom.ts";
import { formatSeedFile } from "./seeds.ts";
import type { State } from "./state.ts";

export type Download = () => Promise<void> | void;

/** In the order in which they are offered. */
const MEANINGS: Record<string, string> = {
  Workbook: "For Excel: every row after its topic, and a sheet of topics",
  Rows: "Every row after its topic, as CSV",
  CSV: "Each document's share of every topic",
  Report: "This work as one file, which any browser shows and this page opens again",
  JSON: "The whole result",
  Model: "For new documents, with infer or update",
  Seeds: "To steer another fit, with --seeds",
};

export function saveFile(name: string, content: Blob): void {
  const url = URL.createObjectURL(content);
  html("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export function fileStem(title: string): string {
  return title.replace(/(?:\.\w+)+$/, "").replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase() || "kedge";
}

/** `others` are those that take the documents. Each file has the topics under the names that they have now. */
export function downloadButtons(state: State, others: Record<string, Download | undefined>): HTMLElement {
  const stem = fileStem(state.title);
  const all: Record<string, Download | undefined> = {
    ...others,
    JSON: () => saveFile(`${stem}-topics.json`, new Blob([JSON.stringify({ ...state.namedResult, model: undefined })])),
    Model: () => saveFile(`${stem}.kedge`, new Blob([encodeModel(state.namedModel)])),
    Seeds: () => saveFile(`${stem}-seeds.txt`, new Blob([formatSeedFile(state)])),
  };
  return html(
    "div",
    { class: "downloads", role: "group", "aria-label": "Download" },
    html("span", { "aria-hidden": "true" }, "Download"),
    ...Object.entries(MEANINGS).map(([name, title]) => all[name] && button(name, all[name], { title })),
  );
}
