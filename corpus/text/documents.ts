import { checkLimit, type Limits } from "../../core/limits.ts";
import type { Pausable } from "../../core/progress.ts";
import type { DocumentInput, Metadata } from "../corpus.ts";
import { detach } from "./folding.ts";
import { Scanner } from "./scanner.ts";

/** Excerpts are long enough to read, until there are so many that they would weigh more than the counts. */
const EXCERPT = { long: 600, longFor: 20_000, short: 240 };
const DOCUMENTS_PER_PAUSE = 64;

/**
 * Documents that have been read: their tokens, ids, metadata and first words, but not their text. No option of a fit
 * has touched them yet, so they can be fitted again and again.
 */
export class Documents {
  readonly scanner: Scanner;
  /** Where each document's tokens end. */
  readonly ends: number[] = [];
  /** Undefined where a document was given none. */
  readonly ids: (string | undefined)[] = [];
  readonly metadata: (Metadata | undefined)[] = [];
  /** Each document's first words. */
  readonly excerpts: string[] = [];
  /** Whether any document came as text, and not as tokens. */
  hasText = false;
  readonly #limit: number;

  constructor(limits: Limits) {
    this.scanner = new Scanner(limits);
    this.#limit = limits.documents;
  }

  get length(): number {
    return this.ends.length;
  }

  add(document: DocumentInput): void {
    checkLimit(this.length + 1, this.#limit, "documents or more");
    const { id, text, tokens, metadata } = typeof document === "string" ? { text: document } : document;
    if (tokens) {
      for (const token of tokens) this.scanner.addGiven(token);
    } else if (text) {
      this.scanner.addText(text);
      this.hasText = true;
    }
    const length = this.length < EXCERPT.longFor ? EXCERPT.long : EXCERPT.short;
    this.excerpts.push(excerptOf(tokens?.slice(0, length).join(" ") ?? text?.trim() ?? "", length));
    this.ends.push(this.scanner.length);
    this.ids.push(id === undefined || id === null ? undefined : detach(String(id)));
    this.metadata.push(metadata ?? undefined);
  }
}

/** Reads a list of documents, unless they have been read already. */
export function* scanDocuments(given: readonly DocumentInput[] | Documents, limits: Limits): Pausable<Documents> {
  if (given instanceof Documents) return given;
  const documents = new Documents(limits);
  for (const document of given) {
    documents.add(document);
    if (documents.length % DOCUMENTS_PER_PAUSE === 0) yield documents.length / given.length;
  }
  return documents;
}

function excerptOf(text: string, length: number): string {
  if (text.length <= length) return detach(text);
  const space = text.lastIndexOf(" ", length);
  const end = space > length - 30 ? space : length - (text.codePointAt(length - 1)! > 0xffff ? 1 : 0);
  return detach(`${text.slice(0, end)}…`);
}
