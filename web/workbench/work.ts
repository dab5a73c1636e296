// A piece of work and its steps, kept in the browser's own database.
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { createStore, del, delMany, get, getMany, keys, setMany } from "npm:idb-keyval@6.3.0";
import type { Input, Names, Outcome, Snapshot, View } from "../engine/protocol.ts";

/** The state of the topics after one thing that a person did. */
export interface Revision {
  snapshot: string;
  names: Names;
  /** What was done, as in "Undid: …". */
  deed: string;
  /** The topic that it was done to. */
  topic: number;
}

export interface Summary {
  id: string;
  title: string;
  savedAt: number;
  steps: Revision[];
  /** The step that is on show. Later ones have been undone. */
  at: number;
}

const store = createStore("kedge", "work");
const allKeys = (): Promise<string[]> => keys<string>(store);

/** The latest first. */
export async function listWork(): Promise<Summary[]> {
  const summaries = await getMany<Summary>((await allKeys()).filter((key) => !key.includes("/")), store);
  return summaries.filter((summary) => summary !== undefined).sort((a, b) => b.savedAt - a.savedAt);
}

export async function deleteWork(id: string): Promise<void> {
  await del(id, store);
  await delMany((await allKeys()).filter((key) => key.startsWith(`${id}/`)), store);
}

export class Work {
  readonly #summary: Summary;
  /** Snapshots and inputs, by id. */
  readonly #parts = new Map<string, Snapshot | Input>();
  /** Those of them that the database has. The others stay in memory, and are tried again with each step. */
  readonly #stored = new Set<string>();

  private constructor(summary: Summary) {
    this.#summary = summary;
  }

  static start(title: string): Work {
    return new Work({ id: crypto.randomUUID(), title, savedAt: 0, steps: [], at: -1 });
  }

  static async open(id: string): Promise<Work | undefined> {
    const summary = await get<Summary>(id, store);
    return summary && new Work(summary);
  }

  get id(): string {
    return this.#summary.id;
  }

  get title(): string {
    return this.#summary.title;
  }

  get step(): Revision {
    return this.#summary.steps[this.#summary.at];
  }

  canMove(by: -1 | 1): boolean {
    return this.#summary.at + by in this.#summary.steps;
  }

  /** Returns the step that was undone or redone. */
  move(by: -1 | 1): Revision {
    return this.#summary.steps[Math.max(this.#summary.at, this.#summary.at += by)];
  }

  /** It takes the place of any steps that had been undone. */
  add({ snapshot, names }: Outcome, deed: string, topic: number, input?: Input): void {
    for (const part of input ? [snapshot, input] : [snapshot]) this.#parts.set(part.id, part);
    this.#summary.steps.splice(++this.#summary.at, Infinity, { snapshot: snapshot.id, names, deed, topic });
  }

  async view(): Promise<View> {
    const { snapshot: id, names } = this.step;
    const snapshot = await this.#part<Snapshot>(id);
    const inputs = await Promise.all(snapshot.sources.map(({ input }) => this.#part<Input>(input)));
    // Each has a whole model, so only the one on show stays in memory.
    for (const [other, part] of this.#parts) {
      if (other !== id && "result" in part && this.#stored.has(other)) this.#parts.delete(other);
    }
    return { snapshot, inputs, names };
  }

  /** All of it is written, or nothing. It throws where the browser has no room, or keeps no data. */
  async save(): Promise<void> {
    const fresh = [...this.#parts].filter(([id]) => !this.#stored.has(id));
    const summary = { ...this.#summary, savedAt: Date.now() };
    await setMany(
      [...fresh.map(([id, part]): [string, unknown] => [`${this.id}/${id}`, part]), [this.id, summary]],
      store,
    );
    for (const [id] of fresh) this.#stored.add(id);
    // Without this, a browser that runs short of room may clear the database.
    if (fresh.length > 0 && !navigator.userAgent.includes("Firefox")) navigator.storage?.persist?.();
  }

  async #part<Part extends Snapshot | Input>(id: string): Promise<Part> {
    if (!this.#parts.has(id)) {
      this.#parts.set(id, (await get<Part>(`${this.id}/${id}`, store))!);
      this.#stored.add(id);
    }
    return this.#parts.get(id) as Part;
  }
}
