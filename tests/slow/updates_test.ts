// Updates on real text: subjects that arrive later, and batches with nothing new.
import assert from "node:assert/strict";
import { join } from "node:path";
import { shuffled } from "../../bench/left_out.ts";
import { listTexts, readTexts } from "../../bench/texts.ts";
import { mine, update } from "../../mod.ts";
import { ignore, note, SHARED } from "../support/shared.ts";

const documentsOf = (name) => shuffled(readTexts(listTexts(join(SHARED, "corpora"), [name])[0]));
const textsOf = (documents) => documents.map(({ text }) => text);
const fit = async (documents) =>
  (await mine({ documents: textsOf(documents), backend: "cpu", include: ["model"] })).model;
const learn = (model, documents) =>
  update({ model, documents: textsOf(documents), backend: "cpu", include: ["documents"] });

for (const sections of [["business"], ["sport", "politics"], ["tech", "entertainment"], ["business", "tech"]]) {
  Deno.test(
    `${sections.join(" and ")} stories that come later get topics of their own${note}`,
    { ignore },
    async () => {
      const stories = documentsOf("bbc"), later = stories.slice(1500);
      const model = await fit(stories.slice(0, 1500).filter(({ label }) => !sections.includes(label)));
      const { changes, documents } = await learn(model, later);
      const labelsIn = (topic) => later.filter((_, at) => documents[at].topic === topic).map(({ label }) => label);
      for (const section of sections) {
        const own = changes.newTopics.map(labelsIn).map((
          labels,
        ) => [labels.filter((label) => label === section), labels])
          .filter(([hits, all]) => hits.length > 0.8 * all.length).flatMap(([hits]) => hits);
        assert.ok(
          own.length > 0.75 * later.filter(({ label }) => label === section).length,
          `${section}: ${own.length}`,
        );
      }
    },
  );
}

for (const name of ["bbc", "airline"]) {
  Deno.test(`known subjects of ${name} add no topic, though they come one at a time${note}`, { ignore }, async () => {
    const all = documentsOf(name), half = all.length >> 1;
    let model = await fit(all.slice(0, half));
    for (const [label, batch] of Map.groupBy(all.slice(half), ({ label }) => label)) {
      const result = await learn(model, batch);
      assert.deepEqual(result.changes.newTopics.map((id) => result.topics[id].name), [], label);
      model = result.model;
    }
  });
}
