import { Disk } from "../../cli/io/disk.ts";
import { readFiles } from "../../corpus/input.ts";
import { openCpuBackend } from "../../cpu/backend.ts";
import { openGpuBackend } from "../../gpu/backend.ts";
import { createRuntime } from "../../runtimes/create.ts";
import { Phases, startJob } from "../../topics/context.ts";
import { countCorpus } from "../../topics/dataset/corpus.ts";
import { prepareDataset } from "../../topics/dataset/dataset.ts";
import { poseProblem, runMethod } from "../../topics/learn/fit.ts";
import { countTopics } from "../../topics/learn/topic_count.ts";
import { parseRequest } from "../../topics/request/request.ts";
import { kedge, type Measurement, takeTurns } from "../contenders.ts";
import { type UciFile, usualTopics } from "../corpora.ts";
import { countBytes, measureBandwidth } from "../gpu_bytes.ts";
import { timeKernels } from "../gpu_clock.ts";
import { countTraffic, noTraffic, openOwnDevice, type Traffic } from "../gpu_meter.ts";
import { plantTopics, type Shape, writePlanted } from "../planted.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

const PLANTED: Shape[] = [[1_000, 5_000], [10_000, 20_000], [30_000, 50_000], [100_000, 100_000]]
  .map(([documents, words]) => ({ documents, words, topics: 100, length: 300 }));
/** Few, since a software adapter is slow. */
const SOFTWARE_TOPICS = 10;
const PHASES = ["backend", "cooccurrence", "subspace", "anchors", "weights", "refinement", "topics", "fit"];

/** A first fit pays for opening the card and compiling its shaders. A warm one is a process's second. */
const CONTENDERS = [false, true].flatMap((warm) =>
  ["cpu", "gpu"].map((backend) => kedge(warm ? `${backend}, warm` : backend, { backend, warm }))
);

/** What a fit asks of the GPU and, on a card, how long it takes beside the CPU. */
export async function timeGpu({ corpora, topics, rounds, hasCard, scratch }: Setting): Promise<void> {
  const gpu = await createRuntime().gpu.find();
  if (!gpu) return console.log("\nThere is no WebGPU adapter, so there is nothing to measure on gpu.");
  if (!hasCard) {
    console.log("%s", `\n${gpu.description} is a software adapter. Its times would mean nothing, so these are counts.`);
    return await profile(corpora[0], topics ?? SOFTWARE_TOPICS, false);
  }
  console.log("%s", `\nThe adapter is ${gpu.description}.`);
  for (const file of corpora) await compare(file, topics ?? usualTopics(file), rounds);
  await findCrossing(PLANTED.map((shape) => ({ ...shape, topics: topics ?? shape.topics })), rounds, scratch);
}

/** Fits planted corpora of rising size, to show where gpu overtakes cpu. */
async function findCrossing(shapes: Shape[], rounds: number, scratch: string): Promise<void> {
  const rows: string[][] = [];
  for (const shape of shapes) {
    const file = writePlanted(scratch, shape, plantTopics(shape));
    const name = `${shape.documents} × ${shape.words}`;
    const runs = await compare({ ...file, name: `planted ${name}` }, shape.topics, rounds);
    const times = runs.map((own) => medianMs(own, "fit"));
    const speeds = [times[0] / times[1], times[2] / times[3]].map((speed) => `${speed.toFixed(2)}×`);
    rows.push([name, String(file.tokens), ...times.map((ms) => ms.toFixed(0)), ...speeds]);
  }
  const header = ["documents × words", "tokens", ...CONTENDERS.map(({ name }) => name), "gpu's speed", "warm"];
  printTable("Milliseconds to fit a planted corpus, and gpu's speed against cpu", header, rows);
}

function medianMs(runs: Measurement[], phase: string): number {
  return median(runs.map(({ timingsMs }) => timingsMs[phase]));
}

async function compare(file: UciFile, topics: number, rounds: number): Promise<Measurement[][]> {
  const runs = await takeTurns(CONTENDERS, rounds, ({ run }, seed) => run({ docword: file.path, topics, seed }));
  const rows = runs.map((own, row) => [
    CONTENDERS[row].name,
    ...PHASES.map((phase) => medianMs(own, phase).toFixed(0)),
    `${(medianMs(runs[0], "fit") / medianMs(own, "fit")).toFixed(2)}×`,
  ]);
  printTable(`Milliseconds on ${file.name}, ${topics} topics`, ["", ...PHASES, "speed"], rows);
  await profile(file, topics, true);
  return runs;
}

/** Prints a fit's traffic by phase, and its dispatches by kernel. */
async function profile(file: UciFile, topics: number, isTimed: boolean): Promise<void> {
  const runtime = createRuntime();
  const context = startJob(runtime);
  const { request } = await readFiles([new Disk().open(file.path)], {}, runtime);
  const dataset = prepareDataset(await countCorpus(parseRequest(request, runtime.limits), context), {}, context);
  const byPhase = new Map<string, Traffic>();
  let current = noTraffic();
  const phases = new Phases(runtime, ({ phase }) => byPhase.set(phase, current = byPhase.get(phase) ?? noTraffic()));
  const device = await openOwnDevice();
  const fit = async (): Promise<void> => {
    using backend = openGpuBackend(device, openCpuBackend(runtime));
    const count = countTopics(topics, dataset.size, 0, runtime.limits);
    await runMethod(poseProblem(dataset, {}, runtime), count, backend, phases);
  };
  try {
    const hasClock = isTimed && device.features.has("timestamp-query");
    if (isTimed && !hasClock) console.log("\nThis adapter has no timestamps, so kernels are counted and not timed.");
    const clock = hasClock
      ? { times: await timeKernels(device, fit), bandwidth: await measureBandwidth(device) }
      : undefined;
    const bytes = await countBytes(device, fit);
    countTraffic(device, () => current);
    await fit();
    printTraffic(`${file.name}, ${topics} topics`, byPhase);
    printKernels(`${file.name}, ${topics} topics`, [...byPhase.values()], bytes, clock);
  } finally {
    device.destroy();
  }
}

function total(traffic: Traffic[], count: (one: Traffic) => number): number {
  return traffic.reduce((sum, one) => sum + count(one), 0);
}

function printTraffic(title: string, byPhase: Map<string, Traffic>): void {
  const all = [...byPhase.values()];
  const cells = (traffic: Traffic[]): string[] => [
    String(total(traffic, ({ dispatches }) => dispatches.values().reduce((a, b) => a + b, 0))),
    ...(["submits", "roundTrips"] as const).map((name) => String(total(traffic, (one) => one[name]))),
    ...(["bytesUploaded", "bytesRead"] as const).map((name) => (total(traffic, (one) => one[name]) / 1e6).toFixed(2)),
  ];
  printTable(`Traffic with the GPU on ${title}`, ["", "dispatches", "submits", "round trips", "MB up", "MB back"], [
    ...[...byPhase].filter(([, { submits }]) => submits > 0).map(([phase, traffic]) => [phase, ...cells([traffic])]),
    ["fit", ...cells(all)],
  ]);
}

function printKernels(
  title: string,
  all: Traffic[],
  bytes: Map<string, number>,
  clock?: { times: Map<string, number>; bandwidth: number },
): void {
  const kernels = [...new Set(all.flatMap(({ dispatches }) => [...dispatches.keys()]))];
  const order = clock?.times ?? bytes;
  kernels.sort((a, b) => (order.get(b) ?? 0) - (order.get(a) ?? 0));
  const rows = kernels.map((kernel) => {
    const moved = bytes.get(kernel);
    const dispatched = total(all, ({ dispatches }) => dispatches.get(kernel) ?? 0);
    const counts = [kernel, String(dispatched), moved ? (moved / 1e6).toFixed(0) : ""];
    if (!clock) return counts;
    const ms = clock.times.get(kernel)!;
    return [...counts, ms.toFixed(2), moved ? `${(100 * moved / ms / clock.bandwidth).toFixed(0)}%` : ""];
  });
  const timed = clock ? ["ms", `of ${(clock.bandwidth / 1e6).toFixed(0)} GB/s`] : [];
  printTable(`Kernels on ${title}`, ["", "dispatches", "MB moved", ...timed], rows);
}
