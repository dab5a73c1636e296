import type { OnProgress } from "../../../core/progress.ts";
import type { Runtime } from "../../../core/runtime.ts";
import type { Helper } from "../../../core/spares.ts";
import type { TextHeap } from "../scanning/text_heap.ts";
import { type BatchRules, loadBatchReader, type ReadBatch } from "./batch.ts";

/** Each takes about 100 MB, and with more, the thread that gathers their words could not keep up. */
const MOST_WORKERS = 4;
/** With a second batch in hand, a Worker need not wait while the calling thread reads one. */
const BATCHES_IN_HAND = 2;

/** With all the forms that its reader's numbers stand for. `known` is for whoever gathers the batches, and starts as −1. */
export type Batch = ReadBatch & { forms: { spellings: string[]; keys: string[]; known: number[] } };

/** Returns a function that takes one reader's batches, in the order in which it read them. */
function formKeeper(): (batch: ReadBatch) => Batch {
  let forms: Batch["forms"];
  return (batch) => {
    const { first, spellings, keys } = batch.fresh;
    if (first === 0) forms = { spellings: [], keys: [], known: [] };
    spellings.forEach((spelling, at) => {
      forms.spellings.push(spelling);
      forms.keys.push(keys[at]);
      forms.known.push(-1);
    });
    return { ...batch, forms };
  };
}

interface PoolWorker {
  helper?: Helper;
  /** For each batch that it has, in order. */
  waiting: ((batch?: Batch) => void)[];
}

interface Pending {
  texts?: string[];
  /** Nothing, if its Worker failed. */
  outcome: Promise<Batch | undefined>;
  isReady: boolean;
}

/** The calling thread and some Workers, which start now so that they have loaded when the rules are known. */
export class BatchReaders implements Disposable {
  readonly #workers: PoolWorker[];

  constructor({ threads, startTextWorker }: Runtime) {
    this.#workers = Array.from({ length: Math.min(threads - 1, MOST_WORKERS) }, () => {
      const worker: PoolWorker = { waiting: [] }, withForms = formKeeper();
      worker.helper = startTextWorker({
        onMessage: (batch) => worker.waiting.shift()?.(batch ? withForms(batch as ReadBatch) : undefined),
        onFailure: () => retire(worker),
      });
      return worker;
    });
  }

  /** In the order of the batches, whichever thread reads each. */
  async *read(
    batches: Iterable<string[]>,
    rules: BatchRules,
    heap: TextHeap,
    checkpoint: OnProgress,
  ): AsyncGenerator<Batch> {
    for (const { helper } of this.#workers) helper?.post(rules);
    const [read, withForms] = [await loadBatchReader(rules, heap), formKeeper()];
    const readHere = async (texts: string[]): Promise<Batch> => withForms(await read(texts, checkpoint));
    const take = async ({ texts, outcome }: Pending): Promise<Batch> => await outcome ?? await readHere(texts!);
    const queue: Pending[] = [];
    for (const texts of batches) {
      // Answers arrive only while this thread is idle.
      await new Promise((resolve) => setTimeout(resolve));
      await checkpoint(0);
      const worker = this.#workers.find(({ helper, waiting }) => helper && waiting.length < BATCHES_IN_HAND);
      queue.push(
        worker ? send(worker, texts) : { outcome: Promise.resolve(await readHere(texts)), isReady: true },
      );
      const most = (BATCHES_IN_HAND + 1) * (this.#workers.length + 1);
      while (queue[0]?.isReady || queue.length > most) yield await take(queue.shift()!);
    }
    while (queue.length > 0) yield await take(queue.shift()!);
  }

  [Symbol.dispose](): void {
    this.#workers.forEach(retire);
  }
}

function send({ helper, waiting }: PoolWorker, texts: string[]): Pending {
  const outcome = new Promise<Batch | undefined>((resolve) => waiting.push(resolve));
  const pending: Pending = { texts, outcome, isReady: false };
  outcome.then(() => pending.isReady = true);
  helper!.post(texts);
  return pending;
}

function retire(worker: PoolWorker): void {
  worker.helper?.stop();
  worker.helper = undefined;
  for (const resolve of worker.waiting.splice(0)) resolve();
}
