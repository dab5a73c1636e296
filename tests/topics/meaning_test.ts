import assert from "node:assert/strict";
import { editModel, infer, loadModel, mine, saveModel, update } from "../../mod.ts";
import { hashRuns } from "../../corpus/text/repeats/hashing.ts";
import { startJob } from "../../topics/context.ts";
import { inferTopics } from "../../topics/infer.ts";
import { mineTopics } from "../../topics/mine.ts";
import { parseSeeds } from "../../topics/request/option_text.ts";
import { gpuTest } from "../support/backends.ts";
import { DIMENSIONS, meantDocuments, purity, vectorOf } from "../support/meant.ts";
import { assertClose, range, total } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { runtime } from "../support/runtime.ts";

const documents = meantDocuments(800, [0, 1, 2, 3]);
const request = { documents, topics: 4, include: ["documents", "model", "matrix", "tree"], by: "subject" };
const fitted = await mine(request);
const byId = (rows) => rows.toSorted((a, b) => a.id < b.id ? -1 : 1);

Deno.test("vectors find planted topics that the words cannot", async () => {
  assert.ok(purity(fitted.documents) > 0.98);
  assert.deepEqual(fitted.diagnostics.meaning, { encoder: null, dimensions: DIMENSIONS });
  assert.deepEqual(fitted.topics.map(({ distinctiveWords }) => distinctiveWords[0].word).sort(), [
    "card",
    "login",
    "parcel",
    "refund",
  ]);
  const plain = await mine({ ...request, meaning: false });
  assert.ok(purity(plain.documents) < 0.6);
  assert.equal(plain.diagnostics.meaning, undefined);
});

Deno.test("a row that lies far from every landmark has no topic, though its words are like any other's", async () => {
  const noTopic = async (subjects) =>
    (await infer({
      model: fitted.model,
      documents: meantDocuments(400, subjects, 7).map((row) => ({ ...row, text: "monday river" })),
    })).noTopic.share;
  const [known, strange] = [await noTopic([0, 1, 2, 3]), await noTopic([4, 5])];
  assert.ok(known < 0.08 && strange > 0.95, `${[known, strange]}`);
});

Deno.test("a result shows words, and no landmark", async () => {
  assert.doesNotMatch(JSON.stringify(fitted), /\ufdd0/);
  assert.equal(fitted.vocabulary.length, 16);
  assertClose(fitted.topicWord.map(total), [1, 1, 1, 1], 1e-9, "sums");
  const few = await mine({ ...request, maxVocab: 5 });
  assert.equal(few.vocabulary.length, 5);
  assert.ok(purity(few.documents) > 0.98);
});

Deno.test("tags by meaning are the same in any order and on any threads, among copies of words too", async () => {
  const copies = documents.slice(0, 200).map((document, at) => ({
    ...document,
    id: `copy ${at}`,
    vector: vectorOf(at % 4, at),
  }));
  const all = { ...request, documents: [...documents, ...copies] };
  const [first, second] = [
    await mine(all, { threads: 1 }),
    await mine({ ...all, documents: all.documents.toReversed() }),
  ];
  assert.deepEqual(byId(second.documents), byId(first.documents));
});

Deno.test("a saved model tags a row as the fit did, alone or in company, and after an edit", async () => {
  const model = saveModel(loadModel(fitted.model));
  assert.deepEqual((await infer({ model, documents })).documents, fitted.documents);
  assert.deepEqual((await infer({ model, documents: [documents[5]] })).documents, [fitted.documents[5]]);
  const [merged] = (await infer({ model: editModel(model, { merge: [[2, 3]] }), documents: [documents[5]] })).documents;
  assert.deepEqual(merged.topics.slice(0, 2), fitted.documents[5].topics.slice(0, 2));
});

Deno.test("a long document gets the same shares from a fit, which cuts it, as from the model", async () => {
  const long = documents.slice(0, 120).map((document, at) => ({
    ...document,
    text: range(at % 7 === 0 ? 400 : 20).map((part) => documents[(at * 31 + 4 * part * (at + 1)) % 800].text).join(
      ". ",
    ),
  }));
  const result = await mine({ ...request, documents: long });
  assert.ok(result.diagnostics.text.cutDocuments > 0);
  assert.deepEqual((await infer({ model: result.model, documents: long })).documents, result.documents);
});

Deno.test("a row with no known word is tagged by its vector, and a blank one is not", async () => {
  const rows = [{ text: "where is it?", vector: documents[0].vector }, { text: " ", vector: documents[0].vector }, ""];
  const [meant, ...blank] = (await infer({ model: fitted.model, documents: rows })).documents;
  assert.ok(meant.topics[fitted.documents[0].topic] > 0.9);
  assert.deepEqual(blank.map(({ skipped }) => skipped), ["no text", "no text"]);
});

Deno.test("an update adds a topic for new vectors, and none for known ones", async () => {
  const known = await update({ model: fitted.model, documents: meantDocuments(400, [0, 1, 2, 3], 2) });
  assert.deepEqual(known.changes.newTopics, []);
  const grown = await update({ model: known.model, documents: meantDocuments(400, [0, 1, 2, 3, 4], 3) });
  assert.deepEqual(grown.changes.newTopics, [4]);
  assert.doesNotMatch(JSON.stringify(grown), /\ufdd0/);
  assert.ok(
    purity((await infer({ model: grown.model, documents: meantDocuments(500, range(5), 4) })).documents) > 0.97,
  );
});

Deno.test("a batch of known subjects adds no topic and hardly a landmark, however scattered its vectors", async () => {
  const scattered = (seed) => {
    const random = seeded(seed);
    return meantDocuments(600, [0, 1, 2, 3], seed).map((row) => ({
      ...row,
      vector: row.vector.map((x) => x + random() - 0.5),
    }));
  };
  const { model } = await mine({ documents: scattered(1), topics: 4, include: ["model"] });
  const next = await update({ model, documents: scattered(2) });
  const [before, after] = [model, next.model].map((file) => loadModel(file).vocabulary.length);
  assert.deepEqual(next.changes.newTopics, []);
  assert.ok(after < 1.02 * before, `${before} to ${after}`);
});

Deno.test("auto takes its number from the words, and then runs the fit that the number gives", async () => {
  const chosen = await mine({ ...request, topics: "auto" });
  assert.deepEqual(chosen.selection, (await mine({ ...request, topics: "auto", meaning: false })).selection);
  assert.deepEqual(chosen.documents, (await mine({ ...request, topics: chosen.topics.length })).documents);
});

Deno.test("a wrong vector gets an error that names its document", async () => {
  const cases = [
    [[1, 2], /"1-7" has a vector of 2 numbers; wanted one like .*, of 24/],
    [undefined, /"1-7" has no vector/],
    [range(24).fill(0), /"1-7" has a vector of zeros/],
    [range(24).fill(NaN), /NaN at place 1 of the vector of document 8/],
    [[...range(23), "1"], /"1" at place 24/],
  ];
  for (const [vector, message] of cases) {
    const wrong = documents.with(7, { ...documents[7], vector });
    await assert.rejects(mine({ documents: wrong }), { code: "invalid-vectors", message });
    await assert.rejects(infer({ model: fitted.model, documents: wrong }), { code: "invalid-vectors", message });
  }
  await assert.rejects(infer({ model: fitted.model, documents: ["a card"] }), { message: /your own vectors/ });
  await assert.rejects(infer({ model: fitted.model, counts: [[1]], vocabulary: ["card"] }), {
    message: /need documents/,
  });
  const same = documents.map((document) => ({ ...document, vector: [1, 2] }));
  await assert.rejects(mine({ documents: same }), { code: "not-enough-data" });
});

gpuTest("the GPU places the same landmarks as the CPU, and finds the topics", async () => {
  const result = await mine({ ...request, backend: "gpu" });
  assert.deepEqual(loadModel(result.model).meaning, loadModel(fitted.model).meaning);
  assert.ok(purity(result.documents) > 0.98);
});

/** A job whose encoder knows the subject by the word "about" and a number of x's, and lists the texts that it is given. */
function jobWithEncoder(seen = [], turn = 1) {
  const vector = (text) =>
    vectorOf(/about x(x*)/.exec(text)?.[1].length ?? 9, hashRuns([text])[0]).map((x) => turn * x);
  const encode = (texts) => (seen.push(...texts), Promise.resolve(Float32Array.from(texts.flatMap(vector))));
  const openEncoder = ({ name = "toy" }) => Promise.resolve({ name, revision: "1", dimensions: DIMENSIONS, encode });
  return startJob({ ...runtime, openEncoder });
}
const texts = documents.map(({ text, metadata }, at) => ({ text: `${text}, about x${"x".repeat(at % 4)}`, metadata }));
const encoded = { documents: texts, topics: 4, meaning: true, include: ["documents"] };

Deno.test("the encoder reads each text once, after cleaning", async () => {
  const seen = [];
  const footer = "This message is confidential, and is intended only for the use of the named recipient.";
  const noisy = texts.map(({ text }, at) => `<p>@agent${at} ${text}</p>\n${at % 2 ? footer : ""}`);
  await mineTopics({ ...encoded, documents: [...noisy, ...noisy] }, jobWithEncoder(seen));
  assert.ok(seen.filter((text) => text.includes("about")).length >= 780);
  assert.deepEqual(seen.filter((text) => /<p>|agent|confidential|recipient/.test(text)), []);
  assert.ok(seen.filter((text) => text.startsWith(texts[0].text)).length === 1);
});

Deno.test("a model knows its encoder again, under any name, and refuses another's vectors", async () => {
  const { model, result } = await mineTopics(encoded, jobWithEncoder());
  assert.equal(result.diagnostics.meaning.encoder, "toy");
  const again = await inferTopics({ model, documents: texts, encoder: "moved" }, jobWithEncoder());
  assert.deepEqual(again.result.documents, result.documents);
  const refusal = (message) => ({ code: "invalid-vectors", message });
  await assert.rejects(inferTopics({ model, documents: texts }, jobWithEncoder([], -1)), refusal(/other vectors/));
  const others = texts.map((document) => ({ ...document, vector: vectorOf(20, 1) }));
  await assert.rejects(inferTopics({ model, documents: others }, jobWithEncoder()), refusal(/not what toy makes/));
});

Deno.test("a seed's description draws the documents that mean the same", async () => {
  const seeds = parseSeeds('Third: "this one is about xxx"\nFirst: “all is about x, you see”', "seeds", runtime.limits);
  const { result } = await mineTopics({ ...encoded, seeds }, jobWithEncoder());
  assert.doesNotMatch(JSON.stringify(result), /\ufdd0/);
  for (const [name, subject] of [["Third", "login"], ["First", "card"]]) {
    const rows = result.documents.filter((row) => row.name === name);
    assert.ok(rows.length > 170 && rows.filter(({ metadata }) => metadata.subject !== subject).length < 10, name);
  }
  await assert.rejects(mine({ documents, seeds }), { code: "invalid-option", message: /needs an encoder/ });
  assert.deepEqual(parseSeeds('Cards: "credit card"', "seeds", runtime.limits), [{
    name: "Cards",
    words: ["credit card"],
  }]);
});

Deno.test("long documents with many rare words do not all fall into one topic", async () => {
  const random = seeded(3);
  const rare = () => Math.floor(1500 * random() ** 3).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
  const long = meantDocuments(400, [0, 1, 2, 3]).map((row) => ({
    ...row,
    text: range(150, () => `w${rare()}k`).join(" "),
  }));
  assert.ok(purity((await mine({ documents: long, topics: 12, include: ["documents"] })).documents) > 0.98);
});
