import { describe, KedgeError } from "../core/errors.ts";
import { checkLimit, type Limits } from "../core/limits.ts";
import { toUnit } from "../solvers/nearest.ts";

/** A document's sentence embedding. Only its direction is kept, as `toUnit` writes it. */
export type Vector = Int16Array;

/** Checks a user's vector. `where` is asked only for a message. */
export function toVector(numbers: ArrayLike<unknown>, where: () => string, limits: Limits): Vector {
  if (numbers.length > limits.dimensions) checkLimit(numbers.length, limits.dimensions, `numbers in ${where()}`);
  for (let at = 0; at < numbers.length; at++) {
    // Larger numbers have no square.
    if (typeof numbers[at] === "number" && Math.abs(numbers[at] as number) < 1e150) continue;
    const message = `Found ${describe(numbers[at])} at place ${at + 1} of ${where()}, wanted a finite number`;
    throw new KedgeError("invalid-vectors", message);
  }
  const vector = new Int16Array(numbers.length);
  toUnit(numbers as ArrayLike<number>, vector);
  return vector;
}

export function isZero(vector: Vector): boolean {
  return !vector.some(Boolean);
}
