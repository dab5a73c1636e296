import { byDocuments } from "../../topics/describe/order.ts";
import { loadModel } from "../../topics/model/model_file.ts";
import type { TopicModel } from "../../topics/model/topic_model.ts";
import type { Listing, Query } from "../report/document_table.ts";
import type { Report, ShownResult } from "../report/report.ts";
import { TopicWords } from "./topic_words.ts";

export type Change = "topic" | "name" | "word" | "distinctness";

/** Where the viewer gets its documents. */
export interface DocumentSource {
  length: number;
  find(query: Query): Promise<Listing>;
}

/** What the viewer is showing. Its parts redraw themselves on the changes that concern them. */
export class State {
  readonly title: string;
  readonly result: ShownResult;
  readonly model: TopicWords;
  readonly names: string[];
  /** The topics' ids, as lists and tables have them. */
  readonly order: number[];
  /** The spellings behind each word that has several. */
  readonly forms: Map<string, string[]>;
  readonly documents?: DocumentSource;
  topic = 0;
  /** The word that is being followed across the topics. */
  word?: number;
  distinctness = 0.4;
  /** Is told of every letter, so that none is lost with the tab. A name that `amends` goes on from the one before. */
  onRenamed?: (topic: number, before: string, amends: boolean) => void;
  readonly #saved: TopicModel;
  readonly #renamed: Set<number>;
  readonly #listeners: { changes: Change[]; draw: () => void }[] = [];

  constructor({ title, result, forms = [], names = {} }: Report, documents?: DocumentSource) {
    this.title = title;
    this.result = result;
    this.documents = documents;
    this.#saved = loadModel(result.model!);
    this.model = new TopicWords(this.#saved);
    const listed = result.topics.flatMap(({ words, distinctiveWords }) => [...words, ...distinctiveWords]);
    this.forms = new Map([...listed.flatMap(({ word, forms }) => forms ? [[word, forms] as const] : []), ...forms]);
    this.names = result.topics.map(({ id, name }) => names[id] ?? name);
    this.order = byDocuments(result.topics).map(({ id }) => id);
    this.#renamed = new Set(Object.keys(names).map(Number));
  }

  /** Draws now, and after each of the changes. */
  on(changes: Change[], draw: () => void): void {
    this.#listeners.push({ changes, draw });
    draw();
  }

  set<Key extends "topic" | "word" | "distinctness">(key: Key, value: State[Key]): void {
    (this as State)[key] = value;
    this.#tell(key);
  }

  /** An empty name brings back the first one, if that is still free. */
  rename(name: string, topic: number): void {
    const wanted = name.trim() || this.result.topics[topic].name;
    if (this.isTaken(wanted, [topic])) return;
    this.names[topic] = wanted;
    if (name.trim()) this.#renamed.add(topic);
    else this.#renamed.delete(topic);
    this.#tell("name");
  }

  /** Whether a topic other than these has a name, as a spreadsheet's filter would see it. */
  isTaken(name: string, topics: number[]): boolean {
    const keyOf = (text: string): string => text.trim().normalize().toLowerCase();
    return this.names.some((other, topic) => !topics.includes(topic) && keyOf(other) === keyOf(name));
  }

  /** By topic, the names that a person gave. */
  get givenNames(): Record<number, string> {
    return Object.fromEntries([...this.#renamed].map((topic) => [topic, this.names[topic]]));
  }

  /** The model, under the names that the topics have now. */
  get namedModel(): TopicModel {
    return { ...this.#saved, names: this.names };
  }

  /** The result, under those names. */
  get namedResult(): ShownResult {
    return { ...this.result, topics: this.result.topics.map((topic) => ({ ...topic, name: this.names[topic.id] })) };
  }

  #tell(change: Change): void {
    for (const { changes, draw } of this.#listeners) if (changes.includes(change)) draw();
  }
}
