import * as z from "zod/mini";
import { describe, KedgeError } from "../../core/errors.ts";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { openModel } from "./model_file.ts";
import { joinParts, partsOf, sumByTopic, type TopicModel } from "./topic_model.ts";

const MOST_NAME_LENGTH = 200;

/** Changes to a model. Every id is the one that a topic has before any of them. */
export interface ModelEdits {
  /** By id, the new name. To name a merged topic, give the id of any that goes into it. */
  rename?: Readonly<Record<number, string>>;
  /** Each list of ids becomes one topic. */
  merge?: readonly (readonly number[])[];
}

const editsSchema = z.strictObject({
  rename: z.optional(z.record(z.string(), z.string())),
  merge: z.optional(z.array(z.array(z.number()))),
});

/**
 * A model with topics renamed and merged. A merged topic takes the lowest of its ids, that one's name and the sum of the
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
  const { tally } = model.history;
  const history = { ...model.history, ...tally && { tally: { ...tally, topics: [...sumByTopic(ids, tally.topics)] } } };
  return { ...model, ...mixture, names, origins, history };
}

/** Whether a new fit would lose names or merges. A fit that `hasSeeds` names its seeded topics again. */
export function hasUsersWork({ parts, names, origins }: TopicModel, hasSeeds = false): boolean {
  return Boolean(parts) ||
    origins.some(({ naming, seeds }, topic) => naming?.name !== names[topic] && !(hasSeeds && seeds));
}

function checkId(id: number | string, topics: number, edit: keyof ModelEdits): number {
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
