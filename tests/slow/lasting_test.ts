// A model meets subjects that it was not fitted to, in real text.
import assert from "node:assert/strict";
import { join } from "node:path";
import { leaveOut, shuffled } from "../../bench/left_out.ts";
import { listTexts, readTexts } from "../../bench/texts.ts";
import { infer, loadModel, mine, readInput } from "../../mod.ts";
import { ignore, note, SHARED } from "../support/shared.ts";

const corpusOf = (name) => shuffled(readTexts(listTexts(join(SHARED, "corpora"), [name])[0]));

Deno.test(
  `a section of news that a fit lacked has no topic, and an update gives it its own${note}`,
  { ignore },
  async () => {
    const stories = corpusOf("bbc");
    for (const section of new Set(stories.map(({ label }) => label))) {
      const found = await leaveOut(stories, section, 20), message = `${section}: ${JSON.stringify(found)}`;
      assert.ok(found.noTopic.subject >= 0.7 && found.noTopic.others <= 0.06, message);
      assert.ok(found.inNew.subject >= 0.75 && found.kept >= 0.93, message);
    }
  },
);

Deno.test(`later documents like the earlier ones add no topic, in any corpus${note}`, { ignore }, async () => {
  for (const name of ["bbc", "de", "zh", "snippets", "banking", "airline"]) {
    assert.equal((await leaveOut(corpusOf(name), undefined, 20)).newTopics, 0, name);
  }
});

Deno.test(`a model of reviews has no topic for other short texts${note}`, { ignore }, async () => {
  const path = join(SHARED, "corpora/support/alexa.tsv.gz");
  const { request } = await readInput(new File([Deno.readFileSync(path)], path));
  const model = loadModel((await mine({ ...request, backend: "cpu", include: ["model"] })).model);
  const others = [
    "My cat died yesterday",
    "Preheat the oven, mix the flour with butter and sugar, and bake for 25 minutes",
  ];
  const reviews = ["Great sound quality and easy to set up", "Love it", "Stopped working after two weeks"];
  const { documents } = await infer({ model, documents: [...others, ...reviews] });
  assert.deepEqual(documents.map(({ topic }) => topic === null), [true, true, false, false, false]);
  const questions = corpusOf("banking").slice(0, 500).map(({ text }) => text);
  for (const one of [model, { ...model, history: undefined }]) {
    assert.ok((await infer({ model: one, documents: questions })).noTopic.share > 0.5);
  }
});
