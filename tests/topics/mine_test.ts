import assert from "node:assert/strict";
import * as kedge from "../../mod.ts";
import { assertClose, entriesOf, range, total } from "../support/numbers.ts";
import { PETS_AND_MONEY, plantedModel, randomCounts, TWO_BLOCKS } from "../support/planted.ts";
import { between, fc, forAllOrRefused, randoms, seeded } from "../support/random.ts";

const mine = (request) => kedge.mine({ backend: "cpu", ...request });
const classic = (request) => mine({ method: "classic", ...request });
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const groups = ({ topics }) =>
  topics.map(({ words }) => words.slice(0, 3).map(({ word }) => word).sort().join(" ")).sort();
const FORMS = [(matrix) => matrix, entriesOf];

Deno.test("classic gives a two-word matrix the result worked out by hand", async () => {
  const request = { cooccurrence: [[4, 1], [1, 3]], vocabulary: ["cat", "tax"], topics: 2, include: ["matrix"] };
  const { topics, vocabulary, topicWord, warnings } = await classic(request);
  assert.deepEqual(topics.map(({ id, name, anchor, coherence }) => [id, name, anchor, coherence]), [[
    0,
    "cat",
    "cat",
    null,
  ], [1, "tax", "tax", null]]);
  // The rows are (0.8, 0.2) and (0.25, 0.75). The two scores multiply to their determinant.
  assertClose(topics.map(({ anchorScore }) => anchorScore), [Math.sqrt(0.68), 0.55 / Math.sqrt(0.68)], 1e-15);
  assertClose(topics.map(({ prevalence }) => prevalence), [5 / 9, 4 / 9], 1e-15);
  assertClose(topicWord, [[1, 0], [0, 1]], 1e-15);
  assert.deepEqual([vocabulary, warnings, topics[0].words.length], [["cat", "tax"], [], 2]);
  assert.deepEqual(request.cooccurrence, [[4, 1], [1, 3]]);
});

Deno.test("default trimming keeps a tiny corpus, and keeps its rare words from being anchors", async () => {
  for (const documents of [PETS_AND_MONEY, [...PETS_AND_MONEY, "zyx qwv"], PETS_AND_MONEY.slice(2, 4)]) {
    assert.deepEqual(groups(await mine({ documents, topics: 2 })), ["bank loan tax", "cat dog pet"]);
  }
});

Deno.test("tokens are neither folded nor trimmed, and any word stays plain text", async () => {
  const words = ["__proto__", "<img src=x>", "=1+1", "New York"];
  const documents = [...range(3, () => ({ tokens: words.slice(0, 3) })), { tokens: words.slice(2) }];
  assert.deepEqual((await mine({ documents, include: ["matrix"] })).vocabulary, words);
});

Deno.test("coherence is the NPMI of the top words, and finite at its extremes", async () => {
  const coherenceOf = async (counts) => (await mine({ counts, topics: 1 })).topics[0].coherence;
  // Of five documents, each word is in three, and both are in two.
  assertClose(
    await coherenceOf([[1, 1], [1, 1], [2, 0], [0, 2], [0, 0]]),
    Math.log(0.4 / 0.36) / -Math.log(0.4),
    1e-15,
  );
  assert.equal(await coherenceOf([[2, 0], [0, 2]]), -1);
  assert.equal(await coherenceOf([[1, 1], [1, 1]]), 1);
  assert.equal(await coherenceOf([[2]]), 0);
});

Deno.test("coherence over thousands of documents is as defined", async () => {
  const counts = randomCounts(seeded(3), 4500, 30, 8);
  const share = (...words) => counts.filter((row) => words.every((word) => row[word] > 0)).length / counts.length;
  for (const { coherence, words } of (await mine({ counts, topics: 3, words: 10 })).topics) {
    const pairs = words.flatMap(({ word: a }, i) => words.slice(i + 1).map(({ word: b }) => [a, b]));
    const scores = pairs.map(([a, b]) => Math.log(share(a, b) / share(a) / share(b)) / -Math.log(share(a, b)));
    assertClose(coherence, total(scores) / 45, 1e-14);
  }
});

Deno.test("the default number of topics gives way to the data, and an explicit one does not", async () => {
  for (const form of FORMS) {
    const result = await mine({ cooccurrence: form(TWO_BLOCKS) });
    assert.deepEqual([result.topics.map(({ anchor }) => anchor), codes(result)], [["0", "2"], ["fewer-topics"]]);
    for (const topics of [3, 500]) {
      await assert.rejects(mine({ cooccurrence: form(TWO_BLOCKS), topics }), {
        code: "too-many-topics",
        message: /supports 2 topics/,
      });
    }
  }
});

Deno.test("topics that are only a matrix's rounding are flagged by classic, and left out by refined", async () => {
  const cooccurrence = plantedModel(seeded(1), 50, 4).cooccurrence.map((row) => Float32Array.from(row));
  assert.match((await classic({ cooccurrence })).warnings[0].message, /All but 4 anchors /);
  assert.equal((await mine({ cooccurrence })).topics.length, 4);
});

Deno.test("one triangle, near symmetry and an extreme scale all give the clean matrix's topics", async () => {
  const { cooccurrence } = plantedModel(seeded(2), 30, 3), largest = Math.max(...cooccurrence.flat());
  const options = { topics: 3, method: "classic", include: ["matrix"] },
    wanted = (await mine({ cooccurrence, ...options })).topicWord;
  for (const form of FORMS) {
    for (
      const [change, warnings] of [
        [(value, i, j) => i <= j ? value : 0, ["mirrored-triangle"]],
        [(value, i, j) => i >= j ? value : 0, ["mirrored-triangle"]],
        [(value, i, j) => value + Math.sign(i - j) * 4e-7 * largest, []],
        [(value) => value / largest * 1.7e308, []],
        [(value) => value * 1e-300, []],
      ]
    ) {
      const result = await mine({
        cooccurrence: form(cooccurrence.map((row, i) => row.map((value, j) => change(value, i, j)))),
        ...options,
      });
      assertClose(result.topicWord, wanted, 1e-12);
      assert.deepEqual(codes(result), warnings);
    }
  }
});

Deno.test("maxVocab keeps a matrix's most frequent words", async () => {
  for (const form of FORMS) {
    const request = {
      cooccurrence: form([[4, 1, 2], [1, 0, 0], [2, 0, 6]]),
      vocabulary: ["a", "b", "c"],
      include: ["matrix"],
    };
    const { vocabulary, topics, diagnostics } = await classic({ ...request, maxVocab: 2 });
    assert.deepEqual([vocabulary, diagnostics.beforeTrimming.words], [["a", "c"], 3]);
    assertClose(topics.map(({ prevalence }) => prevalence), [8 / 14, 6 / 14], 1e-15);
  }
});

Deno.test("a word that never co-occurs keeps its place, weighs nothing and is no anchor", async () => {
  for (const method of ["classic", "refined"]) {
    const result = await mine({
      counts: [[0, 3, 0, 0], [1, 0, 0, 0], [0, 0, 2, 0]],
      topics: 2,
      method,
      include: ["matrix"],
    });
    assert.deepEqual([result.vocabulary, codes(result)], [["0", "1", "2", "3"], ["short-documents"]]);
    assert.deepEqual(result.topicWord.map((row) => [row[0], row[3]]), [[0, 0], [0, 0]]);
    assert.deepEqual(result.topics.map(({ anchor }) => anchor).sort(), ["1", "2"]);
  }
});

Deno.test("progress passes through every phase in order", async () => {
  const seen = [];
  const { diagnostics } = await kedge.mine({ counts: randomCounts(seeded(1), 50, 30), backend: "cpu" }, {
    onProgress: (p) => seen.push(p),
  });
  assert.deepEqual(
    ["read", ...new Set(seen.map(({ phase }) => phase)), "fit", "total"],
    Object.keys(diagnostics.timingsMs),
  );
  assert.equal(seen.findLast(({ phase }) => phase === "weights").share, 1);
});

const sparse = (changes) => ({ shape: [2, 2], rows: [0, 1], cols: [0, 1], values: [2, 3], ...changes });

for (
  const [request, code, message] of [
    [{ cooccurrence: [[1, 2], [2]] }, "invalid-matrix", /ragged: row 1 has length 1, and row 0 has length 2/],
    [{ cooccurrence: [[1, 2, 3], [2, 1, 3]] }, "invalid-matrix", /is 2 by 3, wanted a square/],
    [{ cooccurrence: [[1, 2], [3, 1]] }, "invalid-matrix", /not symmetric: \[0\]\[1\] is 2 but \[1\]\[0\] is 3/],
    [
      { cooccurrence: entriesOf([[0, 1, 0], [0, 0, 0], [5, 0, 0]]) },
      "invalid-matrix",
      /\[0\]\[1\] is 1 but \[1\]\[0\] is 0/,
    ],
    [{ cooccurrence: [[1, -2], [-2, 1]] }, "invalid-matrix", /cooccurrence\[0\]\[1\] is -2, wanted a finite number/],
    [{ cooccurrence: [[1, 0], [0, NaN]] }, "invalid-matrix", /\[1\]\[1\] is NaN/],
    [{ cooccurrence: [[Infinity]] }, "invalid-matrix", /is Infinity/],
    [{ cooccurrence: [["1"]] }, "invalid-matrix", /is "1"/],
    [{ cooccurrence: [[null]] }, "invalid-matrix", /is null/],
    [
      { cooccurrence: sparse({ rows: [0, 0], cols: [0, 0], values: [1e308, 1e308] }) },
      "invalid-matrix",
      /add up to infinity/,
    ],
    [{ cooccurrence: sparse({ cols: [0, 2] }) }, "invalid-matrix", /cooccurrence.cols\[1\] is 2.*indices start at 0/],
    [{ cooccurrence: sparse({ values: [1] }) }, "invalid-matrix", /2 rows, 2 cols and 1 values/],
    [{ cooccurrence: [[0, 0], [0, 0]] }, "not-enough-data", /no entry above zero/],
    [{ cooccurrence: [] }, "not-enough-data", /no entry above zero/],
    [{ cooccurrence: [[0, 1], [1, 0]], maxVocab: 1 }, "not-enough-data", /`maxVocab` 1 leaves no words/],
    [{ cooccurrence: sparse({ shape: [1e9, 1e9] }) }, "too-large", /1000000000 words, and the limit is/],
    [{ cooccurrence: sparse({ shape: [2e5, 2e5] }), topics: 1000 }, "too-large", /words × topics/],
    [
      { cooccurrence: sparse({ shape: [2e4, 2e4] }), method: "classic", anchorQr: "full" },
      "too-large",
      /20000 words.*full QR/,
    ],
    [{ counts: sparse({ shape: [1e12, 2] }) }, "too-large", /documents, and the limit is/],
    [{ counts: sparse({ values: [2, 0.37] }) }, "invalid-counts", /counts.values\[1\] is 0.37, wanted a whole number/],
    [{ counts: sparse({ rows: [-1, 0] }) }, "invalid-counts", /counts.rows\[0\] is -1/],
    [{ counts: [[1, 0], [0, 1]] }, "not-enough-data", /2 documents, and none with two words/],
    [
      { counts: [[5, 5], [5, 5]], method: "classic", tfidf: true },
      "not-enough-data",
      /none with a weighted length of two/,
    ],
    [{ counts: sparse(), tfidf: true }, "invalid-option", /`tfidf` belongs to the classic method/],
    [{ counts: sparse({ shape: [1e6, 400] }), topics: 300, include: ["documents"] }, "too-large", /documents × topics/],
    [{ counts: sparse(), vocabulary: ["a"] }, "invalid-vocabulary", /has 1 word, but the matrix has 2/],
    [{ counts: sparse(), vocabulary: ["a", "a"] }, "invalid-vocabulary", /"a" twice, at indices 0 and 1/],
    [{ documents: [] }, "not-enough-data", /0 documents/],
    [{ documents: ["", "the of and"] }, "not-enough-data", /none with two words/],
    [{ documents: PETS_AND_MONEY, minDf: 10 }, "not-enough-data", /`minDf` 10 leaves 0 of 6 words/],
    [{}, "invalid-request", /no input, wanted exactly one of/],
    [{ counts: sparse(), documents: [] }, "invalid-request", /Found counts and documents/],
    [{ documents: [], vocabulary: [] }, "invalid-request", /vocabulary beside documents/],
    [{ documents: [], topcs: 2 }, "invalid-request", /"topcs"; the nearest known is "topics"/],
    [{ documents: [{ txt: "a" }] }, "invalid-request", /"txt" in documents\[0\]; the nearest known is "text"/],
    [{ documents: ["a", 7] }, "invalid-request", /documents\[1\] is 7, wanted a string, or an object/],
    [{ documents: [{ id: "a" }] }, "invalid-request", /documents\[0\].*either "text" or "tokens"/],
    [{ documents: [{ tokens: ["a", 1] }] }, "invalid-request", /documents\[0\].tokens\[1\] is 1, wanted a string/],
    [
      { counts: { shape: [2, 2], rows: [], columns: [], values: [] } },
      "invalid-request",
      /"columns" in counts.*"cols"/,
    ],
    [{ counts: sparse({ shape: undefined }) }, "invalid-request", /counts.shape is nothing, wanted \[rows, columns\]/],
    [{ cooccurrence: [1, 2] }, "invalid-request", /cooccurrence\[0\] is 1, wanted an array of numbers/],
    [{ documents: [], topics: 0 }, "invalid-option", /`topics` is 0, wanted a whole number from 1 to 1024/],
    [{ documents: [], topics: "5" }, "invalid-option", /`topics` is "5"/],
    [{ documents: [], backend: "cuda" }, "invalid-option", /`backend` is "cuda", wanted "auto" or "gpu" or "cpu"/],
    [{ cooccurrence: [[1]], minDf: 2 }, "invalid-option", /`minDf` needs documents or counts/],
  ]
) {
  Deno.test(`refuses with ${code}: ${message.source}`, () =>
    assert.rejects(mine(request), { name: "KedgeError", code, message }));
}

Deno.test("any small corpus gives sound topics or a clear error", () =>
  forAllOrRefused(
    [
      randoms,
      between(1, 12),
      between(1, 12),
      between(1, 6),
      fc.constantFrom({}, {}, { method: "classic" }, { method: "classic", tfidf: true }),
      fc.constantFrom("eg", "active-set"),
      fc.constantFrom("partial", "full"),
    ],
    async (random, documents, words, topics, method, solver, anchorQr) => {
      const request = {
        counts: randomCounts(random, documents, words, 3),
        topics,
        ...method,
        solver,
        anchorQr,
        include: ["matrix"],
      };
      const result = await mine(request).catch((error) => assert.match(error.code, /not-enough-data|too-many-topics/));
      if (!result) return;
      assert.ok(result.diagnostics.converged);
      assert.equal(new Set(result.topics.map(({ name }) => name)).size, topics);
      assert.ok(result.topics.every(({ coherence, prevalence }) => Math.abs(coherence) < 1 + 1e-12 && prevalence > 0));
      assertClose(total(result.topics.map(({ prevalence }) => prevalence)), 1, 1e-12);
      assert.ok(result.topicWord.flat().every((weight) => weight >= 0));
      assertClose(result.topicWord.map(total), range(topics, () => 1), 1e-12);
      return true;
    },
    2000,
    900,
  ));

Deno.test("any JSON value in any field gives a result or a clear error", () =>
  forAllOrRefused(
    [
      fc.constantFrom("cooccurrence", "counts", "documents", "vocabulary", "topics", "include", "stopwords"),
      fc.jsonValue(),
      fc.boolean(),
    ],
    (key, value, isAlone) =>
      mine({ ...!isAlone && { counts: [[1, 2]] }, [key]: value }).catch((error) =>
        assert.ok(error instanceof kedge.KedgeError, error)
      ),
    2000,
    5,
  ));
