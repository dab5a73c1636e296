// The topics' shares in each group, and their intervals.
import assert from "node:assert/strict";
import { join } from "node:path";
import { formatAnalyses } from "../../cli/output/analyses.ts";
import { mine } from "../../mod.ts";
import { mineResultSchema } from "../../topics/result.ts";
import { planAnalyses } from "../../topics/ask/analyses.ts";
import { startJob } from "../../topics/context.ts";
import { peakGroup } from "../../topics/ask/groups/peak.ts";
import { shareInterval } from "../../topics/ask/groups/means.ts";
import { postJson, ROOT, runMine, tempFolder } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { assertClose, range, total } from "../support/numbers.ts";
import { coverage, plantedCells } from "../support/planted_groups.ts";
import { seeded } from "../support/random.ts";
import { documentsOf, mineFully, runtime } from "../support/runtime.ts";
import { localService, serviceTest } from "../support/service.ts";

/** Documents on three subjects in turn. */
const described = (count, metadataOf) =>
  sentences(seeded(1), count).map((text, at) => ({ text, metadata: metadataOf(at) }));
const OPTIONS = { topics: 3, backend: "cpu" };

Deno.test("a group's shares are the mean of its documents', and those without a value or words are counted", async () => {
  const documents = [
    ...described(90, (at) => ({ team: at === 0 ? "alone" : at % 9 === 1 ? "" : at % 3 === 0 ? "pets" : "rest" })),
    { text: "", metadata: { team: "silent" } },
  ];
  const result = await mine({ documents, ...OPTIONS, by: "team", include: ["documents"] });
  const { values, ...rest } = result.groupings[0];
  assert.deepEqual(rest, { column: "team", period: null, level: 0.95, leftOut: 11 });
  assert.deepEqual(values.map(({ value, documents }) => [value, documents]), [["alone", 1], ["pets", 29], [
    "rest",
    50,
  ]]);
  for (const { value, counts, shares, low, high } of values) {
    const own = result.documents.filter(({ metadata }) => metadata.team === value);
    assert.deepEqual(counts, range(3, (id) => own.filter(({ topic }) => topic === id).length));
    assertClose(shares, range(3, (topic) => total(own.map(({ topics }) => topics[topic])) / own.length), 1e-12);
    assert.ok(
      shares.every((share, topic) =>
        0 <= low[topic] && low[topic] <= share && share <= high[topic] && high[topic] <= 1
      ),
    );
  }
  assert.ok(values[0].high.every((high, topic) => high - values[0].low[topic] > 0.8), "one document proves little");
});

Deno.test("the interval is Jeffreys's for shares of 0 and 1, and the normal one for a large group", () => {
  // The quantiles of Beta(3.5, 7.5) and Beta(10.5, 90.5).
  assertClose(shareInterval(10, 0.3, 0.21), [0.0927, 0.6058], 1e-3);
  assertClose(shareInterval(100, 0.1, 0.09), [0.0526, 0.1701], 1e-3);
  const half = 1.96 * 0.1 / Math.sqrt(1e5);
  assertClose(shareInterval(1e5, 0.3, 0.1 ** 2), [0.3 - half, 0.3 + half], half / 100);
});

Deno.test("intervals hold the source's mean share at about their level, in small groups and for rare topics too", async () => {
  const sizes = [...range(300, () => 1), ...range(200, () => 5), ...range(100, () => 20), ...range(60, () => 100)];
  const cells = await plantedCells({ seed: 11, sizes, length: 12 });
  for (const size of [1, 5, 20, 100]) {
    const own = cells.filter(({ documents }) => documents === size), rare = own.filter(({ topic }) => topic === 4);
    // Three standard errors of a rate of 95%, in 300 cells and in 60.
    assertClose(coverage(own), 0.95, 0.04, `coverage in groups of ${size}`);
    assertClose(coverage(rare), 0.95, 0.08, `coverage of the rare topic in groups of ${size}`);
  }
  const large = cells.filter(({ documents }) => documents === 100);
  assert.ok(large.every(({ truth, low, high }) => truth < 0.35 || low > 0.15 && high < 0.75), "the difference shows");
});

Deno.test("intervals hold for groups of 1,000 short, mixed documents", async () => {
  const cells = await plantedCells({ seed: 21, sizes: range(24, () => 1000), length: 8, mixing: 3 });
  assert.ok(coverage(cells) >= 0.9, `covered ${coverage(cells)}`);
});

Deno.test("intervals hold for authors who write twenty documents each, but only with `unit`", async () => {
  const planted = { seed: 31, sizes: range(50, () => 200), length: 12, perAuthor: 20 };
  const [without, withUnit] = [await plantedCells(planted), await plantedCells({ ...planted, unit: "author" })];
  assert.ok(coverage(without) < 0.7 && coverage(withUnit) >= 0.9, `${coverage(without)}, ${coverage(withUnit)}`);
});

Deno.test("a document's shares are found once for all the answers, and progress can stop the work", async () => {
  const documents = documentsOf(described(9000, (at) => ({ tags: ["all", `t${at % 7}`], stars: at % 5 })));
  const applied = await mineFully({ documents, ...OPTIONS }, {}, { keepsRows: true });
  const analyse = await planAnalyses(documents, { by: ["tags", "stars"], include: ["tree"] }, startJob(runtime));
  applied.collection.bag = () => assert.fail("a document was tagged again");
  assert.deepEqual(await analyse(applied), await analyse(applied));
  const reported = [];
  await assert.rejects(analyse(applied, (share) => (reported.push(share), assert.ok(share < 0.5, "stop"))), /stop/);
  assert.ok(reported.at(-1) < 0.51);
});

Deno.test("a terminal gets tables that fit it, with a trend as bars in order of time", async () => {
  const monthOf = (at) => [1, 2, 4][at % 3];
  const documents = described(90, (at) => ({ date: `2024-0${monthOf(at)}`, team: `\x1b[2J东京${at % 3}`, many: at }));
  const shown = async (by, width) => {
    const result = await mine({ documents, ...OPTIONS, by });
    // deno-lint-ignore no-control-regex -- colours.
    const text = formatAnalyses(result, width).join("").replace(/\x1b\[\d+m/g, "");
    assert.ok(text.split("\n").every((line) => line.replace(/东|京/g, "  ").length <= width), text);
    assert.ok(!text.includes("\x1b"));
    return {
      text,
      money: result.topics.find(({ words }) => /tax|bank|loan|credit|debt|rate|bond|cash/.test(words[0].word)),
    };
  };
  const { text, money } = await shown("date", 80);
  assert.match(text, new RegExp(`${money.name} +30 +▁{4}█{4} {4}▁{4} +2024-02 +30 \\(100%\\)`));
  assert.match(text, new RegExp(`^2024-02 +30 +${money.name} 30 \\(100%`, "m"));
  assert.equal((await shown("team", 60)).text.match(/\d+ \(\d+%\)/g).length, 9);
  assert.match((await shown("many", 60)).text, /90 different numbers; add :range/);
  assert.equal((await shown("many:value", 60)).text.match(/^\d+ +1 /gm).length, 90);
});

Deno.test("a stray document makes no peak among large periods", () => {
  const groups = [[1, 0.9], [40, 0.3], [40, 0.5]].map(([documents, share]) => ({ documents, shares: [share] }));
  assert.equal(peakGroup(groups, 0), groups[2]);
  assert.equal(peakGroup([groups[0], { documents: 2, shares: [0] }, groups[2]], 0), groups[0]);
});

Deno.test("a pipe gets a row for each group and topic after the topics, and a wrong column is a wrong call", async () => {
  const rows = described(60, (at) => ["a\tb", "c"][at % 2]).map(({ text, metadata }) => `${text},"${metadata}"\n`);
  using folder = tempFolder({ "a.csv": `text,team\n${rows.join("")}` });
  const run = (flags) => runMine(`a.csv --topics 3 ${flags}`.split(" "), { cwd: folder.path });
  const { groupings: [groups], topics } = JSON.parse((await run("--by team --json")).stdout);
  const [summary, table] = (await run("--by Team")).stdout.split("# Topics by team, with 95% intervals\n");
  assert.match(summary, /^# +topic +share +docs/);
  const [header, ...cells] = table.trimEnd().split("\n").map((line) => line.split("\t"));
  assert.deepEqual([header, cells.length], ["group documents topic name share low high count".split(" "), 6]);
  const { counts, shares, low, high } = groups.values[1];
  assert.deepEqual(cells[4].slice(0, 4), ["c", "30", "1", topics[1].name]);
  assertClose(cells[4].slice(4).map(Number), [shares[1], low[1], high[1], counts[1]], 1e-6);
  const { code, stderr } = await run("--by tema");
  assert.deepEqual([code, /--by is "tema".*"team"/.test(stderr)], [2, true]);
});

serviceTest("the service gives the library's groups, as its description has them", async () => {
  using service = localService();
  const request = { documents: described(60, (at) => ({ date: `1/${at % 4 + 1}/2024` })), ...OPTIONS, by: "date" };
  const post = (body) => service.request("/v1/topics", postJson(body));
  const doubtful = await post(request);
  assert.deepEqual([doubtful.status, (await doubtful.json()).code], [422, "ambiguous-input"]);
  request.by = "date:day-first";
  const result = await (await post(request)).json();
  assert.deepEqual(result.groupings[0].values.map(({ value }) => value), ["2024-01", "2024-02", "2024-03", "2024-04"]);
  assert.deepEqual(mineResultSchema.parse(result).groupings, (await mine(request)).groupings);
});

Deno.test("the manual's example shows the addresses' topics over the years", async () => {
  const manual = Deno.readTextFileSync(join(ROOT, "docs/groups.md"));
  using folder = tempFolder();
  const [, flags] = /^deno task mine (.*)$/m.exec(manual);
  const { stdout, stderr } = await runMine(flags.split(" "), { cwd: folder.path });
  const rows = stdout.match(/^\d{4}s\t.*/gm)?.map((line) => line.split("\t")) ?? assert.fail(stderr);
  assert.deepEqual([...new Set(rows.map(([decade]) => decade))], range(24, (at) => `${1790 + 10 * at}s`));
  const topic = parseInt(stdout.split(/^(?= ?\d+ )/m).find((lines) => / terrorists,/.test(lines)));
  const shareIn = (decade) => Number(rows.find((row) => row[0] === decade && row[2] === String(topic))[4]);
  assert.ok(shareIn("2000s") > 5 * shareIn("1880s"));
  assert.match(folder.read("topics.html"), /"period":"decade"/);
});
