import { GROUPS } from "./constants.ts";
import type { Group } from "../../result.ts";

/** The groups that are large enough to go by; or all of them, where those are a lone one or have few of the documents. */
export function tellingGroups(groups: Group[]): Group[] {
  const large = groups.filter(({ documents }) => documents >= GROUPS.fewestForPeak);
  const sizeOf = (some: Group[]): number => some.reduce((total, { documents }) => total + documents, 0);
  return large.length > 1 && 2 * sizeOf(large) >= sizeOf(groups) ? large : groups;
}

/** Where a topic's share is highest. */
export function peakGroup(groups: Group[], topic: number): Group {
  return tellingGroups(groups).reduce((best, group) => group.shares[topic] > best.shares[topic] ? group : best);
}
