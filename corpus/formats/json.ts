import { describe, KedgeError } from "../../core/errors.ts";
import { WholeText } from "../bytes/decoding.ts";
import { chooseColumns, SAMPLE } from "./columns.ts";
import { isObject, parseJson } from "./json_text.ts";
import { lineParser } from "./lines.ts";
import type { Content, Parser, Reading } from "./parser.ts";

/**
 * A request, or an array of documents. A request's documents are taken out of it where they must join those of other
 * files, or where the user has named their fields.
 */
export function jsonParser(reading: Reading): Parser {
  const { name, options, isOnlyFile, limits } = reading;
  const whole = new WholeText(name, limits.wholeFileLength);
  return {
    push: (text) => whole.push(text),
    end() {
      const value = parseJson(whole.text, name, reading.values);
      const isAsIs = isOnlyFile && options.textColumn === undefined && options.idColumn === undefined;
      if (isObject(value) && (isAsIs || "counts" in value || "cooccurrence" in value)) return { request: value };
      const list = !isObject(value) ? value : "documents" in value ? value.documents : [value];
      if (!Array.isArray(list)) {
        throw new KedgeError(
          "invalid-request",
          `${name} holds ${describe(list)}, wanted an object or an array of documents`,
        );
      }
      const records = new Records(reading);
      list.forEach((record, index) => records.add(record, `item ${index + 1}`));
      const content = records.end();
      const isRequest = isOnlyFile && isObject(value) && "documents" in value;
      return isRequest ? { ...content, request: { ...value, documents: reading.documents } } : content;
    },
  };
}

/** A document a line: a string, an array of tokens, or an object. */
export function jsonLinesParser(reading: Reading): Parser {
  const records = new Records(reading);
  return lineParser(reading, (text, line) => {
    if (/\S/.test(text)) {
      records.add(parseJson(text, `${reading.name}, line ${line}`, reading.values), `line ${line}`, text.length);
    }
  }, () => records.end());
}

function isTokens(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((token) => typeof token === "string");
}

/** Turns records into documents, once enough have come to show which fields are the text and the id. */
class Records {
  readonly #reading: Reading;
  #waiting: [record: unknown, where: string][] | undefined = [];
  #waitingLength = 0;
  #textKeys: string[] = [];
  #idKey?: string;
  readonly #withoutText: string[] = [];

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  add(record: unknown, where: string, length = 0): void {
    if (!this.#waiting) return this.#convert(record, where);
    this.#waitingLength += length;
    if (this.#waiting.push([record, where]) >= SAMPLE.rows || this.#waitingLength > SAMPLE.length) this.#choose();
  }

  end(): Content {
    if (this.#waiting) this.#choose();
    const { name, warnings } = this.#reading;
    const textColumn = this.#textKeys.join(",");
    if (this.#withoutText.length > 0) {
      const message =
        `${name} lacks the field ${describe(textColumn)} in ${this.#withoutText.length} of its records, ` +
        `first on ${this.#withoutText[0]}; they were taken as empty`;
      warnings.push({ code: "missing-text", message });
    }
    return { ...textColumn && { textColumn }, ...this.#idKey !== undefined && { idColumn: this.#idKey } };
  }

  #choose(): void {
    const waiting = this.#waiting!;
    this.#waiting = undefined;
    const { name, options } = this.#reading;
    const objects = waiting.map(([record]) => record).filter(isObject);
    const names = [...new Set(objects.flatMap(Object.keys))].slice(0, 1000);
    const spell = (value: unknown): string =>
      isTokens(value) ? value.join(" ") : typeof value === "object" ? "" : String(value);
    const rows = objects.map((record) => names.map((key) => Object.hasOwn(record, key) ? spell(record[key]) : ""));
    if (names.length > 0) {
      // A field called tokens is as often a number of them.
      const hasTokens = !names.includes("text") && objects.some(({ tokens }) => isTokens(tokens));
      const textColumn = options.textColumn ?? (hasTokens ? "tokens" : undefined);
      const { text, id } = chooseColumns({ source: name, names, rows }, { ...options, textColumn });
      this.#textKeys = text.map((column) => names[column]);
      this.#idKey = names[id!];
    }
    for (const [record, where] of waiting) this.#convert(record, where);
  }

  #convert(record: unknown, where: string): void {
    const { name, documents } = this.#reading;
    const refuse = (found: string, wanted: string): KedgeError =>
      new KedgeError("invalid-request", `${name}, ${where}: found ${found}, wanted ${wanted}`);
    if (typeof record === "string" || record === null) return documents.add(record ?? "");
    if (isTokens(record)) return documents.add({ tokens: record });
    if (!isObject(record)) throw refuse(describe(record), "a string, an array of tokens or an object");

    if (this.#textKeys.length === 0) this.#textKeys = ["text"];
    const fields = new Map(Object.entries(record));
    const take = (key: string): unknown => {
      const value = fields.get(key);
      fields.delete(key);
      return value;
    };
    const idKey = this.#idKey ?? "id";
    const id = this.#textKeys.includes(idKey) ? undefined : take(idKey) ?? undefined;
    if (typeof id === "object") throw refuse(`${describe(id)} as the id`, "a string or a number");
    // As in a request, each record may have either of these.
    const keys = [this.#textKeys, ["text"], ["tokens"]].find((keys) => keys.some((key) => fields.has(key)));
    if (!keys) this.#withoutText.push(where);
    const parts = keys?.map(take).filter((part) => part !== undefined && part !== null) ?? [];
    const tokens = parts.length === 1 && isTokens(parts[0]) ? parts[0] : undefined;
    const misfit = tokens ? undefined : parts.find((part) => typeof part === "object");
    if (misfit) throw refuse(`${describe(misfit)} as the text`, "a string, or an array of tokens");
    const given = isObject(fields.get("metadata")) ? take("metadata") as object : undefined;
    documents.add({
      id: id === undefined ? undefined : String(id),
      ...tokens ? { tokens } : { text: parts.join("\n. ") },
      metadata: fields.size > 0 || given ? { ...Object.fromEntries(fields), ...given } : undefined,
    });
  }
}
