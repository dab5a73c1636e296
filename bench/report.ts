import type { Contender, Measurement } from "./contenders.ts";

const PHASES = ["read", "cooccurrence", "backend", "anchors", "weights", "topics", "fit"];

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** A Markdown table of medians. Speed and agreement are relative to the first contender. */
export function formatReport(contenders: Contender[], runs: Measurement[][]): string {
  const phaseMs = (row: number, phase: string): number =>
    median(runs[row].map(({ timingsMs }) => timingsMs[phase] ?? 0));
  const processMs = (row: number): number => median(runs[row].map(({ processMs }) => processMs));
  const [peer] = runs[0];

  const rows = contenders.map(({ name, isWarm }, row) => {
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
  const header = ["", ...PHASES, "fit speed", "process", "process speed", "peak MB", "same anchors", "drift"];
  const widths = header.map((title, col) => Math.max(title.length, ...rows.map((row) => row[col].length)));
  const rule = widths.map((width, col) => col === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`);
  return [header, rule, ...rows]
    .map((cells) => cells.map((cell, col) => col === 0 ? cell.padEnd(widths[col]) : cell.padStart(widths[col])))
    .map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
