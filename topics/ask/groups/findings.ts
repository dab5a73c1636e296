// The trends, means and effects that chance does not explain, in the words that every view uses.
import type { Analyses, Effect, Estimate } from "../../result.ts";

export interface Finding {
  /** For an effect: what is compared with what. */
  subject?: string;
  verdict: string;
  estimate: Estimate;
  /** How far it is from no difference. */
  size: number;
}

/** The answer to one question. */
export interface Findings {
  title: string;
  /** Whether the figures are differences of shares, or means of the column's numbers. */
  unit: "share" | "number";
  /** The largest first, within each subject. */
  findings: Finding[];
  /** For means: those of the other topics, with no verdict. */
  others?: Finding[];
}

function found(estimates: Estimate[], higher: string, lower: string, subject?: string, neutral = 0): Finding[] {
  return estimates.filter(({ direction }) => direction).sort((a, b) => b.value - a.value)
    .map((estimate) => ({
      subject,
      verdict: estimate.direction === "higher" ? higher : lower,
      estimate,
      size: Math.abs(estimate.value - neutral),
    }));
}

function subjectOf({ kind, value }: Effect): string {
  return {
    category: `${value}, against the rest`,
    number: "for each 1 more",
    date: "from first to last, along a line",
  }[kind];
}

export function listFindings({ groupings = [], effects = [] }: Analyses): Findings[] {
  const alone = groupings.flatMap(({ column, values, trends, rising = [], falling = [], means }): Findings[] => {
    if (means) {
      const title = `Mean ${column}, against ${Number(means.overall.toPrecision(3))} over all`;
      const findings = found(means.topics, "higher", "lower", undefined, means.overall);
      const others = means.topics.filter(({ direction }) => !direction)
        .map((estimate) => ({ verdict: "", estimate, size: 0 }));
      return [{ title, unit: "number", findings, others }];
    }
    if (!trends?.length) return [];
    const title = `Trend by ${column}, from ${values[0].value} to ${values.at(-1)!.value}`;
    const isSteady = ({ topic }: Estimate): boolean => rising.includes(topic) || falling.includes(topic);
    const uneven = found(trends.filter((trend) => !isSteady(trend)), "up, unevenly", "down, unevenly");
    return [{ title, unit: "share", findings: [...found(trends.filter(isSteady), "rising", "falling"), ...uneven] }];
  });
  const columns = [...new Set(groupings.map(({ column }) => column))];
  const together = [...new Set(effects.map(({ column }) => column))].map((column): Findings => ({
    title: `Effect of ${column}, with ${columns.filter((other) => other !== column).join(" and ")} held fixed`,
    unit: "share",
    findings: effects.filter((effect) => effect.column === column).flatMap((effect) =>
      found(effect.topics, "more", "less", subjectOf(effect))
    ),
  }));
  return [...alone, ...together];
}
