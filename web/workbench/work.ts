// A piece of work and its steps, kept in the browser's own database.
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import { clear, createStore, del, delMany, get, getMany, keys, promisifyRequest } from "npm:idb-keyval@6.3.0";
import type { Input, Names, Snapshot, View } from "../engine/protocol.ts";
import type { Label } from "../report/report.ts";

/** The state of the topics after one thing that a person did. */
export interface Revision {
  snapshot: string;
  names: Names;
  /** Those that this step gave. They hold for the later steps of its snapshot too. */
  labels?: Label[];
  /** What was done, as in "Undid: …". */
  deed: string;
  /** The topic that it was done to. */
  topic: number;
}

export interface Summary {
  id: string;
  title: string;
  savedAt: number;
  /** New with each save, so that a tab can tell that another has saved since. */
  version?: string;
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
  // They are kept by their texts, and not by their work.
  await clear(createStore("kedge-vectors", "vectors"));
}

export class Work {
  readonly #summary: Summary;
  /** Snapshots and inputs, by id. */
  readonly #parts = new Map<string, Snapshot | Input>();
  /** Those of them that the database has. The others stay in memory, and are tried again with each step. */
  readonly #stored = new Set<string>();
  /** Those that this tab has read or written. */
  readonly #versions = new Set<string | undefined>();

  constructor(summary: Summary) {
    this.#versions.add(summary.version);
    this.#summary = summary;
  }

  /** Whether no other tab has saved the work that the database has. */
  knows({ version }: Summary): boolean {
    return this.#versions.has(version);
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

  /** It takes the place of any steps that had been undone. `parts` are the snapshot and the input that it is the first to use. */
  add(step: Revision, ...parts: (Snapshot | Input)[]): void {
    for (const part of parts) this.#parts.set(part.id, part);
    this.#summary.steps.splice(++this.#summary.at, Infinity, step);
  }

  /** Forgets the step on show, which is the last. */
  retract(): void {
    this.#summary.steps.length = this.#summary.at--;
  }

  /** A person's decisions on top of the step's snapshot. A row that was picked at random stays so, whoever labels it next. */
  decisions(snapshot: Snapshot): Pick<View, "names" | "labels"> {
    const steps = this.#summary.steps.slice(0, this.#summary.at + 1).filter((step) => step.snapshot === snapshot.id);
    const labels = new Map<number, Label>();
    for (const label of [snapshot, ...steps].flatMap(({ labels = [] }) => labels)) {
      labels.set(label.key, { ...labels.get(label.key), ...label });
    }
    return { names: steps.at(-1)?.names ?? {}, labels: [...labels.values()] };
  }

  async view(): Promise<View> {
    const stored = await this.#part<Snapshot>(this.step.snapshot);
    const inputs = await Promise.all(stored.sources.map(({ input }) => this.#part<Input>(input)));
    // Each has a whole model, so only the one on show stays in memory.
    for (const [other, part] of this.#parts) {
      if (other !== this.step.snapshot && "result" in part && this.#stored.has(other)) this.#parts.delete(other);
    }
    // The first release did not note the text column, and guessed it by other rules.
    const [first, ...others] = stored.sources;
    const textColumn = stored.result.diagnostics.input?.textColumn;
    const snapshot = first && others.length === 0 ? { ...stored, sources: [{ textColumn, ...first }] } : stored;
    return { snapshot, inputs, ...this.decisions(snapshot) };
  }

  /**
   * All of it is written, or nothing. It throws where the browser has no room, or keeps no data. If another tab has saved
   * this work meanwhile, it goes on as a copy. If the database was cleared, it loses the steps that only that held.
   */
  async save(): Promise<"saved" | "copied" | "shortened"> {
    const summary = this.#summary;
    let outcome: Awaited<ReturnType<Work["save"]>> = "saved";
    const written = await store("readwrite", async (work) => {
      const [from, other] = [summary.id, await promisifyRequest<Summary | undefined>(work.get(summary.id))];
      const range = IDBKeyRange.bound(`${from}/`, `${from}0`);
      const held = new Set((await promisifyRequest(work.getAllKeys(range))).map((key) => String(key).split("/")[1]));
      if (other && !this.knows(other)) {
        [outcome, summary.id, summary.title] = ["copied", crypto.randomUUID(), `${summary.title} (copy)`];
        for (const id of held) work.put(await promisifyRequest(work.get(`${from}/${id}`)), `${summary.id}/${id}`);
      }
      const steps = summary.steps.filter(({ snapshot }) => held.has(snapshot) || this.#parts.has(snapshot));
      if (steps.length < summary.steps.length) {
        [outcome, summary.at, summary.steps] = ["shortened", steps.indexOf(this.step), steps];
      }
      const fresh = [...this.#parts.keys()].filter((id) => !held.has(id));
      for (const id of fresh) work.put(this.#parts.get(id), `${summary.id}/${id}`);
      this.#versions.add(summary.version = crypto.randomUUID());
      work.put({ ...summary, savedAt: Date.now() }, summary.id);
      await promisifyRequest(work.transaction);
      return fresh;
    });
    for (const id of written) this.#stored.add(id);
    // Without this, a browser that runs short of room may clear the database.
    if (written.length > 0 && !navigator.userAgent.includes("Firefox")) navigator.storage?.persist?.();
    return outcome;
  }

  async #part<Part extends Snapshot | Input>(id: string): Promise<Part> {
    if (!this.#parts.has(id)) {
      const part = await get<Part>(`${this.id}/${id}`, store);
      if (!part) throw new Error("this browser no longer has that step");
      this.#parts.set(id, part);
      this.#stored.add(id);
    }
    return this.#parts.get(id) as Part;
  }
}
