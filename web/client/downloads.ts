import { encodeModel } from "../../topics/model/model_file.ts";
import { button, html } from "./dom.ts";
import { formatSeedFile } from "./seeds.ts";
import type { State } from "./state.ts";

export type Download = () => Promise<void> | void;

/** In the order in which they are offered. */
const MEANINGS: Record<string, string> = {
  Workbook: "For Excel: every row after its topic, and a sheet of topics",
  Rows: "Every row after its topic, as CSV",
  Shares: "For programs: each document's share of every topic, as CSV",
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

/** `others` are those that take the documents. `latest` waits for corrections that are still being learned. */
export function downloadButtons(
  others: Record<string, Download | undefined>,
  latest: () => Promise<State | undefined>,
): HTMLElement {
  const saving = (ending: string, make: (state: State) => BlobPart): Download => async () => {
    const state = await latest();
    if (state) saveFile(fileStem(state.title) + ending, new Blob([make(state)]));
  };
  const all: Record<string, Download | undefined> = {
    ...others,
    JSON: saving("-topics.json", ({ namedResult }) => JSON.stringify({ ...namedResult, model: undefined })),
    Model: saving(".kedge", ({ namedModel }) => encodeModel(namedModel)),
    Seeds: saving("-seeds.txt", formatSeedFile),
  };
  return html(
    "div",
    { class: "downloads", role: "group", "aria-label": "Download" },
    html("span", { "aria-hidden": "true" }, "Download"),
    ...Object.entries(MEANINGS).map(([name, title]) => all[name] && button(name, all[name], { title })),
  );
}
