import { describe, KedgeError } from "../../core/errors.ts";
import type { Metadata } from "../corpus.ts";
import { RowLayout, TEXT_JOINT } from "../input_rows.ts";
import { SAMPLE } from "./columns.ts";
import { isObject, isTokens } from "./json_text.ts";
import { columnsFor, type Content, type Reading } from "./reading.ts";

/** Past this many fields, a file's records are not a table, and only their metadata has the further ones. */
const MAX_COLUMNS = 1000;

/** Turns records into documents, once enough have come to show which fields are the text and the id. */
export class Records {
  readonly #reading: Reading;
  readonly #layout = new RowLayout(null);
  readonly #columns = new Set<string>();
  #waiting: [record: unknown, where: string, label?: string][] | undefined = [];
  #waitingLength = 0;
  #textKeys: string[] = [];
  #idKey?: string;
  readonly #withoutText = { count: 0, first: "" };

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  /** `length` is about how much memory it takes, and `label` is its id if no field is. */
  add(record: unknown, where: string, length = 0, label?: string): void {
    if (!this.#waiting) return this.#convert(record, where, label);
    this.#waitingLength += length;
    const count = this.#waiting.push([record, where, label]);
    if (count >= SAMPLE.rows || this.#waitingLength > SAMPLE.length) this.#choose();
  }

  pause(): void {
    if (this.#waiting?.length) this.#choose();
  }

  end(): Content {
    if (this.#waiting) this.#choose();
    const { name, warnings, isMetadata } = this.#reading;
    const textColumn = this.#textKeys.join(",");
    if (isMetadata) return { textColumn };
    const { count, first } = this.#withoutText;
    if (count > 0) {
      const message = `${name} lacks the field ${describe(textColumn)} in ${count} of its records, ` +
        `first on ${first}; they were taken as empty`;
      warnings.push({ code: "missing-text", message });
    }
    return { ...textColumn && { textColumn }, ...this.#idKey !== undefined && { idColumn: this.#idKey } };
  }

  #choose(): void {
    const waiting = this.#waiting!;
    this.#waiting = undefined;
    const { name, options } = this.#reading;
    const objects = waiting.map(([record]) => record).filter(isObject);
    const names = [...new Set(objects.flatMap(Object.keys))].slice(0, MAX_COLUMNS);
    const spell = (value: unknown): string =>
      isTokens(value) ? value.join(" ") : typeof value === "object" ? "" : String(value);
    const rows = objects.map((record) => names.map((key) => Object.hasOwn(record, key) ? spell(record[key]) : ""));
    if (names.length > 0) {
      // A field called tokens is as often a number of them.
      const hasTokens = !names.includes("text") && objects.some(({ tokens }) => isTokens(tokens));
      const textColumn = options.textColumn ?? (hasTokens ? "tokens" : undefined);
      const { text, id } = columnsFor({ source: name, names, rows }, {
        ...this.#reading,
        options: { ...options, textColumn },
      });
      this.#textKeys = text.map((column) => names[column]);
      this.#idKey = names[id!];
    }
    for (const [record, where, label] of waiting) this.#convert(record, where, label);
  }

  #convert(record: unknown, where: string, label?: string): void {
    const { name, documents, isMetadata } = this.#reading;
    const refuse = (found: string, wanted: string): KedgeError =>
      new KedgeError("invalid-request", `${name}, ${where}: found ${found}, wanted ${wanted}`);
    if (isMetadata && !isObject(record)) throw refuse(describe(record), "an object");
    if (typeof record === "string" || record === null) return documents.add({ id: label, text: record ?? "" });
    if (isTokens(record)) return documents.add({ id: label, tokens: record });
    if (!isObject(record)) throw refuse(describe(record), "a string, an array of tokens or an object");
    if (isMetadata) return documents.add({ metadata: label === undefined ? record : { id: label, ...record } });

    if (this.#textKeys.length === 0) this.#textKeys = ["text"];
    const fields = new Map(Object.entries(record));
    const take = (key: string): unknown => {
      const value = fields.get(key);
      fields.delete(key);
      return value;
    };
    const idKey = this.#idKey ?? "id";
    const id = this.#textKeys.includes(idKey) ? undefined : take(idKey) ?? label;
    if (typeof id === "object") throw refuse(`${describe(id)} as the id`, "a string or a number");
    // As in a request, each record may have either of these.
    const keys = [this.#textKeys, ["text"], ["tokens"]].find((keys) => keys.some((key) => fields.has(key)));
    if (!keys && this.#withoutText.count++ === 0) this.#withoutText.first = where;
    const parts = keys?.map(take).filter((part) => part !== undefined && part !== null) ?? [];
    const tokens = parts.length === 1 && isTokens(parts[0]) ? parts[0] : undefined;
    const misfit = tokens ? undefined : parts.find((part) => typeof part === "object");
    if (misfit) throw refuse(`${describe(misfit)} as the text`, "a string, or an array of tokens");
    const given = isObject(fields.get("metadata")) ? take("metadata") as Metadata : undefined;
    const isVector = Array.isArray(record.vector) && record.vector.some((item) => typeof item === "number");
    const vector = isVector ? take("vector") as number[] : undefined;
    documents.add({
      vector,
      id: id === undefined ? undefined : String(id),
      ...tokens ? { tokens } : { text: parts.join(TEXT_JOINT) },
      metadata: fields.size > 0 || given ? { ...Object.fromEntries(fields), ...given } : undefined,
    }, { layout: this.#layout, cells: this.#cellsOf(record, idKey, given) });
  }

  /** A record as a row, in which the fields of its `metadata` are columns of their own. */
  #cellsOf(record: Metadata, idKey: string, given?: Metadata): unknown[] {
    const fields = given ? { ...given, ...record } : record;
    for (const key of given ? [...Object.keys(record), ...Object.keys(given)] : Object.keys(record)) {
      if (this.#columns.has(key) || (given && key === "metadata") || this.#columns.size >= MAX_COLUMNS) continue;
      this.#columns.add(key);
      const part = this.#textKeys.indexOf(key);
      this.#layout.addColumn(key, part >= 0 ? { part } : key === idKey ? { id: true } : { key });
    }
    return this.#layout.names.map((key) => Object.hasOwn(fields, key) ? fields[key] : null);
  }
}
