// Documents' shares on SIMD and threads, against the conditions for an optimum.
import assert from "node:assert/strict";
import { eachWithShares } from "../../cpu/share_finder.ts";
import { assertClose, range, total } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { runtime } from "../support/runtime.ts";

const WORDS = 200;

function problem(topics, documents) {
  const random = seeded(topics);
  const weights = Float32Array.from(range(WORDS * topics, () => (random() ** 8 + 1e-5) / 20));
  const bags = range(documents, () => {
    const words = Uint32Array.from(new Set(range(Math.floor(60 * random() ** 2), () => Math.floor(WORDS * random()))));
    return { words, counts: Float64Array.from(words, () => Math.ceil(3 * random())) };
  });
  return { fixed: { weights, prior: range(topics, () => 0.5 / topics) }, bags };
}

const sharesOf = (bags, fixed, threads) =>
  [...eachWithShares(bags, fixed, { entries: 1e9 }, { ...runtime, threads })].map(([, found]) => found?.shares);

for (const topics of [1, 3, 4, 21]) {
  Deno.test(`with ${topics} topics, a step of EM leaves every document's shares where they are`, () => {
    const { fixed, bags } = problem(topics, 150), { weights, prior } = fixed;
    sharesOf(bags, fixed, 1).forEach((shares, document) => {
      const { words, counts } = bags[document];
      if (words.length === 0) return assert.equal(shares, undefined);
      const next = [...prior];
      words.forEach((word, at) => {
        const claims = shares.map((share, topic) => share * weights[word * topics + topic]);
        claims.forEach((claim, topic) => next[topic] += counts[at] * claim / total(claims));
      });
      assertClose(shares, next.map((count) => count / total(next)), 2e-4);
    });
  });
}

Deno.test("a document gets the same bits on any number of threads, and in any company", () => {
  const { fixed, bags } = problem(21, 4000), wanted = sharesOf(bags, fixed, 1);
  assert.deepEqual(sharesOf(bags.toReversed(), fixed, 3).reverse(), wanted);
  assert.deepEqual(sharesOf(bags.slice(7, 9), fixed, 1), wanted.slice(7, 9));
});

Deno.test("a bag's sums are those of its words' rows, in every block", () => {
  const { fixed, bags } = problem(21, 3000), cols = 7;
  const rowOf = (word) => range(word % 4, (at) => [(word + 3 * at) % cols, word, at, 1, 1 / (word + 1)]);
  const summed = { cols, entries: 3 * WORDS, listRow: (word, add) => rowOf(word).forEach((entry) => add(...entry)) };
  for (const [{ words, counts }, found] of eachWithShares(bags, fixed, { entries: 1e9, summed }, runtime)) {
    const wanted = new Float64Array(4 * (cols + 1));
    words.forEach((word, at) => {
      const factors = [...range(3, () => 1 + Math.log(counts[at])), counts[at]];
      for (const [col, ...values] of [...rowOf(word), [cols, ...factors]]) {
        values.forEach((value, lane) => wanted[4 * col + lane] += factors[lane] * value);
      }
    });
    if (found) wanted.forEach((sum, at) => assert.ok(Math.abs(found.sums[at] - sum) <= 1e-5 * sum, `${sum} at ${at}`));
    else assert.equal(words.length, 0);
  }
});
