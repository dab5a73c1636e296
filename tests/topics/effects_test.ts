// Trends, means and effects, against planted corpora and against least squares done the long way.
import assert from "node:assert/strict";
import { formatAnalyses, formatAnalysisNotes } from "../../cli/output/analyses.ts";
import { describeMethod, infer, mine } from "../../mod.ts";
import { inferResultSchema, mineResultSchema } from "../../topics/result.ts";
import { intervalsAmong } from "../../topics/ask/groups/comparisons.ts";
import { findGroupings } from "../../topics/ask/groups/grouping.ts";
import { tallyRegression } from "../../topics/ask/groups/regression.ts";
import { postJson } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { assertClose, inner, range, total } from "../support/numbers.ts";
import { plantedCorpus, plantedFit } from "../support/planted_effects.ts";
import { between, forAll, randoms, seeded } from "../support/random.ts";
import { documentsOf } from "../support/runtime.ts";
import { localService, serviceTest } from "../support/service.ts";

const ALL = ["date", "region", "rating", "price"];
const OPTIONS = { topics: 3, backend: "cpu" };
/** Documents on three subjects in turn. */
const described = (count, metadataOf) =>
  sentences(seeded(1), count).map((text, at) => ({ text, metadata: metadataOf(at) }));
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

/** (XᵀX)⁻¹Xᵀ, by Gauss–Jordan elimination. */
function leastSquares(rows) {
  const columns = rows[0].map((_, at) => rows.map((row) => row[at]));
  let system = columns.map((column) => [...columns.map((other) => inner(column, other)), ...column]);
  for (const step of columns.keys()) {
    const pivot = system[step].map((value) => value / system[step][step]);
    system = system.map((row, at) => at === step ? pivot : row.map((value, to) => value - row[step] * pivot[to]));
  }
  return system.map((row) => row.slice(columns.length));
}

Deno.test("a coefficient and its clustered error are those of least squares on the documents one by one", () =>
  forAll([randoms, between(40, 90), between(1, 6)], (random, count, size) => {
    const rows = range(count, (at) => [1, Math.floor(4 * random()) - 1.5, Number(at % 3 === 0), Number(at % 3 === 1)]);
    const shares = rows.map((row) => 0.2 * row[2] + random() ** 4);
    const units = Object.values(Object.groupBy(range(count), (at) => Math.floor(at / size)));
    const tagged = units.map((unit) => unit.map((document) => ({ document, shares: [shares[document]] })));
    // The last feature only repeats the others.
    const featuresOf = (at) => [...[...rows[at], 1 - rows[at][2] - rows[at][3]].entries()].filter(([, x]) => x).flat();
    const regression = tallyRegression(5, 1, new Float32Array(count), featuresOf);
    for (const unit of tagged) regression.add(unit);
    const fit = regression.finish(), [{ value, errors: [own, pooled] }] = fit.holding([0, 2, 3, 4])(1, 1);

    const pulls = leastSquares(rows), coefficients = pulls.map((pull) => inner(pull, shares));
    const residuals = rows.map((row, at) => shares[at] - inner(row, coefficients));
    const sandwich = total(units.map((unit) => total(unit.map((at) => pulls[1][at] * residuals[at])) ** 2));
    const correction = units.length / (units.length - 1) * (count - 1) / (count - 4);
    assertClose([value, own.size ** 2], [coefficients[1], correction * sandwich], 1e-10);
    const classical = inner(residuals, residuals) / (count - 4) * inner(pulls[1], pulls[1]);
    if (size === 1) assertClose([pooled.size ** 2, pooled.freedom], [classical, count - 4], 1e-10);
    assert.equal(fit.holding([0, 2, 3])(4, 1), undefined);
  }, 30));

Deno.test("an error that rests on a few large units has few degrees of freedom", () => {
  const random = seeded(5), sides = [];
  const regression = tallyRegression(2, 1, new Float32Array(1200), (document) => [0, 1, 1, sides[document]]);
  for (const [at, size] of [...range(1000, () => 1), ...range(4, () => 50)].entries()) {
    const shares = [random()];
    regression.add(range(size, () => ({ document: sides.push(at % 2 - 0.5) - 1, shares })));
  }
  const [{ errors: [own] }] = regression.finish().holding([0])(1, 1);
  // Satterthwaite's (Σ m²)² / Σ m⁴, less one.
  assertClose(own.freedom, (1000 + 4 * 50 ** 2) ** 2 / (1000 + 4 * 50 ** 4) - 1, 1e-9);
});

Deno.test("intervals widen with the number of comparisons, as Student's tables say", () => {
  const reach = (count, freedom) =>
    intervalsAmong(count)({ value: 0, neutral: 0, errors: [{ size: 1, freedom }, { size: 0.1, freedom }] }).high;
  // The upper 1%, 0.05% and 0.005% points.
  assertClose([reach(1, 10), reach(20, 10), reach(20, 1), reach(200, 1e9)], [2.764, 4.587, 636.619, 3.891], 2e-3);
});

Deno.test("planted trends, means and effects are found, and a region that only comes late has no effect", async () => {
  const { planted, ask } = await plantedFit({ seed: 1, size: 4000, trend: 0.2, effect: 0.12, gloom: 0.3 });
  const { findings, ...result } = await ask(ALL);
  const wanted = [
    "date higher 0",
    "date lower 1",
    "rating lower 4",
    "effect of east higher 2",
    "effect of east lower 3",
  ];
  for (const finding of [...wanted, "effect of date higher 0", "effect of rating lower 4"]) {
    assert.ok(findings.includes(finding), finding);
  }
  assert.deepEqual(findings.filter((finding) => /price|south \w+ [01]/.test(finding)), []);

  const [{ rising, falling, trends }, regions] = result.groupings, grown = planted.indexOf(0);
  assert.deepEqual([rising, falling], [[grown], [planted.indexOf(1)]]);
  assert.ok(trends[grown].low < 0.2 && 0.2 < trends[grown].high);
  const [north, south] = ["north", "south"].map((name) => regions.values.find(({ value }) => value === name));
  assert.ok(south.shares[grown] > north.shares[grown] + 0.02, "alone, the south does seem to differ");
  assert.deepEqual(result.groupings.map(({ column }) => column), ALL);
  assert.deepEqual(mineResultSchema.parse(result).effects, result.effects);
});

Deno.test("where nothing is planted, at most one corpus in twenty reports anything", async () => {
  // Dealing the values out again makes a corpus with no effects, and needs no new fit.
  const { documents } = plantedCorpus({ seed: 2, size: 300, length: 12 }), random = seeded(3);
  const { model } = await mine({ documents, topics: 8, backend: "cpu", include: ["model"] });
  let reports = 0;
  for (let corpus = 0; corpus < 60; corpus++) {
    const order = documents.map(({ metadata }) => ({ metadata, key: random() })).sort((a, b) => a.key - b.key);
    const dealt = documents.map(({ tokens }, at) => ({ tokens, metadata: order[at].metadata }));
    const result = await infer({ model, documents: dealt, by: corpus % 2 ? ["date", "region", "rating"] : "date" });
    assert.equal(result.groupings[0].trends.length, 8);
    reports += Number(/"direction":"/.test(JSON.stringify([result.groupings, result.effects])));
  }
  assert.ok(reports <= 3, `${reports} of 60`);
});

Deno.test("a number's mean is over each topic's documents, and copies do not make it surer", async () => {
  const documents = described(150, (at) => ({ stars: at === 7 ? "n/a" : at % 3 === 1 ? 1 + at % 2 : 5 - at % 2 }));
  const { groupings: [{ means }], documents: listed, model } = await mine({
    documents,
    ...OPTIONS,
    by: "stars",
    include: ["documents", "model"],
  });
  const meanOf = (rows) => total(rows.map(({ metadata }) => metadata.stars)) / rows.length;
  const rated = listed.filter(({ metadata }) => metadata.stars !== "n/a");
  assertClose(means.overall, meanOf(rated), 1e-12);
  for (const { topic, value, documents, direction, low, high } of means.topics) {
    const own = rated.filter((document) => document.topic === topic);
    assertClose([value, documents], [meanOf(own), own.length], 1e-12);
    assert.ok(direction === (value < 2 ? "lower" : "higher") && 1 <= low && low < value && value < high && high <= 5);
  }

  const again = await infer({ model, documents: range(9, () => documents).flat(), by: "stars" });
  const widthOf = ({ topics: [{ low, high }] }) => high - low;
  assert.ok(
    widthOf(again.groupings[0].means) > 0.8 * widthOf(means),
    "nine times as many documents would give a third",
  );
  assert.deepEqual(inferResultSchema.parse(again).groupings, again.groupings);
});

Deno.test("a burst of copies makes no trend, and a stock phrase that spreads does", async () => {
  const { model } = await mine({ documents: described(90, () => ({})), ...OPTIONS, include: ["model"] });
  const usual = described(360, (at) => ({ month: `2024-0${1 + Math.floor(at / 60)}` }));
  const risingWith = async (counts) => {
    const added = counts.flatMap((count, at) =>
      range(count, () => ({ text: "tax bank loan debt", metadata: { month: `2024-0${at + 1}` } }))
    );
    return (await infer({ model, documents: [...usual, ...added], by: "month" })).groupings[0].rising.length;
  };
  assert.deepEqual([await risingWith([0, 0, 0, 0, 0, 200]), await risingWith([2, 10, 25, 50, 80, 120])], [0, 1]);
});

Deno.test("numbers are read as people write them, codes have no mean, and many numbers are cut into ranges", () => {
  const read = (cells, by = "x") => {
    const warnings = [],
      documents = documentsOf(cells.map((cell) => ({ text: "", metadata: { [by.split(":")[0]]: cell } })));
    const [{ numbers, groups }] = findGroupings(documents, [by], warnings);
    return { numbers: numbers && [...numbers], groups: groups.map(({ value }) => value), codes: codesOf({ warnings }) };
  };
  for (
    const cells of [
      [1234.5, -2, 3],
      ["1,234.50", "-2", "３.０"],
      ["1.234,5", "−2", "3"],
      ["1 234,50 €", "-2 €", "3 €"],
      ["$1,234.50", "-$2", "$3"],
    ]
  ) assert.deepEqual(read(cells).numbers, [1234.5, -2, 3], String(cells));
  assert.deepEqual(read(["4 stars", "1 star", "3/5", "NA"]).numbers, [4, 1, 3, NaN]);
  assert.deepEqual(read(["1,234", "5"]).codes, ["assumed-numbers"]);
  assert.deepEqual(read([1, 2, 3, 4, 5, "five"]).codes, ["stray-numbers"]);
  for (
    const [cells, by] of [[["007", "12"]], [[1, 2], "store_id"], [[1, 2], "x:value"], [["v1", "v2"]], [[[1, 2], 3]]]
  ) {
    assert.equal(read(cells, by).numbers, undefined, String(cells));
  }
  assert.deepEqual(read(range(2000, (at) => at / 4)).groups.slice(0, 2), ["0 to 49.75", "50 to 99.75"]);
  assert.deepEqual(read(range(20), "x:range").groups.at(-1), "18 to 19");
  assert.throws(() => read(["a"], "x:range"), /does not hold numbers/);
});

Deno.test("columns that determine each other, or have too little in common, say so and give no effect", async () => {
  const documents = described(120, (at) => ({
    team: `t${at % 2}`,
    boss: `b${at % 2}`,
    year: 2001 + at % 6,
    party: at % 6 % 4 < 2 ? "left" : "right",
    [at < 60 ? "early" : "late"]: at % 2,
  }));
  const ask = (by) => mine({ documents, ...OPTIONS, by });
  const tied = await ask(["team", "boss"]);
  assert.deepEqual([tied.effects, codesOf(tied)], [[], ["tied-columns", "tied-columns"]]);
  const overYears = await ask("year, party");
  assert.deepEqual(overYears.effects.map(({ column, value }) => value ?? column), ["year", "left", "right"]);
  assert.match(overYears.warnings.at(-1).message, /"party".*only along straight lines/);
  const apart = await ask(["early", "late"]);
  assert.deepEqual([apart.effects, codesOf(apart).at(-1)], [[], "no-effects"]);
  assert.equal((await ask(["year", "year:decade"])).effects, undefined);
  await assert.rejects(ask(range(13, () => "team")), /13 columns, wanted at most 12/);
  await assert.rejects(ask(["team", 3]), /`by` holds 3, wanted the name of a column/);
});

Deno.test("any small table gives figures that JSON can hold", () =>
  forAll([randoms, between(4, 90), between(1, 3)], async (random, count, topics) => {
    const pick = (...values) => values[Math.floor(values.length * random() ** 2)];
    const documents = described(count, (at) => ({
      date: at === 0 ? "2024-01-01" : pick("2024-01-01", "2024-02-01", "2024-05-01", ["2024-02-01", "2024-06-01"], ""),
      size: at === 0 ? 7 : pick(7, 1e15, -3, null),
      tags: at === 0 ? "a" : pick("a", ["a", "b"], "c", []),
    }));
    const [by, unit] = [["date", "size", "tags", "tags+date", "size+tags"], pick(undefined, "tags", "size", "date")];
    const result = await mine({ documents, topics, backend: "cpu", by, unit, include: ["tree"] });
    const shown = [formatAnalyses(result, 60), formatAnalysisNotes(result), describeMethod(result).paragraph];
    assert.doesNotMatch(shown.join(), /NaN|undefined/);
    const sent = mineResultSchema.parse(JSON.parse(JSON.stringify(result)));
    const estimates = [
      sent.groupings[0].trends,
      sent.groupings[1].means?.topics ?? [],
      ...sent.effects.map(({ topics }) => topics),
    ].flat();
    assert.ok(estimates.every(({ low, value, high }) => low <= value && value <= high));
    if (topics === 1) assert.ok(estimates.every(({ direction }) => direction === null));
  }, 40));

serviceTest("the service takes several columns in a body or a query, for a fit and for a model", async () => {
  using service = localService();
  const documents = described(90, (at) => ({ team: `t${at % 3}`, stars: at % 5 })), by = ["team", "stars"];
  const post = async (path, body) => await (await service.request(path, postJson(body))).json();
  const expected = await mine({ documents, ...OPTIONS, by, include: ["model"] });
  for (
    const { groupings, effects } of [
      await post("/v1/topics", { documents, ...OPTIONS, by }),
      await post("/v1/topics?by=team&by=stars", { documents, ...OPTIONS }),
      await post("/v1/infer?by=team&by=stars", { documents, model: expected.model }),
    ]
  ) assert.deepEqual([groupings, effects], [expected.groupings, expected.effects]);
});
