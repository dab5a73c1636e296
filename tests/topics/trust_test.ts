import assert from "node:assert/strict";
import { infer, loadModel, mine, saveModel } from "../../mod.ts";
import { programCsv } from "../../topics/rows/csv.ts";
import { Calibration } from "../../topics/tag/trust/calibration.ts";
import { estimateHistory } from "../../topics/model/estimated_history.ts";
import { assertClose, range, total } from "../support/numbers.ts";
import { PETS_AND_MONEY, randomCounts } from "../support/planted.ts";
import { between, forAll, randoms, seeded } from "../support/random.ts";
import { documentsOn, NAMES, shareOf, textOn } from "../support/subjects.ts";

const own = documentsOn(seeded(1), [0, 1, 2], 900);
const fitted = await mine({ documents: own, topics: 3, backend: "cpu", include: ["documents", "model"] });
const model = loadModel(fitted.model);
const { history, origins: _, ...earlier } = model;
const hasNone = ({ topic }) => topic === null;

Deno.test("new documents like the model's own have evenly spread fits, at their own lengths and at others", async () => {
  for (const length of [3, 10, 40]) {
    const { documents } = await infer({ model, documents: documentsOn(seeded(2), [0, 1, 2], 1000, length) });
    // Three standard errors of 1,000 documents, judged by 150 or more.
    assert.ok(shareOf(documents, hasNone) < 0.09, `${length}: ${shareOf(documents, hasNone)}`);
    assertClose(shareOf(documents, ({ fit }) => fit < 0.5), 0.5, 0.15, `length ${length}`);
  }
  const { documents } = await infer({ model, documents: documentsOn(seeded(2), [0, 1, 2], 60, 3000) });
  assert.ok(shareOf(documents, hasNone) < 0.09);
});

Deno.test("another subject has no topic, keeps its shares, and is counted, with a history or without", async () => {
  const given = [...documentsOn(seeded(3), [0, 1, 2], 300), ...documentsOn(seeded(3), [3], 100), "", "the of"];
  for (const one of [model, saveModel(earlier)]) {
    const { documents, topics, noTopic } = await infer({ model: one, documents: given });
    assert.ok(shareOf(documents.slice(0, 300), hasNone) < 0.09);
    assert.ok(shareOf(documents.slice(300), hasNone) > 0.9, `${shareOf(documents.slice(300), hasNone)}`);
    assertClose(total(documents[300].topics), 1, 1e-12);
    const without = documents.filter(hasNone).length - 1;
    assert.deepEqual(noTopic, { documents: without, share: without / 401 });
    assert.deepEqual(
      topics.map(({ name, documents }) => [name, documents]),
      model.names.map((name, id) => [name, documents.filter(({ topic }) => topic === id).length]),
    );
  }
});

Deno.test("rows that are each plainly of one subject all have a topic, however low they rank", async () => {
  const random = seeded(5);
  const plain = (count) =>
    range(count, (at) => range(6, () => `${NAMES[at % 3]}${"bdfgkmnpvz"[Math.floor(10 * random())]}ux`).join(" "));
  const { model, documents } = await mine({ documents: plain(300), topics: 3, include: ["model", "documents"] });
  const rows = [...documents, ...(await infer({ model, documents: plain(600) })).documents];
  assert.deepEqual([rows.some(({ fit }) => fit < 0.01), rows.some(hasNone)], [true, false]);
});

Deno.test("fit falls as more of a document is about something else", async () => {
  const random = seeded(4);
  const meanFit = async (foreign) => {
    const documents = range(50, () => `${textOn(random, 0, 40 - foreign)} ${textOn(random, 4, foreign)}`);
    return total((await infer({ model, documents })).documents.map(({ fit }) => fit)) / 50;
  };
  const [none, some, most] = [await meanFit(0), await meanFit(8), await meanFit(30)];
  assert.ok(none > some + 0.1 && some > most && most < 0.02, `${[none, some, most]}`);
});

Deno.test("a topic's documents are the same whether or not they are listed", () =>
  forAll([randoms, between(2, 8), between(3, 60)], async (random, topics, length) => {
    const request = { documents: documentsOn(random, [0, 1, 2, 3], 120, length), topics, backend: "cpu" };
    const [plain, listed] = [await mine(request), await mine({ ...request, include: ["documents"] })];
    assert.deepEqual([plain.topics, plain.noTopic], [listed.topics, listed.noTopic]);
    for (const { topic, topics, fit } of listed.documents) {
      assert.ok(fit >= 0 && fit <= 1);
      assert.ok(topic === null ? fit <= 0.05 : topic === topics.indexOf(Math.max(...topics)));
    }
    for (const { id, documents } of listed.topics) {
      assert.equal(documents, listed.documents.filter(({ topic }) => topic === id).length);
    }
  }, 6));

Deno.test("the scores that a model keeps do not depend on the order of its documents", async () => {
  const reversed = await mine({ documents: own.toReversed(), topics: 3, backend: "cpu", include: ["model"] });
  assertClose(loadModel(reversed.model).history.scores, history.scores, 0.005);
});

Deno.test("a model with few documents, or with all alike, still tags its own", async () => {
  for (const input of [{ documents: PETS_AND_MONEY }, { documents: ["cat dog pet", "tax bank loan"] }]) {
    const { documents } = await mine({ ...input, topics: 2, backend: "cpu", include: ["documents"] });
    assert.deepEqual(new Set(documents.map(({ topic }) => topic)), new Set([0, 1]));
  }
});

Deno.test("a model's size is found again from its weights", async () => {
  assertClose(estimateHistory(earlier).tokens / history.tokens, 1, 0.01);
  const counts = randomCounts(seeded(1), 100, 400);
  const { model } = await mine({ counts, topics: 4, backend: "cpu", include: ["model"] });
  const uses = range(400, (word) => total(counts.filter((row) => total(row) > 1).map((row) => row[word])));
  assert.deepEqual(estimateHistory(loadModel(model)).spread, uses);
});

Deno.test("the released files give fits too", async () => {
  for (const version of [1, 2, 3]) {
    const model = Deno.readFileSync(new URL(`../../fixtures/version-${version}.kedge`, import.meta.url));
    const documents = [
      "cat dog kitten leash vet",
      "Preheat the oven, whisk eggs, flour, butter and sugar, and mind the cat",
    ];
    const [pets, recipe] = (await infer({ model, documents })).documents;
    assert.deepEqual([pets.topic === null, recipe.topic, recipe.topics.length > 1], [false, null, true], `${version}`);
  }
});

Deno.test("a rank follows the scores of its own length", () => {
  const random = seeded(1);
  const draw = (length) => [length, Math.log(length) + random() * 4 / Math.sqrt(length)];
  const calibration = new Calibration(range(3000, (at) => draw(2 ** (at % 6))));
  for (const length of [1, 4, 16]) {
    const ranks = [0.1, 0.5, 0.9].map((at) => calibration.rank(length, Math.log(length) + at * 4 / Math.sqrt(length)));
    assertClose(ranks, [0.1, 0.5, 0.9], 0.05);
  }
});

Deno.test("the CSV has topic, name, confidence and fit, and an input's columns of those names keep theirs", () => {
  const rowsOf = (metadata) => {
    const documents = [{ id: "a", topics: [0.25, 0.75], topic: null, fit: 0.01, metadata }];
    return [...programCsv(["X", "Y"], documents, Object.keys(metadata))].join("");
  };
  const start = "id,topic_0,topic_1,";
  assert.equal(
    rowsOf({ day: 1 }),
    `${start}topic,name,confidence,fit,skipped,day\na,0.25000000,0.75000000,,,,0.01,,1\n`,
  );
  assert.ok(rowsOf({ topic: "t" }).startsWith(`${start}kedge_topic,name,confidence,fit,skipped,topic\n`));
});
