import { distance } from "fastest-levenshtein";
import { describe, KedgeError, listSome } from "../../core/errors.ts";
import { plainName } from "../formats/columns.ts";
import { isObject, valueAt } from "../formats/json_text.ts";
import type { Documents } from "../text/documents.ts";

/** The options that name columns. */
export type ColumnOption = "by" | "where" | "unit";

/** One column of the documents' metadata. Most columns repeat their cells, so each is read once. */
export interface Column {
  /** As the input spells it. */
  name: string;
  /** The one that asked for it, for messages. */
  option: ColumnOption;
  /** Trimmed, in the order of their first uses. The first is empty. A column of very many may list one twice. */
  values: string[];
  /** By value: how many cells have it. */
  counts: number[];
  /** By document: a position in `values`; or for an array of several, the negative of one in `lists`, from 1. */
  cells: Int32Array;
  lists: number[][];
  /** `"x" in document "7"`, for a message. */
  quote(value: number): string;
}

/** For each document, the different numbers that its values lead to. The arrays are shared. */
export function mapCells(
  { values, cells, lists }: Column,
  numberOf: (value: number) => number | undefined,
): (document: number) => readonly number[] {
  const numbers = Int32Array.from(values, (_, value) => (value === 0 ? undefined : numberOf(value)) ?? -1);
  const sets = lists.map((list) => [...new Set(list.map((value) => numbers[value]))].filter((number) => number >= 0));
  const none = sets.push([]) - 1;
  for (let number = 0, last = numbers.reduce((a, b) => Math.max(a, b)); number <= last; number++) sets.push([number]);
  const places = cells.map((cell) => cell < 0 ? -1 - cell : none + 1 + numbers[cell]);
  return (document) => sets[places[document]];
}

/** What programs and people put where they have no number or date. */
export function isPlaceholder(value: string): boolean {
  return /^(?:#?n\/?a|nan|nat|<na>|null|nil|none|unknown|undated|missing|tb[acd]|n\.? ?d\.?|\\n|[-–—?.]+|0000-00-00.*)$/i
    .test(value);
}

const keyOf = (name: string): string => plainName(name.normalize("NFKC")).replaceAll(" ", "");

/** Beyond this many different cells, such as timestamps, looking each one up costs more than it saves. */
const REMEMBERED = 50_000;
const RECENT = 2 ** 14;

/** The names of the columns that any document has. */
export function columnNames({ metadata }: Documents): string[] {
  const names = new Set<string>();
  const last: string[] = [];
  for (const fields of metadata) {
    let at = 0;
    for (const name in fields) if (name !== last[at++]) names.add(last[at - 1] = name);
  }
  return [...names];
}

/** Whatever its case and spacing. `author.name` is a field of the object in `author`. */
export function findColumn(
  documents: Documents,
  names: string[],
  wanted: string,
  option: ColumnOption,
): Column | undefined {
  const spellingsOf = (name: string): string[] => {
    const key = keyOf(name);
    return names.filter((known) => keyOf(known) === key).sort((a, b) => Number(b === name) - Number(a === name));
  };
  const direct = spellingsOf(wanted);
  const [outer, ...path] = direct.length > 0 ? [wanted] : wanted.split(".");
  // Files that are read together may each spell a column in their own way.
  const spellings = direct.length > 0 ? direct : spellingsOf(outer);
  const name = [spellings[0], ...path].join(".");
  const place = (document: number): string => `in document ${describe(documents.id(document))}`;
  const refuse = (problem: string): KedgeError => new KedgeError("invalid-option", `\`${option}\` ${problem}`);

  function cellOf(document: number): unknown {
    const fields = documents.metadata[document] ?? {};
    const own = spellings.length > 1 ? spellings.filter((spelling) => Object.hasOwn(fields, spelling)) : spellings;
    if (own.length > 1 && own[0] !== outer) {
      throw refuse(`is ${describe(wanted)}, which could be any of ${listSome(own)}; wanted one of those`);
    }
    if (own.length === 0 || !Object.hasOwn(fields, own[0])) return undefined;
    return path.length > 0 ? valueAt(fields[own[0]], path) : fields[own[0]];
  }

  function spell(value: unknown, document: number): string {
    if (value instanceof Date) return value.toJSON() ?? "";
    if (typeof value !== "object" || value === null) return String(value ?? "").trim();
    const [field] = isObject(value) && !Array.isArray(cellOf(document)) ? Object.keys(value) : [];
    throw refuse(
      `is ${describe(name)}, which holds ${describe(value)} ${place(document)}; wanted text, a number or a list of ` +
        `those${field === undefined ? "" : `. Name a field, such as ${describe(`${name}.${field}`)}`}`,
    );
  }

  if (spellings.length === 0) return undefined;
  if (path.length > 0 && documents.metadata.every((_, document) => cellOf(document) === undefined)) return undefined;
  const [values, counts, firsts, lists] = [[""], [0], [0], [] as number[][]];
  const [known, recent] = [new Map<string, number>(), new Int32Array(RECENT)];
  function enter(cell: unknown, document: number): number {
    const text = typeof cell === "string" ? cell.trim() : spell(cell, document);
    // A map is slow to hash a string that it has not seen, so a small table is tried first.
    let slot = 0;
    for (let at = 0; at < text.length; at++) slot = (Math.imul(slot, 31) + text.charCodeAt(at)) & (RECENT - 1);
    if (text && values[recent[slot]] !== text) {
      const isRemembered = known.size < REMEMBERED;
      recent[slot] = isRemembered && known.get(text) || values.push(text) - 1;
      if (recent[slot] === counts.length) counts.push(0), firsts.push(document);
      if (isRemembered) known.set(text, recent[slot]);
    }
    const value = text ? recent[slot] : 0;
    counts[value]++;
    return value;
  }
  const cells = new Int32Array(documents.length);
  for (let document = 0; document < cells.length; document++) {
    const cell = cellOf(document);
    if (!Array.isArray(cell)) cells[document] = enter(cell, document);
    else {
      const list = cell.map((item) => enter(item, document)).filter(Boolean);
      cells[document] = list.length > 1 ? -lists.push(list) : list[0] ?? 0;
    }
  }
  const quote = (value: number): string => `${describe(values[value])} ${place(firsts[value])}`;
  return { name, option, values, counts, cells, lists, quote };
}

export function unknownColumn(names: string[], wanted: string, option: ColumnOption): KedgeError {
  const key = keyOf(wanted);
  const nearestFirst = names.slice(0, 10_000).map((name) => ({ name, far: distance(key, keyOf(name)) }))
    .sort((a, b) => a.far - b.far).map(({ name }) => name);
  const found = names.length === 0
    ? "no metadata; wanted a table with more columns, or records with more fields"
    : `no such metadata; wanted one of the names ${listSome(nearestFirst, 20)}`;
  const subject = `\`${option}\` ${option === "where" ? "names" : "is"} ${describe(wanted)}`;
  const message =
    `${subject}, but the documents have ${found}. The columns that were taken as the text and the id are not metadata`;
  return new KedgeError("invalid-option", message);
}

/** Settings may follow a column's name, after colons: one of each of the `kinds`. The longest name that is a column's wins. */
export function findColumnWith(
  kinds: readonly (readonly string[])[],
  ...[documents, names, text, option]: Parameters<typeof findColumn>
): { column: Column; settings: string[] } | undefined {
  const parts = text.split(":");
  for (let end = parts.length; end >= Math.max(parts.length - kinds.length, 1); end--) {
    const settings = parts.slice(end).map((setting) => setting.trim().toLowerCase());
    if (settings.some((setting) => /[,+]/.test(setting))) return undefined;
    const column = findColumn(documents, names, parts.slice(0, end).join(":"), option);
    if (!column) continue;
    const used = new Set(settings.map((setting) => kinds.findIndex((kind) => kind.includes(setting))));
    if (!used.has(-1) && used.size === settings.length) return { column, settings };
    const wanted = kinds.map((kind) => `one of ${kind.join(", ")}`).join("; or ");
    const message = `\`${option}\` is ${describe(text)}; after the column and a colon, wanted ${wanted}`;
    throw new KedgeError("invalid-option", message);
  }
}
