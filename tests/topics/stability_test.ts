import assert from "node:assert/strict";
import { mine } from "../../mod.ts";
import { matchColumns, overlaps } from "../../solvers/matrix/matching.ts";
import { assertClose, dense, nested, range } from "../support/numbers.ts";
import { PETS_AND_MONEY, randomCounts } from "../support/planted.ts";
import { between, forAllOrRefused, randoms, seeded } from "../support/random.ts";

const options = { backend: "cpu", include: ["stability"] };
const themed = (random, count, themes) =>
  range(count, (at) => ({ tokens: range(12, () => `t${at % themes}w${Math.floor(40 * random() ** 1.5)}`) }));

Deno.test("overlaps and their matching are those worked out by hand", () => {
  const shared = overlaps(dense([[0.5, 0.1], [0.5, 0.2], [0, 0.7]]), dense([[0.6], [0.3], [0.1]]));
  assertClose(nested(shared), [[0.8], [0.4]], 1e-12);
  assert.deepEqual(matchColumns(shared), [0, -1]);
  assert.deepEqual(matchColumns(dense([[0.85, 0.1], [0.9, 0.8], [0, 0]])), [1, 0, -1]);
});

Deno.test("planted topics are stable by either method, and asking changes nothing else", async () => {
  const documents = themed(seeded(1), 600, 3);
  for (const more of [{}, { method: "classic" }, { seeds: [{ words: ["t0w0"] }] }]) {
    const { topics } = await mine({ documents, topics: 3, ...options, ...more });
    assert.ok(topics.every(({ stability }) => stability > 0.9), `${topics.map(({ stability }) => stability)}`);
    const plain = await mine({ documents, topics: 3, backend: "cpu", ...more });
    assert.deepEqual(topics.map(({ stability: _, ...topic }) => topic), plain.topics);
  }
});

Deno.test("topics that are found in noise are shaky, beside a real one that is not", async () => {
  const random = seeded(2);
  const noise = range(600, () => ({ tokens: range(12, () => `n${Math.floor(600 * random())}`) }));
  const { topics } = await mine({ documents: [...noise, ...themed(random, 200, 1)], topics: 9, ...options });
  const [real, spurious] = ["t", "n"].map((kind) => topics.filter(({ words }) => words[0].word[0] === kind));
  assert.ok(real.length === 1 && real[0].stability > 0.9, `${real.map(({ stability }) => stability)}`);
  assert.ok(spurious.every(({ stability }) => stability < 0.5), `${spurious.map(({ stability }) => stability)}`);
});

Deno.test("any corpus that can be fitted has stabilities from 0 to 1", async () => {
  const check = ({ topics }) => assert.ok(topics.every(({ stability }) => stability >= 0 && stability <= 1));
  for (const documents of [PETS_AND_MONEY, PETS_AND_MONEY.slice(2, 4), ["cat dog"]]) {
    check(await mine({ documents, ...options }));
  }
  await forAllOrRefused(
    [randoms, between(1, 12), between(2, 12), between(1, 4)],
    async (random, documents, words, topics) => {
      const request = { counts: randomCounts(random, documents, words, 4), topics, backend: "cpu" };
      if (!await mine(request).catch(() => false)) return false;
      check(await mine({ ...request, ...options }));
      return true;
    },
    40,
    15,
  );
});
