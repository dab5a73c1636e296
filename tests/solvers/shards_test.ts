// Counts that are cut into shards, and kept outside memory.
import assert from "node:assert/strict";
import { openScratchFile } from "../../cli/io/scratch.ts";
import { CountList } from "../../corpus/count_list.ts";
import { readFiles } from "../../corpus/input.ts";
import { Arena } from "../../cpu/memory/arena.ts";
import { Heap } from "../../cpu/memory/heap.ts";
import { ShardCache } from "../../cpu/memory/shard_cache.ts";
import { infer, mine, readInput } from "../../mod.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import { fromEntries, sliceRows } from "../../solvers/matrix/sparse.ts";
import { runMine, tempFolder, withoutTimings } from "../support/commands.ts";
import { sentences } from "../support/inputs.ts";
import { assertClose, entriesOf, range } from "../support/numbers.ts";
import { randomCounts, toUci } from "../support/planted.ts";
import { between, forAll, randoms, seeded } from "../support/random.ts";
import { mineFully, runtime } from "../support/runtime.ts";
import { longTailedTopics, sampleDocuments } from "../support/sampling.ts";

/** Makes small inputs go the way of large ones. */
const smallShards = (entries, rows = 50) => ({ ...runtime, shardSize: { entries, rows }, residentBytes: 0 });

/** Real temporary files, counted. */
function scratchFiles() {
  const open = new Set();
  const scratch = () => {
    const file = openScratchFile();
    const own = { ...file, [Symbol.dispose]: () => open.delete(own) && file[Symbol.dispose]() };
    scratch.opened++;
    return open.add(own) && own;
  };
  return Object.assign(scratch, {
    opened: 0,
    open,
    [Symbol.dispose]: () => open.forEach((file) => file[Symbol.dispose]()),
  });
}

const cutsOf = (shards) => Array.from(shards, ({ rows }) => rows);

Deno.test("shards hold the same rows, cut in the same places, however they came and wherever they are kept", () =>
  forAll([randoms, between(1, 120), between(1, 60)], (random, documents, entries) => {
    const small = smallShards(entries, 9);
    using scratch = scratchFiles();
    const matrix = fromEntries(documents, 30, entriesOf(randomCounts(random, documents, 30, 5)));
    const cuts = [0, ...range(documents, (row) => row + 1).filter((row) => row === documents || random() < 0.2)];
    const held = new Shards([matrix], small);
    const stored = new Shards(cuts.slice(1).map((end, at) => sliceRows(matrix, cuts[at], end)), { ...small, scratch });
    assert.deepEqual([held.whole(), stored.whole(), cutsOf(stored)], [matrix, matrix, cutsOf(held)]);
    for (const { rows, indices } of stored) assert.ok(rows <= 9 && (indices.length <= entries || rows === 1));
    const row = Math.floor(random() * documents), { matrix: shard, firstRow } = stored.around(row);
    assert.deepEqual(
      sliceRows(shard, row - firstRow, row - firstRow + 1).values,
      sliceRows(matrix, row, row + 1).values,
    );
  }));

Deno.test("a long list of counts, in any order and with repeats, is sorted in a scratch file", () =>
  forAll([randoms, between(1, 40), between(41, 400)], (random, entries, length) => {
    using scratch = scratchFiles();
    const draw = (size) => range(length, () => Math.floor(random() * size));
    const given = { rows: draw(60), cols: draw(12), values: draw(4) },
      list = new CountList({ ...smallShards(entries), scratch });
    if (random() < 0.5) given.rows.sort((a, b) => a - b);
    range(length, (at) => list.push(given.rows[at], given.cols[at], given.values[at]));
    assert.deepEqual(list.finish([70, 15]).whole(), fromEntries(70, 15, given));
    assert.ok(scratch.open.size <= 1);
  }));

Deno.test("a cache gives each shard back its own numbers", () => {
  using heap = new Heap(runtime.spares);
  using cache = new ShardCache(new Arena(heap), 1, smallShards(1));
  const shards = [5, 100, 20].map((length) => {
    const cached = cache.add({ none: 0, numbers: length }, false);
    cached.arrays.numbers.fill(length);
    cached.save("none", "numbers");
    return cached;
  });
  for (const { arrays, load } of shards) {
    load("none", "numbers");
    assert.ok(arrays.numbers.every((number) => number === arrays.numbers.length));
  }
});

const random = seeded(1), sample = sampleDocuments(random, longTailedTopics(random, 200, 5), 600, 25, 0.1);
const ROWS = range(610, () => range(200, () => 0));
sample.rows.forEach((row, token) => ROWS[row + 3][sample.cols[token]]++);
const UCI = new File([toUci(ROWS)], "docword.own.txt");
const TEXT = new File(
  [`kind,text\n${sentences(seeded(2), 500).map((text, at) => `${at % 3},${text}\n`).join("")}`],
  "own.csv",
);

for (
  const [name, file, options] of [
    ["counts", UCI, { topics: 5 }],
    ["trimmed counts, with seeds and auto", UCI, { topics: "auto", minDf: 8, seeds: [{ words: ["1"] }] }],
    ["counts by the classic method", UCI, { topics: 5, method: "classic" }],
    ["text", TEXT, { topics: 3, by: "kind" }],
  ]
) {
  Deno.test(`a fit of ${name} in many shards gives the topics of one, and the same bits from files as from memory`, async () => {
    const fit = async (own) => {
      const { request } = await readFiles([file], {}, own);
      // As the library does.
      using files = new DisposableStack();
      const { result } = await mineFully(
        { ...request, ...options, backend: "cpu", include: ["matrix", "documents", "model"] },
        { ...own, scratch: own.scratch && (() => files.use(own.scratch())) },
      );
      const { counts, vocabulary, documents } = request;
      assert.deepEqual(
        (await infer({ model: result.model, counts, vocabulary, documents })).documents,
        result.documents,
      );
      return withoutTimings(result);
    };
    const whole = await fit(runtime), small = smallShards(700);
    using scratch = scratchFiles();
    const stored = await fit({ ...small, scratch });
    assert.ok(scratch.opened > 1 && scratch.open.size === Number(file === UCI), `${scratch.open.size} are open`);
    assert.deepEqual(stored, await fit(small));
    assertClose(stored.topicWord, whole.topicWord, 1e-4);
    const described = ({ topics }) =>
      topics.map(({ name, coherence, typicalDocuments }) => [name, coherence, typicalDocuments[0].id]);
    assert.deepEqual(described(stored), described(whole));
  });
}

Deno.test("the library closes the files that a fit opens and those that reading is done with", async () => {
  using scratch = scratchFiles();
  const rows = runtime.shardSize.rows + 100, documents = range(rows, (row) => row % 2 ? "cat dog" : "tax bank");
  const { topics } = await mine({ documents, topics: 2, backend: "cpu" }, { scratch });
  assert.deepEqual([topics.length, scratch.opened > 0, scratch.open.size], [2, true, 0]);
  const entries = runtime.shardSize.entries + 1;
  await readInput(new File([`1\n1\n${entries}\n`, "1 1 1\n".repeat(entries)], "a.uci"), { scratch });
  assert.equal(scratch.open.size, 0, "the runs that it was sorted in are closed, and one shard needs no file");
});

Deno.test("the command leaves no temporary file, and says so if it can make none", async () => {
  const text = range(runtime.shardSize.rows + 100, (row) => row % 2 ? "cat dog" : "tax bank").join("\n");
  using folder = tempFolder({ "notes.txt": text });
  using temporary = tempFolder();
  const run = (TMPDIR) =>
    runMine(["notes.txt", "--topics", "2", "--backend", "cpu"], { cwd: folder.path, env: { TMPDIR } });
  assert.deepEqual([(await run(temporary.path)).code, [...Deno.readDirSync(temporary.path)]], [0, []]);
  const { code, stderr } = await run(`${temporary.path}/missing`);
  assert.equal(code, 1);
  assert.match(stderr, /^Error: Cannot keep the counts in a temporary file \(TMPDIR/);
});
