import { listSome, plural } from "../../core/errors.ts";
import type { MineResult, Shift } from "../result.ts";

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** What an update found, as lines for the terminal and for the page. */
export function formatChanges({ topics, changes }: Pick<MineResult, "topics" | "changes">): string[] {
  if (!changes) return [];
  const { known, newTopics, renamed, grew, faded, newWords } = changes;
  const shifted = (verb: string) => ({ topic, name, before, now }: Shift): string =>
    `${verb}: ${name} (topic ${topic}), from ${percent(before)} to ${percent(now)}`;
  const added = newTopics.map((id) => topics[id]).map(({ id, name, documents }) =>
    `New: ${name} (topic ${id})${documents === undefined ? "" : `, in ${plural(documents, "document")}`}`
  );
  return [
    ...known > 0 ? [`Passed over ${plural(known, "row")} that the model had read before`] : [],
    ...added.length > 0 ? added : ["No new topic"],
    ...renamed.map(({ topic, name, was }) => `Found anew: ${name} (topic ${topic}), in place of ${was}`),
    ...grew.map(shifted("Grew")),
    ...faded.map(shifted("Faded")),
    ...grew.length + faded.length === 0 ? ["No topic grew or faded by more than chance explains"] : [],
    ...newWords.length > 0 ? [`New words: ${listSome(newWords.slice(0, 8), 8)}`] : [],
  ];
}
