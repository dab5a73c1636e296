// Spikes, steps and trends, in series whose counts are planted.
import assert from "node:assert/strict";
import { formatAnalyses } from "../../cli/output/analyses.ts";
import { infer, listChanges, mine } from "../../mod.ts";
import { inferResultSchema } from "../../topics/result.ts";
import { range } from "../support/numbers.ts";
import { seeded } from "../support/random.ts";
import { documentsOn, subjectOf, textOn } from "../support/subjects.ts";

const fitted = await mine({
  documents: documentsOn(seeded(1), range(4), 400, 20),
  topics: 4,
  backend: "cpu",
  include: ["model"],
});
const [model, subjects, names] = [fitted.model, fitted.topics.map(subjectOf), fitted.topics.map(({ name }) => name)];
/** Day 0 is a Monday. */
const dayAt = (day) => new Date(Date.UTC(2025, 0, 6 + day)).toISOString().slice(0, 10);

function series(days, countOf, random = seeded(2)) {
  return range(days * 4, (cell) => {
    const [day, subject] = [cell >> 2, cell % 4];
    return range(
      Math.round(countOf(day, subject)),
      () => ({ text: textOn(random, subject, 10), metadata: { date: dayAt(day) } }),
    );
  }).flat();
}

/** Such as "spike 0 2025-01-20 2025-01-21", by subject. */
async function changesIn(documents, options) {
  const { groupings: [groups] } = inferResultSchema.parse(
    await infer({ model, documents, by: "date:day", ...options }),
  );
  const changes = listChanges(groups, names);
  return {
    groups,
    changes,
    told: changes.map(({ kind, topic, from, to }) => `${kind} ${subjects[topic]} ${from} ${to}`),
  };
}

Deno.test("a spike, a step and a trend are told apart, with their dates", async () => {
  const toldOf = async (countAt) =>
    (await changesIn(series(30, (day, subject) => subject === 0 ? countAt(day) : 10))).told.filter((one) =>
      / 0 /.test(one)
    );
  for (
    const [countAt, ...wanted] of [
      [(day) => day === 26 || day === 27 ? 30 : 10, ["spike", 26, 27]],
      [(day) => day === 29 ? 45 : 10, ["spike", 29, 29]],
      [(day) => ({ 4: 120, 5: 40, 20: 50 })[day] ?? 10, ["spike", 4, 5], ["spike", 20, 20]],
      [(day) => day >= 18 ? 24 : 8, ["step", 18, 29]],
      [(day) => day >= 12 ? 3 : 15, ["step", 12, 29]],
      [(day) => 4 + day / 2, ["rising", 0, 29]],
      [(day) => 30 * 0.92 ** day, ["falling", 0, 29]],
      [(day) => day === 8 ? 50 : 4 + day / 2, ["spike", 8, 8], ["rising", 0, 29]],
    ]
  ) assert.deepEqual(await toldOf(countAt), wanted.map(([kind, from, to]) => `${kind} 0 ${dayAt(from)} ${dayAt(to)}`));
});

Deno.test("a late spike has its size, its new words and a typical row, and makes no topic rise or fall", async () => {
  const documents = series(40, (day, subject) => subject === 0 ? (day >= 34 && day < 37 ? 90 : 3) : 9);
  const isIn = ({ text, metadata: { date } }) => date >= dayAt(34) && date <= dayAt(36) && text.includes("pet");
  documents.filter(isIn).forEach((row, at) => row.text += at % 2 ? " blackout" : "");
  const { groups, changes } = await changesIn(documents);
  const [{ documents: count, total, expected, words, typical }] = groups.spikes;
  const inside = groups.values.slice(34, 37), topic = subjects.indexOf(0);
  assert.deepEqual([count, total], [inside.reduce((sum, { counts }) => sum + counts[topic], 0), 351]);
  const [others, size] = [(group) => group.counts[topic], (group) => group.documents]
    .map((figure) => groups.values.toSpliced(34, 3).reduce((sum, group) => sum + figure(group), 0));
  // The fit adds half a document, to a hundred.
  assert.ok(Math.abs(expected / (351 * others / size) - 1) < 0.01, `${expected}, for ${others} of ${size}`);
  assert.deepEqual([changes.length, words, groups.trends.filter(({ direction }) => direction)], [1, ["blackout"], []]);
  const teams = documents.map(({ text, metadata }, at) => ({ text, metadata: { ...metadata, team: "ab"[at % 2] } }));
  const { effects: [byDate] } = await infer({ model, documents: teams, by: ["date:day", "team"] });
  assert.deepEqual([byDate.topics[topic].low > 0, byDate.topics[topic].direction], [true, null]);
  assert.ok(documents[typical.id - 1].text.endsWith("blackout"));
  assert.match(
    changes[0].sentence,
    /spiked from 2025-02-09 to 2025-02-11: \d+ of 351 documents \(7\d%\).*blackout\. Typical/,
  );
});

Deno.test("a period with few rows, a weekly rhythm and a change in the total are no changes", async () => {
  const atWeekends = (day, subject) => subject === 0 && day % 7 >= 5 ? 50 : 10;
  for (
    const [days, countOf, by = "date:day"] of [
      [20, (day, subject) => day === 19 ? (subject === 0 ? 7 : 0) : subject === 0 ? 1 : 20],
      [20, (day) => day === 12 ? 60 : 4 + day],
      [28, atWeekends],
      // The first week has only its weekend.
      [42, (day, subject) => day < 5 ? 0 : atWeekends(day, subject), "date:week"],
    ]
  ) assert.deepEqual((await changesIn(series(days, countOf), { by })).told, [], String(countOf));
  const amidRhythm = await changesIn(
    series(28, (day, subject) => day === 9 && subject === 0 ? 50 : atWeekends(day, subject)),
  );
  assert.deepEqual(amidRhythm.told, [`spike 0 ${dayAt(9)} ${dayAt(9)}`]);
});

Deno.test("a shoulder on the way up is no spike, nor are two days of three among stray rows", async () => {
  const stairs = series(24, (day, subject) => subject === 0 ? (day >= 18 ? 60 : day >= 13 ? 12 : 0) : 20);
  const late = series(8, (day, subject) => day < 5 ? Number(subject === day % 4) : subject === 0 && day < 7 ? 90 : 30);
  for (const documents of [stairs, late]) {
    assert.deepEqual((await changesIn(documents)).groups.spikes.filter(({ topic }) => subjects[topic] === 0), []);
  }
});

Deno.test("one author's flood is no spike under `unit`, and that of many authors is", async () => {
  const documents = series(20, (day, subject) => day === 7 && subject === 0 ? 60 : 10);
  const spikesBy = async (authorOf) => {
    const signed = documents.map(({ text, metadata }, at) => ({
      text,
      metadata: { ...metadata, author: authorOf(at) },
    }));
    return (await changesIn(signed, { unit: "author" })).groups.spikes.length;
  };
  const [asFlood, asMany] = [(at) => at >= 280 && at < 330 ? [" Ann", "ann"][at % 2] : "", (at) => `u${at % 100}`];
  assert.deepEqual([await spikesBy(asFlood), await spikesBy(asMany)], [0, 1]);
});

Deno.test("a date that is crossed with a column gives each of its values its own changes", async () => {
  const of = (shop, countOf, seed) =>
    series(20, countOf, seeded(seed)).map(({ text, metadata }) => ({ text, metadata: { ...metadata, shop } }));
  const documents = [
    ...of("north", (day, subject) => day === 5 && subject === 1 ? 50 : 8, 3),
    ...of("south", () => 8, 4),
  ];
  const { groups, changes } = await changesIn(documents, { by: "shop + date:day" });
  assert.deepEqual(changes.map(({ within, from }) => [within, from]), [["north", `north / ${dayAt(5)}`]]);
  assert.match(changes[0].headline, /for north spiked on 2025-01-11/);
  assert.deepEqual([groups.column, groups.period, groups.values.length], ["shop+date", "day", 40]);
  const south = await infer({ model, documents, where: "shop=south", by: "date:day" });
  const figures = (
    { values, trends },
  ) => [values.slice(-20).map(({ counts }) => counts), trends.slice(-4).map(({ value }) => value)];
  assert.deepEqual(figures(groups), figures(south.groupings[0]));
  assert.deepEqual(groups.trends.map(({ within }) => within), range(8, (at) => at < 4 ? "north" : "south"));
  const shown = formatAnalyses({ topics: fitted.topics, groupings: [groups] }, 100).join("");
  assert.match(shown, /north +\d+ +\(5\d%\) +[▁▂]+█+[▁▂]+ +2025-01-11 +\d\d \(6\d%\)/);
  await assert.rejects(changesIn(documents, { by: "shop+date+shop" }), /at most two columns/);
  await assert.rejects(changesIn(documents, { by: "shop+dtae" }), /is "dtae".*"date"/);
});
