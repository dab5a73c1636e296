// The seeds of the topics on show.
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { parseSeedList } from "../../corpus/formats/seed_list.ts";
import type { State } from "./state.ts";

export interface NamedSeeds {
  name: string;
  words: string[];
}

const PROPOSED = 4;

/** Words that are frequent in a topic and mostly its own, which is what makes a good seed. */
export function leadingWords({ model }: State, topic: number, count: number): string[] {
  return model.rank(topic, 0.5, count).map(({ word }) => model.vocabulary[word]);
}

/** A topic's seeds, or else words that would hold it where it is. */
export function seedsOf(state: State, topic: number): string[] {
  const { seeds = [] } = state.result.topics[topic];
  return seeds.length > 0 ? seeds : leadingWords(state, topic, PROPOSED);
}

/** For `--seeds`. Where some topics are seeded, the others are in comments, so that the file gives this fit again. */
export function formatSeedFile(state: State): string {
  const { names, result: { topics } } = state;
  const isAnySeeded = topics.some(({ seeds }) => seeds);
  const entries = topics.map(({ id, seeds }) => ({
    name: names.indexOf(names[id]) === id ? names[id] : `${names[id]} ${id}`,
    words: seedsOf(state, id),
    isUsed: Boolean(seeds) || !isAnySeeded,
  }));
  const used = entries.filter(({ isUsed }) => isUsed).map(({ name, words }) => ({ name, words }));
  const text = formatSeeds(used);
  if (text.startsWith("[\n")) return text;
  const unused = entries.filter(({ isUsed }) => !isUsed).map((seeds) => `# ${lineOf(seeds)}`);
  return `# For --seeds, with --topics ${topics.length}\n${text}${unused.join("")}`;
}

const lineOf = ({ name, words }: NamedSeeds): string => `${`${name}: ${words.join(", ")}`.replace(/\s/g, " ")}\n`;

/** A topic a line. A name with a colon, or a word with a comma, would be read back wrongly from one, and so needs JSON. */
export function formatSeeds(seeds: NamedSeeds[]): string {
  const text = seeds.map(lineOf).join("");
  try {
    if (JSON.stringify(parseSeedList(text, "", HIGHEST_LIMITS)) === JSON.stringify(seeds)) return text;
  } catch {
    // As below.
  }
  return `[\n${seeds.map((one) => JSON.stringify(one)).join(",\n")}\n]\n`;
}
