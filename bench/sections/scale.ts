import { join } from "node:path";
import { plural } from "../../core/errors.ts";
import { kedge, type Measurement, takeTurns } from "../contenders.ts";
import { plantTopics, type Shape, topicErrors, writePlanted } from "../planted.ts";
import { mean } from "../scores.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

const WIDE = { words: 100_000, topics: 100 };
/** The size of UCI's NYTimes. */
const NEWSPAPER = { ...WIDE, documents: 300_000, length: 333 };
const GROWING = [100_000, 1_000_000].map((documents) => ({ ...WIDE, documents, length: 60 }));
const FOR_THREADS = { words: 30_000, topics: 50, documents: 40_000, length: 150 };

const seconds = ({ timingsMs }: Measurement, phase: string): number => timingsMs[phase] / 1000;

/** Large planted corpora, each fitted once: the time, the memory, and how near the topics come. */
export async function timeScale({ scratch }: Setting): Promise<void> {
  const out = join(scratch, "topics");
  const planted = plantTopics(NEWSPAPER);
  const rows: string[][] = [];
  let smaller: Measurement | undefined;
  for (const shape of [NEWSPAPER, ...GROWING]) {
    const { path, tokens } = writePlanted(scratch, shape, planted);
    const run = await kedge("Kedge", { backend: "cpu" }).run({ docword: path, topics: shape.topics, seed: 1, out });
    await Deno.remove(path);
    const errors = topicErrors({ ...planted, values: new Float64Array((await Deno.readFile(out)).buffer) }, planted);
    rows.push([
      String(shape.documents),
      `${(tokens / 1e6).toFixed(0)} M`,
      `${(run.nonZeros! / 1e6).toFixed(0)} M`,
      ...["read", "fit", "total"].map((phase) => seconds(run, phase).toFixed(1)),
      smaller ? `${(seconds(run, "total") / seconds(smaller, "total")).toFixed(1)}×` : "",
      (run.peakBytes / 1e6).toFixed(0),
      smaller ? `${(run.peakBytes / smaller.peakBytes).toFixed(2)}×` : "",
      ...[median(errors), Math.max(...errors)].map((error) => error.toFixed(3)),
    ]);
    if (shape === GROWING[0]) smaller = run;
  }
  const header = ["documents", "tokens", "non-zeros", "read s", "fit s", "total s", "growth", "peak MB", "growth"];
  printTable(`${WIDE.topics} planted topics over ${WIDE.words} words`, [...header, "median error", "worst"], rows);
}

/**
 * One fit on one thread, on two, and on every core. Two separate fits at once show the most that a second core can give
 * just then, which on a shared machine may be little.
 */
export async function timeThreads({ scratch, rounds }: Setting): Promise<void> {
  const shape: Shape = FOR_THREADS;
  const { path } = writePlanted(scratch, shape, plantTopics(shape));
  const fitOn = async (threads: number): Promise<number> =>
    seconds(
      await kedge("Kedge", { backend: "cpu", threads }).run({ docword: path, topics: shape.topics, seed: 1 }),
      "fit",
    );
  const trials = [
    ...[...new Set([1, 2, navigator.hardwareConcurrency])].map((threads) => ({
      name: plural(threads, "thread"),
      run: () => fitOn(threads),
    })),
    { name: "two fits at once, on a thread each", run: async () => mean(await Promise.all([fitOn(1), fitOn(1)])) / 2 },
  ];
  const times = (await takeTurns(trials, rounds, ({ run }) => run())).map(median);
  printTable(
    `${shape.documents} planted documents, ${shape.words} words, ${shape.topics} topics`,
    ["", "seconds a fit", "speed"],
    times.map((time, row) => [trials[row].name, time.toFixed(2), `${(times[0] / time).toFixed(2)}×`]),
  );
}
