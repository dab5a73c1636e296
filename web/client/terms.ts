import { Refusal } from "./service.ts";

/** What the form calls each option. */
export const OPTION_LABELS: Record<string, string> = {
  topics: "Topics",
  by: "By column",
  include: "Check stability",
  seeds: "Seeds",
  textColumn: "Text column",
  idColumn: "Id column",
  sheet: "Sheet",
  language: "Language",
  encoding: "Encoding",
  delimiter: "Delimiter",
  quote: "Quote",
  inputFormat: "Format",
  matrix: "Matrix holds",
  maxVocab: "Most words",
  noHeader: "No header row",
};

/** Rewords a message of the service's: `textColumn` becomes “Text column”. */
export function inPageTerms(message: string): string {
  return message.replace(
    /`(\w+)`/g,
    (quoted, name) => Object.hasOwn(OPTION_LABELS, name) ? `“${OPTION_LABELS[name]}”` : quoted,
  );
}

export function explainFailure(thrown: Error): string {
  if (!(thrown instanceof Refusal)) return `The request failed: ${thrown.message}`;
  return thrown.code === "unauthorized" ? "This service needs its access token." : inPageTerms(thrown.message);
}
