import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { editModel, infer, loadModel, mine, saveModel, update } from "../../mod.ts";
import { fromEntries, sliceRows } from "../../solvers/matrix/sparse.ts";
import { addDocuments, emptySums } from "../../topics/update/pass.ts";
import { postJson, ROOT } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { assertClose, range, total } from "../support/numbers.ts";
import { between, fc, forAll, randoms, seeded } from "../support/random.ts";
import { longTailedTopics, sampleDocuments, topicError } from "../support/sampling.ts";
import { localService, serviceTest } from "../support/service.ts";
import { documentsOn, shareOf, subjectOf, textOn } from "../support/subjects.ts";

const fit = (request) => mine({ backend: "cpu", include: ["model", "documents"], ...request });
const updated = (request) => update({ backend: "cpu", include: ["documents"], ...request });
const old = documentsOn(seeded(1), [0, 1, 2], 450);
const first = await fit({ documents: old, topics: 3 });
const idOf = (subject) => first.topics.findIndex((topic) => subjectOf(topic) === subject);

for (const [kind, length] of [["long", 40], ["short", 8]]) {
  Deno.test(`each new subject of ${kind} documents gets one topic at the end, and the old ones stay`, async () => {
    const earlier = documentsOn(seeded(1), [0, 1, 2], 600, length);
    const before = await fit({ documents: earlier, topics: 3 });
    const batch = documentsOn(seeded(2), [0, 1, 2, 0, 1, 2, 3, 3, 3, 4], 500, length);
    const { topics, documents, changes, model } = await updated({ model: before.model, documents: batch });
    assert.deepEqual(topics.map(subjectOf), [...before.topics.map(subjectOf), 3, 4]);
    assert.deepEqual(topics.map(({ isNew }) => isNew), [false, false, false, true, true]);
    assert.deepEqual(topics.slice(0, 3).map(({ name }) => name), before.topics.map(({ name }) => name));
    assert.equal(new Set(topics.map(({ name }) => name)).size, 5);
    assert.deepEqual({ ...changes, newWords: changes.newWords[0] }, {
      newTopics: [3, 4],
      grew: [],
      faded: [],
      newWords: "gymbux",
    });
    assert.ok(
      shareOf(documents, ({ topic, metadata }) => topic !== null && subjectOf(topics[topic]) === metadata.subject) >
        0.88,
    );
    assertClose(topics.slice(3).map(({ prevalence }) => prevalence), [150 / 1100, 50 / 1100], 0.03);

    assert.deepEqual((await infer({ model, documents: batch })).documents, documents);
    const again = (await infer({ model, documents: earlier })).documents;
    assert.ok(shareOf(again, ({ topic }, at) => topic === before.documents[at].topic) > 0.93);
  });
}

Deno.test("two new subjects that share only common words stay apart", async () => {
  for (const [seed, length] of [[2, 40], [2, 8], [5, 8], [8, 8], [5, 20]]) {
    const { model } = await fit({ documents: documentsOn(seeded(seed), [0, 1, 2], 600, length), topics: 3 });
    const documents = documentsOn(seeded(seed + 1), [0, 1, 2, 0, 1, 2, 3, 3, 3, 4], 500, length);
    assert.deepEqual((await updated({ model, documents })).topics.slice(3).map(subjectOf), [3, 4], `${seed}`);
  }
});

Deno.test("a batch with nothing new adds no topic, and reports no change", () =>
  forAll([randoms, fc.constantFrom(3, 30, 200, 900)], async (random, count) => {
    const { topics, changes } = await updated({ model: first.model, documents: documentsOn(random, [0, 1, 2], count) });
    assert.deepEqual([topics.length, changes.grew, changes.faded], [3, [], []]);
  }, 8));

Deno.test("a subject that takes over has grown, and is not new", async () => {
  const { changes } = await updated({ model: first.model, documents: documentsOn(seeded(2), [0, 0, 0, 0, 1, 1], 300) });
  assert.deepEqual(
    [changes.newTopics, changes.grew.map(({ topic }) => topic), changes.faded.map(({ topic }) => topic)],
    [[], [idOf(0)], [idOf(2)]],
  );
  assertClose([changes.grew[0].before, changes.grew[0].now, changes.faded[0].now], [1 / 3, 2 / 3, 0], 0.06);
});

Deno.test("a batch that is all about one new thing adds one topic", async () => {
  const words = "oven flour butter sugar whisk dough".split(" "), random = seeded(1);
  const recipes = range(120, () => range(25, () => words[Math.floor(6 * random())]).join(" "));
  for (const documents of [recipes, documentsOn(random, [4], 15)]) {
    const result = await updated({ model: first.model, documents });
    assert.deepEqual(result.changes.newTopics, [3]);
    assert.ok(shareOf(result.documents, ({ topics }) => topics[3] > 0.5) > 0.9);
  }
});

Deno.test("documents that a model has read before are warned of, however many it has read", async () => {
  const [march, april, may] = [3, 4, 5].map((seed) => documentsOn(seeded(seed), [0, 1, 2], 1200, 12));
  const repeatsIn = ({ warnings }) => warnings.find(({ code }) => code === "repeated-documents")?.message;
  const afterMarch = await updated({ model: first.model, documents: march });
  const afterApril = await updated({ model: afterMarch.model, documents: april });
  assert.deepEqual([afterMarch, afterApril].map(repeatsIn), [undefined, undefined]);
  const { model } = afterApril;
  const respaced = march.map(({ text }) => `${text.replace(" ", "\r\n")} `);
  assert.match(repeatsIn(await updated({ model, documents: respaced })), /learned from these documents/);
  assert.match(repeatsIn(await updated({ model, documents: [...april, ...may] })), /about (4[5-9]|5[0-5])%/);
  assert.equal(loadModel(model).history.fingerprints.length, 1000);
});

Deno.test("names and merges are kept, and a new topic comes after the merged ones", async () => {
  const model = editModel(first.model, { merge: [[0, 2]], rename: { 0: "Both", 1: "Other" } });
  const result = await updated({ model, documents: documentsOn(seeded(2), [0, 1, 2, 3], 300) });
  assert.deepEqual([result.topics.map(({ name }) => name).slice(0, 2), result.changes.newTopics], [["Both", "Other"], [
    2,
  ]]);
  assert.deepEqual(loadModel(result.model).parts.topics, [0, 1, 0, 2]);
  const wanted = [[0, 1, 0][idOf(0)], [0, 1, 0][idOf(1)], [0, 1, 0][idOf(2)], 2];
  assert.ok(shareOf(result.documents, ({ topic, metadata }) => topic === wanted[metadata.subject]) > 0.9);
});

Deno.test("new words, phrases and boilerplate are taken in, copies count once, and no text is kept", async () => {
  const random = seeded(3),
    footer = "This message is strictly confidential and meant only for its named recipient today.";
  const batch = range(150, (at) => {
    const extra = at % 3 === 0 ? `${at % 2 ? "hamsters" : "hamster"} ${textOn(random, 0, 3)} guinea pig` : "";
    return `${textOn(random, at % 3, 15)} ${extra} ${textOn(random, at % 3, 15)}.\n${footer}`;
  });
  const copies = range(
    200,
    () => `Unbeatable casino bonus offer waiting for lucky winners tonight, claim your jackpot`,
  );
  const result = await updated({ model: first.model, documents: [...batch, ...copies, "Zbigniew"] });
  const { vocabulary, text } = loadModel(result.model);
  assert.deepEqual(vocabulary.slice(0, loadModel(first.model).vocabulary.length), loadModel(first.model).vocabulary);
  assert.deepEqual([result.changes.newTopics, result.changes.newWords.slice(0, 2).sort()], [[], [
    "guinea pig",
    "hamster",
  ]]);
  assert.ok(text.rules.boilerplate.length > 0);
  assert.doesNotMatch(Buffer.from(result.model, "base64").toString(), /confidential|casino|zbigniew/i);
  const { documents } = await infer({ model: result.model, documents: ["Hamsters and guinea pigs"] });
  assert.ok(documents[0].topics[idOf(0)] > 0.9);
});

Deno.test("the user's choice of words holds for updates too", async () => {
  const { model } = await fit({ documents: old, topics: 3, minDf: 12, noPhrases: true });
  const documents = documentsOn(seeded(2), [0, 1, 2], 90).map(({ text }, at) =>
    `${text} ${at < 8 ? "guinea pig" : ""} ${textOn(seeded(at + 1), at % 3, 3)}`
  );
  assert.deepEqual((await updated({ model, documents })).changes.newWords, []);
  assert.ok((await updated({ model, documents, minDf: 8 })).changes.newWords.includes("guinea"));
});

Deno.test("models of versions 1 and 2 are updated, and go on reading text as they did", async () => {
  const random = seeded(5), words = "oven flour butter sugar whisk dough".split(" ");
  const documents = [
    ...sentences(random, 90),
    ...range(40, () => range(8, () => words[Math.floor(6 * random())]).join(" ")),
  ];
  for (const version of [1, 2]) {
    const file = Deno.readFileSync(join(ROOT, `fixtures/version-${version}.kedge`));
    const { names } = loadModel(file);
    const result = await updated({ model: file, documents });
    assert.deepEqual([result.topics.map(({ name }) => name).slice(0, 3), result.changes.newTopics], [names, [3]]);
    assert.match(atob(result.model), /^kedge-model 4\n/);
    const inferred = await infer({ model: result.model, documents: ["flour, butter and dough", "ovens"] });
    assert.deepEqual([inferred.documents[0].topic, inferred.documents[1].topics === null], [3, version === 1]);
  }
});

Deno.test("counts add up: updates come as near to planted topics as one fit, in a model of the same size", async () => {
  const random = seeded(1), planted = longTailedTopics(random, 400, 5);
  const batches = range(6, () => sampleDocuments(random, planted, 200, 60, 0.1));
  const options = { include: ["model", "matrix"] };
  let result = await fit({ counts: batches[0], topics: 5, ...options });
  for (const counts of batches.slice(1)) result = await updated({ model: result.model, counts, ...options });
  const rows = batches.flatMap(({ rows }, at) => rows.map((row) => 200 * at + row));
  const all = { shape: [1200, 400], rows, cols: batches.flatMap(({ cols }) => cols), values: rows.map(() => 1) };
  const whole = await fit({ counts: all, topics: 5, ...options });
  const errors = [result, whole].map(({ topicWord }) => topicError(topicWord, planted));
  assert.ok(errors[0] < 1.25 * errors[1], `${errors}`);
  const [a, b] = [result, whole].map(({ model }) => loadModel(model));
  assert.deepEqual(a.history.spread, b.history.spread);
  const usesOf = ({ weights, prevalence, history: { tokens, smoothing } }) =>
    range(
      400,
      (word) =>
        Math.max(total(prevalence.map((share, topic) => tokens * share * weights[5 * word + topic] - smoothing)), 0),
    );
  assertClose(usesOf(a), usesOf(b), 0.01);
  assert.ok(saveModel(a).length < 2 * saveModel(b).length);
});

Deno.test("an update does not depend on the order of its documents", async () => {
  const documents = documentsOn(seeded(2), [0, 1, 2, 3], 200);
  const [a, b] = [documents, documents.toReversed()].map((documents) => updated({ model: first.model, documents }));
  const [one, other] = [await a, await b];
  assert.deepEqual(one.topics.map(({ name }) => name), other.topics.map(({ name }) => name));
  assertClose(one.documents.map(({ topics }) => topics), other.documents.map(({ topics }) => topics).reverse(), 1e-3);
});

Deno.test("the sums of a pass over any partitions add up to those of the whole", () =>
  forAll([randoms, between(1, 19), fc.constantFrom("words", "document")], (random, cut, start) => {
    const dense = (scale) => ({ rows: 30, cols: 4, values: new Float64Array(120).map(() => scale * random()) });
    const rows = range(200, (at) => at % 20);
    const matrix = fromEntries(20, 30, {
      rows,
      cols: rows.map(() => Math.floor(30 * random())),
      values: rows.map(() => 1),
    });
    const own = dense(1), counts = { ...own, values: own.values.map((count) => count + 0.1 + 5 * random()) };
    const beliefs = { counts, own, totals: new Float64Array(4).fill(90), prior: new Float64Array(4).fill(0.2) };
    const flat = (from, to) => {
      const sums = emptySums(30, 4);
      addDocuments(sliceRows(matrix, from, to), beliefs, { start, sweeps: 2 }, sums);
      assertClose(total([...sums.counts.values]), 10 * (to - from), 1e-9);
      return Object.values(sums).flatMap((sum) => [...sum instanceof Float64Array ? sum : sum.values]);
    };
    const rest = flat(cut, 20);
    assertClose(flat(0, cut).map((value, at) => value + rest[at]), flat(0, 20), 1e-9);
  }, 30));

Deno.test("what an update cannot do is refused, with the reason", async () => {
  const { model } = first, documents = ["petbux petdux"];
  for (
    const [request, code, message] of [
      [{ model, documents, topics: 5 }, "invalid-option", /`topics` was settled when the model was fitted/],
      [{ model, documents, include: ["stability"] }, "invalid-option", /only the new ones/],
      [{ model, cooccurrence: [[1]] }, "invalid-request", /a co-occurrence matrix, which has no documents/],
      [{ documents }, "invalid-request", /model is nothing/],
      [{ model, documents: [] }, "not-enough-data", /Found 0 documents/],
      [{ model, documents: ["", "the of", "unicorn"] }, "not-enough-data", /Found 3 documents/],
    ]
  ) await assert.rejects(update(request), { code, message });
  await assert.rejects(update({ model, documents }, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

serviceTest("the service updates a model as the library does, from JSON or from a form", async () => {
  using service = localService({ KEDGE_WORKERS: 1 });
  const documents = documentsOn(seeded(2), [0, 1, 2, 3], 120).map(({ text }) => text);
  const { model } = await updated({ model: first.model, documents });
  const form = new FormData();
  form.set("model", new File([Buffer.from(first.model, "base64")], "m.kedge"));
  form.set("file", new File([`text\n${documents.join("\n")}\n`], "new.csv"));
  for (const init of [postJson({ model: first.model, documents }), { method: "POST", body: form }]) {
    const result = await (await service.request("/v1/update?backend=cpu", init)).json();
    assert.deepEqual([result.changes?.newTopics, result.model === model], [[3], true], result.detail);
  }
  const refused = await service.request("/v1/update?topics=4", postJson({ model: first.model, documents }));
  assert.deepEqual([refused.status, (await refused.json()).code], [400, "invalid-option"]);
});
