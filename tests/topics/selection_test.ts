import assert from "node:assert/strict";
import { spellWord } from "../../bench/planted_text.ts";
import { selectTopics } from "../../topics/learn/auto/selection.ts";
import { sampleFile } from "../../web/workbench/sample.ts";
import { gpuTest } from "../support/backends.ts";
import { postJson, runMine, tempFolder, withoutTimings } from "../support/commands.ts";
import { assertClose, cooccurrenceByDefinition, range, total } from "../support/numbers.ts";
import { PETS_AND_MONEY, plantedModel, randomCounts } from "../support/planted.ts";
import { between, forAll, forAllOrRefused, randoms, seeded } from "../support/random.ts";
import { longTailedTopics, sampleDocuments, sparseTopics } from "../support/sampling.ts";
import { localService, serviceTest } from "../support/service.ts";
import * as kedge from "../../mod.ts";

const mine = (request) => kedge.mine({ backend: "cpu", topics: "auto", ...request });

Deno.test("held-out documents find the end of the topics where the eigenvalues show none", async () => {
  const random = seeded(1), counts = sampleDocuments(random, longTailedTopics(random, 2000, 20), 700, 60, 0.1);
  const { selection: { topics, curve } } = await mine({ counts });
  assert.ok(curve[19].eigenvalue < 1.3 * curve[20].eigenvalue);
  assertClose(topics, 20, 2);
});

Deno.test("auto gives just the topics of the number that it chose, by either method, and the curve", async () => {
  const random = seeded(2), counts = sampleDocuments(random, sparseTopics(random, 300, 7), 600, 50, 0.1);
  for (const method of ["refined", "classic"]) {
    const { topics, selection } = await mine({ counts, method });
    assert.deepEqual(topics, (await mine({ counts, method, topics: 7 })).topics);
    assert.deepEqual(selection.curve.map((point) => point.topics), range(selection.curve.length, (at) => at + 1));
    assertClose(selection.curve.slice(0, 7).map(({ heldOut }) => heldOut), range(7, () => 1), 0.5);
  }
});

Deno.test("on any small text, counts or matrix, auto gives all that asking for its number gives", async () => {
  let retrimmed = 0;
  await forAll([randoms, between(4, 50), between(4, 40), between(0, 3)], async (random, documents, words, kind) => {
    const counts = randomCounts(random, documents, words, 4).filter((row) => total(row) >= 2);
    if (counts.length < 2) return;
    const texts = counts.map((row) => row.flatMap((count, word) => range(count, () => spellWord(word))).join(" "));
    const input = [{ documents: texts }, { documents: texts, method: "classic" }, { counts }, {
      cooccurrence: cooccurrenceByDefinition(counts),
    }][kind];
    const { selection, ...chosen } = withoutTimings(await mine({ ...input, include: ["matrix"] }));
    const asked = withoutTimings(await mine({ ...input, include: ["matrix"], topics: selection.topics }));
    asked.diagnostics.settings.topics = "auto";
    assert.deepEqual(chosen, asked);
    if (kind < 2 && chosen.diagnostics.words !== (await mine({ ...input, topics: 1 })).diagnostics.words) retrimmed++;
  }, 120);
  assert.ok(retrimmed > 0, "some of the texts keep more words for the number that was chosen");
});

gpuTest("the curve is the same on gpu", async () => {
  const random = seeded(3), counts = sampleDocuments(random, sparseTopics(random, 60, 4), 200, 30, 0.1);
  const [gpu, cpu] = [(await mine({ counts, backend: "gpu" })).selection, (await mine({ counts })).selection];
  assert.equal(gpu.topics, 4);
  const numbers = ({ curve }) => curve.slice(0, 4).map(({ eigenvalue, heldOut }) => [eigenvalue, heldOut]);
  assertClose(numbers(gpu), numbers(cpu), 1e-3);
});

Deno.test("auto finds the rank of an exact matrix", () =>
  forAll([randoms, between(2, 12)], async (random, topics) => {
    const { selection } = await mine({ cooccurrence: plantedModel(random, 150, topics).cooccurrence });
    assert.deepEqual([selection.topics, selection.curve[0].heldOut], [topics, null]);
  }, 10));

Deno.test("auto gives sound topics or a clear error for any small counts", () =>
  forAllOrRefused(
    [randoms, between(1, 90), between(1, 40)],
    async (random, documents, words) => {
      const result = await mine({ counts: randomCounts(random, documents, words, 4) })
        .catch((error) => assert.equal(error.code ?? error.stack, "not-enough-data"));
      if (!result) return;
      assert.equal(result.topics.length, result.selection.topics);
      assert.ok(
        result.selection.curve.every(({ eigenvalue, heldOut }) => eigenvalue > 0 && Number.isFinite(heldOut ?? 0)),
      );
      return true;
    },
    150,
    135,
  ));

Deno.test("auto gives no fewer topics than are seeded, and no more than its limit", () => {
  const values = Float64Array.from(range(122, (rank) => rank < 3 ? 1 : 0.1 - rank / 1e4));
  assert.deepEqual([2, 5].map((fewest) => selectTopics({ values }, 122, fewest, 100).topics), [3, 5]);
  const even = values.map((_, rank) => 1 - rank / 500);
  assert.equal(selectTopics({ values: even, heldOut: even }, 122, 2, 100).topics, 100);
});

Deno.test("where every sentence is borne out, the gap after the subjects decides", async () => {
  assert.equal((await mine((await kedge.readInput(sampleFile())).request)).topics.length, 6);
});

serviceTest("the command and the service take auto", async () => {
  using folder = tempFolder({ "notes.txt": PETS_AND_MONEY.join("\n") });
  using service = localService();
  const { stdout, stderr } = await runMine(["notes.txt", "--topics", "auto", "--json"], { cwd: folder.path });
  assert.match(stderr, /Chose 2 topics/);
  const response = await service.request("/v1/topics", postJson({ documents: PETS_AND_MONEY, topics: "auto" }));
  assert.deepEqual((await response.json()).selection, JSON.parse(stdout).selection);
});

Deno.test("a clear theme that is 1% of 1,000 rows gets a topic of its own, and without it none is added", async () => {
  for (const seed of range(8)) {
    const random = seeded(seed), filler = seed % 2 * 0.3;
    const row = (theme) =>
      range(
        10,
        () =>
          random() < filler ? `any${Math.floor(99 * random() ** 2)}` : `t${theme}w${Math.floor(15 * random() ** 1.5)}`,
      );
    const large = range(990, (at) => ({ tokens: row(at % 4) })), small = range(10, () => ({ tokens: row(4) }));
    const themesOf = async (documents) =>
      (await mine({ documents, topics: "auto", backend: "cpu" })).topics
        .map(({ distinctiveWords }) => distinctiveWords[0].word.slice(0, 2)).sort().join();
    assert.equal(await themesOf([...large, ...small]), "t0,t1,t2,t3,t4", `seed ${seed}`);
    assert.equal(await themesOf(large), "t0,t1,t2,t3", `seed ${seed}`);
  }
});
