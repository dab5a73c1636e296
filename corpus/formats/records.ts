import { describe, KedgeError } from "../../core/errors.ts";
import type { Metadata } from "../corpus.ts";
import { RowLayout } from "../input_rows.ts";
import { SAMPLE, sampleRows } from "./columns.ts";
import { isObject, isTokens, valueAt } from "./json_text.ts";
import { columnsFor, type Content, folderField, joinText, type Reading } from "./reading.ts";
import type { ChoiceCheck } from "./text_choice.ts";

/** Past this many fields, a file's records are not a table, and only their metadata has the further ones. */
const MAX_COLUMNS = 1000;

/** Turns records into documents, once enough have come to show which fields are the text and the id. */
export class Records {
  readonly #reading: Reading;
  readonly #layout = new RowLayout(null);
  readonly #columns = new Set<string>();
  #waiting: [record: unknown, where: string, label?: string][] | undefined = [];
  #waitingLength = 0;
  #wanted?: number;
  #textKeys: string[] = [];
  #idKey?: string;
  /** The fields that the first records have, and the texts inside them, by their names. */
  readonly #paths = new Map<string, string[]>();
  #check?: ChoiceCheck;
  readonly #withoutText = { count: 0, first: "" };

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  /** `length` is about how much memory it takes, and `label` is its id if no field is. */
  add(record: unknown, where: string, length = 0, label?: string): void {
    if (!this.#waiting) return this.#convert(record, where, label);
    this.#waitingLength += length;
    const count = this.#waiting.push([record, where, label]);
    this.#wanted ??= sampleRows(this.#reading.options, isObject(record) ? Object.keys(record) : ["text"]);
    if (count >= this.#wanted || this.#waitingLength > SAMPLE.length) this.#choose();
  }

  pause(): void {
    if (this.#waiting?.length) this.#choose();
  }

  end(): Content {
    if (this.#waiting) this.#choose();
    this.#check?.end();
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
    const paths = this.#paths;
    const note = (path: string[]): unknown =>
      paths.size < MAX_COLUMNS && !paths.has(path.join(".")) && paths.set(path.join("."), path);
    const noteTexts = (value: unknown, path: string[]): void => {
      if (typeof value === "string") note(path);
      else if (isObject(value)) { for (const key of Object.keys(value)) noteTexts(value[key], [...path, key]); }
    };
    for (const record of objects) for (const key of Object.keys(record)) note([key]);
    const firstNested = paths.size;
    for (const { metadata: _, ...record } of objects.slice(0, SAMPLE.rows)) noteTexts(record, []);
    const names = [...paths.keys()];
    // Records that each have fields of their own would make a table far larger than they are.
    const rows = objects.slice(0, SAMPLE.length / names.length).map((record) => this.#spell(record));
    if (names.length > 0) {
      // A field called tokens is as often a number of them.
      const hasTokens = !names.includes("text") && objects.some(({ tokens }) => isTokens(tokens));
      const textColumn = options.textColumn ?? (hasTokens ? "tokens" : undefined);
      const { text, id, check } = columnsFor({ source: name, names, rows, firstNested }, {
        ...this.#reading,
        options: { ...options, textColumn },
      });
      this.#textKeys = text.map((column) => names[column]);
      this.#idKey = names[id!];
      this.#check = check;
    }
    for (const [record, where, label] of waiting) this.#convert(record, where, label);
  }

  #spell(record: unknown): string[] {
    return Array.from(this.#paths.values(), (path) => {
      const value = valueAt(record, path);
      return isTokens(value) ? value.join(" ") : typeof value === "object" ? "" : String(value ?? "");
    });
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
    this.#check?.add(() => this.#spell(record));
    const fields = new Map(Object.entries(record));
    const nested = (key: string): unknown =>
      key.includes(".") ? valueAt(record, this.#paths.get(key) ?? [key]) : undefined;
    const take = (key: string): unknown => {
      const value = fields.has(key) ? fields.get(key) : nested(key);
      fields.delete(key);
      return value;
    };
    const idKey = this.#idKey ?? "id";
    const id = this.#textKeys.includes(idKey) ? undefined : take(idKey) ?? label;
    if (typeof id === "object") throw refuse(`${describe(id)} as the id`, "a string or a number");
    // As in a request, each record may have either of these.
    const keys = [this.#textKeys, ["text"], ["tokens"]].find((keys) =>
      keys.some((key) => fields.has(key) || nested(key) !== undefined)
    );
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
      ...tokens ? { tokens } : { text: joinText(parts.map(String)) },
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

/** For a format whose fields Kedge names itself. They are records still, so that `textColumn` can choose among them. */
export function namedRecords(reading: Reading, text = "text"): { add(record: Metadata): void; end(): Content } {
  const { name, options, values } = reading;
  const records = new Records({
    ...reading,
    options: { textColumn: options.textColumn ?? text, idColumn: options.idColumn },
  });
  let count = 0;
  return {
    add(record) {
      const fields = Object.values(record).flat();
      values.add(fields.length, name);
      const length = fields.reduce((total: number, field) => total + String(field).length, 0);
      records.add({ ...record, ...folderField(reading) }, `record ${++count}`, length);
    },
    end() {
      const content = records.end();
      return options.textColumn === undefined ? {} : content;
    },
  };
}
