import { range } from "./numbers.ts";
import { seeded } from "./random.ts";

const SUBJECTS = ["card", "refund", "login", "parcel", "invoice", "battery"];
const FILLERS = "monday window garden yellow river pencil button ladder forest bottle mirror engine".split(" ");
export const DIMENSIONS = 24;

/** A subject's direction, with noise that follows from the `seed`. */
export function vectorOf(subject, seed) {
  const [own, noise] = [seeded(subject + 1), seeded(seed + 100)];
  return range(DIMENSIONS).map(() => own() - 0.5 + 0.7 * (noise() - 0.5));
}

/** Only one document in four has its subject's word, so that words alone cannot tag them. */
export function meantDocuments(count, subjects, seed = 1) {
  const random = seeded(seed);
  return range(count).map((at) => {
    const subject = subjects[at % subjects.length];
    const words = range(4).map(() => FILLERS[Math.floor(random() * FILLERS.length)]);
    const text = [...words, ...random() < 0.25 ? [SUBJECTS[subject]] : []].join(" ");
    return {
      id: `${seed}-${at}`,
      text,
      vector: vectorOf(subject, seed * 1e5 + at),
      metadata: { subject: SUBJECTS[subject] },
    };
  });
}

/** The share of rows that have the commonest subject of their likeliest topic. */
export function purity(rows) {
  const groups = Map.groupBy(rows, ({ topics }) => topics.indexOf(Math.max(...topics)));
  const largest = (group) =>
    Math.max(...Map.groupBy(group, (row) => row.metadata.subject).values().map(({ length }) => length));
  return groups.values().reduce((total, group) => total + largest(group), 0) / rows.length;
}
