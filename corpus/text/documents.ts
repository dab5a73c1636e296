import { checkLimit, type Limits } from "../../core/limits.ts";
import type { Scratch } from "../../core/scratch.ts";
import type { DocumentInput, Metadata } from "../corpus.ts";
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
  readonly metadata: (Metadata | undefined)[] = [];
  /** Whether any document came as text, and not as tokens. */
  hasText = false;
  /** Whether any text may hold HTML. */
  hasMarkup = false;
  /** Tokens are kept as JSON, in a fraction of the room that a string for each would take. */
  readonly #texts: TextStore;
  readonly #isTokens: boolean[] = [];
  readonly #limits: Limits;

  constructor(limits: Limits, scratch?: Scratch) {
    this.#texts = new TextStore(scratch);
    this.#limits = limits;
  }

  get length(): number {
    return this.ids.length;
  }

  /** Each document's first words. */
  get excerpts(): string[] {
    return this.ids.map((_, document) =>
      excerptOf(this.text(document), document < EXCERPT.longFor ? EXCERPT.long : EXCERPT.short)
    );
  }

  add(document: DocumentInput): void {
    checkLimit(this.length + 1, this.#limits.documents, "documents or more");
    const { id, text, tokens, metadata } = typeof document === "string" ? { text: document } : document;
    this.#texts.add(tokens ? JSON.stringify(tokens) : text ?? "");
    checkLimit(this.#texts.characters, this.#limits.characters, "characters of text or more");
    this.#isTokens.push(Boolean(tokens));
    if (!tokens && text) {
      this.hasText = true;
      this.hasMarkup ||= mayHoldMarkup(text);
    }
    this.ids.push(id === undefined || id === null ? undefined : detach(String(id)));
    this.metadata.push(metadata ?? undefined);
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
