import { distance } from "fastest-levenshtein";
import { describe, KedgeError, listSome } from "../../core/errors.ts";
import { plainName } from "../formats/columns.ts";
import { isObject, valueAt } from "../formats/json_text.ts";
import type { Documents } from "../text/documents.ts";

/** One column of the documents' metadata. */
export interface Column {
  /** As the input spells it. */
  name: string;
  length: number;
  /** A document's values, trimmed: none where it is empty, and several for an array. */
  values(document: number): string[];
  /** `"x" in document "7"`, for a message. */
  quote(value: string, document: number): string;
}

/** What programs and people put where they have no number or date. */
export function isPlaceholder(value: string): boolean {
  return /^(?:#?n\/?a|nan|nat|<na>|null|nil|none|unknown|undated|missing|tb[acd]|n\.? ?d\.?|\\n|[-–—?.]+|0000-00-00.*)$/i
    .test(value);
}

const keyOf = (name: string): string => plainName(name.normalize("NFKC")).replaceAll(" ", "");

/** The names of the columns that any document has. */
export function columnNames({ metadata }: Documents): string[] {
  const names = new Set<string>();
  for (const fields of metadata) for (const name of Object.keys(fields ?? {})) names.add(name);
  return [...names];
}

/** Whatever its case and spacing. `author.name` is a field of the object in `author`. */
export function findColumn(documents: Documents, names: string[], wanted: string): Column | undefined {
  const spellingsOf = (name: string): string[] => {
    const key = keyOf(name);
    return names.filter((known) => keyOf(known) === key).sort((a, b) => Number(b === name) - Number(a === name));
  };
  const direct = spellingsOf(wanted);
  const [outer, ...path] = direct.length > 0 ? [wanted] : wanted.split(".");
  // Files that are read together may each spell a column in their own way.
  const spellings = direct.length > 0 ? direct : spellingsOf(outer);
  const name = [spellings[0], ...path].join(".");
  const where = (document: number): string =>
    `in document ${describe(documents.ids[document] ?? String(document + 1))}`;

  function cellOf(document: number): unknown {
    const fields = documents.metadata[document] ?? {};
    const own = spellings.filter((spelling) => Object.hasOwn(fields, spelling));
    if (own.length > 1 && own[0] !== outer) {
      const message = `\`by\` is ${describe(wanted)}, which could be any of ${listSome(own)}; wanted one of those`;
      throw new KedgeError("invalid-option", message);
    }
    return own.length === 0 ? undefined : valueAt(fields[own[0]], path);
  }

  function spell(value: unknown, document: number): string {
    if (value instanceof Date) return value.toJSON() ?? "";
    if (typeof value !== "object" || value === null) return String(value ?? "").trim();
    const [field] = isObject(value) && !Array.isArray(cellOf(document)) ? Object.keys(value) : [];
    const message = `\`by\` is ${describe(name)}, which holds ${describe(value)} ${where(document)}; wanted text, ` +
      `a number or a list of those${
        field === undefined ? "" : `. Name a field, such as ${describe(`${name}.${field}`)}`
      }`;
    throw new KedgeError("invalid-option", message);
  }

  if (spellings.length === 0) return undefined;
  if (path.length > 0 && documents.metadata.every((_, document) => cellOf(document) === undefined)) return undefined;
  return {
    name,
    length: documents.length,
    values: (document) => [cellOf(document)].flat().map((value) => spell(value, document)).filter(Boolean),
    quote: (value, document) => `${describe(value)} ${where(document)}`,
  };
}

export function unknownColumn(names: string[], wanted: string): KedgeError {
  const key = keyOf(wanted);
  const nearestFirst = names.slice(0, 10_000).map((name) => ({ name, far: distance(key, keyOf(name)) }))
    .sort((a, b) => a.far - b.far).map(({ name }) => name);
  const found = names.length === 0
    ? "no metadata; wanted a table with more columns, or records with more fields"
    : `no such metadata; wanted one of the names ${listSome(nearestFirst, 20)}`;
  const message = `\`by\` is ${describe(wanted)}, but the documents have ${found}. ` +
    "The columns that were taken as the text and the id are not metadata";
  return new KedgeError("invalid-option", message);
}
