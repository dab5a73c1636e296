import assert from "node:assert/strict";
import { indexDocuments, mine } from "../../mod.ts";
import { sentences } from "../support/inputs.ts";
import { assertClose, inner, range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const fitted = sentences(seeded(1), 90);
const { model } = await mine({ documents: fitted, topics: 3, backend: "cpu", include: ["model"] });
const texts = {
  same: "tax and bank",
  partly: "tax on a loan",
  subject: "credit and debt",
  other: "cat and dog",
  empty: "",
};
const documents = Object.entries(texts).map(([id, text]) => ({ id, text, metadata: { id } })).reverse();

Deno.test("shared words come first, then the same subject in other words, then the rest", async () => {
  const index = await indexDocuments({ model, documents });
  const found = await index.similar({ text: "The TAX, the bank!" });
  assert.deepEqual(found.map(({ id }) => id), ["same", "partly", "subject", "other"]);
  const { similarity, byTopics, byWords, ...rest } = found[0];
  assertClose([similarity, byTopics, byWords], [1, 1, 1], 1e-6);
  assert.deepEqual(rest, { id: "same", position: 4, excerpt: texts.same, metadata: { id: "same" } });
  assert.ok(found[2].byWords === 0 && found[2].byTopics > 0.95 && found[3].byTopics < 0.6);
  assert.deepEqual(await index.similar({ id: "same" }, 2), found.slice(1, 3));
  assert.deepEqual([await index.similar({ id: "empty" }), await index.similar({ text: "zebra" })], [[], []]);
});

Deno.test("the scores are those of their definitions, for counts too", async () => {
  const random = seeded(2),
    counts = range(40, (at) => range(12, (word) => Math.floor(random() * (word % 2 === at % 2 ? 5 : 1.2))));
  const { model, documents: listed } = await mine({
    counts,
    topics: 2,
    backend: "cpu",
    include: ["model", "documents"],
  });
  const idf = range(12, (word) => Math.log(41 / (counts.filter((row) => row[word] > 0).length + 0.5)));
  const weights = counts.map((row) => row.map((count, word) => Math.log(1 + count) * idf[word]));
  const expected = range(40, (at) => {
    const byWords = inner(weights[0], weights[at]) / Math.hypot(...weights[0]) / Math.hypot(...weights[at]);
    const byTopics = inner(listed[0].topics.map(Math.sqrt), listed[at].topics.map(Math.sqrt));
    return { at, byWords, byTopics };
  });
  const found = await (await indexDocuments({ model, counts })).similar({ id: 1 }, 100);
  assert.deepEqual(found.map(({ position }) => position).sort((a, b) => a - b), range(39, (at) => at + 1));
  found.forEach(({ position, similarity, byWords, byTopics }, rank) => {
    assertClose([byWords, byTopics], [expected[position].byWords, expected[position].byTopics], 1e-6);
    assert.ok(similarity <= (found[rank - 1]?.similarity ?? 1));
  });
});

Deno.test("a wrong query says what was wanted", async () => {
  const index = await indexDocuments({ model, documents });
  await assert.rejects(index.similar({ id: "none" }), /no document with the id "none"/);
  await assert.rejects(index.similar("same"), /wanted an object with one of "id", "text" and "tokens"/);
  await assert.rejects(index.similar({ text: 3 }), { name: "KedgeError" });
  await assert.rejects(index.similar({ id: "same" }, 0), /`count` is 0/);
});
