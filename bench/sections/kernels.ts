// Where a fit's time goes on the CPU, and how far each kernel is from what one core can do.
import { type KernelName, Kernels } from "../../cpu/kernels/kernels.ts";
import { Heap } from "../../cpu/memory/heap.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { startJob } from "../../topics/context.ts";
import { mineTopics } from "../../topics/mine.ts";
import { asInput, readCorpus, usualTopics } from "../corpora.ts";
import type { Setting } from "../section.ts";
import { printTable } from "../table.ts";

/** The operations on numbers that a call does, and the bytes that it loads and stores, whether or not from a cache. */
type Work = (args: number[], words: Uint32Array) => [operations: number, bytes: number];

/** By the arguments that `cpu/assembly/` documents. The last two are always a range. */
const WORK: Partial<Record<KernelName, Work>> = {
  shareEntries([, , , , , , colSums, , leaveOut, width, , from, to]) {
    const [operations, numbers] = leaveOut > 0 ? [14, 7.75] : colSums ? [6, 5] : [5, 3];
    return [operations * width * (to - from), 4 * numbers * width * (to - from)];
  },
  multiplyBlock([offsets, , , rows, panels, ...rest], words) {
    /** Entries times panels, in the range's items up to `end`. */
    const before = (end: number): number => {
      const done = Math.min(2 * Math.floor(end / rows), panels);
      return done * words[offsets / 4 + rows] + Math.min(2, panels - done) * words[offsets / 4 + end % rows];
    };
    const lines = before(rest.at(-1)!) - before(rest.at(-2)!);
    return [32 * lines, 68 * lines];
  },
  gramOfRows: ([, , , width, , from, to]) => inPatches((to - from) * width * (width + 8) / 2),
  combineRows: ([, , , isUpper, width, , , from, to]) =>
    inPatches(4 * (to - from) * width * (isUpper ? (width + 8) / 2 : width)),
  prepareColumns: ([, , , , , , width, , from, to]) => [8 * width * (to - from), 40 * width * (to - from)],
};

/** A dense patch loads 48 bytes for 32 multiply-adds. */
const inPatches = (multiplyAdds: number): [number, number] => [2 * multiplyAdds, 1.5 * multiplyAdds];

/** The best rate of `amount` a second, in billions. */
function bestRate(amount: number, action: () => void): number {
  const times = Array.from({ length: 40 }, () => {
    const startedAt = performance.now();
    action();
    return performance.now() - startedAt;
  });
  return amount / Math.min(...times) / 1e6;
}

/** Profiles the second of two fits on one thread, so that compiling is left out. */
export async function profileKernels({ corpora, topics }: Setting): Promise<void> {
  const runtime = createRuntime({ threads: 1 });
  const heap = new Heap(runtime.spares);
  const kernels = heap.kernels;
  const arithmetic = bestRate(96e6, () => kernels.call("spin", 1e6, 0.5));
  const [source, target] = [0, 1].map(() => new Uint8Array(2 ** 27).fill(1));
  const memory = bestRate(2 * source.length, () => target.set(source));
  // The fits take this heap over.
  heap[Symbol.dispose]();

  const tallies = new Map<string, { ms: number; operations: number; bytes: number }>();
  const { call } = Kernels.prototype;
  let fitMs = 0;
  for (const file of corpora) {
    const request = {
      counts: asInput(readCorpus(file).counts),
      topics: topics ?? usualTopics(file),
      backend: "cpu",
    } as const;
    await mineTopics(request, startJob(runtime));
    using restoring = new DisposableStack();
    restoring.defer(() => Kernels.prototype.call = call);
    Kernels.prototype.call = function (name, ...args): number {
      const startedAt = performance.now();
      const result = call.call(this, name, ...args);
      const ms = performance.now() - startedAt;
      const [operations, bytes] = WORK[name]?.(args, new Uint32Array(heap.memory.buffer)) ?? [0, 0];
      const before = tallies.get(name) ?? { ms: 0, operations: 0, bytes: 0 };
      tallies.set(name, {
        ms: before.ms + ms,
        operations: before.operations + operations,
        bytes: before.bytes + bytes,
      });
      return result;
    };
    fitMs += (await mineTopics(request, startJob(runtime))).result.diagnostics.timingsMs.fit;
  }

  const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;
  const hot = [...tallies].filter(([, { ms }]) => ms > 0.01 * fitMs).sort(([, a], [, b]) => b.ms - a.ms);
  const rows = hot.map(([name, { ms, operations, bytes }]) => [
    name,
    percent(ms / fitMs),
    ...[[operations, arithmetic], [bytes, memory]].flatMap(([amount, limit]) =>
      amount > 0 ? [(amount / ms / 1e6).toFixed(1), percent(amount / ms / 1e6 / limit)] : ["", ""]
    ),
  ]);
  const rest = 1 - hot.reduce((total, [, { ms }]) => total + ms, 0) / fitMs;
  printTable(
    `Kernels on one thread, which can do ${arithmetic.toFixed(1)} GFLOP/s in WebAssembly and copy ${
      memory.toFixed(1)
    } GB/s in main memory`,
    ["", "of the time", "GFLOP/s", "of the limit", "GB/s", "of main memory's"],
    [...rows, ["all else", percent(rest), "", "", "", ""]],
  );
}
