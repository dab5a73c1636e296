import { closest } from "fastest-levenshtein";
import * as z from "zod/mini";
import { describe, KedgeError } from "../../core/errors.ts";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { nameKey } from "../dataset/labels.ts";
import { openModel } from "./model_file.ts";
import { packTaught, unpackTaught } from "./taught.ts";
import { type History, joinParts, partsOf, sumByTopic, type TopicModel } from "./topic_model.ts";

export const MOST_NAME_LENGTH = 200;

/** Changes to a model. Every id is the one that a topic has before any of them. */
export interface ModelEdits {
  /** By id, the new name. To name a merged topic, give the id of any that goes into it. */
  rename?: Readonly<Record<number, string>>;
  /** Each list of ids becomes one topic. */
  merge?: readonly (readonly number[])[];
  /** These go, and their documents get their next topic or none. */
  remove?: readonly number[];
}

const editsSchema = z.strictObject({
  rename: z.optional(z.record(z.string(), z.string())),
  merge: z.optional(z.array(z.array(z.number()))),
  remove: z.optional(z.array(z.number())),
});

/**
 * A model with topics renamed, merged and removed. A merged topic takes the lowest of its ids, that one's name and the sum of the
 * shares, and later ids close up. Every other share of every document keeps its bits. Throws a `KedgeError` for an id
 * that the model lacks, or a name that two topics would share.
 */
export function editModel(given: TopicModel | Uint8Array | string, edits: ModelEdits): TopicModel {
  const { parts: _, ...model } = given = openModel(given, HIGHEST_LIMITS);
  if (!z.safeParse(editsSchema, edits).success) {
    const wanted = 'such as { rename: { 3: "Billing" }, merge: [[4, 7]] }';
    throw new KedgeError("invalid-request", `Found edits of another form, wanted an object ${wanted}`);
  }
  const ids = idsAfter(edits.merge ?? [], model.names.length);
  const isKept = (_: unknown, topic: number): boolean => ids.indexOf(ids[topic]) === topic;
  const [names, origins] = [model.names.filter(isKept), model.origins.filter(isKept)];
  for (const [topic, name] of newNames(edits.rename ?? {}, ids, names)) {
    const { naming: _, ...origin } = origins[topic];
    [names[topic], origins[topic]] = [name, origin];
  }
  const parts = partsOf(given);
  const mixture = joinParts({ ...parts, topics: parts.topics.map((topic) => ids[topic]) });
  const merged = { ...model, ...mixture, names, origins, history: renumber(model.history, ids) };
  const removed = new Set(edits.remove?.map((id) => ids[checkId(id, ids.length, "remove")]));
  if (removed.size === names.length) {
    throw new KedgeError("invalid-option", "`remove` holds every topic; keep one or more");
  }
  return removed.size > 0 ? withoutTopics(merged, removed) : merged;
}

/** `ids` has each topic's new id, or −1 for one that goes. Its taught rows are then forgotten. */
function renumber({ tally, taught, ...history }: History, ids: number[]): History {
  const sums = tally && sumByTopic(ids.map((id) => id + 1), tally.topics).subarray(1);
  const kept = [...unpackTaught(taught)].filter(([, topic]) => ids[topic] !== -1);
  return {
    ...history,
    ...tally && { tally: { ...tally, topics: [...sums!] } },
    ...kept.length > 0 && { taught: packTaught(kept.map(([key, topic]) => [key, ids[topic] ?? -1])) },
  };
}

/** Later ids close up, and the other topics keep their words. */
export function withoutTopics(given: TopicModel, removed: ReadonlySet<number>): TopicModel {
  const [{ parts: _, ...model }, { topics, prevalence, prior, weights }] = [given, partsOf(given)];
  const stays = (_: unknown, topic: number): boolean => !removed.has(topic);
  const left = [...model.names.keys()].filter(stays);
  const ids = model.names.map((_, topic) => left.indexOf(topic));
  const isKept = (_: unknown, at: number): boolean => !removed.has(topics[at % topics.length]);
  const share = prevalence.filter(isKept).reduce((a, b) => a + b);
  const { sketch: _sketch, scores, ...history } = renumber(model.history, ids);
  return {
    ...model,
    ...joinParts({
      topics: topics.filter(isKept).map((topic) => ids[topic]),
      prevalence: prevalence.filter(isKept).map((own) => Math.min(own / share || 0, 1)),
      prior: prior.filter(isKept),
      weights: weights.filter(isKept),
    }),
    names: model.names.filter(stays),
    origins: model.origins.filter(stays),
    // Without a large topic, all documents score otherwise than the model's own did.
    history: { ...history, ...scores && share > 0.9 && { scores }, tokens: history.tokens * (share || 1) },
  };
}

/** Finds a topic by its name, in any case and spacing. */
export function topicFinder(names: readonly string[]): (name: string) => number | undefined {
  const [exact, loose] = [String, nameKey].map((keyOf) => new Map(names.map((name, topic) => [keyOf(name), topic])));
  return (name) => name ? exact.get(name) ?? loose.get(nameKey(name)) : undefined;
}

/** A topic as an `option` gives it: by its id, or else by its name. */
export function findTopic(names: readonly string[], given: string, option: string): number {
  const [isId, named] = [/^\s*\d+\s*$/.test(given), topicFinder(names)(given)];
  if (isId && (Number(given) < names.length || named === undefined)) {
    return checkId(Number(given), names.length, option);
  }
  if (named !== undefined) return named;
  const wanted = `an id from 0 to ${names.length - 1}, or a name such as ${
    describe(closest(given.slice(0, 200), names))
  }`;
  throw new KedgeError("invalid-option", `\`${option}\` holds ${describe(given)}, wanted ${wanted}`);
}

/** Whether a new fit would lose names, merges or labels. A fit that `hasSeeds` names its seeded topics again. */
export function hasUsersWork({ parts, names, origins, history }: TopicModel, hasSeeds = false): boolean {
  return Boolean(parts || history.taught) ||
    origins.some(({ naming, seeds }, topic) => naming?.name !== names[topic] && !(hasSeeds && seeds));
}

function checkId(id: number | string, topics: number, edit: string): number {
  if (/^\d+$/.test(String(id)) && Number(id) < topics) return Number(id);
  throw new KedgeError(
    "invalid-option",
    `\`${edit}\` holds the id ${describe(id)}, wanted one from 0 to ${topics - 1}`,
  );
}

/** For each topic, its id once the lists are merged. Lists that share a topic become one. */
function idsAfter(lists: readonly (readonly number[])[], topics: number): number[] {
  let lowest = Array.from({ length: topics }, (_, topic) => topic);
  for (const list of lists) {
    const joined = new Set(list.map((id) => lowest[checkId(id, topics, "merge")]));
    if (new Set(list).size < 2) {
      throw new KedgeError("invalid-option", `\`merge\` holds "${list[0] ?? ""}", wanted two or more different ids`);
    }
    const first = Math.min(...joined);
    lowest = lowest.map((topic) => joined.has(topic) ? first : topic);
  }
  const kept = [...new Set(lowest)];
  return lowest.map((topic) => kept.indexOf(topic));
}

/** By id after the merges. `names` are those that the topics would have otherwise. */
function newNames(rename: Record<string, string>, ids: number[], names: string[]): Map<number, string> {
  const refuse = (problem: string): KedgeError => new KedgeError("invalid-option", `\`rename\` ${problem}`);
  const renamed = new Map<number, string>();
  for (const [id, given] of Object.entries(rename)) {
    const [topic, name] = [ids[checkId(id, ids.length, "rename")], given.trim()];
    if (name === "" || name.length > MOST_NAME_LENGTH || /\p{Cc}/u.test(name)) {
      throw refuse(
        `gives topic ${id} the name ${describe(given)}, wanted one line of 1 to ${MOST_NAME_LENGTH} characters`,
      );
    }
    if ((renamed.get(topic) ?? name) !== name) {
      throw refuse(`calls one topic both ${describe(renamed.get(topic))} and ${describe(name)}; wanted one name`);
    }
    renamed.set(topic, name);
  }
  // A spreadsheet's filters and look-ups ignore letter case.
  const keys = names.map((name, topic) => (renamed.get(topic) ?? name).normalize().toLowerCase());
  for (const [topic, name] of renamed) {
    const other = keys.findIndex((key, other) => other !== topic && key === keys[topic]);
    if (other < 0) continue;
    const both = [topic, other].map((id) => ids.indexOf(id)).sort((a, b) => a - b).join(" and ");
    throw refuse(`leaves topics ${both} both called ${describe(name)}; give each its own name, or \`merge\` them`);
  }
  return renamed;
}
