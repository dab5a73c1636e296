import assert from "node:assert/strict";
// deno-lint-ignore no-import-prefix -- in deno.json's imports, every user would download it.
import * as fc from "npm:fast-check@5.0.1";

export { fc };

/** Uniform numbers in (0, 1), from a linear congruential generator whose output is scrambled. */
export function seeded(seed) {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return (((mixed ^ (mixed >>> 13)) >>> 0) + 0.5) / 2 ** 32;
  };
}

export const randoms = fc.noBias(fc.integer()).map(seeded);
export const between = (min, max) => fc.noBias(fc.integer({ min, max }));

/** Checks `predicate` on `numRuns` draws, the same ones every time. */
export function forAll(arbitraries, predicate, numRuns = 100) {
  const property = fc.asyncProperty(...arbitraries, async (...values) => void await predicate(...values));
  return fc.assert(property, { seed: 20261225, numRuns, endOnFailure: true, includeErrorInReport: true });
}

/** The same, for a predicate that returns whether it got a result. Refusing every draw must not pass. */
export async function forAllOrRefused(arbitraries, predicate, numRuns, fewestResults) {
  let results = 0;
  await forAll(arbitraries, async (...values) => results += Number(Boolean(await predicate(...values))), numRuns);
  assert.ok(results >= fewestResults, `only ${results} of ${numRuns} draws gave a result, wanted ${fewestResults}`);
}
