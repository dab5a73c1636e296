// Joins a table to the documents, by the column that holds their ids.
import { describe, KedgeError, listSome, plural, type Warning } from "../../core/errors.ts";
import { checkLimit, type Limits } from "../../core/limits.ts";
import type { DocumentInput, Metadata } from "../../corpus/corpus.ts";
import { isIdName, plainName } from "../../corpus/formats/columns.ts";
import { type Documents, toDocuments } from "../../corpus/text/documents.ts";

/** The id's column is sought among this many. */
const MAX_COLUMNS = 1000;
const SHARED = -1;

const tidy = (id: string): string => id.normalize("NFC").trim().replaceAll("\\", "/").replace(/^(?:\.\/)+/, "");
const withoutEnding = (path: string): string => path.replace(/\.[a-z][a-z\d]{1,7}(?:\.gz)?$/, "");
/** Spreadsheets drop a number's leading zeros or part its thousands, and pandas adds a decimal to it. */
const asNumber = (id: string): string =>
  /^[1-9]\d{0,2}(?:[,.'\s]\d{3})+$/.test(id)
    ? id.replace(/\D/g, "")
    : id.replace(/^0+(?=\d+(?:[.,]00?)?$)|(?<=\d)[.,]00?$/g, "");

/**
 * An id's spellings, from the strictest to the loosest: as given, in any case, without a file's ending, and without its
 * folders. A spelling matches only where one document alone has it.
 */
function spellingsOf(id: string): string[] {
  const lower = tidy(id).toLowerCase();
  const stem = withoutEnding(lower);
  return [tidy(id), lower, stem, asNumber(stem.slice(stem.lastIndexOf("/") + 1))];
}

function fieldNames(records: readonly (Metadata | undefined)[]): string[] {
  const names = new Set<string>();
  for (const record of records) for (const name of Object.keys(record ?? {})) names.add(name);
  return [...names];
}

/** Finds the documents that a cell names. */
class IdIndex {
  readonly #ids: string[];
  readonly #exact = new Map<string, number[]>();
  #loose?: Map<string, number>[];

  constructor(ids: string[]) {
    this.#ids = ids;
    ids.forEach((id, document) => {
      if (!this.#exact.get(tidy(id))?.push(document)) this.#exact.set(tidy(id), [document]);
    });
  }

  /** Documents that were given the same id all get its row. */
  exactly(cell: string): number[] {
    return this.#exact.get(tidy(cell)) ?? [];
  }

  loosely(cell: string): number[] {
    const [lowers, stems, names] = this.#loose ??= [1, 2, 3].map((strictness) => {
      const documents = new Map<string, number>();
      this.#ids.forEach((id, document) => {
        const spelling = spellingsOf(id)[strictness];
        documents.set(spelling, documents.has(spelling) ? SHARED : document);
      });
      return documents;
    });
    const [, lower, stem, name] = spellingsOf(cell);
    // A path may start in a folder above the one that was read, but two paths in different folders are two files.
    const folders = stem.split("/").slice(-20);
    const tails = folders.map((_, start) => stems.get(folders.slice(start).join("/")));
    const found = [lowers.get(lower), ...tails, folders.length === 1 ? names.get(name) : undefined]
      .find((document) => document !== undefined);
    return found === undefined || found === SHARED ? [] : [found];
  }
}

/** How one column's cells match the ids. */
interface Match {
  column: string;
  /** By document. */
  rows: Map<number, Metadata>;
  /** The cells that name no document. */
  strays: string[];
  /** A document that two different rows name. */
  clash?: number;
}

function matchColumn(records: readonly Metadata[], column: string, index: IdIndex): Match {
  const match: Match = { column, rows: new Map(), strays: [] };
  const cellOf = (record: Metadata): string => {
    const cell = Object.hasOwn(record, column) ? record[column] : undefined;
    return typeof cell === "object" ? "" : String(cell ?? "");
  };
  const take = (document: number, record: Metadata): void => {
    const earlier = match.rows.get(document);
    if (!earlier) match.rows.set(document, record);
    else if (match.clash === undefined && JSON.stringify(earlier) !== JSON.stringify(record)) match.clash = document;
  };
  const inexact = records.filter((record) => {
    const documents = index.exactly(cellOf(record));
    const isRepeat = match.rows.has(documents[0]);
    for (const document of isRepeat ? documents.slice(0, 1) : documents) take(document, record);
    return documents.length === 0;
  });
  const settled = new Set(match.rows.keys());
  for (const record of inexact) {
    const [document] = cellOf(record) ? index.loosely(cellOf(record)) : [];
    if (document === undefined || settled.has(document)) match.strays.push(cellOf(record));
    else take(document, record);
  }
  return match;
}

/** The column that names the most documents. Of two that disagree and do as well, only a name can tell. */
function chooseMatch(records: readonly Metadata[], ids: string[]): Match {
  const columns = fieldNames(records).slice(0, MAX_COLUMNS);
  const index = new IdIndex(ids);
  const hasId = columns.some((column) => plainName(column) === "id");
  let best: Match[] = [];
  for (const column of columns) {
    const match = matchColumn(records, column, index);
    // A rating or a count can equal a few short ids by chance.
    const isKey = !hasId && match.clash === undefined && 2 * match.rows.size >= Math.min(ids.length, records.length);
    const isLikely = isKey || isIdName(column) || [...match.rows.keys()].some((at) => /\D/.test(ids[at]));
    const lead = isLikely && match.rows.size > 0 ? match.rows.size - (best[0]?.rows.size ?? 0) : -1;
    if (lead >= 0) best = lead > 0 ? [match] : [...best, match];
  }
  if (best.length === 0) {
    const found = columns.length === 0 ? "has no rows" : `has the columns ${listSome(columns)}`;
    const message = `\`metadata\` ${found}; wanted a column with the documents' ids, which are ${listSome(ids, 3)}`;
    throw new KedgeError("invalid-request", message);
  }
  const named = [(name: string) => plainName(name) === "id", isIdName]
    .map((isNamed) => best.filter(({ column }) => isNamed(column))).find(({ length }) => length > 0) ?? best;
  const [chosen] = named;
  const rival = named.find(({ rows }) => [...rows].some(([document, row]) => chosen.rows.get(document) !== row));
  if (!rival) return chosen;
  const found = `\`metadata\` could have the documents' ids in ${describe(chosen.column)} or ${describe(rival.column)}`;
  throw new KedgeError("ambiguous-input", `${found}; name the right column "id"`);
}

/** A row that many documents share becomes as many rows in a result, so it counts as that many. */
function checkRepeats(rows: Metadata[], limits: Limits): void {
  const uses = new Map<Metadata, number>();
  for (const row of rows) uses.set(row, (uses.get(row) ?? 0) + 1);
  let [cells, characters] = [0, 0];
  for (const [row, count] of uses) {
    if (count === 1) continue;
    cells += count * Object.keys(row).length;
    characters += count * JSON.stringify(row).length;
  }
  const where = "of `metadata` for documents that share an id";
  checkLimit(cells, limits.values, `cells ${where}`);
  checkLimit(characters, limits.characters, `characters ${where}`);
}

/** The documents, each with the other cells of its row added to its metadata. Ids that do not match are named. */
export function joinMetadata(
  given: readonly DocumentInput[] | Documents,
  records: readonly Metadata[],
  limits: Limits,
  warnings: Warning[],
): Documents {
  const documents = toDocuments(given, limits);
  const ids = documents.ids.map((id, document) => id ?? String(document + 1));
  const { column, rows, strays, clash } = chooseMatch(records, ids);
  if (clash !== undefined) {
    const found = `\`metadata\` has different rows for ${describe(ids[clash])} in the column ${describe(column)}`;
    throw new KedgeError("invalid-request", `${found}; wanted one row for each document`);
  }
  checkRepeats([...rows.values()], limits);
  const warn = (message: string): number => warnings.push({ code: "unmatched-ids", message });
  if (documents.ids.every((id) => id === undefined)) {
    warn(`The documents have no ids, so ${describe(column)} in \`metadata\` was taken as their positions, from 1`);
  }
  const missing = ids.filter((_, document) => !rows.has(document));
  if (missing.length > 0) {
    warn(`\`metadata\` has no row for ${plural(missing.length, "document")}: ${listSome(missing)}`);
  }
  if (strays.length > 0) {
    const found = `${plural(strays.length, "row")} whose ${describe(column)} names no document, or more than one`;
    warn(`\`metadata\` has ${found}: ${listSome(strays)}`);
  }

  const taken = new Set([...fieldNames(documents.metadata), ...documents.row(0)?.names ?? []]);
  const repeated = fieldNames(records).filter((name) => name !== column && taken.has(name));
  const renamed = (name: string): string => taken.has(name) ? `metadata.${name}` : name;
  if (repeated.length > 0) {
    const message = `The documents have ${listSome(repeated)} already, so \`metadata\` adds ${
      listSome(repeated.map(renamed))
    }`;
    warnings.push({ code: "renamed-columns", message });
  }
  return documents.withFields(ids.map((_, document) => {
    const cells = Object.entries(rows.get(document) ?? {}).filter(([name]) => name !== column);
    return cells.length > 0 ? Object.fromEntries(cells.map(([name, cell]) => [renamed(name), cell])) : undefined;
  }));
}
