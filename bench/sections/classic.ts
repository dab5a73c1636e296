import { type Contender, kedge, type Measurement, takeTurns } from "../contenders.ts";
import type { Setting } from "../section.ts";
import { median, printTable } from "../table.ts";

const PHASES = ["read", "cooccurrence", "backend", "anchors", "weights", "topics", "fit"];

/** The classic method's time and memory, beside the same method in NumPy. */
export async function timeClassic({ corpora, topics = 100, rounds, peers, hasCard }: Setting): Promise<void> {
  const classic = (name: string, options: object): Contender => kedge(name, { method: "classic", ...options });
  const contenders = [
    ...peers ? [peers.baseline] : [],
    classic("cpu", { backend: "cpu" }),
    classic("cpu, one thread", { backend: "cpu", threads: 1 }),
    classic("cpu, eg", { backend: "cpu", solver: "eg" }),
    classic("cpu, warm", { backend: "cpu", warm: true }),
    ...hasCard
      ? [
        classic("gpu", { backend: "gpu" }),
        classic("gpu, active-set", { backend: "gpu", solver: "active-set" }),
        classic("gpu, warm", { backend: "gpu", warm: true }),
      ]
      : [],
  ];
  const header = ["", ...PHASES, "fit speed", "process", "process speed", "peak MB", "same anchors", "drift"];
  for (const { name, path } of corpora) {
    const runs = await takeTurns(contenders, rounds, ({ run }, seed) => run({ docword: path, topics, seed }));
    printTable(`The classic method on ${name}, ${topics} topics, in milliseconds`, header, toRows(contenders, runs));
  }
}

/** Speed and agreement are relative to the first contender. */
function toRows(contenders: Contender[], runs: Measurement[][]): string[][] {
  const phaseMs = (row: number, phase: string): number =>
    median(runs[row].map(({ timingsMs }) => timingsMs[phase] ?? 0));
  const processMs = (row: number): number => median(runs[row].map(({ processMs }) => processMs));
  const [peer] = runs[0];

  return contenders.map(({ name, isWarm }, row) => {
    const [{ anchors, prevalence }] = runs[row];
    const same = anchors.filter((anchor, topic) => anchor === peer.anchors[topic]).length;
    const drift = Math.max(...prevalence.map((share, topic) => Math.abs(share / peer.prevalence[topic] - 1)));
    const peakMb = Math.max(...runs[row].map(({ peakBytes }) => peakBytes)) / 1e6;
    return [
      name,
      ...PHASES.map((phase) => phaseMs(row, phase).toFixed(0)),
      `${(phaseMs(0, "fit") / phaseMs(row, "fit")).toFixed(1)}×`,
      ...isWarm
        ? ["", "", ""]
        : [processMs(row).toFixed(0), `${(processMs(0) / processMs(row)).toFixed(1)}×`, peakMb.toFixed(0)],
      `${same}/${anchors.length}`,
      drift === 0 ? "0" : drift.toExponential(0),
    ];
  });
}
