import { checkLimit, type Limits } from "../../core/limits.ts";
import type { Scratch } from "../../core/scratch.ts";
import type { DocumentInput, Metadata } from "../corpus.ts";
import type { InputRow, RowLayout } from "../input_rows.ts";
import { toVector, type Vector } from "../vectors.ts";
import { detach } from "./folding.ts";
import { mayHoldMarkup } from "./prose/prose.ts";
import { TextStore } from "./text_store.ts";

/** Excerpts are long enough to read, until there are so many that they would weigh more than the counts. */
const EXCERPT = { long: 600, longFor: 20_000, short: 240 };

/**
 * Documents that have been read: their text or tokens, ids and metadata. No option of a fit has touched them yet, so
 * they can be fitted again and again.
 */
export class Documents {
  /** Undefined where a document was given none. */
  readonly ids: (string | undefined)[] = [];
  metadata: (Metadata | undefined)[] = [];
  /** The user's own. It ends with the last document that has one. */
  vectors: (Vector | undefined)[] = [];
  /** Where they were selected from others: each one's position among those, from 0. */
  readonly positions: number[] = [];
  /** The first document of each file that they were read from. */
  readonly fileStarts: number[] = [];
  /** Whether any document came as text, and not as tokens. */
  hasText = false;
  /** Whether any text may hold HTML. */
  hasMarkup = false;
  /** Tokens are kept as JSON, in a fraction of the room that a string for each would take. */
  #texts: TextStore;
  #isTokens: boolean[] = [];
  /** Each holds from its first document up to the next one's. */
  readonly #layouts: { first: number; layout?: RowLayout }[] = [];
  readonly #changedCells: Map<number, unknown>[] = [];
  /** For a copy that `withFields` has made. */
  #joined?: { to: Documents; fields: readonly (Metadata | undefined)[]; keys: string[]; names: Map<object, string[]> };
  readonly #limits: Limits;

  constructor(limits: Limits, scratch?: Scratch) {
    this.#texts = new TextStore(scratch);
    this.#limits = limits;
  }

  get length(): number {
    return this.ids.length;
  }

  get characters(): number {
    return this.#texts.characters;
  }

  /** These documents without the fields that `withFields` has added. */
  get unjoined(): Documents {
    return this.#joined?.to ?? this;
  }

  /** As given, or else its position in the input, from 1. */
  id(document: number): string {
    return this.ids[document] ?? String((this.positions[document] ?? document) + 1);
  }

  /** Whether every document came as text. */
  get isAllText(): boolean {
    return !this.#isTokens.includes(true);
  }

  /** Each document's first words. */
  get excerpts(): string[] {
    return this.ids.map((_, document) =>
      excerptOf(this.text(document), document < EXCERPT.longFor ? EXCERPT.long : EXCERPT.short)
    );
  }

  /** `row` is the one that it was made from, if it came from a table or a list of records. */
  add(document: DocumentInput, row?: { layout: RowLayout; cells: readonly unknown[] }): void {
    checkLimit(this.length + 1, this.#limits.documents, "documents or more");
    const { id, text, tokens, vector, metadata } = typeof document === "string" ? { text: document } : document;
    this.#texts.add(tokens ? JSON.stringify(tokens) : text ?? "");
    checkLimit(this.#texts.characters, this.#limits.characters, "characters of text or more");
    this.#isTokens.push(Boolean(tokens));
    if (!tokens && text) {
      this.hasText = true;
      this.hasMarkup ||= mayHoldMarkup(text);
    }
    this.ids.push(id === undefined || id === null ? undefined : detach(String(id)));
    this.metadata.push(metadata ?? undefined);

    const last = this.length - 1;
    if (vector) this.vectors[last] = toVector(vector, () => `the vector of document ${last + 1}`, this.#limits);
    if (row?.layout !== this.#layouts.at(-1)?.layout) this.#layouts.push({ first: last, layout: row?.layout });
    if (!row) return;
    const kept = { id: this.ids[last], text: tokens?.join(" ") ?? text ?? "", metadata: this.metadata[last] };
    const changed = row.layout.changedCells(row.cells, kept);
    if (changed) this.#changedCells[last] = changed;
  }

  /** Adds the documents of another list, or some of them, with their rows. */
  append(other: Documents, chosen: Iterable<number> = other.ids.keys()): void {
    for (const document of chosen) {
      const content = other.isText(document) ? { text: other.text(document) } : { tokens: other.tokens(document) };
      const [layout, row] = [other.#layoutOf(document), other.row(document)];
      this.add(
        { id: other.ids[document], metadata: other.metadata[document], ...content },
        layout && row && { layout, cells: row.cells },
      );
      if (other.vectors[document]) this.vectors[this.length - 1] = other.vectors[document];
      if (document < other.positions.length) this.positions[this.length - 1] = other.positions[document];
    }
  }

  /** A copy of the `chosen` documents, which rise. They keep their files, their joined fields and their positions. */
  select(chosen: number[], scratch?: Scratch): Documents {
    const joined = this.#joined;
    if (joined) return joined.to.select(chosen, scratch).withFields(chosen.map((document) => joined.fields[document]));
    const copy = new Documents(this.#limits, scratch);
    copy.append(this, chosen);
    let file = 0;
    chosen.forEach((document, at) => {
      copy.positions[at] ??= document;
      if (this.fileStarts[file] <= document) copy.fileStarts.push(at);
      while (this.fileStarts[file] <= document) file++;
    });
    return copy;
  }

  /** Forgets all but the first `length` documents. */
  truncate(length: number): void {
    this.#texts.truncate(length);
    for (const list of [this.ids, this.metadata, this.vectors, this.#isTokens, this.#changedCells]) list.splice(length);
    while (this.#layouts.length > 0 && this.#layouts.at(-1)!.first >= length) this.#layouts.pop();
  }

  /** Every cell of the row that a document was made from, as it was. The rows of one file share their `names`. */
  row(document: number): InputRow | undefined {
    if (this.#joined) {
      const { to, fields, keys, names } = this.#joined;
      const row = to.row(document);
      if (!row) return undefined;
      if (!names.has(row.names)) names.set(row.names, [...row.names, ...keys]);
      const own = fields[document] ?? {};
      const added = keys.map((key) => Object.hasOwn(own, key) ? own[key] : null);
      return { ...row, names: names.get(row.names)!, cells: [...row.cells, ...added] };
    }
    const layout = this.#layoutOf(document);
    if (!layout) return undefined;
    const kept = { id: this.ids[document], text: this.text(document), metadata: this.metadata[document] };
    return {
      names: layout.names,
      ...layout.types && { types: layout.types },
      cells: layout.rebuild(kept, this.#changedCells[document]),
    };
  }

  #layoutOf(document: number): RowLayout | undefined {
    let [low, high] = [0, this.#layouts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#layouts[middle].first <= document) low = middle + 1;
      else high = middle;
    }
    return this.#layouts[low - 1]?.layout;
  }

  /** A copy, only for reading, in which each document has its `fields` too: in its metadata, and at the end of its row. */
  withFields(fields: readonly (Metadata | undefined)[]): Documents {
    const copy = Object.assign(new Documents(this.#limits), this);
    copy.metadata = this.metadata.map((own, document) => fields[document] ? { ...own, ...fields[document] } : own);
    [copy.#texts, copy.#isTokens] = [this.#texts, this.#isTokens];
    const keys = new Set<string>();
    for (const own of fields) for (const key of Object.keys(own ?? {})) keys.add(key);
    copy.#joined = { to: this, fields, keys: [...keys], names: new Map() };
    return copy;
  }

  /** Whether a document came as text. */
  isText(document: number): boolean {
    return !this.#isTokens[document];
  }

  /** For a document that came as tokens. */
  tokens(document: number): string[] {
    return JSON.parse(this.#texts.get(document));
  }

  /** Tokens are given with spaces between them. */
  text(document: number): string {
    return this.isText(document) ? this.#texts.get(document) : this.tokens(document).join(" ");
  }
}

/** All that counting needs of some documents. */
export type Texts = Pick<Documents, "length" | "hasText" | "isText" | "text" | "tokens">;

export function textsOf(texts: readonly string[]): Texts {
  return { length: texts.length, hasText: true, isText: () => true, text: (at) => texts[at], tokens: () => [] };
}

/** Takes in a list of documents, unless they have been read already. */
export function toDocuments(given: readonly DocumentInput[] | Documents, limits: Limits): Documents {
  if (given instanceof Documents) return given;
  const documents = new Documents(limits);
  for (const document of given) documents.add(document);
  return documents;
}

/** The start of a text, cut between words. */
export function excerptOf(whole: string, length: number = EXCERPT.long): string {
  const text = whole.trim();
  if (text.length <= length) return detach(text);
  const space = text.lastIndexOf(" ", length);
  const end = space > length - 30 ? space : length - (text.codePointAt(length - 1)! > 0xffff ? 1 : 0);
  return detach(`${text.slice(0, end)}…`);
}
