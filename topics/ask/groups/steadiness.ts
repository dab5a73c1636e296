/** A course is steady if one that never turns back leaves at most this part of its movement unexplained. */
const UNEXPLAINED = 0.4;

/**
 * Whether some means rise on the whole, in a line, a curve or a step. A burst or a season can tilt a line too, and is no
 * rise. `weights` are the means' numbers of documents, and `variance` is that of a document about its mean.
 */
export function risesSteadily(means: number[], weights: number[], variance: number): boolean {
  // The nearest course that never falls, by pooling adjacent violators.
  const pools: { sum: number; weight: number }[] = [];
  means.forEach((mean, at) => {
    let pool = { sum: mean * weights[at], weight: weights[at] };
    for (let last; (last = pools.at(-1)) && last.sum / last.weight > pool.sum / pool.weight; pools.pop()) {
      pool = { sum: pool.sum + last.sum, weight: pool.weight + last.weight };
    }
    pools.push(pool);
  });
  const total = (values: number[]): number => values.reduce((a, b) => a + b, 0);
  const squares = total(means.map((mean, at) => weights[at] * mean ** 2));
  const aboutMean = squares - total(pools.map(({ sum }) => sum)) ** 2 / total(weights);
  const aboutCourse = squares - total(pools.map(({ sum, weight }) => sum ** 2 / weight));
  return aboutCourse - (means.length - 1) * variance <= UNEXPLAINED * aboutMean;
}
