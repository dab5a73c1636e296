import jStat from "jstat";
import { GROUPS } from "./constants.ts";

const TAIL = (1 - GROUPS.level) / 2;

/**
 * An interval for the mean of shares, from the `count` of documents, the `sum` of their shares and that of the squares.
 *
 * Most documents have next to none of a topic and a few have much, so a small group often shows no spread at all, and a
 * normal interval is then far too short. This is the Bayesian bootstrap, with half a document added at 0 and half at 1
 * for those not yet seen. Its distribution of the mean is taken as the beta with the same mean and variance. Where
 * every share is 0 or 1, that is Jeffreys's interval for a proportion; in a large group, it is the normal one.
 */
export function shareInterval(count: number, sum: number, squares: number): [low: number, high: number] {
  const centre = (sum + 0.5) / (count + 1);
  const variance = ((squares + 0.5) / (count + 1) - centre ** 2) / (count + 2);
  const size = centre * (1 - centre) / variance - 1;
  const [a, b] = [centre * size, (1 - centre) * size];
  const mean = sum / count;
  return [Math.min(jStat.beta.inv(TAIL, a, b), mean), Math.max(1 - jStat.beta.inv(TAIL, b, a), mean)];
}
