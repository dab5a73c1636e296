// How a topic is put to a reader: its name, and the passages that are shown for it.
import assert from "node:assert/strict";
import { mine } from "../../mod.ts";
import { chooseNames } from "../../topics/describe/names.ts";
import { mergeDown } from "../../topics/learn/refined/merging.ts";
import { SUBJECTS } from "../support/inputs.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";

const candidates = (merits) => Object.entries(merits).map(([spelling, merit], word) => ({ word, spelling, merit }));

Deno.test("a name is two or three terms that do not repeat each other, phrases first", () => {
  for (
    const [merits, name] of [
      [{ wifi: 10, working: 6, "stopped working": 4, router: 1 }, "stopped working, wifi"],
      [{ economy: 9, economic: 8, growth: 7, bank: 6, rate: 5 }, "economy, growth, bank"],
      [{ 股票: 5, 股票市场: 4, 基金: 3 }, "股票, 基金"],
      [{ alone: 1 }, "alone"],
      [{}, "anchor"],
    ]
  ) assert.deepEqual(chooseNames([candidates(merits)], ["anchor"], new Set()), [name]);
});

Deno.test("no two topics have one name", () => {
  const rivals = candidates({ cat: 2, dog: 1 });
  assert.deepEqual(chooseNames([rivals, rivals, rivals], ["cat", "dog", "pet"], new Set(["pet"])), [
    "cat, dog",
    "dog",
    "pet (2)",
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
