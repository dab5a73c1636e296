export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** Prints a Markdown table under a title. The first column holds names, and the others numbers. */
export function printTable(title: string, header: string[], rows: string[][]): void {
  const widths = header.map((name, col) => Math.max(name.length, ...rows.map((row) => row[col].length)));
  const rule = widths.map((width, col) => col === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`);
  const lines = [header, rule, ...rows]
    .map((cells) => cells.map((cell, col) => col === 0 ? cell.padEnd(widths[col]) : cell.padStart(widths[col])))
    .map((cells) => `| ${cells.join(" | ")} |`);
  console.log("%s", ["", title, "", ...lines].join("\n"));
}
