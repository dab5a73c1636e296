import { DESCRIPTION } from "../recipe.ts";

/** A word that could name a topic. */
export interface Candidate {
  word: number;
  spelling: string;
  merit: number;
}

/**
 * One word to name each topic, and no word twice. The strongest claims are settled first. A topic whose candidates all
 * go to others takes an anchor that is still free, its own if it can.
 */
export function chooseLabels(anchors: number[], candidates: Candidate[][]): number[] {
  const claims = candidates.flatMap((rivals, topic) =>
    rivals.map((candidate) => ({ topic, word: candidate.word, merit: meritWithKin(candidate, rivals) }))
  );
  const labels = new Map<number, number>();
  const taken = new Set<number>();
  const grant = (topic: number, word: number): void => {
    if (labels.has(topic) || taken.has(word)) return;
    labels.set(topic, word);
    taken.add(word);
  };
  for (const { topic, word } of claims.sort((a, b) => b.merit - a.merit)) grant(topic, word);
  anchors.forEach((anchor, topic) => grant(topic, anchor));
  anchors.forEach((_, topic) => anchors.forEach((anchor) => grant(topic, anchor)));
  return anchors.map((_, topic) => labels.get(topic)!);
}

/** A topic's subject is often split over forms, such as "economy" and "economic". The best form stands for the others. */
function meritWithKin({ spelling, merit }: Candidate, rivals: Candidate[]): number {
  const kin = rivals.filter((rival) => rival.merit < merit && areKin(spelling, rival.spelling));
  return kin.reduce((total, rival) => total + rival.merit, merit);
}

/** Whether two words differ only in their endings. */
export function areKin(a: string, b: string): boolean {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return shared >= DESCRIPTION.stemLength && Math.min(a.length, b.length) - shared <= 1 &&
    Math.max(a.length, b.length) - shared <= DESCRIPTION.stemLength;
}
