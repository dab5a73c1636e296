import type { Subject, Tally } from "./tally.ts";

export function startTree(_: Subject): Tally {
  return { add() {}, finish: () => ({}) };
}
