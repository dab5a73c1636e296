// From an edit of the topics to the next fit, and from that fit back to the names that the person gave.
import type { Watch } from "../progress.ts";
import { type Order, Refusal, requestTopics } from "../service.ts";
import { State } from "../state.ts";
import { type NamedSeeds, seedsOf } from "./seeds.ts";

/** Some topics give way to one: none to add it, one to steer it, or two to merge them. */
export interface Edit {
  replaced: number[];
  /** Left out, the method finds the topic by itself. */
  seeds?: NamedSeeds;
  /** Whether the other topics get their leading words as seeds. Else one of them may take over half of a merged pair. */
  holdsOthers?: boolean;
}

/** Two topics whose leading words overlap less than this, from 0 to 1, are not the same topic. */
const SAME_TOPIC = 0.6;
const COMPARED_WORDS = 100;

/** The new fit, open at the edited topic, and the given names that found no topic in it. */
export async function refit(
  before: State,
  { replaced, seeds: own, holdsOthers }: Edit,
  order: Order,
  watch: Watch,
): Promise<{ state: State; lostNames: string[] }> {
  const { topics, documents } = before.result;
  const others = topics.filter(({ id }) => !replaced.includes(id));
  const kept = others.map(({ id, seeds }) => ({
    name: before.names[id],
    words: seeds ?? (holdsOthers ? seedsOf(before, id).filter((word) => !own?.words.includes(word)) : []),
  })).filter(({ words }) => words.length > 0);
  const seeds = JSON.stringify(own ? [...kept, own] : kept);
  const options = { ...order.options, topics: String(others.length + 1), seeds };
  const state = new State(await requestTopics({ ...order, options }, watch, documents !== undefined));
  state.distinctness = before.distinctness;

  const edited = state.result.topics.find(({ label, seeds }) => seeds && label === own?.name);
  if (own && !edited) {
    const reasons = state.result.warnings.filter(({ code }) => code === "unknown-seeds").map(({ message }) => message);
    throw new Refusal({ code: "unknown-seeds", detail: reasons.join(". ") });
  }
  const unseeded = topics.map(({ id }) => id)
    .filter((id) => replaced.includes(id) ? !own : !kept.some(({ name }) => name === before.names[id]));
  const named = unseeded.filter((topic) => before.isNamed(topic));
  const successors = findSuccessors(
    before,
    unseeded.filter((topic) => named.includes(topic) || replaced.includes(topic)),
    state,
  );
  for (const topic of named) if (successors.has(topic)) state.rename(before.names[topic], successors.get(topic));
  state.topic = edited?.id ?? successors.get(replaced[0]) ?? 0;
  return { state, lostNames: named.filter((topic) => !successors.has(topic)).map((topic) => before.names[topic]) };
}

/** Pairs old topics with new unseeded ones, the most alike first. */
function findSuccessors(before: State, topics: number[], after: State): Map<number, number> {
  const profile = ({ model }: State, topic: number): Map<string, number> => {
    const words = model.likeliest(topic).slice(0, COMPARED_WORDS);
    const total = words.reduce((sum, word) => sum + model.weight(word, topic), 0);
    return new Map(words.map((word) => [model.vocabulary[word], model.weight(word, topic) / total]));
  };
  const free = after.result.topics.filter(({ seeds }) => !seeds).map(({ id }) => ({
    next: id,
    other: profile(after, id),
  }));
  const pairs = topics.flatMap((old) => {
    const weights = [...profile(before, old)];
    return free.map(({ next, other }) => {
      const overlap = weights.reduce((sum, [word, weight]) => sum + Math.sqrt(weight * (other.get(word) ?? 0)), 0);
      return { old, next, overlap };
    });
  });
  const [successors, taken] = [new Map<number, number>(), new Set<number>()];
  for (const { old, next, overlap } of pairs.sort((a, b) => b.overlap - a.overlap)) {
    if (overlap < SAME_TOPIC || successors.has(old) || taken.has(next)) continue;
    successors.set(old, next);
    taken.add(next);
  }
  return successors;
}
