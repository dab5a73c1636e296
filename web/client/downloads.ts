import { formatDocumentsCsv } from "../../topics/model/documents_csv.ts";
import { button, html } from "./dom.ts";
import type { State } from "./state.ts";
import { formatSeedFile } from "./steering/seeds.ts";

function save(name: string, content: Blob): void {
  const url = URL.createObjectURL(content);
  html("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Each file has the topics under the names that they have now. */
export function downloads(state: State, title: string): HTMLElement {
  const { result, model, names } = state;
  const stem = title.replace(/(?:\.\w+)+$/, "").replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase() || "kedge";
  const { documents } = result;
  const saveJson = (): void => {
    const { labels } = state;
    const topics = result.topics.map((topic) => ({ ...topic, name: names[topic.id], label: labels[topic.id] }));
    save(
      `${stem}-topics.json`,
      new Blob([JSON.stringify({ ...result, topics, model: undefined })], { type: "application/json" }),
    );
  };
  const saveCsv = (): void => {
    const rows = formatDocumentsCsv(state, documents!, documents!.map(({ metadata }) => metadata));
    save(`${stem}-topics.csv`, new Blob([...rows], { type: "text/csv" }));
  };
  const saveSeeds = (): void => save(`${stem}-seeds.txt`, new Blob([formatSeedFile(state)], { type: "text/plain" }));
  return html(
    "div",
    { class: "downloads", role: "group", "aria-label": "Download" },
    html("span", { "aria-hidden": "true" }, "Download"),
    documents && button("CSV", saveCsv, { title: "Each document's topics" }),
    button("JSON", saveJson, { title: "The whole result" }),
    button("Model", () => save(`${stem}.kedge`, model.toFile(state.labels, names)), {
      title: "For new documents, with infer",
    }),
    button("Seeds", saveSeeds, { title: "To steer another fit, with --seeds" }),
  );
}
