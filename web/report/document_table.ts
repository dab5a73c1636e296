// Every document's topics, to be filtered, searched and sorted. A report holds one, and the page's Worker another.
import { UNSPACED } from "../../corpus/text/folding.ts";
import { SHARE_UNITS } from "../../topics/rows/csv.ts";
import type { Row } from "./report.ts";
import { plainText, type TextSearch } from "./text_search.ts";

export interface Query {
  /** The documents of a topic, the strongest first, or those of none, the worst first. Left out, all of them. */
  topic?: number | null;
  group?: [grouping: number, ...values: string[]];
  /** An id, or what `TextSearch` takes. */
  search?: string;
  /** The position of a document, to list those that are most like it. */
  like?: number;
  /** The positions of those that are listed already. They keep their places, and `count` others follow. */
  held?: number[];
  count?: number;
}

export interface Listing {
  total: number;
  hasMore: boolean;
  /** A pattern for the words that were searched for. */
  found?: string;
  /** How many more have the words of a phrase, but apart. */
  apart?: number;
  rows: (Row & { position: number })[];
}

/** So many documents with like topics are compared by their words, and so many of those are listed. */
const ALIKE = { compared: 400, listed: 50, characters: 5000 };
const WORDS = new RegExp(`${UNSPACED.source}|[\\p{L}\\p{M}\\p{N}]{3,}`, "gu");

export class DocumentTable {
  readonly #rows: Omit<Row, "topics">[] = [];
  readonly #topicCount: number;
  readonly #shares: Uint32Array;
  readonly #texts: TextSearch;
  #last?: { query: string; positions: number[] } & Pick<Listing, "found" | "apart">;

  constructor(topics: number, texts: TextSearch) {
    this.#topicCount = topics;
    this.#shares = new Uint32Array(texts.length * topics);
    this.#texts = texts;
  }

  add({ topics, ...row }: Row): void {
    const start = this.#rows.length * this.#topicCount;
    topics?.forEach((share, topic) => this.#shares[start + topic] = Math.round(share * SHARE_UNITS));
    this.#rows.push(row);
  }

  *[Symbol.iterator](): Generator<Row> {
    for (let position = 0; position < this.#rows.length; position++) yield this.#rowAt(position);
  }

  find({ held = [], count = Infinity, ...query }: Query): Listing {
    const key = JSON.stringify(query);
    if (this.#last?.query !== key) this.#last = { query: key, ...this.#select(query) };
    const { positions, found, apart } = this.#last;
    const all = [...new Set([...held, ...positions])];
    const rows = all.slice(0, held.length + count).map((position) => ({ ...this.#rowAt(position), position }));
    return { total: positions.length, hasMore: rows.length < all.length, rows, found, apart };
  }

  #rowAt(position: number): Row {
    const row = this.#rows[position];
    const topics = row.skipped ? null : new Array<number>(this.#topicCount);
    for (let topic = 0; topics && topic < topics.length; topic++) {
      topics[topic] = this.#share(position, topic) / SHARE_UNITS;
    }
    return { ...row, topics, text: this.#texts.textOf(position) };
  }

  #share(position: number, topic: number): number {
    return this.#shares[position * this.#topicCount + topic];
  }

  #select({ topic, group, search = "", like }: Query): { positions: number[] } & Pick<Listing, "found" | "apart"> {
    const rows = this.#rows;
    const all = [...rows.keys()].filter((position) => {
      const row = rows[position];
      if (position === like || (topic !== undefined && row.topic !== topic)) return false;
      return !(topic === null && row.skipped === "no text") &&
        (!group || row.groups?.[group[0]].some((value) => group.includes(value)));
    });
    const id = search.trim().toLowerCase();
    const named = id
      ? all.filter((position) => rows[position].id.toLowerCase() === id && id !== `${position + 1}`)
      : [];
    const { positions: matched, ...rest } = id ? this.#texts.find(search, all) : { positions: all };
    const positions = named.length > 0 ? [...new Set([...named, ...matched])] : matched;
    if (like !== undefined) return { ...rest, positions: this.#nearest(like, positions) };
    if (topic === null) positions.sort((a, b) => rows[a].fit - rows[b].fit);
    else if (topic !== undefined) positions.sort((a, b) => this.#share(b, topic) - this.#share(a, topic));
    return { ...rest, positions };
  }

  /** By the mean of two likenesses: of the shares, which finds the subject, and of the words, which finds the story. */
  #nearest(like: number, candidates: number[]): number[] {
    const byTopics = new Float64Array(this.#rows.length);
    for (const position of candidates) {
      for (let topic = 0; topic < this.#topicCount; topic++) {
        byTopics[position] += Math.sqrt(this.#share(like, topic) * this.#share(position, topic)) / SHARE_UNITS;
      }
    }
    const near = candidates.filter((position) => byTopics[position] > 0).sort((a, b) => byTopics[b] - byTopics[a])
      .slice(0, ALIKE.compared);
    const [own, ...others] = [like, ...near].map((position) =>
      new Set(plainText(this.#texts.textOf(position)?.slice(0, ALIKE.characters) ?? "").match(WORDS))
    );
    const holders = new Map<string, number>();
    for (const words of [own, ...others]) for (const word of words) holders.set(word, (holders.get(word) ?? 0) + 1);
    const weigh = (words: Iterable<string>): number =>
      [...words].reduce((total, word) => total + Math.log((near.length + 2) / holders.get(word)!) ** 2, 0);
    const ownWeight = weigh(own);
    const likeness = near.map((position, at) =>
      byTopics[position] + (weigh(own.intersection(others[at])) / Math.sqrt(ownWeight * weigh(others[at])) || 0)
    );
    return [...near.keys()].sort((a, b) => likeness[b] - likeness[a]).slice(0, ALIKE.listed).map((at) => near[at]);
  }
}
