import type { ShownResult } from "../html.ts";
import { Model } from "./model.ts";

export type Change = "topic" | "label" | "word" | "distinctness";

/** What the viewer is showing. Its parts redraw themselves on the changes that concern them. */
export class State {
  readonly result: ShownResult;
  readonly model: Model;
  readonly names: string[];
  /** The spellings behind each word that the result lists and that has several. */
  readonly forms: Map<string, string[]>;
  topic = 0;
  /** The word that is being followed across the topics. */
  word?: number;
  distinctness = 0.4;
  readonly #renamed = new Set<number>();
  readonly #listeners: { changes: Change[]; draw: () => void }[] = [];

  constructor(result: ShownResult) {
    this.result = result;
    this.model = new Model(result.model!);
    const listed = result.topics.flatMap(({ words, distinctiveWords }) => [...words, ...distinctiveWords]);
    this.forms = new Map(listed.flatMap(({ word, forms }) => forms ? [[word, forms]] : []));
    this.names = result.topics.map(({ name }) => name);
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

  /** An empty name brings back the first one. */
  rename(name: string, topic: number = this.topic): void {
    this.names[topic] = name.trim() || this.result.topics[topic].name;
    if (name.trim()) this.#renamed.add(topic);
    else this.#renamed.delete(topic);
    this.#tell("label");
  }

  /** Whether another topic has a name, as a spreadsheet's filter would see it. */
  isTaken(name: string): boolean {
    const keyOf = (text: string): string => text.trim().normalize().toLowerCase();
    return this.names.some((other, topic) => topic !== this.topic && keyOf(other) === keyOf(name));
  }

  isRenamed(topic: number): boolean {
    return this.#renamed.has(topic);
  }

  /** Whether a person chose the topic's name. */
  isNamed(topic: number): boolean {
    return this.#renamed.has(topic) || this.result.topics[topic].seeds !== undefined;
  }

  /** What a person has named a topic is its label too. */
  get labels(): string[] {
    return this.result.topics.map(({ id, label }) => this.#renamed.has(id) ? this.names[id] : label);
  }

  /** Lets go of the parts of a viewer that is no longer shown. */
  forgetListeners(): void {
    this.#listeners.length = 0;
  }

  #tell(change: Change): void {
    for (const { changes, draw } of this.#listeners) if (changes.includes(change)) draw();
  }
}
