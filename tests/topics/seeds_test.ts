import assert from "node:assert/strict";
import { join } from "node:path";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { parseSeeds } from "../../topics/request/option_text.ts";
import { gpuTest } from "../support/backends.ts";
import { postJson, runMine, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { assertClose, cooccurrenceByDefinition, inner, range } from "../support/numbers.ts";
import { PETS_AND_MONEY } from "../support/planted.ts";
import { between, forAll, randoms, seeded } from "../support/random.ts";
import { mineFully } from "../support/runtime.ts";
import { sampleDocuments } from "../support/sampling.ts";
import { localService, serviceTest } from "../support/service.ts";
import { ignore, note, SHARED } from "../support/shared.ts";
import * as kedge from "../../mod.ts";

const mine = (request) => kedge.mine({ backend: "cpu", ...request });
const named = ({ topics }, name) => topics.find((topic) => topic.name === name);
const wordsOf = (topic, count = 3) => topic.words.slice(0, count).map(({ word }) => word).sort().join(" ");

/** Topic t owns the 20 words from 20t. */
const blocks = (topics) =>
  range(topics, (topic) => range(20 * topics, (word) => Number(Math.floor(word / 20) === topic) / 20));
const shareOfBlock = (row, block) => inner(row, row.map((_, word) => Number(Math.floor(word / 20) === block)));

Deno.test("a seeded topic has its name and its subject, and the method finds the rest", () =>
  forAll([randoms, between(3, 8), between(1, 3)], async (random, topics, steered) => {
    const seeds = range(
      steered,
      (topic) => ({ name: `own ${topic}`, words: [20 * topic + 3, 20 * topic + 7].map(String) }),
    );
    const counts = sampleDocuments(random, blocks(topics), 400, 30, 0.1);
    const result = await mine({ counts, topics, seeds, include: ["matrix", "model"] });
    seeds.forEach(({ name, words }, block) => {
      assert.deepEqual(named(result, name).seeds, words);
      assert.ok(shareOfBlock(result.topicWord[named(result, name).id], block) > 0.9);
    });
    for (const block of range(topics)) assert.ok(result.topicWord.some((row) => shareOfBlock(row, block) > 0.9));
    assert.deepEqual(kedge.loadModel(result.model).names, result.topics.map(({ name }) => name));
  }, 15));

Deno.test("seeds from two subjects make one topic of them", () =>
  forAll([randoms, between(3, 8)], async (random, subjects) => {
    const counts = sampleDocuments(random, blocks(subjects), 600, 30, 0.1);
    const seeds = [{ name: "both", words: ["1", "2", "3", "21", "22", "23"] }];
    const result = await mine({ counts, topics: subjects - 1, seeds, include: ["matrix"] });
    const shares = [0, 1].map((block) => shareOfBlock(result.topicWord[named(result, "both").id], block));
    assert.ok(Math.min(...shares) > 0.35, String(shares));
  }, 20));

Deno.test("seeds steer a co-occurrence matrix too", async () => {
  const cooccurrence = cooccurrenceByDefinition(range(6, (d) => range(6, (w) => Number(d < 3 === w < 3))));
  const vocabulary = ["Cat", "dog", "pet", "tax", "bank", "loan"];
  const result = await mine({ cooccurrence, vocabulary, seeds: [{ name: "pets", words: ["cat"] }] });
  assert.deepEqual([wordsOf(named(result, "pets")), result.topics.length], ["Cat dog pet", 2]);
});

gpuTest("seeded topics are the same on gpu", async () => {
  const request = { counts: sampleDocuments(seeded(2), blocks(4), 200, 30, 0.1), topics: 4, include: ["matrix"] };
  request.seeds = [{ name: "a", words: ["1", "22"] }];
  assertClose((await mine({ ...request, backend: "gpu" })).topicWord, (await mine(request)).topicWord, 1e-3);
});

Deno.test("seeds are read as the documents were: in any case, without endings, and as phrases", async () => {
  const random = seeded(3), pick = (words) => words[Math.floor(random() * words.length)];
  const fill = (words) => range(4, () => pick(words)).join(" of ");
  const [city, money] = [["mayor", "subway", "bridge", "café", "park"], ["tax", "bank", "loan", "debt", "rate"]];
  const documents = range(
    200,
    (d) => d % 2 ? `${fill(city)} Las Vegas ${fill(city)}` : `${fill(money)} ${fill(money)}`,
  );
  const seeds = [{ name: "City", words: ["LAS  VEGAS", "Mayor's", "CAFE\u0301", "the subway bridge"] }];
  const result = await mine({ documents, topics: 2, seeds });
  assert.deepEqual([named(result, "City").seeds, result.warnings], [
    ["las vegas", "mayor", "café", "subway", "bridge"],
    [],
  ]);
});

Deno.test("an unknown seed gets a warning with the nearest words, and a topic of none is left unseeded", async () => {
  const seeds = [{ name: "money", words: ["tax", "bnak", "whom"] }, { name: "sky", words: ["cloud"] }];
  const { topics, warnings } = await mine({ documents: PETS_AND_MONEY, topics: 2, seeds });
  const messages = warnings.filter(({ code }) => code === "unknown-seeds").map(({ message }) => message);
  [
    /"bnak" of "money" is not among the words; the nearest known are "bank"/,
    /"whom" of "money" is not among the words/,
    /"cloud" of "sky"/,
    /No topic is guided by "sky"/,
  ].forEach((pattern, at) => assert.match(messages[at], pattern));
  assert.deepEqual(topics.map(({ seeds }) => seeds).sort(), [["tax"], undefined]);
});

Deno.test("a seed counts although it is rare, a stop word or a code, in a fit and in its model", async () => {
  const faults = ["It is down.", "I could not sign in.", "The x9 is off.", "It doesn't work.", "It is not working."];
  const documents = [
    ...sentences(seeded(1), 300),
    ...range(40, (at) => `${faults[at % 5]} ${faults[at % 3]}`),
    "cat zyx",
  ];
  const words = ["not working", "down", "off", "Sign in", "zyx", "x9"];
  const result = await mine({
    documents,
    topics: 4,
    seeds: [{ name: "Faults", words }],
    include: ["model", "documents"],
  });
  const { id, seeds } = named(result, "Faults");
  assert.deepEqual(seeds.map((seed) => seed.replace("working", "work")), [
    "not work",
    ...words.slice(1).map((word) => word.toLowerCase()),
  ]);
  assert.deepEqual(mainTopics(result).slice(300, 340), range(40, () => id));
  assert.deepEqual((await kedge.infer({ model: result.model, documents })).documents, result.documents);
});

Deno.test(`on reviews, a name goes only on a topic that one of its seeds heads${note}`, { ignore }, async () => {
  const { request } = await kedge.readInput(
    new File([Deno.readFileSync(join(SHARED, "corpora/support/alexa.tsv.gz"))], "a.tsv.gz"),
  );
  const seeds = [{ name: "Not working", words: ["not working", "down", "off"] }, {
    name: "Kids",
    words: ["kids", "children"],
  }];
  for (const topics of [8, 20]) {
    const result = await mine({ ...request, topics, seeds });
    for (const { name, words } of seeds) {
      const topic = named(result, name);
      assert.deepEqual([topic.seeds.length, topic.seeds.includes(topic.words[0].word)], [words.length, true], name);
    }
  }
});

Deno.test("no other topic is labelled with a seeded topic's name", async () => {
  const { topics } = await mine({ documents: PETS_AND_MONEY, seeds: [{ name: "cat", words: ["tax"] }] });
  assert.equal(new Set(topics.map(({ name }) => name)).size, 2);
});

Deno.test("seeds that cannot work are refused, with the cause", async () => {
  const [cat, tax, dog] = ["cat", "tax", "dog"].map((word) => ({ name: word, words: [word] }));
  for (
    const [options, message] of [
      [{ seeds: [cat, tax], topics: 1 }, /`seeds` has 2 topics, but `topics` is 1/],
      [{ seeds: [cat, tax, dog] }, /`seeds` has 3 topics, but the data supports 2/],
      [{ seeds: [cat], method: "classic" }, /belongs to the refined method/],
      [{ seeds: [cat, { ...tax, name: "cat" }] }, /the name "cat" twice/],
      [{ seeds: [cat, { ...cat, name: "b" }] }, /the same seeds, "cat"/],
      [{ seeds: [{ name: "a", words: [] }] }, /no words for "a"/],
      [{ seeds: [{ name: "a", word: ["cat"] }] }, /nearest known is "words"/],
      [{ seeds: [{ name: "a", words: ["cat ".repeat(30_000)] }] }, /characters of seeds, and the limit/],
    ]
  ) await assert.rejects(mine({ documents: PETS_AND_MONEY, ...options }), { name: "KedgeError", message });
});

Deno.test("a list of seeds reads the same however it was typed, or names the line that does not", () => {
  const wanted = [{ name: "pets", words: ["cat", "guinea pig"] }, { name: "money", words: ["tax"] }];
  for (
    const text of [
      "pets: cat, guinea pig\nmoney: tax",
      "# mine\r\n\r\npets :cat;guinea pig;\r\n money:\ttax\r\n,,\r\n",
      '"pets: cat","guinea pig"\n"money: tax",\n',
      "- pets：cat，guinea pig\n2. money: tax",
      JSON.stringify(wanted),
    ]
  ) assert.deepEqual(parseSeeds(text, "seeds.txt", HIGHEST_LIMITS), wanted, text);
  assert.throws(
    () => parseSeeds("pets: cat\ntax, bank", "seeds.txt", HIGHEST_LIMITS),
    /seeds.txt, line 2: found "tax, bank", wanted name:/,
  );
  assert.throws(() => parseSeeds("\n", "seeds.txt", HIGHEST_LIMITS), /holds no seeds/);
});

serviceTest("the command, a JSON body, a form and a query take the same seeds", async () => {
  const [list, text] = ["money: bank, loan\n", PETS_AND_MONEY.join("\n")];
  using folder = tempFolder({ "seeds.txt": list, "notes.txt": text });
  using service = localService();
  const form = new FormData();
  form.append("file", new File([text], "notes.txt"));
  form.append("seeds", new File([list], "seeds.txt"));
  const responses = [
    await service.request(
      "/v1/topics",
      postJson({ documents: PETS_AND_MONEY, seeds: [{ name: "money", words: ["bank", "loan"] }] }),
    ),
    await service.request("/v1/topics", { method: "POST", body: form }),
    await service.request(`/v1/topics?${new URLSearchParams({ seeds: list })}`, { method: "POST", body: text }),
  ];
  const wanted = JSON.parse(
    (await runMine(["notes.txt", "--seeds", "seeds.txt", "--json"], { cwd: folder.path })).stdout,
  );
  assert.equal(wordsOf(named(wanted, "money")), "bank loan tax");
  for (const response of responses) assert.deepEqual((await response.json()).topics, wanted.topics);
});

Deno.test(`on BBC news, seeds name the categories as well as the best matching does${note}`, { ignore }, async () => {
  const bytes = Deno.readFileSync(join(SHARED, "corpora/bbc/bbc-text.csv.gz"));
  const { request } = await kedge.readInput(new File([bytes], "bbc.csv.gz"));
  const seeds = parseSeeds(
    `business: market, company, economy
    entertainment: film, music, actor
    politics: government, election, party
    sport: match, football, player
    tech: computer, software, internet`,
    "seeds",
    HIGHEST_LIMITS,
  );
  const orders = (names) =>
    names.length < 2
      ? [names]
      : names.flatMap((name, at) => orders(names.toSpliced(at, 1)).map((rest) => [name, ...rest]));
  /** At the best matching of the unseeded topics to the categories that are left. */
  async function accuracy(given) {
    // A fit whose topics are all seeded has no spare ones, so the fit that it is held against has none either.
    const { result: { topics, documents } } = await mineFully(
      { ...request, topics: 5, seeds: given, include: ["documents"] },
      {},
      { recipe: { spareTopics: 0 } },
    );
    const right = (names) =>
      documents.filter(({ topics, metadata }) => names[topics.indexOf(Math.max(...topics))] === metadata.category);
    const allowed = orders(seeds.map(({ name }) => name)).filter((names) =>
      topics.every(({ id, seeds, name }) => !seeds || names[id] === name)
    );
    return Math.max(...allowed.map((names) => right(names).length)) / documents.length;
  }
  const [unseeded, steered, partly] = [await accuracy([]), await accuracy(seeds), await accuracy(seeds.slice(2, 4))];
  assert.ok(steered >= Math.max(0.9, unseeded) && partly >= 0.9, JSON.stringify({ unseeded, steered, partly }));

  // A small subject must not drift to a large one that has no topic of its own.
  const small = await mine({ ...request, topics: 12, seeds: [{ name: "wave", words: ["tsunami", "disaster"] }] });
  assert.match(wordsOf(named(small, "wave"), 10), /tsunami/);
});

/** Five large subjects. One row in a hundred, of any of them, also speaks of a wheelchair and a ramp. */
function withRareSubject(random) {
  return range(1500, (at) => ({
    tokens: [
      ...range(8, () => `t${at % 5}w${Math.floor(30 * random() ** 1.5)}`),
      ...at % 101 === 0 ? ["wheelchair", "ramp"] : [],
    ],
  }));
}
const mainTopics = ({ documents }) => documents.map(({ topics }) => topics.indexOf(Math.max(...topics)));

Deno.test("a rare seed gets a small topic that is about it, and the other topics stay", async () => {
  const request = { documents: withRareSubject(seeded(4)), topics: 6, include: ["documents"], backend: "cpu" };
  const result = await mine({ ...request, seeds: [{ name: "Wheelchair", words: ["wheelchair"] }] });
  const { id, words, prevalence } = named(result, "Wheelchair");
  assert.deepEqual(words.slice(0, 2).map(({ word }) => word), ["wheelchair", "ramp"]);
  assert.ok(prevalence < 0.02 && mainTopics(result).filter((topic) => topic === id).length <= 5 * 15);
  const subjects = result.topics.filter((topic) => topic.id !== id).map(({ words }) => words[0].word.slice(0, 2));
  assert.deepEqual([subjects.sort(), result.warnings], [["t0", "t1", "t2", "t3", "t4"], []]);
});

Deno.test("seeding a topic that the data has anyway only names it", async () => {
  const request = { documents: withRareSubject(seeded(5)), topics: 5, backend: "cpu" };
  const result = await mine({ ...request, seeds: [{ name: "Third", words: ["t3w0", "t3w7"] }] });
  assert.equal(named(result, "Third").words[0].word, "t3w0");
  assert.deepEqual(result.topics.map(({ words }) => words), (await mine(request)).topics.map(({ words }) => words));
});

Deno.test("where all topics are seeded, one that drifts from its rare seed loses its name, with a warning", async () => {
  const seeds = [...range(4, (at) => ({ words: [`t${at}w0`] })), { name: "Wheelchair", words: ["wheelchair"] }];
  const { topics, warnings } = await mine({ documents: withRareSubject(seeded(6)), topics: 5, seeds, backend: "cpu" });
  assert.equal(topics.filter((topic) => topic.seeds).length, 4);
  assert.ok(topics.every(({ name }) => name !== "Wheelchair"));
  assert.match(warnings[0].message, /Too few documents hold "wheelchair"/);
});
