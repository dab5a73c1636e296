import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { editModel, infer, loadModel, mine, saveModel, update } from "../../mod.ts";
import { unpackSketch } from "../../topics/model/stored_sketch.ts";
import { gpuTest } from "../support/backends.ts";
import { postJson, ROOT, runMine, runUpdate, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { assertClose, range, total } from "../support/numbers.ts";
import { fc, forAll, randoms, seeded } from "../support/random.ts";
import { longTailedTopics, sampleDocuments, topicError } from "../support/sampling.ts";
import { localService, serviceTest } from "../support/service.ts";
import { documentsOn, NAMES, shareOf, subjectOf, textOn } from "../support/subjects.ts";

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
      known: 0,
      newTopics: [3, 4],
      renamed: [],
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

Deno.test("a small topic that quadruples has grown, by its rows", async () => {
  const mix = (rare) => range(120, (at) => at < rare ? 3 : at % 3);
  const { model, topics } = await fit({ documents: documentsOn(seeded(1), mix(1), 4800, 20), topics: 4 });
  const { changes, topics: after } = await updated({ model, documents: documentsOn(seeded(2), mix(4), 600, 20) });
  const small = topics.findIndex((topic) => subjectOf(topic) === 3);
  assert.deepEqual([changes.newTopics, changes.grew.map(({ topic }) => topic), changes.faded], [[], [small], []]);
  const [{ before, now }] = changes.grew;
  assertClose([before, now], [topics[small].documents / 4800, after[small].documents / 600], 1e-12);
  assertClose([before, now], [1 / 120, 4 / 120], 0.008);
});

Deno.test("a row is learned once, however often it is given, and is tagged every time", async () => {
  const march = documentsOn(seeded(3), [0, 1, 2, 3], 300, 12);
  const once = await updated({ model: first.model, documents: march });
  const respaced = march.map(({ text, metadata }) => ({ text: `${text.replace(" ", "\r\n")} `, metadata }));
  const twice = await updated({ model: once.model, documents: respaced.toReversed() });
  assert.deepEqual([twice.model === once.model, twice.changes.known, twice.changes.newTopics], [true, 300, []]);
  assert.deepEqual(twice.documents.map(({ topic }) => topic).reverse(), once.documents.map(({ topic }) => topic));
  assert.equal(twice.diagnostics.converged, undefined);

  const toDate = await updated({ model: first.model, documents: [...old, ...march] });
  assert.deepEqual([toDate.model === once.model, toDate.changes], [true, { ...once.changes, known: 450 }]);
  assert.deepEqual(toDate.documents, (await infer({ model: once.model, documents: [...old, ...march] })).documents);
});

Deno.test("a new row that repeats an old row's words is still new", async () => {
  const knownIn = async (model, documents) => (await updated({ model, documents })).changes.known;
  const dated = old.map(({ text, metadata }) => ({ text, metadata: { ...metadata, day: "2026-02-01" } }));
  assert.equal(await knownIn(first.model, dated), 0);
  assert.equal(await knownIn(first.model, [...old, old[0], old[0]]), 450);

  // With nothing but their words to go by, a few rows that seem known are chance. An id leaves no doubt.
  const fresh = documentsOn(seeded(3), [0, 1, 2], 200);
  assert.equal(await knownIn(first.model, [...fresh, ...old.slice(0, 5)]), 0);
  const withIds = [...old, ...fresh].map((document, id) => ({ ...document, id }));
  const { model } = await fit({ documents: withIds.slice(0, 450), topics: 3 });
  assert.equal(await knownIn(model, withIds.slice(445)), 5);

  const stock = ["petbux petdux", "taxbux taxdux", "busbux busdux"];
  const survey = (seed) =>
    documentsOn(seeded(seed), [0, 1, 2], 300, 8).map(({ text }, at) => at < 90 ? stock[at % 3] : text);
  const { model: ofSurvey } = await fit({ documents: survey(4), topics: 3 });
  assert.deepEqual([await knownIn(ofSurvey, survey(5)), await knownIn(ofSurvey, survey(4))], [0, 300]);
});

Deno.test("rows of counts are learned once too", async () => {
  const random = seeded(1), planted = longTailedTopics(random, 200, 3);
  const all = sampleDocuments(random, planted, 300, 30, 0.1);
  const part = (from, to) => ({
    shape: [to - from, 200],
    ...Object.fromEntries(["cols", "values"].map((key) => [key, all[key].slice(30 * from, 30 * to)])),
    rows: all.rows.slice(30 * from, 30 * to).map((row) => row - from),
  });
  const { model } = await fit({ counts: part(0, 200), topics: 3 });
  const [once, again] = [await updated({ model, counts: part(200, 300) }), await updated({ model, counts: all })];
  assert.deepEqual([again.model === once.model, again.changes.known, again.documents.length], [true, 200, 300]);
});

Deno.test("files that overlap are learned as if they did not, and so is an export of them", async () => {
  const lines = documentsOn(seeded(1), [0, 1, 2], 400, 12).map(({ text, metadata }) =>
    `@x ${text},${metadata.subject}\n`
  );
  const table = (from, to) => `text,team\n${lines.slice(from, to).join("")}`;
  using folder = tempFolder({ "a.csv": table(0, 200), "b.csv": table(200, 300), "ab.csv": table(0, 300) });
  const run = async (runner, line) => {
    const { stdout, stderr, code } = await runner(`${line} --json`.split(" "), { cwd: folder.path });
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  };
  const modelOf = async (inputs) => (await run(runMine, `${inputs} --topics 3 --include model`)).model;
  const [apart, overlapping] = await Promise.all(["a.csv b.csv", "a.csv ab.csv a.csv"].map(modelOf));
  assert.ok(apart === overlapping);
  await run(runMine, "ab.csv --topics 3 --save m --export e.csv --export e.xlsx");
  const update = (args, options) => runUpdate(["--model", "m", ...args], options);
  for (const input of ["e.csv", "e.xlsx"]) assert.equal((await run(update, input)).changes.known, 300, input);
});

Deno.test("tables of one row can overlap too, and files that are documents are known by their paths", async () => {
  const texts = documentsOn(seeded(1), [0, 1, 2], 60, 12).map(({ text }) => text);
  const tables = texts.map((text, at) => [`${at}.csv`, `id,text\nT${at},${text}\n`]);
  const notes = texts.map((text, at) => [`${at}.txt`, text]);
  for (const [files, repeated] of [[tables, "20"], [notes, undefined]]) {
    const all = [...files, ...files.slice(0, 20).map(([name, content]) => [`again${name}`, content])];
    using folder = tempFolder(Object.fromEntries(all));
    const { stdout } = await runMine(". --topics 3 --json --include documents".split(" "), { cwd: folder.path });
    const { documents, warnings } = JSON.parse(stdout);
    assert.equal(documents.length, 80);
    assert.equal(warnings.map(({ message }) => message).join().match(/(\d+) rows in more than one/)?.[1], repeated);
  }
});

Deno.test("a young model picks its anchors again once it has read enough, unless a person has named a topic", async () => {
  // The fourth subject is too rare at first to have a topic, and then comes too slowly to be new.
  const young = await fit({
    documents: documentsOn(seeded(1), range(50, (at) => at < 3 ? 3 : at % 3), 100, 20),
    topics: 4,
  });
  const later = documentsOn(seeded(2), [0, 1, 2, 3], 300, 20);
  const result = await updated({ model: young.model, documents: later });
  assert.deepEqual(result.topics.map(subjectOf).sort(), [0, 1, 2, 3]);
  const [before, after] = [young, result].map(({ model }) => loadModel(model).history.sketch.picked);
  assert.ok(after > 3 * before);
  for (const { id, name } of result.topics) {
    assert.ok(name.includes(NAMES[subjectOf(result.topics[id])]), name);
    assert.equal(result.changes.renamed.some(({ topic }) => topic === id), name !== young.topics[id].name);
  }
  const named = await updated({ model: editModel(young.model, { rename: { 0: "Mine" } }), documents: later });
  assert.deepEqual([named.changes.renamed, loadModel(named.model).history.sketch], [[], undefined]);
});

Deno.test("a sketch has no count of fewer than three documents, and no word of fewer than five", () =>
  forAll([randoms, fc.constantFrom(12, 40, 300)], async (random, count) => {
    const signed = (documents) => documents.map(({ text }, at) => at < 2 ? `${text} kowalczyk` : text);
    let { model } = await fit({ documents: signed(documentsOn(random, [0, 1, 2], count)), topics: 3, minDf: 2 });
    model = loadModel((await updated({ model, documents: signed(documentsOn(random, [0, 1, 2], count / 2)) })).model);
    const { documents, counts } = unpackSketch(model.history.sketch.pools, model.vocabulary.length);
    assert.ok(Math.min(...documents) >= 3 && total(documents) > count / 2, String(documents));
    assert.ok(
      model.vocabulary.includes("kowalczyk") && counts.indices.every((word) => model.history.spread[word] >= 5),
    );
  }, 6));

gpuTest("an update on the GPU finds what one on the CPU does", async () => {
  const request = { model: first.model, documents: documentsOn(seeded(2), [0, 1, 2, 3], 200), include: ["matrix"] };
  const [cpu, gpu] = [await updated(request), await updated({ ...request, backend: "gpu" })];
  assert.deepEqual([gpu.diagnostics.backend, gpu.changes.newTopics], ["gpu", [3]]);
  assertClose(gpu.topicWord, cpu.topicWord, 1e-4);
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
  // A young model has its sketch besides, until it picks its anchors from enough rows.
  const { model: grown } = await updated({
    model: result.model,
    counts: sampleDocuments(random, planted, 1300, 60, 0.1),
  });
  assert.ok(saveModel(loadModel(grown)).length < 2 * saveModel(b).length);
});

Deno.test("an update does not depend on the order of its documents", async () => {
  const documents = documentsOn(seeded(2), [0, 1, 2, 3], 200);
  const [a, b] = [documents, documents.toReversed()].map((documents) => updated({ model: first.model, documents }));
  const [one, other] = [await a, await b];
  assert.deepEqual(one.topics.map(({ name }) => name), other.topics.map(({ name }) => name));
  assertClose(one.documents.map(({ topics }) => topics), other.documents.map(({ topics }) => topics).reverse(), 1e-3);
});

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
