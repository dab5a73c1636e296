import { plural, printable } from "../../core/errors.ts";
import type { InferResult } from "../../topics/result.ts";
import { align } from "./table.ts";

const MOST_CONFUSIONS = 10;
const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** What a checked sample says of the tags. */
export function formatEstimates({ accuracy, topics, confusions }: InferResult): string[] {
  const { rows, value, low, high } = accuracy!;
  const nameOf = (topic: number | null): string => topic === null ? "no topic" : printable(topics[topic].name);
  const counts = topics.toSorted((a, b) => b.estimate!.value - a.estimate!.value).map(({ id, documents, estimate }) =>
    [id, nameOf(id), documents, estimate!.value, `${estimate!.low} to ${estimate!.high}`].map(String)
  );
  const confused = confusions!.slice(0, MOST_CONFUSIONS).map((
    { topic, truth, rows },
  ) => [nameOf(topic), nameOf(truth), String(rows)]);
  return [
    `${percent(value)} of the tags are right (${percent(low)} to ${percent(high)}), going by ${
      plural(rows, "checked row")
    }`,
    "",
    ...align([["#", "topic", "tagged", "truly", "95% interval"], ...counts], "rlrrr"),
    ...confused.length > 0 ? ["", ...align([["tagged as", "but truly", "rows"], ...confused], "llr")] : [],
  ].map((line) => `${line}\n`);
}
