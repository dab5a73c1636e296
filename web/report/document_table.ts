// Every document's topics, to be filtered, searched and sorted. A report holds one, and the page's Worker another.
import { caseKey, fold, UNSPACED } from "../../corpus/text/folding.ts";
import { SHARE_UNITS } from "../../topics/rows/csv.ts";
import type { Row } from "./report.ts";

export interface Query {
  /** The documents of a topic, the strongest first, or those of none, the worst first. Left out, all of them. */
  topic?: number | null;
  group?: [grouping: number, value: string];
  /** Words that must all start a word of the text, the id or another column. */
  search?: string;
  /** The position of a document, to list those that are most like it. */
  like?: number;
  from?: number;
  count?: number;
}

export interface Listing {
  total: number;
  rows: (Row & { position: number })[];
}

/** So many documents with like topics are compared by their words, and so many of those are listed. */
const ALIKE = { compared: 400, listed: 50, characters: 5000 };
const WORDS = new RegExp(`${UNSPACED.source}|[\\p{L}\\p{M}\\p{N}]{3,}`, "gu");

export class DocumentTable {
  readonly #rows: Omit<Row, "topics">[] = [];
  readonly #topicCount: number;
  readonly #shares: Uint32Array;
  readonly #textOf: (position: number) => string | undefined;
  #last?: { query: string; positions: number[] };

  /** `textOf` is for texts that are kept elsewhere. */
  constructor(length: number, topics: number, textOf?: (position: number) => string | undefined) {
    this.#topicCount = topics;
    this.#shares = new Uint32Array(length * topics);
    this.#textOf = textOf ?? ((position) => this.#rows[position].text);
  }

  add({ topics, ...row }: Row): void {
    const start = this.#rows.length * this.#topicCount;
    topics?.forEach((share, topic) => this.#shares[start + topic] = Math.round(share * SHARE_UNITS));
    this.#rows.push(row);
  }

  *[Symbol.iterator](): Generator<Row> {
    for (let position = 0; position < this.#rows.length; position++) yield this.#rowAt(position);
  }

  find({ from = 0, count = Infinity, ...query }: Query): Listing {
    const key = JSON.stringify(query);
    if (this.#last?.query !== key) this.#last = { query: key, positions: this.#select(query) };
    const { positions } = this.#last;
    const rows = positions.slice(from, from + count).map((position) => ({ ...this.#rowAt(position), position }));
    return { total: positions.length, rows };
  }

  #rowAt(position: number): Row {
    const row = this.#rows[position];
    const topics = row.skipped ? null : new Array<number>(this.#topicCount);
    for (let topic = 0; topics && topic < topics.length; topic++) {
      topics[topic] = this.#share(position, topic) / SHARE_UNITS;
    }
    return { ...row, topics, text: this.#textOf(position) };
  }

  #share(position: number, topic: number): number {
    return this.#shares[position * this.#topicCount + topic];
  }

  #select({ topic, group, search = "", like }: Query): number[] {
    const rows = this.#rows;
    const patterns = patternsOf(search);
    const kept = [...rows.keys()].filter((position) => {
      const row = rows[position];
      if (position === like || (topic !== undefined && row.topic !== topic)) return false;
      if ((topic === null && row.skipped === "no text") || (group && !row.groups?.[group[0]].includes(group[1]))) {
        return false;
      }
      if (patterns.length === 0) return true;
      const text = keyOf([row.id, this.#textOf(position), ...Object.values(row.metadata ?? {})].join(" "));
      return patterns.every((pattern) => pattern.test(text));
    });
    if (like !== undefined) return this.#nearest(like, kept);
    if (topic === undefined) return kept;
    return kept.sort(
      topic === null ? (a, b) => rows[a].fit - rows[b].fit : (a, b) => this.#share(b, topic) - this.#share(a, topic),
    );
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
      new Set(keyOf(this.#textOf(position)?.slice(0, ALIKE.characters) ?? "").match(WORDS))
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

const keyOf = (text: string): string => caseKey(fold(text));

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

function patternsOf(search: string): RegExp[] {
  return keyOf(search).split(/\s+/).filter(Boolean).map((word) =>
    new RegExp(UNSPACED.test(word) ? escapePattern(word) : `(?<![\\p{L}\\p{N}])${escapePattern(word)}`, "u")
  );
}
