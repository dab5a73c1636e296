import { describe, KedgeError, listSome } from "../../core/errors.ts";
import { WholeText } from "../bytes/decoding.ts";
import { isTextName } from "./columns.ts";
import { isObject, parseJson } from "./json_text.ts";
import { lineParser } from "./lines.ts";
import type { Content, Parser, Reading } from "./reading.ts";
import { Records } from "./records.ts";

/** An object with one of these is a request, even where its input is misspelt. */
const REQUEST_KEYS =
  /^(?:documents?|docs|counts|cooccurrence|vocabulary|topics|model|modelId|seeds|include|stopwords)$/;
const DOCUMENT_KEYS = ["id", "text", "tokens", "vector", "metadata"];

/** Records, and what each is called where the file has them by name. */
interface Listed {
  records: unknown[];
  labels?: string[];
}

/** A request, an array of documents, or a table in one of the shapes that pandas writes. */
export function jsonParser(reading: Reading): Parser {
  const { name, limits } = reading;
  const whole = new WholeText(name, limits.wholeFileLength);
  return {
    push: (text) => whole.push(text),
    end() {
      const value = parseJson(whole.text, name, reading.values);
      if (!isObject(value)) return readList(value, reading);
      // A table may have a column called model or topics.
      const listed = hasInput(value) ? undefined : tableIn(value) ?? onlyList(value, reading);
      return listed ? readList(listed.records, reading, listed.labels) : readRequest(value, reading);
    },
  };
}

/** A document a line: a string, an array of tokens, or an object. */
export function jsonLinesParser(reading: Reading): Parser {
  const records = new Records(reading);
  const parser = lineParser(reading, (text, line) => {
    if (/\S/.test(text)) {
      records.add(parseJson(text, `${reading.name}, line ${line}`, reading.values), `line ${line}`, text.length);
    }
  }, () => records.end());
  return { ...parser, pause: () => records.pause() };
}

function hasInput(value: object): boolean {
  return "documents" in value || "counts" in value || "cooccurrence" in value;
}

/**
 * A request's documents are taken out of it where they must join those of other files, where the user has named their
 * fields, or where they have fields of their own.
 */
function readRequest(request: Record<string, unknown>, reading: Reading): Content {
  const { options, isOnlyFile, isMetadata } = reading;
  const { documents } = request;
  const hasOwnFields = Array.isArray(documents) &&
    documents.some((record) => isObject(record) && Object.keys(record).some((key) => !DOCUMENT_KEYS.includes(key)));
  const isAsIs = isOnlyFile && !isMetadata && !hasOwnFields && (options.textColumn ?? options.idColumn) === undefined;
  if (isAsIs || "counts" in request || "cooccurrence" in request) return { request };
  if (!("documents" in request)) return readList([request], reading);
  const content = readList(documents, reading);
  return isOnlyFile ? { ...content, request: { ...request, documents: reading.documents } } : content;
}

function readList(list: unknown, reading: Reading, labels?: string[]): Content {
  if (!Array.isArray(list)) {
    const message = `${reading.name} holds ${describe(list)}, wanted an object or an array of documents`;
    throw new KedgeError("invalid-request", message);
  }
  const records = new Records(reading);
  list.forEach((record, index) => records.add(record, `item ${index + 1}`, 0, labels?.[index]));
  return records.end();
}

/** pandas' orients `columns`, `index` and `split`, and the object of lists that R and Hugging Face write. */
function tableIn(value: Record<string, unknown>): Listed | undefined {
  const { columns, data, index } = value;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    const records = data.map((cells) => Object.fromEntries(columns.map((name, column) => [name, cells[column]])));
    return { records, labels: Array.isArray(index) ? index.map(String) : undefined };
  }
  const [names, parts] = [Object.keys(value), Object.values(value)];
  const recordAt = (row: number): object =>
    Object.fromEntries(names.map((name, column) => [name, (parts[column] as unknown[])[row]]));
  const [first] = parts;
  if (Array.isArray(first)) {
    const isTable = parts.every((part) => Array.isArray(part) && part.length === first.length) &&
      (names.some((name) => isTextName(name) && !REQUEST_KEYS.test(name)) ||
        !names.some((name) => REQUEST_KEYS.test(name)));
    return isTable && !first.some(isObject) ? { records: first.map((_, row) => recordAt(row)) } : undefined;
  }
  if (!isObject(first) || !parts.every(isObject)) return undefined;
  const inner = [...new Set(parts.flatMap(Object.keys))];
  const isCounting = (keys: string[]): boolean => keys.every((key) => /^\d+$/.test(key));
  const isPartial = (part: object): boolean => Object.keys(part).length < inner.length;
  // By its names first, since a column may lack some rows, as a record may lack some fields.
  const isByRow = !isCounting(inner) && (isCounting(names) || inner.some(isTextName) ||
    (!names.some(isTextName) && (names.length > inner.length || parts.some(isPartial))));
  if (isByRow) return { records: parts, labels: names };
  const records = new Map(inner.map((label) => [label, [] as [string, unknown][]]));
  parts.forEach((part, column) => {
    for (const [label, cell] of Object.entries(part)) records.get(label)!.push([names[column], cell]);
  });
  return { records: [...records.values()].map(Object.fromEntries), labels: inner };
}

/** The records in what an API answers, such as `{ "results": […], "next": null }`. */
function onlyList(value: Record<string, unknown>, { name, warnings }: Reading): Listed | undefined {
  const keys = Object.keys(value);
  const lists = keys.filter((key) => Array.isArray(value[key]) && value[key].length > 0 && value[key].every(isObject));
  const isRecord = keys.some((key) => isTextName(key) && typeof value[key] === "string");
  if (lists.length !== 1 || isRecord || keys.some((key) => REQUEST_KEYS.test(key))) return undefined;
  const others = keys.filter((key) => key !== lists[0]);
  if (others.length > 0) {
    const message = `${name}: took the records under ${describe(lists[0])}, and passed over ${listSome(others)}`;
    warnings.push({ code: "other-keys", message });
  }
  return { records: value[lists[0]] as unknown[] };
}
