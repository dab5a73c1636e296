// Carries the topics that a person has named, merged, seeded or labelled into a new fit. Each stays with its rows.
import { follow } from "../../core/progress.ts";
import type { Context } from "../../topics/context.ts";
import { editModel } from "../../topics/model/edit.ts";
import { packTaught, unpackTaught } from "../../topics/model/taught.ts";
import { mainTopic, partsOf, type TopicModel } from "../../topics/model/topic_model.ts";
import type { MatchedCollection } from "../../topics/tag/matched_collection.ts";
import { PreparedModel } from "../../topics/tag/prepared_model.ts";
import { findShares } from "../../topics/tag/shares.ts";
import { tag } from "../../topics/tag/tag.ts";
import { startCourse } from "../../topics/teach/course.ts";
import { learn } from "./labels.ts";

/** New topics that agree with each old one on this share of their rows are taken as they stand. */
const SAME_ROWS = 0.9;

export interface Carried {
  model: TopicModel;
  /** For each old topic that was carried, and for each new topic, its id in that model. */
  ids: Map<number, number>;
  fittedIds: number[];
}

/** By topic, how many parts it has; only for those that are a person's own. */
export function ownTopics(model: TopicModel): Map<number, number> {
  const [parts, labelled] = [partsOf(model).topics, new Set(unpackTaught(model.history.taught).values())];
  return new Map(
    model.origins.flatMap(({ naming }, topic) => {
      const { length } = parts.filter((owner) => owner === topic);
      return length > 1 || labelled.has(topic) || naming?.name !== model.names[topic] ? [[topic, length]] : [];
    }),
  );
}

/** By row, its topic or −1. */
export async function topicsOfRows(model: TopicModel, rows: MatchedCollection, context: Context): Promise<number[]> {
  using tags = await follow(tag(new PreparedModel(model), rows, context.runtime), context.phases.checkpoint);
  return Array.from(tags.rows(), ({ topic }) => topic ?? -1);
}

/** `was` has each row's topic in the model `before`, for which they were read as `rows`. */
export async function carry(
  { before, own, rows, was }: { before: TopicModel; own: Map<number, number>; rows: MatchedCollection; was: number[] },
  fitted: TopicModel,
  collection: MatchedCollection,
  context: Context,
): Promise<Carried> {
  const course = await startCourse(new PreparedModel(fitted), collection, context);
  const [now, { topics: owners, ...mixture }] = [course.mains, partsOf(before)];
  // Each part of a merged topic is about something else, and so finds its own heirs.
  const parts = [...owners.keys()].filter((part) => own.has(owners[part]));
  const unmerged = new PreparedModel({ ...before, ...mixture, parts: undefined });
  const partOf = Array.from(
    findShares(unmerged, rows, context.runtime),
    ({ document, found }) =>
      parts.filter((part) => owners[part] === was[document]).sort((a, b) =>
        found ? found.shares[b] - found.shares[a] : 0
      )[0],
  );
  const sizes = fitted.names.map(() => 0);
  const shared = new Map(parts.map((part) => [part, [...sizes]]));
  now.forEach((next, row) => next >= 0 && (sizes[next]++, shared.has(partOf[row]) && shared.get(partOf[row])![next]++));

  // Seeds that are new take the rows that they find, whoever had them.
  const seedsOf = ({ origins }: TopicModel, topic: number): string | undefined => origins[topic]?.seeds?.join();
  const namesake = (next: number): number => before.names.indexOf(fitted.names[next]);
  const seeded = [...sizes.keys()].filter((next) => seedsOf(fitted, next) !== undefined);
  const steered = new Set(seeded.filter((next) => seedsOf(fitted, next) !== seedsOf(before, namesake(next))));
  /** By new topic, the old one that it takes over; and by part, where its rows are to go. */
  const claims = new Map(seeded.flatMap((next) => own.has(namesake(next)) ? [[next, namesake(next)]] : []));
  const homes = new Map(
    [...claims].flatMap(([next, topic]) =>
      steered.has(next) && own.get(topic) === 1 ? [[owners.indexOf(topic), next]] : []
    ),
  );
  const pairs = [...shared].filter(([, counts]) => counts.some(Boolean))
    .flatMap(([part, counts]) => counts.map((rows, next) => ({ part, next, rows }))).sort((a, b) => b.rows - a.rows);
  for (const { part, next } of pairs) {
    const isOpen = claims.has(next) ? claims.get(next) === owners[part] : !seeded.includes(next);
    if (isOpen && !homes.has(part)) claims.set(homes.set(part, next).get(part)!, owners[part]);
  }
  // The rows of a topic with new seeds go where the fit has put them.
  const held = new Map([...homes].filter(([, next]) => !steered.has(next)));
  // A topic that is mostly one part's rows goes with it.
  for (const { part, next, rows } of pairs) {
    if (held.has(part) && !claims.has(next) && !seeded.includes(next) && 2 * rows > sizes[next]) {
      claims.set(next, owners[part]);
    }
  }
  const heirs = Map.groupBy(claims.keys(), (next) => claims.get(next)!);

  const guides = new Map<number, number>();
  // The other rows of an heir leave it together with those of their old topic, for the free topic that those are nearest to.
  const free = [...sizes.keys()].filter((next) => !claims.has(next) && !steered.has(next));
  const nearness = new Map(Array.from(new Set(was), (topic) => [topic, free.map(() => 0)]));
  for (const { document, found } of findShares(new PreparedModel(fitted), collection, context.runtime)) {
    free.forEach((next, at) => nearness.get(was[document])![at] += found?.shares[next] ?? 0);
  }
  const [kept, moved] = [before.names.map(() => 0), before.names.map(() => 0)];
  now.forEach((next, row) => {
    const [part, claimant] = [partOf[row], claims.get(next)];
    if (next < 0) return;
    if (steered.has(next) || (!held.has(part) && claimant === undefined)) return void guides.set(row, next);
    const stays = held.has(part) && claimant === owners[part];
    if (held.has(part)) guides.set(row, stays ? next : held.get(part)!);
    else if (free.length > 0 && was[row] >= 0) guides.set(row, free[mainTopic(nearness.get(was[row])!)]);
    if (stays) kept[owners[part]]++;
    else {for (const loser of [held.has(part) ? owners[part] : undefined, claimant]) {
        if (loser !== undefined) moved[loser]++;
      }}
  });
  const isSame = kept.every((rows, topic) => rows >= SAME_ROWS * (rows + moved[topic]));

  const taught = [...unpackTaught(before.history.taught)]
    .flatMap(([key, topic]): [number, number][] =>
      topic < 0 || heirs.has(topic) ? [[key, heirs.get(topic)?.[0] ?? -1]] : []
    );
  if (taught.length > 0) course.before = { ...fitted, history: { ...fitted.history, taught: packTaught(taught) } };
  // The other topics change too, so they are named again.
  course.settled = course.settled.map((topic, next) => claims.has(next) || seeded.includes(next) ? topic : {});
  const learned = isSame && taught.length === 0 ? fitted : (await learn(course, { guides }, context)).model;

  const given = new Map([...heirs].flatMap(([topic, nexts]) => nexts.map((next) => [next, before.names[topic]])));
  const model = editModel(learned, {
    rename: withRoomFor(Object.fromEntries(given), learned.names),
    merge: [...heirs.values()].filter(({ length }) => length > 1),
  });
  const fittedIds = partsOf(model).topics;
  return { model, fittedIds, ids: new Map([...heirs].map(([topic, [next]]) => [topic, fittedIds[next]])) };
}

/** With another name for each topic that would otherwise have one of those given. */
function withRoomFor(given: Record<number, string>, names: string[]): Record<number, string> {
  const taken = new Set(Object.values(given).map((name) => name.toLowerCase()));
  const moved = names.flatMap((name, topic) =>
    !(topic in given) && taken.has(name.toLowerCase()) ? [[topic, `${name} (${topic})`]] : []
  );
  return { ...Object.fromEntries(moved), ...given };
}
