import assert from "node:assert/strict";
import { editModel, infer, loadModel, mine, teach, update } from "../../mod.ts";
import { accuracyOf, estimateOf } from "../../topics/ask/estimates.ts";
import { fitLine } from "../../topics/teach/calibrate.ts";
import { meantDocuments, vectorOf } from "../support/meant.ts";
import { assertClose, range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { localService, serviceTest } from "../support/service.ts";
import { documentsOn, NAMES, shareOf } from "../support/subjects.ts";

const documents = documentsOn(seeded(1), [0, 1, 2, 3], 600);
const subjectOf = (row) => row.metadata.subject;
const include = ["documents", "model"];
const fitted = await mine({ documents, topics: 4, include });
const topicOf = (subject) => fitted.documents.find((row) => subjectOf(row) === subject && row.topic !== null).topic;
/** Subjects 0 and 1 are one topic. */
const coarse = editModel(fitted.model, { merge: [[topicOf(0), topicOf(1)]], rename: { [topicOf(0)]: "Both" } });
const coarseRows = (await infer({ model: coarse, documents })).documents;
const answered = (rows, answer) =>
  rows.map((row, at) => ({ ...row, metadata: { ...row.metadata, correct_topic: answer(row, at) } }));
const firstOf = (subject, count) => new Set(documents.filter((row) => subjectOf(row) === subject).slice(0, count));
const keptBeside = (rows, before = coarseRows) =>
  shareOf(rows.filter((row) => subjectOf(row) > 1), (row) => row.name === before[rows.indexOf(row)].name);

Deno.test("a few labels in any case and spacing become the topics, and tag the other rows", async () => {
  const spellings = (name, at) => [`Topic ${name}`, `Topic ${name}`, ` topic_${name.toUpperCase()} `][at % 3];
  const labelled = answered(documents, (row, at) => at < 36 ? spellings(NAMES[subjectOf(row)], at) : "");
  const result = await mine({ documents: labelled, labels: "Correct Topic", include });
  assert.equal(result.topics.length, 4);
  assert.ok(shareOf(result.documents, (row) => row.name?.toLowerCase().endsWith(NAMES[subjectOf(row)])) > 0.93);
  assert.deepEqual((await infer({ model: result.model, documents: labelled })).documents, result.documents);
  const reversed = await mine({ documents: labelled.toReversed(), labels: "correct_topic", include });
  assert.deepEqual(reversed.documents.map(({ name }) => name).reverse(), result.documents.map(({ name }) => name));
});

Deno.test("with more topics than labels, the others are found", async () => {
  const own = firstOf(2, 8);
  const result = await mine({
    documents: answered(documents, (row) => own.has(row) ? 7 : null),
    labels: "correct_topic",
    topics: 4,
    include,
  });
  assert.equal(result.topics.length, 4);
  assert.ok(shareOf(result.documents, (row) => (row.name === "7") === (subjectOf(row) === 2)) > 0.96);
});

Deno.test("labels work by meaning too", async () => {
  const rows = answered(meantDocuments(600, [0, 1, 2]), (row, at) => at < 9 ? subjectOf(row) : "");
  const result = await mine({ documents: rows, labels: "correct_topic", include });
  assert.ok(shareOf(result.documents, (row) => row.name === subjectOf(row)) > 0.9);
});

Deno.test("rows of one text keep their own labels, and a blank row keeps its", async () => {
  const rows = [["same words", "A"], ["same words", "B"], ["same words", "B"], ["", "A"], ["", ""]]
    .map(([text, label]) => ({ text, metadata: { label } }));
  const result = await mine({ documents: [...rows, ...documents], labels: "label", include });
  assert.deepEqual(result.documents.slice(0, 5).map(({ name }) => name), ["A", "B", "B", "A", null]);
});

Deno.test("a new label adds a topic at the end, the others keep their rows, and no document is counted twice", async () => {
  const own = firstOf(1, 12);
  const result = await teach({
    model: coarse,
    documents: answered(documents, (row) => own.has(row) ? "New one" : ""),
    include,
  });
  assert.deepEqual(result.lessons, { rows: 12, corrected: 12, newTopics: [3] });
  assert.deepEqual(result.topics.map(({ name }) => name), [...coarse.names, "New one"]);
  assert.ok(keptBeside(result.documents) > 0.98);
  assertClose([loadModel(result.model).history.tokens / coarse.history.tokens], [1], 0.01, "tokens");
});

Deno.test("a taught row keeps its label, alone, after an update and after edits", async () => {
  const [wrong, other] = [...firstOf(2, 2)];
  const rows = answered([wrong, other], (row) => row === wrong ? "both" : "none");
  const taught = await teach({ model: coarse, documents: rows });
  const updated = await update({ model: taught.model, documents: documentsOn(seeded(2), [0, 1, 2, 3], 200) });
  const both = coarse.names.indexOf("Both");
  for (const model of [taught.model, updated.model, editModel(updated.model, { remove: [both === 0 ? 1 : 0] })]) {
    const { documents: [first, second] } = await infer({ model, documents: [` ${wrong.text}\n`, other.text] });
    assert.deepEqual([first.name, first.confidence, second.topic], ["Both", 1, null]);
  }
  assert.ok(!atob(taught.model).includes(wrong.text.slice(0, 30)));
});

Deno.test("a label of one row that looks like a slip is asked about", async () => {
  const request = { model: coarse, documents: answered(documents, (_, at) => at === 0 ? "Bililng" : "") };
  request.model = editModel(coarse, { rename: { 0: "Billing" } });
  await assert.rejects(teach(request), { code: "ambiguous-input", message: /"Bililng"; did you mean "Billing"/ });
  assert.equal((await teach({ ...request, acceptLabels: true })).topics.at(-1).name, "Bililng");
  await assert.rejects(teach({ model: coarse, documents }), { message: /something to teach/ });
  await assert.rejects(teach({ model: coarse, documents, labels: "kind" }), { message: /columns.*"subject"/ });
});

Deno.test("a split gets two subjects back, and the other topics keep their names and rows", async () => {
  const result = await teach({ model: coarse, documents, split: ["both=2"], include });
  assert.deepEqual(result.topics.slice(0, 3).map(({ name }) => name), coarse.names);
  const pieces = result.documents.filter((row) => subjectOf(row) < 2 && row.topic !== null);
  const agreement = shareOf(pieces, (row) => (row.topic === 3) === (subjectOf(row) === 0));
  assert.ok(Math.max(agreement, 1 - agreement) > 0.95);
  assert.ok(keptBeside(result.documents) > 0.98);
  await assert.rejects(teach({ model: coarse, documents: documents.slice(0, 9), split: ["Both"] }), {
    message: /whole corpus/,
  });
  await assert.rejects(teach({ model: coarse, documents, split: ["Boot"] }), { message: /a name such as "Both"/ });
});

Deno.test("seeds add a topic to a model", async () => {
  const words = fitted.topics[topicOf(1)].distinctiveWords.slice(0, 3).map(({ word }) => word);
  const result = await teach({ model: coarse, documents, seeds: [{ name: "Second", words }], include });
  assert.ok(shareOf(result.documents, (row) => (row.name === "Second") === (subjectOf(row) === 1)) > 0.9);
  assert.ok(keptBeside(result.documents) > 0.98);
});

Deno.test("a topic with rare seeds draws in few rows that lack them", async () => {
  const rows = documentsOn(seeded(2), [0, 1, 2, 3], 2000, 8).map(({ text }, at) => at % 100 ? text : `${text} zebra`);
  const { model } = await mine({ documents: rows, topics: 2, include });
  const result = await teach({ model, documents: rows, seeds: [{ name: "Zebra", words: ["zebra"] }], include });
  const tagged = rows.filter((_, at) => result.documents[at].name === "Zebra");
  assert.ok(tagged.filter((text) => text.includes("zebra")).length >= 15 && tagged.length < 60, `${tagged.length}`);
});

Deno.test("a topic of like rows splits into pieces that all have some", async () => {
  const noise = seeded(5);
  const rows = documentsOn(seeded(2), [0, 1], 1600, 12).map(({ text }, at) => ({
    text,
    vector: [...vectorOf(at % 2, at), ...range(200, () => 0.3 * (noise() - 0.5))],
  }));
  const { model } = await mine({ documents: rows, topics: 2, include });
  const sizes = (await teach({ model, documents: rows, split: ["0=3"] })).topics.map(({ documents }) => documents);
  assert.ok(Math.min(...sizes) >= 40, String(sizes));
});

Deno.test("a removed topic's rows go elsewhere, and later ids close up", async () => {
  const model = editModel(fitted.model, { remove: [1] });
  assert.deepEqual(model.names, fitted.topics.map(({ name }) => name).toSpliced(1, 1));
  const { documents: rows } = await infer({ model, documents });
  const others = [...rows.keys()].filter((row) => ![1, null].includes(fitted.documents[row].topic));
  assert.ok(shareOf(others, (row) => rows[row].name === fitted.documents[row].name) > 0.98);
  assert.throws(() => editModel(model, { remove: [0, 1, 2] }), { message: /every topic/ });
});

Deno.test("a review beside the corpus counts once, and only its random rows measure", async () => {
  const review = coarseRows.slice(0, 60).map(({ name }, at) => ({
    text: documents[at].text,
    metadata: { topic: name, picked: at < 40 ? "random" : "doubtful", correct_topic: at % 4 ? "OK" : "unheard of" },
  }));
  const result = await infer({ model: coarse, documents: [...review, ...documents], labels: "correct_topic" });
  assert.equal(result.documents.length, 600);
  assert.deepEqual([result.accuracy.rows, result.accuracy.value], [40, 0.75]);
  // As statsmodels' proportion_confint(30, 40, method="wilson") has it.
  assertClose([result.accuracy.low, result.accuracy.high], [0.59806, 0.85813], 1e-4, "interval");
  assert.deepEqual(result.warnings.map(({ code }) => code), ["unknown-labels"]);
  const all = await infer({ model: coarse, documents: answered(documents, () => "Both"), labels: "correct_topic" });
  assert.deepEqual(all.topics.find(({ name }) => name === "Both").estimate, { value: 600, low: 600, high: 600 });
});

Deno.test("the intervals hold the true counts, though the tags are biased", () => {
  const random = seeded(5);
  const rows = range(5000, () => Math.floor(8 * random() ** 2)).map((truth) => [random() < 0.25 ? 0 : truth, truth]);
  const count = (list, side, topic) => list.filter((row) => row[side] === topic).length;
  const holds = range(100).flatMap(() => {
    const sample = range(200, (at) => rows[25 * at + Math.floor(25 * random())]);
    assert.ok(accuracyOf(sample).value < 0.95);
    return range(8).map((topic) => {
      const tagged = count(rows, 0, topic) - count(sample, 0, topic);
      const { low, high } = estimateOf(topic, sample, count(sample, 1, topic), tagged, 4800 - tagged);
      return low <= count(rows, 1, topic) && count(rows, 1, topic) <= high && high - low < 700;
    });
  });
  assert.ok(shareOf(holds, Boolean) > 0.93);
});

Deno.test("one wrong tag in a topic's only checked row does not empty it", () => {
  const { value, low } = estimateOf(0, [[0, 1], ...range(59, () => [1, 1])], 0, 700, 9000);
  assert.ok(value > 300 && value < 600 && low < 50, `${[value, low]}`);
});

Deno.test("calibration finds a planted line", () => {
  const random = seeded(3);
  const trials = range(20_000, () => 8 * random() - 4).map((x) => [x, random() < 1 / (1 + Math.exp(-2 - 0.4 * x))]);
  assertClose(fitLine(trials), [2, 0.4], 0.06, "line");
});

serviceTest("the service teaches as the library does, and fits vectors with no encoder", async () => {
  const service = localService();
  const post = async (path, body) =>
    await (await service.request(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    })).json();
  try {
    const request = { model: fitted.model, documents };
    assert.equal((await post("/v1/teach?split=0", request)).model, (await teach({ ...request, split: [0] })).model);
    const meant = { documents: meantDocuments(200, [0, 1]), topics: 2, include: ["model"] };
    assert.equal((await post("/v1/topics", meant)).model, (await mine(meant)).model);
  } finally {
    await service.close();
  }
});
