import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { gzipSync } from "node:zlib";
import { shorten } from "../../cli/output/terminal_text.ts";
import { formatPlainTable, formatTable } from "../../cli/output/topic_table.ts";
import { formatSummary, mine } from "../../mod.ts";
import { runMine, tempFolder } from "../support/commands.ts";
import { range } from "../support/numbers.ts";
import { PETS_AND_MONEY, randomCounts, toUci, TWO_BLOCKS } from "../support/planted.ts";
import { seeded } from "../support/random.ts";

const counts = randomCounts(seeded(1), 300, 120);
const vocabulary = range(120, (word) => `w${word}`);
const FILES = {
  "uci/docword.toy.txt.gz": gzipSync(toUci(counts)),
  "uci/vocab.toy.txt": vocabulary.join("\n"),
  "toy.uci": toUci(counts),
  "toy.uci.vocab": vocabulary.join("\n"),
  "bare": toUci(counts),
  "toy.json.gz": gzipSync(JSON.stringify({ counts, vocabulary, topics: 7 })),
  "blocks.json": JSON.stringify({ cooccurrence: TWO_BLOCKS }),
  "pets.json": JSON.stringify({ documents: PETS_AND_MONEY, topics: 2 }),
  "bad-option.json": JSON.stringify({ cooccurrence: TWO_BLOCKS, topics: 0 }),
  "stop.txt": "\uFEFFCAT\r\n# not dog\r\ntax | nor bank\r\n",
  "notes.txt": "Dear all,\n",
  "kept.txt": "kept",
  "two.csv": "ask,reply\nwhy is it red,since it is hot\nwho took my pen,nobody took your pen\n",
  "latin.csv": Uint8Array.of(116, 101, 120, 116, 10, 233, 10),
  "texts/a.txt": "cat dog pet",
};
const summaryOf = async (topics, method) =>
  formatSummary((await mine({ counts, vocabulary, topics, method, backend: "cpu" })).topics);
const tableOf = async (topics) => formatPlainTable((await mine({ counts, vocabulary, topics, backend: "cpu" })).topics);

Deno.test("--uci reads from and writes to the user's folder, with 100 topics", async () => {
  using folder = tempFolder(FILES);
  const { code, stdout, stderr } = await runMine(["--uci", "toy"], { cwd: folder.path });
  const summary = await summaryOf(100, "classic");
  assert.deepEqual([code, stdout, folder.read("topics_toy.txt")], [0, summary, summary]);
  assert.match(stderr, /classic on cpu, solver active-set[^]*Wrote topics_toy.txt/);
  assert.ok(!stderr.includes("\r"), "a pipe gets no progress line");
});

Deno.test("every way to name an input gives the same topics, and flags win over a file's options", async () => {
  using folder = tempFolder(FILES);
  for (
    const [args, stdin] of [
      [["uci/docword.toy.txt.gz"]],
      [["toy.uci"]],
      [["bare", "--vocab=toy.uci.vocab"]],
      [["toy.json.gz"]],
      [["-"], FILES["toy.json.gz"]],
      [["-", "--input-format", "uci", "--vocab", "toy.uci.vocab"], FILES.bare],
    ]
  ) {
    const { stdout, stderr } = await runMine([...args, "--topics", "3"], { cwd: folder.path, stdin });
    assert.equal(stdout, await tableOf(3), stderr);
  }
  assert.match((await runMine(["bare"], { cwd: folder.path })).stderr, /Warning: Found no vocabulary/);
});

Deno.test("--out replaces a file whole, and a failed run leaves it as it was", async () => {
  using folder = tempFolder(FILES);
  const before = folder.list();
  assert.equal(
    (await runMine(["blocks.json", "--topics", "3", "--out", "kept.txt", "--force"], { cwd: folder.path })).code,
    1,
  );
  assert.equal(folder.read("kept.txt"), "kept");
  const { stdout } = await runMine(["toy.uci", "--topics", "2", "--out", "kept.txt", "--force"], { cwd: folder.path });
  assert.deepEqual([stdout, folder.read("kept.txt"), folder.list()], ["", await tableOf(2), before]);
  await runMine(["pets.json", "--stopwords", "stop.txt", "--include", "matrix", "--out", "result.json"], {
    cwd: folder.path,
  });
  assert.deepEqual(JSON.parse(folder.read("result.json")).vocabulary, ["dog", "pet", "bank", "loan"]);
});

for (
  const [args, status, message] of [
    ["", 2, /no input/],
    ["toy.uci --example", 2, /2 inputs/],
    ["toy.uci --topcs 3", 2, /"--topcs"; the nearest is --topics/],
    ["toy.uci --topics", 2, /--topics needs a value/],
    ["toy.uci --topics --json", 2, /--topics needs a value/],
    ["toy.uci --topics many", 2, /--topics is "many", wanted a whole number/],
    ["toy.uci --min-tf -1", 2, /--min-tf is -1, wanted a number, 0 or more/],
    ["toy.uci --threads 0", 2, /--threads is "0"/],
    ["toy.uci --json=yes", 2, /--json takes no value/],
    ["blocks.json --tfidf", 2, /--tfidf needs documents or counts/],
    ["bad-option.json", 1, /`topics` is 0/],
    ["blocks.json --topics 3", 1, /--topics is 3, but the data supports 2 topics/],
    ["pets.json --min-df 10", 1, /--min-df 10 leaves 0 of 6 words/],
    ["missing.json", 1, /Cannot read missing.json/],
    ["--uci missing", 1, /Cannot read uci.docword.missing.txt.gz/],
    ["notes.txt", 1, /1 document, and none with two words/],
    ["two.csv", 1, /any of the columns "ask", "reply"; set --text-column/],
    ["two.csv --text-column body", 2, /--text-column is "body", but two.csv has the columns/],
    ["latin.csv", 1, /latin.csv is not valid UTF-8; set --encoding/],
    ["toy.uci --input-format xml", 2, /--input-format is "xml", wanted "csv" or/],
    ["toy.uci --no-header", 2, /--no-header does not apply/],
    ["- -", 2, /standard input can be read only once/],
    ["blocks.json --doc-topics x.csv", 2, /--doc-topics needs documents or counts/],
    ["pets.json --save x --doc-topics ./x", 1, /another output goes there too/],
    ["toy.uci --save toy.uci.vocab --force", 1, /it is also an input/],
    ["texts --doc-topics texts/a.txt --force", 1, /it is also an input/],
    ["blocks.json --out nowhere/x.txt", 1, /there is no folder nowhere/],
    ["blocks.json --out blocks.json", 1, /it is also an input/],
  ]
) {
  Deno.test(`mine ${args} exits with ${status} and one line`, async () => {
    using folder = tempFolder(FILES);
    const { code, stdout, stderr } = await runMine(args.split(" ").filter(Boolean), { cwd: folder.path });
    assert.deepEqual([code, stdout], [status, ""]);
    assert.match(stderr, /^Error: .*\n$/);
    assert.match(stderr, message);
  });
}

Deno.test("the table wraps to the terminal, hides absent words and disarms control characters", () => {
  const words = [["cat", 0.5], ["\x1b[2Jdog", 0.3], ["new york", 0.2], ["absent", 0]].map(([word, weight]) => ({
    word,
    weight,
  }));
  assert.equal(
    stripVTControlCharacters(
      formatTable([{ id: 0, name: "cat", prevalence: 0.25, coherence: -0.5, words, distinctiveWords: words }], 47),
    ),
    [
      "#  topic  share   NPMI  words",
      "0  cat    25.0%  -0.50  cat, \\u001b[2Jdog,",
      "                        new york",
      "                        distinctive: cat",
      "",
    ].join("\n"),
  );
});

Deno.test("text is cut to a width between whole characters, wide ones included", () => {
  const texts = ["abcdefg", "东京东京", "a👩‍🎨👩‍🎨👩‍🎨", "e\u0301".repeat(6)];
  assert.deepEqual(texts.map((text) => shorten(text, 6)), ["abcde…", "东京…", "a👩‍🎨👩‍🎨…", texts[3]]);
});

Deno.test("--example gives twenty topics on the CPU, and leaves the checkout as it was", async () => {
  const lock = () => Deno.readTextFileSync(new URL("../../deno.lock", import.meta.url)), before = lock();
  const { code, stdout, stderr } = await runMine(["--example", "--json"]);
  assert.equal(code, 0, stderr);
  const { topics, diagnostics } = JSON.parse(stdout);
  assert.deepEqual([topics.length, diagnostics.backend, diagnostics.converged, lock()], [20, "cpu", true, before]);
  for (
    const pair of [["silver", "gold"], ["health", "care"], ["army", "war"], ["navy", "naval"], ["indians", "lands"]]
  ) {
    assert.ok(
      topics.some(({ words }) =>
        pair.every((wanted) => words.some(({ word, forms = [word] }) => forms.includes(wanted)))
      ),
      `no topic has ${pair}`,
    );
  }
});
