// Real files, read with no options but those that an error asks for.
import assert from "node:assert/strict";
import { join } from "node:path";
import { infer, mine, readInput } from "../../mod.ts";
import { fileOf } from "../support/inputs.ts";
import { ignore, note, SHARED } from "../support/shared.ts";

const shared = (path) => fileOf(path, Deno.readFileSync(join(SHARED, "corpora", path)));
const fitted = async (path, reading, options) =>
  mine({ ...(await readInput(shared(path), reading)).request, backend: "cpu", ...options });
const ENGLISH = "the and of to in is was said he it with that re ll";

for (
  const [path, reading, language, functionWords, subjects] of [
    ["bbc/bbc-text.csv.gz", {}, "en", ENGLISH, [
      "labour,prime minister",
      "film,director",
      "chelsea,liverpool",
      "economy,growth",
    ]],
    ["de/test.csv.gz", { noHeader: true }, "de", "der die das und ist nicht mit von sich laut the of", [
      "övp,spö",
      "flüchtlinge,grenze",
      "apple,google",
    ]],
    ["zh/dev.txt.gz", {}, "zh", "的 了 在 是 和 将 被 一个 没有", ["高考,考生", "基金,公司", "总统,政府"]],
    ["short/GoogleNews.txt.gz", {}, "en", ENGLISH, ["xbox,microsoft", "scotland,independence"]],
    ["short/SearchSnippets.txt.gz", {}, "en", ENGLISH, ["health,medical", "movie,film", "software,programming"]],
  ]
) {
  Deno.test(`${path} gives its subjects, and no function words${note}`, { ignore }, async () => {
    const { topics, diagnostics } = await fitted(path, reading);
    const lists = topics.map(({ words }) => words.map(({ word }) => word));
    assert.equal(diagnostics.text.language, language);
    assert.deepEqual(
      lists.flat().filter((word) => functionWords.split(" ").includes(word) || [...word].length < 2),
      [],
    );
    const spellings = topics.map(({ words }) => words.flatMap(({ word, forms }) => forms ?? word));
    for (const subject of subjects) {
      assert.ok(spellings.some((words) => subject.split(",").every((word) => words.includes(word))), subject);
    }
  });
}

Deno.test(
  `the German table asks for the flag that it needs${note}`,
  { ignore },
  () =>
    assert.rejects(readInput(shared("de/test.csv.gz")), /line 1: .*set `noHeader`.*`delimiter` ";" and `quote` "'"/),
);

Deno.test(
  `BBC's documents fall in their categories, and get the same bits again from the model${note}`,
  { ignore },
  async () => {
    const { request } = await readInput(shared("bbc/bbc-text.csv.gz"));
    const { documents, model } = await mine({ ...request, topics: 5, backend: "cpu", include: ["documents", "model"] });
    const byTopic = Map.groupBy(documents, ({ topics }) => topics.indexOf(Math.max(...topics)));
    const agreeing = [...byTopic.values()].map((own) =>
      Math.max(...Map.groupBy(own, ({ metadata }) => metadata.category).values().map(({ length }) => length))
    );
    assert.ok(agreeing.reduce((a, b) => a + b) > 0.9 * 2225, String(agreeing));
    assert.deepEqual((await infer({ ...request, model })).documents, documents);
  },
);

Deno.test(`gensim's and Blei's files read, and weights are refused as counts${note}`, { ignore }, async () => {
  const options = { topics: 2, include: ["matrix", "documents"] };
  for (const vocab of [undefined, shared("formats/testcorpus.uci.vocab")]) {
    const [uci, mm] = await Promise.all(
      ["uci", "mm"].map((ending) => fitted(`formats/testcorpus.${ending}`, { vocab }, options)),
    );
    assert.deepEqual([mm.topics, mm.topicWord, mm.documents], [uci.topics, uci.topicWord, uci.documents]);
  }
  const { diagnostics } = await fitted(
    "formats/testcorpus.blei",
    { vocab: shared("formats/testcorpus.blei.vocab") },
    options,
  );
  assert.deepEqual([diagnostics.documents, diagnostics.words, diagnostics.nonZeros], [9, 12, 28]);
  const { counts } = (await readInput([shared("ap/ap.dat.gz"), shared("ap/vocab.txt")])).request;
  assert.deepEqual([...counts.shape, counts.values.length], [2246, 10473, 302031]);
  for (const ending of ["mm", "mm.gz"]) {
    await assert.rejects(
      readInput(shared(`formats/test_mmcorpus_no_index.${ending}`)),
      /line 6: found the count 0.42371910849/,
    );
  }
});
