// From labels as people type them to a model's topics.
import { distance } from "fastest-levenshtein";
import { describe, KedgeError } from "../../core/errors.ts";
import { type Label, nameKey } from "../dataset/labels.ts";
import { MOST_NAME_LENGTH, topicFinder } from "../model/edit.ts";

/** The labels that name no topic, the commonest first, each in its commonest spelling. */
export function newNames(labels: Iterable<Label>, names: readonly string[]): { name: string; rows: number }[] {
  const [find, spellings] = [topicFinder(names), new Map<string, Map<string, number>>()];
  for (const { name, isOk } of labels) {
    if (!name || isOk || find(name) !== undefined) continue;
    if (name.length > MOST_NAME_LENGTH) {
      const message = `Found the label ${describe(name)}, wanted a name of up to ${MOST_NAME_LENGTH} characters`;
      throw new KedgeError("invalid-request", message);
    }
    const counts = spellings.get(nameKey(name)) ?? new Map<string, number>();
    spellings.set(nameKey(name), counts.set(name, (counts.get(name) ?? 0) + 1));
  }
  const byRows = (a: [string, number], b: [string, number]): number => b[1] - a[1] || (a[0] < b[0] ? -1 : 1);
  return [...spellings.values()]
    .map((counts): [string, number] => [[...counts].sort(byRows)[0][0], [...counts.values()].reduce((a, b) => a + b)])
    .sort(byRows).map(([name, rows]) => ({ name, rows }));
}

/** A label of one row that is a letter or two from another name is more likely a slip than a new topic. */
export function checkSlips(added: { name: string; rows: number }[], names: readonly string[]): void {
  const others = [...names, ...added.filter(({ rows }) => rows > 1).map(({ name }) => name), "ok", "none"];
  for (const { name } of added.filter(({ rows }) => rows === 1)) {
    const key = nameKey(name);
    const meant = others.find((other) => distance(key, nameKey(other)) <= (key.length < 5 ? 1 : 2));
    if (meant === undefined) continue;
    const message = `One row has the label ${describe(name)}; did you mean ${describe(meant)}? Correct it, or set ` +
      "`acceptLabels` to make it a new topic";
    throw new KedgeError("ambiguous-input", message);
  }
}
