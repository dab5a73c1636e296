import type { Naming } from "../../model/topic_model.ts";

export interface Candidate extends Naming {
  score: number;
  /** The name with its capitals and hyphens, which are worked out only for one that is chosen. */
  spell?(): string;
}

function keyOf(name: string): string {
  return name.toLowerCase().replace(/[-'’ ]/g, "");
}

/**
 * A name for each list that has any candidates. The best go first, and the earlier among equals. No name is `taken`, or
 * is another's in other forms or another order; where all are, the first gets its list's number, counted from `firstId`.
 */
export function chooseNames(lists: Candidate[][], taken: string[], firstId = 0): (Naming | undefined)[] {
  const used = new Set(taken.map(keyOf));
  const chosen = lists.map((): Naming | undefined => undefined);
  const all = lists.flatMap((list, at) => list.map((candidate) => ({ at, ...candidate })));
  for (const { at, name, words, spell } of all.sort((a, b) => b.score - a.score)) {
    const keys = [keyOf(name), words.toSorted().join("\n")];
    if (chosen[at] || keys.some((key) => used.has(key))) continue;
    chosen[at] = { name: spell?.() ?? name, words };
    for (const key of keys) used.add(key);
  }
  return lists.map(([first], at) => {
    if (chosen[at] || !first) return chosen[at];
    let { name } = first;
    while (used.has(keyOf(name))) name = `${name} (${firstId + at})`;
    used.add(keyOf(name));
    return { name, words: first.words };
  });
}
