import assert from "node:assert/strict";
import { join } from "node:path";
import * as kedge from "../../mod.ts";
import { asInput, readCorpus } from "../../bench/corpora.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { longTailedTopics, sampleDocuments, sparseTopics } from "../support/sampling.ts";
import { ignore, note, SHARED } from "../support/shared.ts";

const mine = (request) => kedge.mine({ backend: "cpu", topics: "auto", ...request });

for (const topics of [5, 20, 50]) {
  Deno.test(`auto comes within 10% of ${topics} planted topics in nine draws of ten`, async () => {
    const found = [];
    for (const draw of range(10)) {
      const random = seeded(1000 * topics + draw);
      const planted = draw % 2 ? sparseTopics(random, 1000, topics) : longTailedTopics(random, 2000, topics);
      found.push((await mine({ counts: sampleDocuments(random, planted, 500 + 70 * topics, 80, 0.1) })).topics.length);
    }
    assert.ok(found.filter((count) => Math.abs(count - topics) <= topics / 10).length >= 9, `found ${found}`);
  });
}

Deno.test(`on real corpora, auto gives from 5 to 100 topics, and more for 152 stories than for 5 sections${note}`, {
  ignore,
}, async () => {
  const found = {};
  for (const name of ["kos", "bbc", "snippets", "gnews"]) {
    const { counts } = readCorpus({ name, path: join(SHARED, "corpora/uci", `docword.${name}.txt.gz`) });
    found[name] = (await mine({ counts: asInput(counts) })).topics.length;
  }
  assert.ok(
    Object.values(found).every((count) => count >= 5 && count <= 100) && found.gnews > 2 * found.bbc,
    JSON.stringify(found),
  );
});
