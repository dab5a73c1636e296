import { wordOverlaps } from "../../../topics/describe/leading_words.ts";
import type { State } from "../state.ts";

export interface Bubble {
  x: number;
  y: number;
  radius: number;
}

export const MAP = { width: 560, height: 440 };
/** The share of the map that the bubbles cover. */
const COVERED = 0.36;
const GAP = 3;
const COMPARED_WORDS = 150;

/** Topics that share words lie close, and areas follow prevalence. No bubble hides another. */
export function layOut(state: State): Bubble[] {
  const prevalence = state.result.topics.map(({ prevalence }) => prevalence);
  const count = prevalence.length;
  const area = COVERED * MAP.width * MAP.height * Math.min(1, 0.4 + count / 10);
  // A spiral is a fixed start with no symmetry to get stuck in.
  const bubbles = prevalence.map((share, topic) => ({
    x: Math.sqrt(topic / count) * Math.cos(2.4 * topic),
    y: Math.sqrt(topic / count) * Math.sin(2.4 * topic),
    radius: Math.max(Math.sqrt(area * share / Math.PI), 3),
  }));
  const rounds = Math.max(Math.min(300, Math.floor(2e7 / count ** 2)), 20);
  reduceStress(bubbles, distances(state), rounds);
  for (const [axis, size] of [["x", MAP.width], ["y", MAP.height]] as const) {
    const [low, high] = [Math.min, Math.max].map((extreme) => extreme(...bubbles.map((bubble) => bubble[axis])));
    for (const bubble of bubbles) {
      bubble[axis] = size * (high > low ? 0.1 + 0.8 * (bubble[axis] - low) / (high - low) : 0.5);
    }
  }
  for (let round = 0; round < rounds; round++) separate(bubbles);
  return bubbles;
}

/** From the overlap of each two topics' leading words. Most pairs barely overlap, so it is stretched out. */
function distances({ namedModel, model: { likeliest } }: State): number[][] {
  const { cols, values } = wordOverlaps([namedModel, likeliest.map((words) => words.slice(0, COMPARED_WORDS))]);
  return likeliest.map((_, topic) =>
    Array.from(values.subarray(topic * cols, (topic + 1) * cols), (overlap) => 0.05 + Math.max(1 - overlap, 0) ** 4)
  );
}

/** Moves each point to where its distances would best be met, with near ones counting most. */
function reduceStress(points: Bubble[], wanted: number[][], rounds: number): void {
  for (let round = 0; round < rounds && points.length > 1; round++) {
    points.forEach((point, i) => {
      let [x, y, total] = [0, 0, 0];
      points.forEach((other, j) => {
        if (i === j) return;
        const weight = 1 / wanted[i][j] ** 2;
        const stretch = wanted[i][j] / (Math.hypot(point.x - other.x, point.y - other.y) || 1);
        x += weight * (other.x + stretch * (point.x - other.x));
        y += weight * (other.y + stretch * (point.y - other.y));
        total += weight;
      });
      [point.x, point.y] = [x / total, y / total];
    });
  }
}

function separate(bubbles: Bubble[]): void {
  bubbles.forEach((a, i) => {
    for (const b of bubbles.slice(i + 1)) {
      const [dx, dy] = [b.x - a.x || 0.01, b.y - a.y || 0.01];
      const push = Math.max((a.radius + b.radius + GAP) / Math.hypot(dx, dy) - 1, 0) / 2;
      [a.x, a.y, b.x, b.y] = [a.x - push * dx, a.y - push * dy, b.x + push * dx, b.y + push * dy];
    }
    a.x = Math.min(Math.max(a.x, a.radius + GAP), MAP.width - a.radius - GAP);
    a.y = Math.min(Math.max(a.y, a.radius + GAP), MAP.height - a.radius - GAP);
  });
}
