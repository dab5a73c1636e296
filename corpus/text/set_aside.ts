import { excerptOf } from "./documents.ts";

/** What cleaning can pass over, in the order in which it does. */
export const SET_ASIDE_KINDS = [
  "markup",
  "mail-headers",
  "quoted-replies",
  "signatures",
  "encoded",
  "logs",
  "handles",
  "boilerplate",
  "copies",
  "long-documents",
] as const;

/** Some text that did not shape the topics. */
export interface SetAside {
  kind: typeof SET_ASIDE_KINDS[number];
  /** How many documents had any. */
  documents: number;
  /** The start of one such text. */
  example: string;
}

const EXAMPLE_LENGTH = 80;
/** The example is the commonest among so many. */
const EXAMPLES = 200;

/** Is told of each piece that is set aside. `text` is asked for only where it is wanted. */
export interface Tally {
  note(kind: SetAside["kind"], document: number, text: () => string): void;
}

export class SetAsideTally implements Tally {
  readonly #kinds = new Map<SetAside["kind"], { isNoted: Uint8Array; examples: Map<string, number>; count: number }>();
  readonly #documents: number;

  constructor(documents: number) {
    this.#documents = documents;
  }

  note(kind: SetAside["kind"], document: number, text: () => string): void {
    const tally = this.#kinds.get(kind) ?? { isNoted: new Uint8Array(this.#documents), count: 0, examples: new Map() };
    this.#kinds.set(kind, tally);
    if (tally.isNoted[document]) return;
    tally.isNoted[document] = 1;
    if (++tally.count > EXAMPLES) return;
    const example = excerptOf(excerptOf(text()).replace(/\s+/g, " "), EXAMPLE_LENGTH);
    tally.examples.set(example, (tally.examples.get(example) ?? 0) + 1);
  }

  list(): SetAside[] {
    return SET_ASIDE_KINDS.flatMap((kind) => {
      const tally = this.#kinds.get(kind);
      if (!tally) return [];
      const [example] = [...tally.examples].reduce((best, other) => other[1] > best[1] ? other : best);
      return [{ kind, documents: tally.count, example }];
    });
  }
}

/** What was set aside in two runs of documents. */
export function joinSetAside(first: SetAside[], second: SetAside[]): SetAside[] {
  return SET_ASIDE_KINDS.flatMap((kind) => {
    const both = [...first, ...second].filter((aside) => aside.kind === kind);
    return both.slice(0, 1).map((aside) => ({ ...aside, documents: aside.documents + (both[1]?.documents ?? 0) }));
  });
}
