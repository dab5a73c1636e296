// What chance does not explain, in the words that every view uses.
import { DAY_MS, periodName, periodOf } from "../../../corpus/metadata/calendar.ts";
import type { Analyses, Effect, Episode, Estimate, Group, Groups } from "../../result.ts";
import { tellingGroups } from "./peak.ts";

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

/** The means and the effects. */
export function listFindings({ groupings = [], effects = [] }: Analyses): Findings[] {
  const alone = groupings.flatMap(({ column, means }): Findings[] => {
    if (!means) return [];
    const title = `Mean ${column}, against ${Number(means.overall.toPrecision(3))} over all`;
    const findings = found(means.topics, "higher", "lower", undefined, means.overall);
    const others = means.topics.filter(({ direction }) => !direction).map((estimate) => ({
      verdict: "",
      estimate,
      size: 0,
    }));
    return [{ title, unit: "number", findings, others }];
  });
  const columns = [
    ...new Set(groupings.flatMap(({ column, values }) => values[0]?.parts ? column.split("+") : column)),
  ];
  const together = [...new Set(effects.map(({ column }) => column))].map((column): Findings => ({
    title: `Effect of ${column}, with ${columns.filter((other) => other !== column).join(" and ")} held fixed`,
    unit: "share",
    findings: effects.filter((effect) => effect.column === column).flatMap((effect) =>
      found(effect.topics, "more", "less", subjectOf(effect))
    ),
  }));
  return [...alone, ...together];
}

/** A spike, a step or a steady trend. */
export interface Change extends Pick<Episode, "topic" | "within" | "from" | "to" | "words" | "typical"> {
  kind: "spike" | "step" | "rising" | "falling";
  /** Its topic, its dates and its size. */
  headline: string;
  /** That, with its words and its typical row. */
  sentence: string;
}

const LONGEST_QUOTE = 200;
/** Nobody would call more periods than this a spike, if they are also this part of them all. */
const LONG_SPIKE = { periods: 3, part: 0.15 };

const percent = (part: number): string => `${(100 * part).toFixed(part < 0.0995 ? 1 : 0)}%`;

/** The spikes, steps and steady trends of one grouping, in that order, and the largest of each kind first. */
export function listChanges(
  { period, values, spikes = [], steps = [], trends = [] }: Groups,
  names: readonly string[],
): Change[] {
  const groups = new Map(values.map((group) => [group.value, group]));
  // Few people know a week by its number.
  const nameOf = (group: Group, end: "start" | "end"): string =>
    period === "week"
      ? group[end]!
      : (period === "decade" ? "the " : "") + periodName(periodOf(Date.parse(group.start!) / DAY_MS, period!), period!);
  function toChange(
    kind: Change["kind"],
    about: Omit<Change, "kind" | "headline" | "sentence">,
    tell: (when: string, since: string) => string,
  ): Change {
    const { topic, within, from, to, words, typical } = about;
    const [first, last] = [nameOf(groups.get(from)!, "start"), nameOf(groups.get(to)!, "end")];
    const one = period === "day" ? `on ${first}` : `in ${first}`;
    const subject = `“${names[topic]}”${within === undefined ? "" : ` for ${within}`}`;
    const headline = `${subject} ${tell(first === last ? one : `from ${first} to ${last}`, first)}.`;
    const isFading = kind === "falling" ||
      ("expected" in about && (about as Episode).documents < (about as Episode).expected);
    const quote = [...typical?.excerpt ?? ""];
    const sentence = [
      headline,
      words.length > 0 && `${isFading ? "Words that faded" : "New words"}: ${words.join(", ")}.`,
      quote.length > 0 &&
      `Typical is row ${typical!.id}: “${quote.slice(0, LONGEST_QUOTE).join("")}${
        quote.length > LONGEST_QUOTE ? "…" : ""
      }”`,
    ].filter(Boolean).join(" ");
    return { kind, topic, within, from, to, words, typical, headline, sentence };
  }
  const sizeOf = ({ documents, total, expected }: Episode, level: string): string =>
    `${documents} of ${total} documents (${percent(documents / total)}), where its ${level} ${
      percent(expected / total)
    } would be ${Math.round(expected)}`;
  return [
    ...spikes.map((spike) => {
      const own = values.filter(({ within }) => within === spike.within).map(({ value }) => value);
      const isLong =
        own.indexOf(spike.to) - own.indexOf(spike.from) >= Math.max(LONG_SPIKE.periods, LONG_SPIKE.part * own.length);
      return toChange("spike", spike, (when) => `${isLong ? "was high" : "spiked"} ${when}: ${sizeOf(spike, "usual")}`);
    }),
    ...steps.map((step) =>
      toChange(
        "step",
        step,
        (_, since) =>
          `stepped ${step.documents > step.expected ? "up" : "down"}, and has stayed there since ${since}: ${
            sizeOf(step, "earlier")
          }`,
      )
    ),
    ...trends.filter(({ steady }) => steady).sort((a, b) => Math.abs(b.value) - Math.abs(a.value)).map(
      ({ steady, value, topic, within }) => {
        const own = tellingGroups(values.filter((group) => group.within === within));
        const size = `${percent(steady!.first)} of the earliest third of the documents, and ${
          percent(steady!.last)
        } of the latest`;
        const about = { topic, within, from: own[0].value, to: own.at(-1)!.value, ...steady! };
        return toChange(
          value > 0 ? "rising" : "falling",
          about,
          (when) => `${value > 0 ? "rose" : "fell"} steadily ${when}: ${size}`,
        );
      },
    ),
  ];
}
