// Text on planted subjects, each with many words of its own among words that all share.
import { range } from "./numbers.ts";

export const NAMES = ["pet", "tax", "bus", "gym", "art"];
const LETTERS = "bdfgkmnpvz";

/** No stemmer or stop list touches these. Early ones are commoner. */
const wordOf = (prefix, rank) => `${prefix}${[...String(rank)].map((digit) => LETTERS[digit]).join("")}ux`;

export function textOn(random, subject, length) {
  return range(length, () => wordOf(random() < 0.6 ? NAMES[subject] : "any", Math.floor(300 * random() ** 3))).join(
    " ",
  );
}

/** Documents on each of `subjects` in turn, with lengths from half of `length` to one and a half times it. */
export function documentsOn(random, subjects, count, length = 40) {
  return range(count, (at) => {
    const subject = subjects[at % subjects.length];
    return { text: textOn(random, subject, Math.ceil(length * (0.5 + random()))), metadata: { subject } };
  });
}

/** The subject whose words head a topic. */
export function subjectOf({ distinctiveWords }) {
  return NAMES.findIndex((name) => distinctiveWords[0].word.startsWith(name));
}

export const shareOf = (items, holds) => items.filter(holds).length / items.length;
