// How a topic is put to a reader: its name, and the passages that are shown for it.
import assert from "node:assert/strict";
import { editModel, loadModel, mine, update } from "../../mod.ts";
import { chooseNames } from "../../topics/describe/names/choose.ts";
import { listsOf } from "../../topics/describe/names/terms.ts";
import { mergeDown } from "../../topics/learn/refined/merging.ts";
import { SUBJECTS } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { mineFully } from "../support/runtime.ts";

const lists = (merits) => listsOf(Object.entries(merits).map(([spelling, merit]) => ({ spelling, merit })));

/** Rows that have a subject's phrase in one of some frames, and a few of its other words. */
function tickets(subjects, count = 80, random = seeded(3)) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const frames = ["So, again: it is %.", "Why %?", "We had % here.", "It was % then.", "Now % is all."];
  return subjects.flatMap(([phrase, others]) =>
    range(count, () => `${pick(frames).replace("%", phrase)} ${range(3, () => pick(others.split(" "))).join(". ")}.`)
  );
}
const TICKETS = [
  ["waiting on hold", "phone agent music queue line operator minutes call callback ring"],
  ["auto top-up", "balance wallet limit funds setting monthly amount switch threshold refill"],
  ["Apple Pay", "watch device tap contactless terminal shop iphone checkout reader till"],
];
const namesOf = async (request) => (await mine({ backend: "cpu", ...request })).topics.map(({ name }) => name).sort();

Deno.test("a topic is named by a whole phrase, as its documents spell it, in any order of them", async () => {
  // There are more than the sample takes.
  const documents = tickets(TICKETS, 700);
  for (const order of [documents, documents.toReversed()]) {
    assert.deepEqual(await namesOf({ documents: order, topics: 3 }), ["Apple Pay", "auto top-up", "waiting on hold"]);
  }
});

Deno.test("a phrase in Chinese has no spaces", async () => {
  const random = seeded(5);
  const say = (words) => range(4, () => words[Math.floor(random() * words.length)]).join("。");
  const documents = range(
    160,
    (at) =>
      at % 2
        ? `股票市场。${say("基金 银行 投资 上涨 利率 债券 期货 证券".split(" "))}。`
        : `${say("足球 比赛 冠军 教练 球员 联赛 决赛 球队".split(" "))}。`,
  );
  const names = await namesOf({ documents, topics: 2, language: "zh" });
  assert.ok(names.includes("股票市场"), names.join());
});

Deno.test("a topic with no phrase is named by two nouns, and not by its commonest verb", async () => {
  const [, others] = TICKETS[0];
  const documents = tickets([
    ["the website. We crashed it", others],
    ["the app. We crashed it", others],
    ...TICKETS.slice(1),
  ]);
  const names = await namesOf({ documents, topics: 3 });
  assert.ok(names.some((name) => /^(website and app|app and website)$/.test(name)), names.join());
});

Deno.test("no name has a phrase of a few documents, of a footer or a handle, or one of the user's stop words", async () => {
  const rare = (
    count,
  ) => [...tickets(TICKETS.slice(1)), ...tickets([["hold", TICKETS[0][1]]], 9), ...tickets([TICKETS[0]], count)];
  const waits = range(9, (at) => `Waiting, ${TICKETS[0][1].split(" ").slice(at, at + 2).join(", ")}.`);
  const has = async (request, pattern) => (await namesOf({ topics: 3, ...request })).some((name) => pattern.test(name));
  assert.equal(await has({ documents: [...rare(4), ...waits] }, /on hold/), false);
  assert.equal(await has({ documents: [...rare(20), ...waits] }, /on hold/), true);

  const footer =
    "\nSent with care by the phone agent queue team, and meant only for the person to whom it is addressed.";
  const documents = tickets([["hold", TICKETS[0][1]], ...TICKETS.slice(1)])
    .map((text, at) => at < 80 ? `@phone_agent ${text}${footer}` : text);
  assert.equal(await has({ documents }, /phone.agent|agent queue/), false);

  const named = tickets([["waiting Smith hold", TICKETS[0][1]], ...TICKETS.slice(1)]);
  assert.equal(await has({ documents: named }, /Smith/), true);
  assert.equal(await has({ documents: named, stopwords: ["smith"], language: "en" }, /Smith/i), false);
});

Deno.test("an update names a new topic by its phrase, and leaves the other names", async () => {
  const { model } = await mine({ documents: tickets(TICKETS.slice(1), 300), topics: 2, include: ["model"] });
  const edited = editModel(model, { rename: { 0: "Mine" } });
  const result = await update({ model: edited, documents: tickets(TICKETS, 60, seeded(9)) });
  const names = [...edited.names, "waiting on hold"];
  assert.deepEqual([result.topics.map(({ name }) => name), loadModel(result.model).names], [names, names]);
});

Deno.test("with an encoder, a rarer phrase that means what the topic does beats a commoner one that does not", async () => {
  const documents = [
    ...tickets([["reference number", TICKETS[0][1]]], 50),
    ...tickets([[`reference number. It is ${TICKETS[0][0]}`, TICKETS[0][1]]], 30),
    ...tickets(TICKETS.slice(1)),
  ];
  // An axis for each subject, and one for all other words.
  const axisOf = (word) => TICKETS.findIndex((subject) => subject.join(" ").toLowerCase().split(/\W/).includes(word));
  const vectorOf = (text) => {
    const vector = [0, 0, 0, 1];
    for (const word of text.toLowerCase().match(/\w{3,}/g) ?? []) {
      vector[(axisOf(word) + 4) % 4] += axisOf(word) < 0 ? 0.1 : 1;
    }
    return vector.map((value) => value / Math.hypot(...vector));
  };
  const encode = (texts) => Promise.resolve(Float32Array.from(texts.flatMap(vectorOf)));
  const openEncoder = () => Promise.resolve({ name: "axes", revision: "1", dimensions: 4, encode });
  const namesBy = async (request) =>
    (await mineFully({ topics: 3, backend: "cpu", ...request }, { openEncoder })).model.names.sort();
  const withVectors = documents.map((text) => ({ text, vector: vectorOf(text) }));
  assert.deepEqual(await namesBy({ documents: withVectors }), ["Apple Pay", "auto top-up", "reference number"]);
  assert.deepEqual(await namesBy({ documents, meaning: true }), ["Apple Pay", "auto top-up", "waiting on hold"]);
});

Deno.test("with no text, a name is two or three terms that do not repeat each other", async () => {
  for (
    const [merits, name] of [
      [{ wifi: 10, "stopped working": 7, working: 6, authentication: 1 }, "wifi, stopped working"],
      [{ economy: 9, economic: 8, growth: 7, bank: 6, rate: 5 }, "economy, growth, bank"],
      [{ 股票: 5, 股票市场: 4, 基金: 3 }, "股票, 基金"],
      [{ alone: 1 }, "alone"],
    ]
  ) assert.equal(lists(merits)[0].name, name);
  const documents = tickets(TICKETS).map((text) => ({ tokens: text.toLowerCase().match(/[a-z]{4,}/g) }));
  for (const name of await namesOf({ documents, topics: 3 })) assert.match(name, /^\w+(, \w+){1,2}$/);
});

Deno.test("no two topics have one name, and the better claim gets it", () => {
  const rivals = lists({ cat: 2, dog: 1 });
  const names = (...given) => chooseNames(...given).map(({ name }) => name);
  assert.deepEqual(names([rivals, rivals, rivals], ["Dog"]), ["cat, dog", "cat", "cat, dog (2)"]);
  const rate = (name, score) => ({ name, words: ["exchange rate"], score });
  assert.deepEqual(names([[rate("exchange rate", 1), ...rivals], [rate("exchange rates", 2)]], []), [
    "cat, dog",
    "exchange rates",
  ]);
});

Deno.test("a long document is shown by the passage that is about the topic, and mail by its body", async () => {
  const random = seeded(1);
  const say = (subject, count) =>
    range(count, () => `We ${range(8, () => SUBJECTS[subject][Math.floor(8 * random())]).join(" ")}.`).join(" ");
  for (const length of [20, 200]) {
    const documents = range(
      30,
      (at) => `From: a@example.org\nSubject: Re: \n\n${say(2, length)} ${say(at % 2, 3 * length)}`,
    );
    const { topics } = await mine({ documents, topics: 3, backend: "cpu" });
    for (const { words, typicalDocuments } of topics) {
      const subject = SUBJECTS.findIndex((own) => own.includes(words[0].word));
      assert.equal(typicalDocuments.length, 5);
      for (const { excerpt } of typicalDocuments) {
        const [, first] = /^…?We (\w+)/.exec(excerpt);
        assert.ok(SUBJECTS[subject].includes(first), excerpt);
      }
    }
  }
});

Deno.test("spare topics are merged into those that are most like them", () => {
  const values = Float64Array.from([[50, 0, 40, 0], [30, 0, 45, 0], [0, 60, 0, 0], [0, 0, 0, 70], [1, 1, 0, 0]].flat());
  const state = {
    counts: { rows: 5, cols: 4, values },
    anchors: [0, 2, 1, 3],
    anchorScores: [4, 3, 2, 1],
    seeded: [],
  };
  const { counts, anchors } = mergeDown(state, 3);
  assert.deepEqual([...counts.values], [[0, 90, 0], [0, 75, 0], [60, 0, 0], [0, 0, 70], [1, 1, 0]].flat());
  assert.deepEqual(anchors, [2, 1, 3]);
});
