// The page shows the same peaks, so this must need nothing of Deno's.
import type { Group } from "./groups.ts";

/** A group with fewer documents can have almost any share by chance. */
const FEWEST_DOCUMENTS = 10;

/** The groups that are large enough to go by; or all of them, where most are small. */
export function tellingGroups(groups: Group[]): Group[] {
  const large = groups.filter(({ documents }) => documents >= FEWEST_DOCUMENTS);
  return 2 * large.length >= groups.length ? large : groups;
}

/** Where a topic's share is highest. */
export function peakGroup(groups: Group[], topic: number): Group {
  return tellingGroups(groups).reduce((best, group) => group.shares[topic] > best.shares[topic] ? group : best);
}
