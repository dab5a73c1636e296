// What the page calls things, and what its terms mean.
import { button, html } from "./dom.ts";

/** What the form calls each option. From `seeds` on, they are folded away. */
export const OPTION_LABELS: Record<string, string> = {
  topics: "Topics",
  by: "By column",
  where: "Only rows where",
  meaning: "By meaning",
  keeps: "Keep my topics",
  include: "Check stability",
  seeds: "Seeds",
  unit: "Author column",
  textColumn: "Text column",
  idColumn: "Id column",
  sheet: "Sheet",
  language: "Language",
  stopwords: "Stop words",
  encoding: "Encoding",
  delimiter: "Delimiter",
  quote: "Quote",
  inputFormat: "Format",
  matrix: "Matrix holds",
  noPhrases: "No phrases",
  maxVocab: "Most words",
  sample: "Documents to fit",
  backend: "Runs on",
  noHeader: "No header row",
};

/** Rewords a message of the engine's: `textColumn` becomes “Text column”, and the first says where to find it. */
export function inPageTerms(message: string): string {
  const [, first = ""] = /`(\w+)`/.exec(message) ?? [];
  const isFolded = Object.keys(OPTION_LABELS).indexOf(first) >= Object.keys(OPTION_LABELS).indexOf("seeds");
  return message.replace(
    /`(\w+)`/g,
    (quoted, name) => Object.hasOwn(OPTION_LABELS, name) ? `“${OPTION_LABELS[name]}”` : quoted,
  ) + (isFolded ? `. “${OPTION_LABELS[first]}” is under “More options”.` : "");
}

/** The sheets that a message of the engine's offers. */
export function sheetsIn(message: string): string[] {
  const [, list = ""] = /(?:any of the sheets |passed over \d+ sheets? \()(.*); /s.exec(message) ?? [];
  return list.match(/"(?:[^"\\]|\\.)*"/g)?.map((name) => JSON.parse(name)) ?? [];
}

const MEANINGS = {
  "coherence":
    "How much a topic's ten likeliest words turn up in the same documents, from −1 to 1. Above 0.1, a topic " +
    "usually reads well. Short documents give lower figures.",
  "anchor word":
    "The word that the topic was started from, because it is used for little else. It need not be a good name.",
  "stability":
    "How well the topic comes back when some of the documents are left out, from 0 to 1. Under 0.5 it is shaky.",
  "seeds":
    "Words of your own that a topic is built around. Give some to get a topic that is missing, or to sharpen one.",
  "confidence": "How likely a document's tag is to be right. It is 100% for one that you have checked.",
  "fit":
    "How well the topics explain a document, from 0 to 1. Half of the model's own documents of the same length are " +
    "above 0.5. A document with a very low fit gets no topic.",
};

/** A term that explains itself when it is pressed. */
export function term(name: keyof typeof MEANINGS, label: string = name): HTMLElement {
  const meaning = html(
    "span",
    { popover: true, class: "meaning card", role: "note" },
    html("b", {}, `${label}: `),
    MEANINGS[name],
  );
  const opener = button(label, () => {}, { class: "term", title: MEANINGS[name] });
  opener.popoverTargetElement = meaning;
  return html("span", {}, opener, meaning);
}
