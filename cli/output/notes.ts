// What the commands say on standard error.
import { describe, listSome, plural, type Warning } from "../../core/errors.ts";
import { CATALOG } from "../../corpus/formats/catalog.ts";
import type { Source } from "../../corpus/formats/parser.ts";
import { isShaky, SHAKY_MEANING } from "../../topics/ask/shaky.ts";
import { formatNoTopic } from "../../topics/describe/no_topic_text.ts";
import { formatSetAside } from "../../topics/describe/set_aside_text.ts";
import type { Diagnostics, MineResult, Size, TextReport, Topic } from "../../topics/result.ts";
import { inFlagTerms } from "../flags/tables.ts";
import { printNote } from "../io/files.ts";
import type { Output } from "../io/outputs.ts";

/** With fewer different words to a document, words alone miss much of what it is about. */
const SHORT_TEXT_WORDS = 20;

export function printNotes(lines: string[], warnings: Warning[], outputs: Output[]): void {
  const warned = warnings.map(({ message }) => `Warning: ${inFlagTerms(message)}`);
  printNote([...lines, ...warned, ...outputs.map(({ path }) => `Wrote ${path}`)]);
}

export function formatSource(source?: Source): string[] {
  if (!source) return [];
  const { format, formats = [format], files, sheets, textColumn, idColumn, vocabulary } = source;
  const parts = [
    `Read ${plural(files, "file")} as ${formats.map((one) => CATALOG[one].title).join(", ")}`,
    sheets && `${sheets.length === 1 ? "the sheet" : "the sheets"} ${listSome(sheets)}`,
    textColumn && `text from the column ${describe(textColumn)}`,
    textColumn && `ids ${idColumn === undefined ? "by position" : `from ${describe(idColumn)}`}`,
    vocabulary && `words from ${vocabulary}`,
  ];
  return [parts.filter(Boolean).join(", ")];
}

function formatText(report: TextReport | undefined, isUpdate: boolean): string[] {
  if (!report) return [];
  const { language, stopwords, phrases, cutDocuments, setAside } = report;
  const lists = {
    language: `the list for ${language}`,
    own: "yours alone (add --language auto to keep the language's too)",
    both: `yours and the list for ${language}`,
    none: "none",
  };
  const cut = cutDocuments > 0 ? `; cut ${plural(cutDocuments, "long document")} into passages` : "";
  return [
    `Stop words: ${isUpdate ? "the model's" : lists[stopwords]}; joined ${plural(phrases, "phrase")}${cut}`,
    ...setAside.map((aside, at) =>
      formatSetAside(aside) +
      (at === setAside.length - 1 && !isUpdate ? " (--set-aside FILE lists all, and --keep FILE keeps any)" : "")
    ),
  ];
}

export function formatShaky(topics: Topic[]): string[] {
  const shaky = topics.filter(isShaky).map(({ id, name }) => `${name} (${id})`);
  if (shaky.length > 0) return [`Shaky topics: ${shaky.join("; ")}`, `  ${SHAKY_MEANING}`];
  return topics.some(({ stability }) => stability !== undefined) ? ["No topic is shaky"] : [];
}

/** What a command spends before it reads, and on its outputs, which includes tagging the documents for them. */
export interface CommandTimes {
  startMs: number;
  writeMs: number;
}

function formatSimplex({ iterations, maxGap, maxSimplexError, finishedByActiveSet }: Required<Diagnostics>): string {
  return `  ${plural(iterations, "iteration")}, largest gap ${maxGap.toExponential(1)}, largest simplex error ` +
    `${maxSimplexError.toExponential(1)}${
      finishedByActiveSet ? `, ${finishedByActiveSet} finished by the active set` : ""
    }`;
}

/** A few lines on what ran, for standard error. */
export function formatDiagnostics(
  { topics, selection, noTopic, changes: updated, lessons, diagnostics }: MineResult,
  { startMs, writeMs }: CommandTimes,
): string[] {
  const { method, backend, adapter, solver, beforeTrimming, meaning, text, documents, nonZeros } = diagnostics;
  const changes = updated ?? lessons;
  const isShort = text && method === "refined" && nonZeros < SHORT_TEXT_WORDS * documents!;
  const { total: _total, fit: _fit, ...ofJob } = diagnostics.timingsMs;
  const phases = { start: startMs, ...ofJob, write: writeMs };
  const total = Object.values(phases).reduce((a, b) => a + b);
  const sizeOf = ({ documents, words, nonZeros }: Size): string =>
    `${documents === null ? "" : `${plural(documents, "document")}, `}${plural(words, "word")}, ${nonZeros} non-zeros`;
  return [
    ...formatSource(diagnostics.input),
    ...formatText(diagnostics.text, changes !== undefined),
    beforeTrimming ? `Trimmed ${sizeOf(beforeTrimming)} to ${sizeOf(diagnostics)}` : `Counted ${sizeOf(diagnostics)}`,
    ...selection ? [`Chose ${plural(selection.topics, "topic")}. ${selection.reason}`] : [],
    `${changes ? "Updated to" : "Found"} ${plural(topics.length, "topic")} in ${
      (total / 1000).toFixed(2)
    } s: ${method} on ${backend}` +
    `${adapter ? ` (${adapter})` : ""}${changes ? "" : `, solver ${solver}`}`,
    `  ${Object.entries(phases).map(([phase, ms]) => `${phase} ${Math.round(ms)} ms`).join(", ")}`,
    ...solver ? [formatSimplex(diagnostics as Required<Diagnostics>)] : [],
    ...diagnostics.passes ? [`  ${diagnostics.passes} refining passes`] : [],
    ...noTopic?.documents ? [formatNoTopic(noTopic)] : [],
    ...meaning ? [`Followed meaning too, by ${meaning.encoder ?? "your own vectors"}`] : [],
    ...isShort && !meaning && !changes ? ["These texts are short, and --meaning would probably tag them better"] : [],
  ];
}
