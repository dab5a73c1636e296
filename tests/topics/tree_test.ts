// The tree of topics, and the topics that share documents.
import assert from "node:assert/strict";
import { formatTree } from "../../cli/output/tree.ts";
import { mine } from "../../mod.ts";
import { TopicCooccurrence } from "../../topics/ask/cooccurrence.ts";
import { broadThemes } from "../../topics/ask/themes.ts";
import { mergeByWard } from "../../topics/ask/tree.ts";
import { assertClose, range, total } from "../support/numbers.ts";
import { TWO_BLOCKS } from "../support/planted.ts";
import { between, forAll, randoms, seeded } from "../support/random.ts";

const FIELDS = ["sport", "money", "music"];

/** Three fields of three subjects. A fifth of a document's words are its field's, and subjects 0 and 4 often meet. */
function plantedFields(random) {
  const pick = (count) => Math.floor(count * random());
  return range(1800, (at) => {
    const subjects = at % 18 === 0 ? [0, 4] : at % 5 === 0 ? [at % 9, pick(9)] : [at % 9];
    return {
      tokens: range(30, () => {
        const subject = subjects[pick(subjects.length)], field = FIELDS[Math.floor(subject / 3)];
        return random() < 0.2 ? `${field}${"abc"[pick(3)]}` : `s${subject}w${pick(12)}`;
      }),
    };
  });
}

Deno.test("planted fields come back as themes under their own words, and planted partners as related", async () => {
  const result = await mine({ documents: plantedFields(seeded(1)), topics: 9, backend: "cpu", include: ["tree"] });
  const { topics, tree, related } = result, names = topics.map(({ name }) => name);
  const subjectOf = (topic) => Number(topics[topic].words.find(({ word }) => /^s\d/.test(word)).word[1]);
  const themes = broadThemes(names, tree).map(({ name, topics }) => [topics.map(subjectOf).sort(), name.slice(0, 5)])
    .sort();
  assert.deepEqual(themes, [[[0, 1, 2], "sport"], [[3, 4, 5], "money"], [[6, 7, 8], "music"]]);
  assert.deepEqual(related.map(({ topics }) => topics.map(subjectOf).sort()), [[0, 4]]);
  assertClose(related[0].documents, 108, 12);

  const nodes = [...topics.map(({ id, prevalence }) => ({ topics: [id], prevalence })), ...tree];
  tree.forEach(({ id, children, topics, prevalence }, at) => {
    assert.deepEqual([id, topics], [9 + at, children.flatMap((child) => nodes[child].topics)]);
    assertClose(prevalence, total(children.map((child) => nodes[child].prevalence)), 1e-12);
  });
  assert.deepEqual(tree.at(-1).topics.toSorted(), range(9));
  assert.equal(new Set([...names, ...tree.map(({ name }) => name)]).size, 17);
  const lines = formatTree(result, 60);
  assert.ok(lines.every((line) => line.replace(/\p{Cc}\[\d+m/gu, "").length <= 60));
  assert.equal(lines.filter((line) => /[├└]/.test(line)).length, 9);
});

Deno.test("each merge adds the least to the squares within the themes, as Ward's method must", () =>
  forAll([randoms, between(2, 12)], (random, count) => {
    const points = range(count, () => range(3, random));
    const apart = (a, b) => total(a.map((value, at) => (value - b[at]) ** 2));
    const centre = (members) => range(3, (axis) => total(members.map((at) => points[at][axis])) / members.length);
    const cost = (a, b) => 2 * a.length * b.length / (a.length + b.length) * apart(centre(a), centre(b));
    const values = Float64Array.from(points.flatMap((a) => points.map((b) => apart(a, b))));
    const open = new Map(range(count, (id) => [id, [id]]));
    for (
      const { id, children, topics, distance } of mergeByWard(
        { rows: count, cols: count, values },
        range(count, random),
      )
    ) {
      const costs = [...open.values()].flatMap((a, at, all) => all.slice(0, at).map((b) => cost(a, b)));
      assertClose([distance, cost(...children.map((child) => open.get(child)))], [Math.min(...costs), distance], 1e-12);
      for (const child of children) open.delete(child);
      open.set(id, topics);
    }
    assert.equal(open.size, 1);
  }, 40));

Deno.test("topics that meet by chance are not related, however uneven their sizes", () => {
  const random = seeded(2), draw = () => Math.floor(10 * random() ** 3);
  const reports = range(40, () => {
    const cooccurrence = new TopicCooccurrence(10);
    for (const pair of range(3000, () => [draw(), draw()])) {
      cooccurrence.add(range(10, (topic) => pair.filter((one) => one === topic).length / 2));
    }
    return Math.sign(cooccurrence.related().length);
  });
  assert.ok(total(reports) <= 2, String(reports));
});

Deno.test("a matrix with no documents has a tree, and one topic has an empty one", async () => {
  const fit = (topics) => mine({ cooccurrence: TWO_BLOCKS, topics, backend: "cpu", include: ["tree"] });
  const { tree, related } = await fit(2);
  assert.deepEqual([tree.map(({ topics }) => topics), related, (await fit(1)).tree], [[[0, 1]], undefined, []]);
});
