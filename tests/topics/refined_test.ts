import assert from "node:assert/strict";
import * as kedge from "../../mod.ts";
import { transposeDense } from "../../solvers/matrix/dense.ts";
import { backendTest, gpuTest, openGpu } from "../support/backends.ts";
import { withoutTimings } from "../support/commands.ts";
import {
  assertClose,
  cooccurrenceByDefinition,
  entriesOf,
  inner,
  nested,
  range,
  scaledToOne,
  total,
} from "../support/numbers.ts";
import { PETS_AND_MONEY, plantedModel, randomCounts } from "../support/planted.ts";
import { between, fc, forAll, forAllOrRefused, randoms, seeded } from "../support/random.ts";
import { fitOn } from "../support/runtime.ts";
import { dirichlet, longTailedTopics, sampleDocuments, topicError } from "../support/sampling.ts";

const mine = (request) => kedge.mine({ backend: "cpu", include: ["matrix"], ...request });
const wordsOf = (list, count = 3) => list.slice(0, count).map(({ word }) => word).sort().join(" ");

async function fit(open, request) {
  using backend = await open();
  const model = await fitOn(backend, request);
  return { ...model, topicWord: nested(transposeDense(model.wordTopic)) };
}

/** Topics that share their commonest words, and own the rest. */
function topicsWithCommonWords(topics, own, common) {
  const falling = (count) => scaledToOne(range(count, (rank) => 1 / (rank + 1)));
  return range(topics, (topic) => [
    ...range(topics).flatMap((owner) => falling(own).map((weight) => owner === topic ? 0.7 * weight : 0)),
    ...falling(common).map((weight) => 0.3 * weight),
  ]);
}

/** Each topic has one word of its own, and spreads a tenth of its weight evenly over the others. */
function topicsWithAnchors(random, topics, words) {
  return range(topics, (topic) =>
    scaledToOne([
      ...range(topics, (owner) => owner === topic ? 0.03 : 0),
      ...dirichlet(random, range(words, () => 0.1)).map((weight) => weight + 0.1 / words),
    ]));
}

function toRows({ shape, rows, cols }) {
  const counts = range(shape[0], () => range(shape[1], () => 0));
  rows.forEach((row, token) => counts[row][cols[token]]++);
  return counts;
}

Deno.test("two groups of three words come out at a third each, from any kind of input", async () => {
  const vocabulary = ["cat", "dog", "pet", "tax", "bank", "loan"];
  const counts = range(6, (d) => range(6, (w) => Number(d < 3 === w < 3)));
  const products = counts.map((row) => row.map((count) => 3 * count));
  for (
    const input of [
      { documents: PETS_AND_MONEY },
      { documents: PETS_AND_MONEY.slice(2, 4) },
      { documents: [...PETS_AND_MONEY, "zyx qwv"], minDf: 1, topics: 2 },
      { counts, vocabulary },
      { cooccurrence: products, vocabulary },
      { cooccurrence: cooccurrenceByDefinition(counts), vocabulary },
      { cooccurrence: products.map((row, i) => row.map((value, j) => i === j ? 50 : value)), vocabulary },
    ]
  ) {
    const { topics, diagnostics } = await mine(input), name = JSON.stringify(input);
    assert.equal(diagnostics.method, "refined");
    for (const list of ["words", "distinctiveWords"]) {
      assert.deepEqual(topics.map((topic) => wordsOf(topic[list])).sort(), ["bank loan tax", "cat dog pet"], name);
    }
    for (const { words, anchor, name: terms, coherence } of topics) {
      assert.ok([anchor, terms.split(", ")[0]].every((word) => wordsOf(words).includes(word)), name);
      // The stray document's words have to go somewhere.
      if (input.minDf) continue;
      assertClose(words.slice(0, 3).map(({ weight }) => weight), [1 / 3, 1 / 3, 1 / 3], 0.01, name);
      if (coherence !== null) assertClose(coherence, 1, 1e-12, name);
    }
  }
});

const MODELS = {
  "a long-tailed vocabulary": (random) => [longTailedTopics(random, 1000, 10), 60, 0.2],
  "headlines": () => [topicsWithCommonWords(8, 40, 30), 7, 0.05],
  "well-mixed documents": (random) => [longTailedTopics(random, 500, 8), 80, 1],
  "sparse topics": (random) => [range(10, () => dirichlet(random, range(500, () => 0.05))), 80, 0.1],
  "common words": () => [topicsWithCommonWords(6, 50, 60), 60, 0.1],
  // Anchors and ample data are where classic is at its best.
  "anchors and a shared floor": (random) => [topicsWithAnchors(random, 10, 500), 80, 0.1, 2000],
  "books": () => [topicsWithCommonWords(4, 300, 100), 5000, 0.3, 20],
};

for (const [name, model] of Object.entries(MODELS)) {
  Deno.test(`with ${name}, the error falls as the documents grow tenfold, and is below classic's`, async () => {
    const random = seeded(1), [planted, length, mixing, fewest = 500] = model(random);
    const errors = [];
    for (const documents of [fewest, 10 * fewest]) {
      const request = { counts: sampleDocuments(random, planted, documents, length, mixing), topics: planted.length };
      const refined = topicError((await mine(request)).topicWord, planted);
      const classic = topicError((await mine({ ...request, method: "classic" })).topicWord, planted);
      assert.ok(refined < classic, `${documents} documents: ${refined} against classic's ${classic}`);
      errors.push(refined);
    }
    // Sampling error alone would fall to 0.32 of what it was.
    assert.ok(errors[1] < 0.6 * errors[0], `the error went from ${errors.join(" to ")}`);
  });
}

backendTest(
  "an exact matrix gives back its planted topics",
  (open, isSingle) =>
    forAll(
      [randoms, between(2, 12), between(8, 90), fc.constantFrom(0.1, 0.6, 0.9, 0.99)],
      async (random, topics, more, overlap) => {
        const planted = plantedModel(random, topics + more, topics, overlap);
        const model = await fit(open, { cooccurrence: planted.cooccurrence });
        assert.equal(model.anchors.length, topics);
        assertClose(topicError(model.topicWord, planted.topicWord), 0, 2e-3, "error");
        assertClose(model.prevalence, planted.prevalence.toSorted((a, b) => b - a), 1e-3, "prevalence");
      },
      isSingle ? 3 : 25,
    ),
);

Deno.test("a matrix gives the same topics whatever its diagonal, scale or form, and better ones than classic", async () => {
  const planted = topicsWithCommonWords(5, 30, 20);
  const matrix = cooccurrenceByDefinition(toRows(sampleDocuments(seeded(2), planted, 1000, 40, 0.1)));
  const topicsOf = async (cooccurrence, method) => (await mine({ cooccurrence, topics: 5, method })).topicWord;
  const wanted = await topicsOf(matrix);
  assert.ok(topicError(wanted, planted) < topicError(await topicsOf(matrix, "classic"), planted));
  for (
    const change of [
      (value, i, j) => i === j ? 0 : value,
      (value, i, j) => i === j ? total(matrix[i]) : value,
      (value, i, j) => i < j ? value : 0,
      (value) => value * 1e300,
      (value) => value * 1e-290,
    ]
  ) {
    const changed = matrix.map((row, i) => row.map((value, j) => change(value, i, j)));
    for (const form of [changed, entriesOf(changed)]) assertClose(await topicsOf(form), wanted, 1e-5, String(change));
  }
});

Deno.test("a matrix too small to do without its diagonal keeps it", async () => {
  const { topicWord, topics } = await mine({ cooccurrence: [[4, 1], [1, 3]], topics: 2 });
  assertClose([topicWord, topics.map(({ prevalence }) => prevalence)], [[[1, 0], [0, 1]], [5 / 9, 4 / 9]], 1e-6);
  assertClose((await mine({ cooccurrence: [[1, 0], [0, 3]] })).topicWord, [[0, 1], [1, 0]], 1e-6);
});

Deno.test("any small matrix gives sound topics or a clear error, however wide its range", () =>
  forAllOrRefused(
    [randoms, between(1, 40), between(0, 6), fc.constantFrom(1, 5, 300)],
    async (random, words, topics, power) => {
      const density = random(),
        half = range(words, () => range(words, () => random() < density ? random() ** power : 0));
      const cooccurrence = half.map((row, i) => row.map((value, j) => i < j ? value : half[j][i]));
      const result = await mine({ cooccurrence, topics: topics || undefined })
        .catch((error) => assert.match(error.code ?? error.stack, /^(not-enough-data|too-many-topics)$/));
      if (!result) return;
      assert.equal(new Set(result.topics.map(({ name }) => name)).size, topics || result.topics.length);
      assert.ok(result.topics.length > 0 && result.topicWord.flat().every((weight) => weight >= 0));
      assertClose(result.topicWord.map(total), result.topics.map(() => 1), 1e-9);
      return true;
    },
    600,
    400,
  ));

Deno.test("topics fall in prevalence, and together give each word its real frequency", async () => {
  const counts = randomCounts(seeded(1), 300, 80).filter((row) => total(row) >= 2);
  const { topics, topicWord } = await mine({ counts, topics: 6 });
  const prevalence = topics.map((topic) => topic.prevalence);
  assert.deepEqual([prevalence, topics.map(({ id }) => id)], [prevalence.toSorted((a, b) => b - a), range(6)]);
  const implied = range(80, (word) => total(topicWord.map((row, topic) => row[word] * prevalence[topic])));
  assertClose(implied, scaledToOne(range(80, (word) => total(counts.map((row) => row[word])))), 1e-4);
  for (const { id, words, distinctiveWords } of topics) {
    for (const { word, weight } of [...words, ...distinctiveWords]) assert.equal(weight, topicWord[id][word]);
  }
});

Deno.test("common words may head a topic, but neither name nor distinguish it", async () => {
  const planted = topicsWithCommonWords(5, 40, 2);
  const { topics } = await mine({ counts: sampleDocuments(seeded(3), planted, 2000, 40, 0.1), topics: 5, words: 5 });
  const ownerOf = ({ word }) => Math.floor(word / 40);
  for (const { words, distinctiveWords, name } of topics) {
    assert.equal(ownerOf(words[0]), 5);
    const first = Number(name.split(", ")[0]);
    assert.equal(first % 40, 0);
    assert.deepEqual(distinctiveWords.map(ownerOf), range(5, () => first / 40));
  }
});

Deno.test("a vocabulary of nothing but rare words is sorted into topics", async () => {
  // With fewer topics than there are, the misfit is high and no word is trusted.
  const planted = range(4, (topic) => range(8000, (word) => Number(word % 4 === topic)));
  const { topicWord } = await mine({ counts: sampleDocuments(seeded(6), planted, 3000, 20, 0.01), topics: 3 });
  for (const words of planted) {
    const held = scaledToOne(topicWord.map((row) => inner(row, words)));
    assert.ok(Math.max(...held) > 0.9, `a planted topic is split as ${held}`);
  }
});

Deno.test("more topics than the data holds are still all different", async () => {
  const counts = sampleDocuments(seeded(4), topicsWithCommonWords(3, 60, 20), 400, 40, 0.1);
  const { topicWord, topics } = await mine({ counts });
  assert.equal(topics.length, 20);
  topicWord.forEach((row, i) => topicWord.slice(0, i).forEach((other) => assert.ok(topicError([row], [other]) > 0.2)));
});

const SAMPLE = sampleDocuments(seeded(5), topicsWithCommonWords(6, 25, 20), 250, 30, 0.1);

backendTest("both solvers and both QRs give the topics of the default, from counts and from a matrix", async (open) => {
  for (const input of [{ counts: SAMPLE }, { cooccurrence: cooccurrenceByDefinition(toRows(SAMPLE)) }]) {
    const wanted = await mine({ ...input, topics: 6 });
    for (const options of [{ solver: "eg" }, { solver: "active-set", anchorQr: "full" }]) {
      const { anchors, topicWord } = await fit(open, { ...input, ...options, topics: 6 });
      assert.deepEqual(anchors.map(String), wanted.topics.map(({ anchor }) => anchor));
      assertClose(topicWord, wanted.topicWord, 1e-4);
    }
  }
});

gpuTest("a refined fit repeats to the bit, and is the same in tiles", async () => {
  const request = { counts: SAMPLE, topics: 6, backend: "gpu" }, first = await mine(request);
  assert.deepEqual(withoutTimings(await mine(request)), withoutTimings(first));
  assertClose((await fit(() => openGpu(8192), request)).topicWord, first.topicWord, 1e-4);
});
