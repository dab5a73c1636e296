import { printable } from "../../core/errors.ts";
import type { Topic } from "../result.ts";

/**
 * The classic summary. Each topic is a line with its anchor and score, a line for each word and its weight, and an
 * empty line.
 */
export function formatSummary(topics: readonly Topic[]): string {
  return topics.map(({ anchor, anchorScore, words }) => {
    const lines = words.map(({ word, weight }) => `\t${printable(word).padEnd(15)} (${scientific(weight)})\n`);
    return `${printable(anchor)} (${scientific(anchorScore)}):\n${lines.join("")}\n`;
  }).join("");
}

/** C's `%1.3e`, which has two digits in the exponent and rounds an exact half to even. JavaScript rounds it up. */
function scientific(value: number): string {
  const half = /^(\d\.\d\d[02468])50+(e.*)$/.exec(value.toExponential(40));
  return (half ? half[1] + half[2] : value.toExponential(3)).replace(/(?<=e[+-])\d$/, "0$&");
}
