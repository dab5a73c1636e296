// The order of the documents, and how they are split, must leave no trace.
import assert from "node:assert/strict";
import { readExample } from "../../cli/io/example.ts";
import { mine } from "../../mod.ts";
import { assertClose, range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const shuffled = (items, random) =>
  items.map((item) => [random(), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);
const passages = (await readExample()).map((document) => document.text ?? document);
const sentences = passages.flatMap((text) => text.split(". ")).slice(0, 1500);

async function outcomeOf(documents, options) {
  const result = await mine({ documents, backend: "cpu", include: ["documents"], ...options });
  documents = result.documents.sort((a, b) => a.id.localeCompare(b.id));
  return {
    topics: result.topics.map(({ typicalDocuments: _, ...topic }) => topic),
    documents: documents.map(({ topics: _, ...document }) => document),
    shares: documents.flatMap(({ topics }) => topics ?? []),
  };
}

for (
  const [name, texts, options] of [
    ["passages", passages.slice(0, 600), { topics: 8 }],
    ["sentences, with copies", [...sentences, ...sentences.slice(0, 200)], { topics: 12 }],
    ["a chosen number of topics", passages.slice(0, 300), { topics: "auto", maxVocab: 500 }],
    ["the classic method with tf-idf", passages.slice(0, 300), { topics: 5, method: "classic", tfidf: true }],
  ]
) {
  Deno.test(`any order gives the same topics to the bit, and the same tags, for ${name}`, async () => {
    const documents = texts.map((text, at) => ({ id: `d${at}`, text }));
    const { shares, ...wanted } = await outcomeOf(documents, options);
    for (const order of [documents.toReversed(), shuffled(documents, seeded(1))]) {
      const { shares: foundShares, ...found } = await outcomeOf(order, options);
      assert.deepEqual(found, wanted);
      assertClose(foundShares, shares, 1e-9);
    }
  });
}

Deno.test("the matrix still lists its words as the documents first had them", async () => {
  const documents = range(6, (at) => at < 3 ? "pet dog cat" : "tax bank loan");
  const { vocabulary, topicWord } = await mine({ documents, topics: 2, backend: "cpu", include: ["matrix"] });
  assert.deepEqual(vocabulary, ["pet", "dog", "cat", "tax", "bank", "loan"]);
  assert.deepEqual(topicWord.map((row) => row.map((weight) => Math.round(3 * weight)).join("")).sort(), [
    "000111",
    "111000",
  ]);
});
