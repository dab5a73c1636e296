import { GROUPS } from "./constants.ts";
import type { Group } from "../../result.ts";

/** The groups that are large enough to go by; or all of them, where most are small. */
export function tellingGroups(groups: Group[]): Group[] {
  const large = groups.filter(({ documents }) => documents >= GROUPS.fewestForPeak);
  return 2 * large.length >= groups.length ? large : groups;
}

/** Where a topic's share is highest. */
export function peakGroup(groups: Group[], topic: number): Group {
  return tellingGroups(groups).reduce((best, group) => group.shares[topic] > best.shares[topic] ? group : best);
}
