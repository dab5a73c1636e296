import type { Theme } from "../result.ts";

/** More themes than this are no easier to read than the topics. */
const MOST_THEMES = 12;
const TOPICS_IN_THEME = 3;

/** The tree, cut into a dozen themes, or fewer for few topics. A topic that is still alone is a theme of its own. */
export function broadThemes(names: string[], tree: Theme[]): Pick<Theme, "id" | "name" | "topics">[] {
  const count = Math.min(Math.max(Math.round(names.length / TOPICS_IN_THEME), 2), MOST_THEMES);
  const merges = tree.slice(0, Math.max(names.length - count, 0));
  const merged = new Set(merges.flatMap(({ children }) => children));
  return [...names.map((name, id) => ({ id, name, topics: [id] })), ...merges].filter(({ id }) => !merged.has(id));
}
