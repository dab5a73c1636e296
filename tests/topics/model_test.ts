import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";
import { infer, KedgeError, loadModel, mine, saveModel, update } from "../../mod.ts";
import { hasUsersWork } from "../../topics/model/edit.ts";
import { topicShares } from "../../solvers/shares/topic_shares.ts";
import { postJson, runInfer, tempFolder } from "../support/commands.ts";
import { sentences, SUBJECTS } from "../support/inputs.ts";
import { assertClose, range, scaledToOne, total } from "../support/numbers.ts";
import { PETS_AND_MONEY, randomCounts } from "../support/planted.ts";
import { between, fc, forAll, forAllOrRefused, randoms, seeded } from "../support/random.ts";
import { mineFully } from "../support/runtime.ts";
import { dirichlet } from "../support/sampling.ts";
import { localService, serviceTest } from "../support/service.ts";

const fitted = (request) => mine({ backend: "cpu", include: ["documents", "model", "matrix"], ...request });
const topicWith = ({ topics }, wanted) =>
  topics.findIndex(({ words }) => words.slice(0, 3).some(({ word }) => word === wanted));
const VERSION_1 = Deno.readFileSync(new URL("../../fixtures/version-1.kedge", import.meta.url));

Deno.test("a document's shares meet the conditions for the optimum", () =>
  forAll([randoms, between(1, 30), between(1, 200), fc.constantFrom(0.05, 1, 50)], (random, topics, size, evenness) => {
    const weights = Float32Array.from(range(size, () => dirichlet(random, range(topics, () => evenness))).flat());
    const prior = range(topics, () => 0.1 / topics), counts = range(size, () => Math.ceil(5 * random() ** 3));
    const shares = [...topicShares({ weights, prior }, { words: Uint32Array.from(range(size)), counts }).shares];
    assertClose(total(shares), 1, 1e-12);
    // On the simplex, the slopes are equal at the optimum, and the largest bounds the distance from it.
    const chances = range(size, (word) => total(shares.map((share, topic) => share * weights[word * topics + topic])));
    const slopes = shares.map((share, topic) =>
      prior[topic] / share + total(counts.map((count, word) => count * weights[word * topics + topic] / chances[word]))
    );
    assert.ok(Math.max(...slopes) / (total(counts) + 0.1) < 1 + 1e-3, `${Math.max(...slopes)}`);
  }, 200));

Deno.test("ids and metadata stay with their documents, whatever is skipped or trimmed", async () => {
  const texts = [PETS_AND_MONEY[0], "", "zyx qwv", ...PETS_AND_MONEY.slice(1), "the of", null, "loan"];
  for (const method of ["refined", "classic"]) {
    const result = await fitted({
      documents: texts.map((text, at) => ({ id: `d${at}`, text, metadata: { at } })),
      topics: 2,
      method,
    });
    const kinds = result.documents.map(({ id, topics, skipped, metadata }, at) => {
      assert.deepEqual([id, metadata], [`d${at}`, { at }]);
      return skipped ??
        (topics[topicWith(result, "cat")] > 0.9 ? "pets" : topics[topicWith(result, "tax")] > 0.9 && "money");
    });
    assert.equal(kinds.join(), "pets,no text,no known words,pets,pets,money,money,money,no known words,no text,money");
    assert.match(result.warnings[0].message, /left out 5 of 11 documents/);
  }
  const { documents, warnings } = await fitted({ counts: [[2, 0], [0, 0], [0, 2]], ids: ["a", 7, "a"], minTf: 1 });
  assert.deepEqual(documents.map(({ id, topics }) => [id, topics === null]), [["a", false], ["7", true], ["a", false]]);
  assert.equal(warnings[0].code, "repeated-ids");
  await assert.rejects(fitted({ counts: [[2, 0]], ids: [] }), /0 ids, but counts has 1 row/);
  await assert.rejects(fitted({ cooccurrence: [[1]] }), /a co-occurrence matrix has none/);
});

Deno.test("a topic's typical documents are its pure, full ones, each text once", async () => {
  const random = seeded(1);
  const text = (length, ...subjects) =>
    range(length, (at) => SUBJECTS[subjects[at % subjects.length]][Math.floor(8 * random())]).join(" ");
  const pure = range(15, (at) => ({ id: `pure ${at % 3} ${at}`, text: text(30, at % 3) }));
  const others = range(90, (at) => at % 2 ? text(30, at % 3, at % 3, (at + 1) % 3) : text(2, at % 3));
  const { topics, documents } = await fitted({
    documents: [...others, ...pure, ...pure.map(({ text }) => text)],
    topics: 3,
  });
  for (const { id, words, typicalDocuments } of topics) {
    const subject = SUBJECTS.findIndex((subject) => subject.includes(words[0].word));
    assert.deepEqual(typicalDocuments.map(({ id }) => id.slice(0, 6)), range(5, () => `pure ${subject}`));
    assert.deepEqual(typicalDocuments, typicalDocuments.toSorted((a, b) => b.share - a.share));
    for (const typical of typicalDocuments) {
      assert.equal(
        typical.share,
        documents.find(({ id }) => id === typical.id).topics[id],
      );
    }
  }
});

Deno.test("new text gets topics from its known words, or a reason", async () => {
  const result = await fitted({ documents: PETS_AND_MONEY, topics: 2 });
  const { documents: [mixed, unknown], warnings } = await infer({
    model: result.model,
    documents: ["cat unicorn", "unicorn"],
  });
  assert.ok(mixed.topics[topicWith(result, "cat")] > 0.9);
  assert.deepEqual([unknown, warnings], [
    { id: "2", topics: null, topic: null, name: null, confidence: null, fit: 0, tags: [], skipped: "no known words" },
    [],
  ]);
  assert.equal((await infer({ model: result.model, documents: ["Einhorn Katze"] })).warnings[0].code, "unknown-words");
});

Deno.test("a loaded model gives the live one's bits, and the training documents their own again", async () => {
  const texts = sentences(seeded(1), 120);
  for (
    const [input, options] of [
      [{
        documents: [...texts, texts.join(" ").repeat(3), "Straße STRASSE", "straße", { tokens: ["new york", "Cat"] }],
      }, { minDf: 1 }],
      [{ documents: texts }, { noPhrases: true, stopwords: ["cat"], method: "classic", tfidf: true }],
      [{ counts: randomCounts(seeded(1), 80, 40) }, { maxVocab: 30 }],
    ]
  ) {
    const { result, model } = await mineFully({
      ...input,
      ...options,
      topics: 3,
      backend: "cpu",
      include: ["documents", "model"],
    });
    const bytes = saveModel(model);
    assert.deepEqual([loadModel(bytes), Buffer.from(bytes).toString("base64")], [model, result.model]);
    for (const given of [model, bytes, result.model]) {
      assert.deepEqual((await infer({ model: given, ...input })).documents, result.documents);
    }
    // A document's shares owe nothing to the others that come with it.
    for (const at of input.documents ? [2, input.documents.length - 2] : []) {
      assert.deepEqual(
        (await infer({ model, documents: [input.documents[at]] })).documents[0].topics,
        result.documents[at].topics,
      );
    }
  }
});

Deno.test("new york stays one word through saving and loading, whether it was found or given", async () => {
  const tokens = range(6, (at) => ({ tokens: at % 2 ? ["new york", "Mayor"] : ["cat", "york", "new"] }));
  for (const [documents, topics] of [[sentences(seeded(1), 90), 3], [tokens, 2]]) {
    const result = await fitted({ documents, topics });
    assert.deepEqual(loadModel(result.model).vocabulary, result.vocabulary);
    const column = result.topicWord.map((row) => row[result.vocabulary.indexOf("new york")]);
    const found = (await infer({
      model: result.model,
      documents: ["In NEW  York!", { tokens: ["new york"] }, "mayor", { tokens: ["MAYOR"] }],
    })).documents;
    assert.deepEqual([found[0].topics, found[3].topics], [found[1].topics, null]);
    for (const at of [0, 2]) assert.ok(found[at].topics[column.indexOf(Math.max(...column))] > 0.9);
  }
});

Deno.test("a version 1 file opens, whole, and reads text as it did", async () => {
  const model = loadModel(VERSION_1);
  assert.deepEqual([model.names, model.vocabulary.length, model.text.phrases], [["avenue", "tax", "cat"], 25, [[[
    "new",
    "york",
  ]]]]);
  assertClose(range(3, (topic) => total(model.weights.filter((_, at) => at % 3 === topic))), [1, 1, 1], 1e-6);
  const { documents } = await infer({ model, documents: ["New York's", "a puppy's leash and the bank", "york"] });
  // Where each word has one topic, a share is that topic's count, with its prior.
  const wanted = [[1, 0, 0], [0, 1, 2]].map((counts) => scaledToOne(counts.map((count) => count + 0.1 / 3)));
  assertClose(documents.slice(0, 2).map(({ topics }) => topics), wanted, 1e-3);
  assert.equal(documents[2].topics, null);
});

Deno.test("a version 1 model neither cleans nor stems, and stays the same once it is saved again", async () => {
  const { documents } = await infer({
    model: VERSION_1,
    documents: ["puppies loans", "cat-7", "cat", "tax\n> cat", "tax cat"],
  });
  assert.deepEqual(documents.map(({ topics }) => topics), [null, ...[2, 2, 4, 4].map((at) => documents[at].topics)]);
  assert.deepEqual(loadModel(saveModel(loadModel(VERSION_1))), loadModel(VERSION_1));
});

Deno.test("a version 2 file opens, whole, and reads text as it did", async () => {
  const file = Deno.readFileSync(new URL("../../fixtures/version-2.kedge", import.meta.url));
  const model = loadModel(file);
  assert.deepEqual([model.names.length, model.text.rules.boilerplate.length > 0, loadModel(saveModel(model))], [
    3,
    true,
    model,
  ]);
  // The model lists this as boilerplate, but it has no notice's form, and so stays.
  const footer = "Our bank is closed on Sundays, and every loan needs the approval of a manager.";
  const { documents } = await infer({
    model,
    documents: ["Puppies &amp; <b>kittens</b>", "puppy kitten", `puppy kitten\n${footer}`, "puppy kitten bank loan"],
  });
  assert.deepEqual([documents[0].topics, documents[2].topics], [documents[1].topics, documents[3].topics]);
  assert.ok(documents[0].topics[model.names.findIndex((name) => /cat|dog|vet|pet/.test(name))] > 0.9);
});

Deno.test("a version 3 file opens, whole, with its names, its merge and its history", async () => {
  const file = Deno.readFileSync(new URL("../../fixtures/version-3.kedge", import.meta.url));
  const model = loadModel(file);
  assert.deepEqual([model.names, model.parts.topics, loadModel(saveModel(model))], [
    ["Pets", "Money and the city"],
    [0, 1, 1],
    model,
  ]);
  assertClose(model.prevalence, [0.370314, 0.333333 + 0.296353], 1e-6);
  const { documents } = await infer({
    model,
    documents: ["puppy kitten leash", "a loan from the bank", "borough bridge"],
  });
  assert.deepEqual(documents.map(({ topic }) => topic), [0, 1, 1]);
  // The file's scores were made by one formula, so a fit must go on being worked out by it.
  assert.deepEqual(documents.map(({ fit }) => fit), [0.803, 0.573, 0.713]);
});

Deno.test("a version 4 file opens, whole, and knows its rows, its tally and its sketch", async () => {
  const file = Deno.readFileSync(new URL("../../fixtures/version-4.kedge", import.meta.url));
  const model = loadModel(file);
  assert.deepEqual([saveModel(model), model.history.tally.rows], [new Uint8Array(file), 60]);
  const documents = sentences(seeded(4), 240).map((text, id) => ({ id, text, metadata: { team: id % 2 } }));
  const result = await update({ model, documents, backend: "cpu" });
  assert.deepEqual([result.changes.known, result.changes.newTopics, result.changes.renamed], [60, [], []]);
  assert.ok(loadModel(result.model).history.sketch.picked > 3 * model.history.sketch.picked);
});

Deno.test("every version is saved as the newest, and a person's one-word name in an earlier one is still known as such", () => {
  for (const version of [1, 2, 3]) {
    const model = loadModel(Deno.readFileSync(new URL(`../../fixtures/version-${version}.kedge`, import.meta.url)));
    assert.match(Buffer.from(saveModel(model)).toString("latin1"), /^kedge-model 4\n\{"method":"refined","names":/);
    assert.deepEqual([hasUsersWork(model), "labels" in model], [version === 3, false]);
  }
  const text = Buffer.from(VERSION_1.subarray(0, -4)).toString("latin1");
  const body = Buffer.from(text.replace('"labels"', '"names":["avenue","bank","cat"],"labels"'), "latin1");
  assert.ok(hasUsersWork(loadModel(Buffer.concat([body, new Uint8Array(Uint32Array.of(crc32(body)).buffer)]))));
});

Deno.test("a file that is cut off or changed anywhere, newer, or no model at all is refused", () => {
  for (let at = 0; at < VERSION_1.length; at++) {
    assert.throws(() => loadModel(VERSION_1.subarray(0, at)), { code: "invalid-model" });
    assert.throws(() => loadModel(VERSION_1.with(at, VERSION_1[at] ^ 1 << at % 8)), {
      code: /^(invalid|newer)-model$/,
    });
  }
  assert.throws(() => loadModel(VERSION_1.with(12, 53)), { code: "newer-model", message: /version 5.*up to 4/ });
  assert.throws(() => loadModel(Buffer.from("id,text\n")), /starts with "id,text\\n"; wanted a model/);
  assert.throws(() => loadModel(Buffer.from("kedge-model 1\r\n{}")), /line ends were changed/);
});

Deno.test("a file with any header under a right checksum gives sound shares or a clear error", () => {
  const end = VERSION_1.indexOf(10, 14), header = JSON.parse(Buffer.from(VERSION_1.subarray(14, end)));
  const keys = fc.constantFrom(...Object.keys(header), ...Object.keys(header.text));
  return forAllOrRefused(
    [keys, fc.oneof(fc.jsonValue(), fc.array(fc.double(), { minLength: 3, maxLength: 3 }))],
    async (key, value) => {
      const changed = { ...header, text: { ...header.text, [key]: value }, [key]: value };
      const body = Buffer.concat([
        Buffer.from(`kedge-model 1\n${JSON.stringify(changed)}`),
        VERSION_1.subarray(end, -4),
      ]);
      const model = Buffer.concat([body, new Uint8Array(Uint32Array.of(crc32(body)).buffer)]);
      return await infer({ model, documents: ["cat in New York"] }).then(
        ({ documents }) => (assertClose(total(documents[0].topics), 1, 1e-12), true),
        (error) => assert.ok(error instanceof KedgeError && error.code === "invalid-model", error),
      );
    },
    500,
    10,
  );
});

Deno.test("a model that a program has built or changed is checked, for inference and for saving", async () => {
  const model = loadModel(VERSION_1), { weights, vocabulary } = model;
  for (
    const [changed, message] of [
      [{ weights }, /a wrong or missing (names|method)/],
      [{ ...model, prior: [0.1, 0.1] }, /its prior has 2 numbers for 3 topics/],
      [{ ...model, prior: [0.1, NaN, 0.1] }, /prior\.1/],
      [{ ...model, prevalence: [1] }, /its prevalence has 1 number for 3 topics/],
      [{ ...model, names: [] }, /names/],
      [{ ...model, weights: weights.subarray(3) }, /72 weights for 25 words in 3 topics/],
      [{ ...model, weights: weights.with(70, NaN) }, /weight 70 is NaN/],
      [{ ...model, vocabulary: vocabulary.with(1, vocabulary[0]) }, /twice/],
      [{ ...model, text: {} }, /text\.languages/],
    ]
  ) {
    await assert.rejects(infer({ model: changed, documents: ["cat"] }), { code: "invalid-model", message });
    assert.throws(() => saveModel(changed), { code: "invalid-model", message });
  }
});

serviceTest("a model that passes a service's lowered limits is refused", async () => {
  const body = postJson({ model: Buffer.from(VERSION_1).toString("base64"), documents: ["cat"] });
  for (
    const [env, status, detail] of [
      [{ KEDGE_MAX_TOPICS: 2 }, 413, "Found 3 topics in the model, and the limit is 2"],
      [{ KEDGE_MAX_WORDS: 24 }, 413, "Found 25 words in the model, and the limit is 24"],
      [{ KEDGE_MAX_TOPICS: 3, KEDGE_MAX_WORDS: 25 }, 200, undefined],
    ]
  ) {
    using service = localService({ ...env, KEDGE_WORKERS: 1 });
    const response = await service.request("/v1/infer", body);
    assert.deepEqual([response.status, (await response.json()).detail], [status, detail]);
  }
});

Deno.test("a model's base64 may be wrapped, unpadded or made safe for a URL, and other text is refused", () => {
  const text = Buffer.from(VERSION_1).toString("base64");
  for (const spelling of [`${text.replace(/.{76}/g, "$&\r\n")}\n`, Buffer.from(VERSION_1).toString("base64url")]) {
    assert.deepEqual(loadModel(spelling), loadModel(VERSION_1));
  }
  for (const other of ["", "a", "é!", text.slice(0, 401)]) {
    assert.throws(() => loadModel(other), { code: "invalid-model" });
  }
});

Deno.test("shares that reach their cap on rounds say so, wherever they are worked out", async () => {
  // Many topics over few words, under huge counts and next to no prior, leave an optimum that is nearly flat.
  const [topics, words, random] = [150, 20, seeded(9)];
  const model = {
    method: "refined",
    names: range(topics, String),
    prevalence: range(topics, () => 1 / topics),
    prior: range(topics, () => 1e-9),
    vocabulary: range(words, String),
    weights: Float32Array.from(range(topics * words, () => random() ** 40 / words + 1e-30)),
    text: null,
  };
  const request = {
    counts: [range(words, (word) => Number(word === 0)), range(words, () => Math.ceil(1e6 * random() ** 40))],
  };
  const { warnings } = await infer({ model, ...request });
  assert.deepEqual(warnings.map(({ code }) => code), ["not-converged"]);
  assert.match(warnings[0].message, /shares of 1 document, such as "2", were still changing/);

  using folder = tempFolder({ m: saveModel(model), "a.json": JSON.stringify(request) });
  for (const flags of [[], ["--json"], ["--doc-topics", "d.csv"]]) {
    const { stderr } = await runInfer(["--model", "m", "a.json", ...flags], { cwd: folder.path });
    assert.equal(stderr.match(/Warning: The shares of 1 document/g)?.length, 1, stderr);
  }
});
